"""A program that is compiled already: its resources have their numbers, and there is no IR."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..dataflow.edits import edited
from ..errors import InputError
from ..model.change import Bind, Change, Drop, MarkNonUniform
from ..model.program import Program, usage_of


def changed_binary(program: Program, changes: Sequence[Change]) -> Program:
    """Return the program as if its compiler had been given the changes. Raises `InputError`."""
    declarations = dict(program.declarations)
    for change in changes:
        if isinstance(change, Drop):
            declarations = {
                id: declaration
                for id, declaration in declarations.items()
                if change.resource not in (id, declaration.owner)
            }
        elif isinstance(change, Bind):
            heap = declarations[change.resource].heap
            if heap and declarations[change.resource].in_vulkan_heap:
                raise InputError(program.file, f"the {heap.noun} has no binding to change")
            for id, declaration in declarations.items():
                if id == change.resource or (heap and declaration.heap == heap):
                    declarations[id] = declaration._replace(
                        set=change.set, binding=change.binding, binding_reason="", is_rebound=True
                    )
    entries = [
        entry._replace(resources=entry.resources.intersection(declarations))
        for entry in program.entries
    ]
    usage = usage_of(entries, program.push_constants)
    marked = {change.handle for change in changes if isinstance(change, MarkNonUniform)}
    read = program.read_dataflow
    return replace(
        program,
        declarations=declarations,
        find_usage=lambda: usage,
        is_edited=program.is_compiled_source,
        read_dataflow=cache(lambda: edited(read(), declarations, marked)) if read else None,
    )
