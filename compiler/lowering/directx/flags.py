"""Works out the resource flags of each function, along the call graph, and of the module."""

from collections.abc import Iterator

from ...ir.analysis.shader import Shader
from ...ir.tokens import unspell
from ...model.step import Mask, Step
from .flag_causes import FlagCauses, ValueWords
from .flag_steps import FLAGS, FunctionFlag, GlobalFlag, InheritFlags, ModuleFlags, flag_names
from .records import Records


def set_flags(shader: Shader, records: Records, value_words: ValueWords) -> Iterator[Step]:
    """Yield a step for each flag that a function gains, and a last step for the whole module."""
    masks = dict.fromkeys(shader.module.functions, 0)
    for flag, because, statement in FlagCauses(shader, records, value_words):
        bit = 1 << FLAGS[flag][0]
        if statement is None:
            masks = {name: mask | bit for name, mask in masks.items()}
            yield GlobalFlag(flag, because, Mask(bit))
        elif (function := shader.module.function_of(statement)) and not masks[function.name] & bit:
            masks[function.name] |= bit
            group = shader.group_of.get(statement)
            yield FunctionFlag(
                flag,
                because,
                Mask(masks[function.name]),
                unspell(function.name),
                resources=[group.id] if group else [],
                statements=[statement],
            )
    if any(shader.calls.values()):
        yield from _propagate(shader, masks)
    total = 0
    for mask in masks.values():
        total |= mask
    features = [sfi0 for bit, sfi0 in FLAGS.values() if total >> bit & 1 and sfi0 is not None]
    functions = {unspell(name): Mask(mask) for name, mask in masks.items()}
    yield ModuleFlags(Mask(total), Mask(sum(1 << bit for bit in features)), functions)


def _propagate(shader: Shader, masks: dict[str, int]) -> Iterator[Step]:
    """Pass flags from callees to callers. The functions of a call cycle all get the same flags."""
    import networkx as nx  # It is slow to import, and most modules have no calls.

    cycles = nx.condensation(nx.DiGraph(shader.calls))
    for cycle in reversed(list(nx.topological_sort(cycles))):
        members = sorted(cycles.nodes[cycle]["members"])
        callees = sorted({callee for name in members for callee in shader.calls[name]})
        union = 0
        for name in members + callees:
            union |= masks[name]
        before = {name: masks[name] for name in members}
        masks.update(dict.fromkeys(members, union))
        for name, mask in before.items():
            if gained := union & ~mask:
                givers = [callee for callee in shader.calls[name] if masks[callee] & gained]
                function = shader.module.functions[name]
                calls = (id for callee in givers for id in shader.flow.callers[callee])
                sites = [id for id in calls if id in function.body]
                yield InheritFlags(
                    unspell(name),
                    [unspell(callee) for callee in givers],
                    flag_names(gained),
                    len(members) > 1,
                    Mask(union),
                    statements=sites,
                )
