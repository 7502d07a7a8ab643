"""Decides in which order a module writes the set and binding of `counterhandlefrombinding`.

LLVM 22 and 23 read (main, binding, set) and trunk reads (main, set, binding). The name and the
types are the same, so a module can only hint at its order.
"""

import re

from ...model.declaration import Origin
from ...model.options import CounterOrder
from ..metadata import named_nodes
from ..module import Module
from .intrinsics import COUNTER_FROM_BINDING, Handle, not_constant

_HEAP_NAME = re.compile(r"@\w*DescriptorHeap[\w.]*\.str")
_CLANG = re.compile(r"clang version (\d{1,4})")


def settle_order(
    module: Module, handles: dict[int, Handle], chosen: str | None
) -> tuple[str, list[Handle]]:
    """Swap the operands of each counter in `handles` that has its binding first.

    Return the module's order, and the calls for which that order is only a guess.
    """
    if chosen not in (None, *CounterOrder):
        raise ValueError(f"counter_order is 'set-binding' or 'binding-set', not {chosen!r}")
    counters = [handle for handle in handles.values() if handle.intrinsic == COUNTER_FROM_BINDING]
    order = chosen or _stated_order(module, handles)
    hints: dict[int, str] = {}
    if not order:
        hints = {
            counter.id: hint for counter in counters if (hint := _hint(module, handles, counter))
        }
        order = next(iter(hints.values()), None)
    for counter in counters:
        if hints.get(counter.id, order) == CounterOrder.BINDING_SET:
            handles[counter.id] = _swapped(counter)
    if order:
        return order, []
    guessed = [counter for counter in counters if counter.set != counter.binding]
    return CounterOrder.SET_BINDING, guessed


def _swapped(counter: Handle) -> Handle:
    main, first, second = counter.operands.values()
    return counter._replace(
        operands={"main": main, "binding": first, "set": second},
        set=counter.binding,
        binding=counter.set,
        not_constant=not_constant({"set": counter.binding, "binding": counter.set}),
    )


def _stated_order(module: Module, handles: dict[int, Handle]) -> str | None:
    """Return the order that the module's version of LLVM implies. Only trunk has heaps."""
    if any(handle.origin == Origin.HEAP for handle in handles.values()):
        return CounterOrder.SET_BINDING
    if any(map(_HEAP_NAME.fullmatch, module.variables)):
        return CounterOrder.SET_BINDING
    version = _CLANG.search(str(named_nodes(module, "!llvm.ident")))
    return CounterOrder.BINDING_SET if version and int(version[1]) <= 23 else None


def _hint(module: Module, handles: dict[int, Handle], counter: Handle) -> str | None:
    """Infer the order of the set and binding operands from one counter call, if it shows.

    A counter lives in its buffer's set. So if exactly one operand equals that set, that operand is
    the set.
    """
    source = module.resolve(counter.value("main"), counter.id)
    main = None if source is None else handles.get(source)
    if main is None or (counter.set == main.set) == (counter.binding == main.set):
        return None
    return CounterOrder.SET_BINDING if counter.set == main.set else CounterOrder.BINDING_SET
