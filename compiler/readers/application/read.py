"""Chooses the reader for the file that `--layout` names."""

import os
from dataclasses import replace

from ...errors import InputError
from ...limits import LAYOUT_BYTES, MIB
from ...model.application import Application
from ...model.options import Options
from ..dxil.container import Container
from ..dxil.signature import container_signature
from ..file import InputFile, read_file
from ..languages import why_not_a_layout
from ..read import is_json
from .signature_source import read_signature_file
from .vulkan import read_vulkan_layout


def read_application(name: str, options: Options) -> Application:
    """Read the application that a path or `header.hlsli:MACRO` names. Raises `InputError`."""
    path, _, macro = name.rpartition(":")
    if os.path.exists(name) or not path or not macro.isidentifier():
        path, macro = name, ""
    return replace(application_in(read_file(path), macro, options), name=name)


def application_in(file: InputFile, macro: str, options: Options) -> Application:
    """Read a container, a Vulkan layout or a root signature, which `macro` may define."""
    if file.data.startswith(b"DXBC"):
        application = container_signature(Container(file))
        if application is None:
            raise InputError(file.name, "this container has no root signature in it")
    elif len(file.data) > LAYOUT_BYTES:
        raise InputError(
            file.name, f"a layout may have {LAYOUT_BYTES // MIB} MiB, and this has more"
        )
    elif is_json(file) or file.suffix == ".json":
        application = read_vulkan_layout(file)
    elif not macro and (refusal := why_not_a_layout(file)):
        raise InputError(file.name, refusal)
    else:
        return read_signature_file(file, macro, options)
    return replace(application, files=[file.name])
