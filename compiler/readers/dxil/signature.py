"""Reads the serialized root signature in a container's `RTS0` part."""

from ...limits import CONTAINER_RECORDS
from ...model.application import Application
from ...model.place import Register, RegisterClass
from ...model.root_signature import SignatureBuilder, TableRange
from ...model.span import Span
from .container import Blob, Container

_CLASSES = list(RegisterClass)
_TABLE, _CONSTANTS = 0, 1
_DESCRIPTORS = {2: RegisterClass.CBV, 3: RegisterClass.SRV, 4: RegisterClass.UAV}
_MOST_PARAMETERS = 4096


def container_signature(container: Container) -> Application | None:
    """Return a container's root signature, or None if it has none. Raises `InputError`."""
    if (blob := container.parts.get("RTS0")) is None:
        return None
    version, parameters, parameters_at, samplers, samplers_at, flags = blob.words(0, 6)
    if version not in (1, 2, 3):
        raise blob.error(f"has root signature version {version}, which is not known here")
    if parameters > _MOST_PARAMETERS:
        raise blob.error(f"has {parameters:,} root parameters, more than any root signature can")
    span, has_flags = Span(container.file, 0), version > 1
    builder = SignatureBuilder(span)
    builder.flags, ranges_left = flags, CONTAINER_RECORDS
    for type, visibility, payload in blob.records(parameters_at, parameters, 12, 3):
        if type == _TABLE:
            ranges = _ranges(blob, payload, has_flags, span)
            if (ranges_left := ranges_left - len(ranges)) < 0:
                raise blob.error(f"has more than {CONTAINER_RECORDS:,} ranges, the limit")
            builder.table(ranges, visibility, span)
        elif type == _CONSTANTS:
            register, space, dwords = blob.words(payload, 3)
            builder.constants(register, space, dwords, visibility, span)
        elif type in _DESCRIPTORS:
            register, space = blob.words(payload, 2)
            data_flags = blob.word(payload + 8) if has_flags else 0
            place = Register(space, register, _DESCRIPTORS[type])
            builder.descriptor(place, data_flags, visibility, span)
        else:
            raise blob.error(f"has a root parameter of type {type}, which does not exist")
    for record in blob.records(samplers_at, samplers, 56 if version == 3 else 52, 13):
        register, space, visibility = record[10:13]
        builder.sampler(register, space, visibility, span)
    return builder.finish()


def _ranges(blob: Blob, table: int, has_flags: bool, span: Span) -> list[TableRange]:
    count, offset = blob.words(table, 2)
    ranges = []
    for type, length, register, space, *rest in blob.records(offset, count, 20 + 4 * has_flags, 5):
        if type >= len(_CLASSES):
            raise blob.error(f"has a range of type {type}, which does not exist")
        flags = rest[0] if has_flags else 0
        ranges.append(TableRange(_CLASSES[type], length, register, space, flags, rest[-1], span))
    return ranges
