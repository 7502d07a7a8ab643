"""Searches the pipelines of a project by name, binding, finding code or VUID."""

import re
from collections.abc import Iterator

from .loaded import LoadedPipeline

_VUID = re.compile(r"vuid-[\w-]+")
_PLACE = re.compile(r"(\d{1,10}):(\d{1,10})|(?:set (\d{1,10}))?[, ]*(?:binding (\d{1,10}))?")


def matches(loaded: LoadedPipeline, query: str) -> bool:
    """Say whether a pipeline is what a query asks for. Case does not matter.

    A query is a binding (`1:0`, `set 1`, `binding 0`), a text with a VUID in it, such as a whole
    message of the validation layer, or else any part of a name or of a finding.
    """
    query = query.strip().lower()
    if query and (place := _PLACE.fullmatch(query)):
        set, binding = place[1] or place[3], place[2] or place[4]
        return any(
            (set is None or resource.set == int(set))
            and (binding is None or resource.binding == int(binding))
            for trace in loaded.pipeline.traces
            for resource in trace.resources.values()
            if resource.used
        )
    wanted = _VUID.findall(query) or [query]
    return any(word in text.lower() for text in _texts(loaded) for word in wanted)


def _texts(loaded: LoadedPipeline) -> Iterator[str]:
    """Yield each text of a pipeline in which a query may be found."""
    yield loaded.name
    for finding in loaded.findings:
        yield from (finding.code, finding.message)
    for trace in loaded.pipeline.traces:
        yield from (f"{resource.label} {resource.where}" for resource in trace.resources.values())
    if calls := loaded.pipeline.calls:
        modules = [stage.module for stage in calls.pipeline.stages]
        named = (*calls.pipeline.copies, *modules, calls.layout, *calls.layout.sets)
        yield from (made.name for made in named if made)
    else:
        yield from loaded.files
