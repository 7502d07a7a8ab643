"""From the names that people give, such as `a.ll`, `-` or `sample:heap`, to traces."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..compiler.bindings.resources import Resource
from ..compiler.documents import read_layout
from ..compiler.errors import InputError
from ..compiler.inputs.read import STDIN, decode, read_bytes, read_source, source_from
from ..compiler.inputs.source import Options, Source
from ..compiler.load import trace_source
from ..compiler.prose import listed
from ..compiler.trace import Trace

if TYPE_CHECKING:
    from ..compiler.whatif import Bind

SAMPLE = "sample:"


def read_sources(names: Sequence[str], options: Options) -> list[Source]:
    """A sample may be a pipeline, and so give several."""
    return [
        source
        for name, own in options.each_stage(names)
        for source in (_sample(name) if name.startswith(SAMPLE) else [read_source(name, own)])
    ]


def _sample(name: str) -> list[Source]:
    from .. import samples

    found = samples.modules(name.removeprefix(SAMPLE))
    if not found:
        raise InputError(name, f"there is no such sample; there are {', '.join(samples.catalog())}")
    return [Source(SAMPLE + module.name, module.ir, hlsl=module.hlsl) for module in found]


def rebind(traces: Sequence[Trace], requests: Sequence[str]) -> list[Trace]:
    from ..compiler.whatif import what_if_each

    return what_if_each(traces, bind_changes(traces, requests))


def bind_changes(traces: Sequence[Trace], requests: Sequence[str]) -> "list[tuple[int, Bind]]":
    """Each `NAME=SET:BINDING`, for every module that has the name."""
    from ..compiler.quiz import parse_place
    from ..compiler.whatif import Bind, resources_named

    changes = []
    for request in requests:
        name, _, spelled = request.rpartition("=")
        if not name or (place := parse_place(spelled)) is None:
            raise InputError("--bind", f"'{request}' is not NAME=SET:BINDING, with 32-bit numbers")
        named = [resources_named(trace, name) for trace in traces]
        if not any(named):
            known = sorted({r.label for trace in traces for r in trace.resources.values()})
            raise InputError(
                traces[0].file,
                f"no resource is named '{name}'; there are {listed(known, 12) or 'none'}",
            )
        for resource in (resource for resources in named for resource in resources):
            if place.register_class not in (None, resource.register_class):
                raise InputError(
                    "--bind", f"{name} is a {resource.type.category}, which {spelled} cannot hold"
                )
        for module, resources in enumerate(named):
            changes += [(module, Bind(r.id, place.set, place.binding)) for r in resources]
    return changes


def read_side(name: str, other: str, options: Options) -> Trace | list[Resource]:
    """One side of a diff: a module, or the part of a saved layout that goes with `other`."""
    if name.startswith(SAMPLE):
        source, *more = _sample(name)
        if more:
            raise InputError(
                name, f"this is a pipeline; name one of its modules, such as {source.file}"
            )
        return trace_source(source, options)
    data, file = read_bytes(name), STDIN if name == "-" else name
    if not data.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{"):
        return trace_source(source_from(data, file, options), options)
    modules = read_layout(decode(data, file), file)
    alike = [own for own in modules if os.path.basename(own) == os.path.basename(other)]
    chosen = list(modules) if len(modules) == 1 else [other] if other in modules else alike
    if len(chosen) != 1:
        raise InputError(
            file, f"this layout has {listed(modules) or 'no modules'}, and none is clearly {other}"
        )
    return modules[chosen[0]]
