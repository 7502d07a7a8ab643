"""One name on two resources. LLVM knows a variable by its name alone, across the whole module."""

from collections.abc import Iterator
from itertools import count

from ..bindings.target import SPIRV
from ..passes.spirv.variables import variables
from ..prose import listed
from ..whatif import Rename
from .finding import Finding, Remedy
from .remedies import Remedies, combined
from .scope import Party, Scope


def check_names(scope: Scope, _: Remedies) -> Iterator[Finding]:
    for module, trace in enumerate(scope.traces):
        taken = {resource.name for resource in trace.resources.values()}
        if trace.target != SPIRV or trace.error or len(taken) == len(trace.resources):
            continue
        for first, *others in variables(trace.shader, trace.resources, trace.handles):
            if not others or (first.owner is not None and first.owner != others[0].owner):
                continue
            parties = [Party(module, resource) for resource in (first, *others)]
            lost = [other.place for other in others if other.place != first.place]
            if lost:
                effect = (
                    f"Every access goes to {first.place}, and {listed(lost)} drops"
                    " out of the binary."
                )
            else:
                effect = "It can have only one of the types and ranges, so the SPIR-V is invalid."
            fresh = (name for n in count(2) if (name := f"{first.name}{n}") not in taken)
            renames = [
                Remedy(
                    f"rename the {other.label} on line {other.line} to {name}",
                    [(module, Rename(other.id, name))],
                )
                for other, name in zip(others, fresh, strict=False)
            ]
            step = next(
                n
                for n, s in enumerate(trace.steps, 1)
                if s.rule == "variable" and first.id in s.resources
            )
            yield Finding(
                "duplicate-name",
                (
                    f"{len(parties)} resources are named {first.label}, and LLVM merges"
                    " them into one variable"
                ),
                [first.label],
                [scope.locate(party) for party in parties],
                [*scope.histories(parties), f"The name has no namespace in it. {effect}"],
                combined(renames)
                if first.owner is None
                else Remedy("give the counter one place in all its calls"),
                step=step,
            )
