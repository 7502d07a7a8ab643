"""The rules of binding legalization, in plain words."""

from ...bindings.resources import COUNTER_HEAP, RESOURCE_HEAP, SAMPLER_HEAP
from ...prose import counted, listed, sentences
from ..step import Evidence, Rule


def lowest_free(e: Evidence) -> str:
    """Why a slot was the lowest free one."""
    if not e["taken"]:
        return f"Nothing holds {e['place']}, the lowest slot of set {e['set']}."
    first, *rest = [(f"{e['set']}:{slot['binding']}", slot["holder"]) for slot in e["taken"]]
    held = [
        f"{first[0]} is held by {first[1]}",
        *(f"{place} by {holder}" for place, holder in rest),
    ]
    hidden = e["binding"] - len(e["taken"])
    return sentences(
        hidden
        and (
            f"The first {counted(hidden, 'slot')} of the set"
            f" {'is' if hidden == 1 else 'are'} taken;"
        ),
        f"{listed(held)}, so the lowest free slot is {e['place']}.",
    )


def _reserve(e: Evidence) -> str:
    return sentences(
        f"{e['resource']} asks for {e['place']} itself.",
        "Explicit bindings are reserved first, so that nothing implicit lands on them.",
        e["count"] != 1 and "An array takes one binding, however long it is.",
        e["shared_with"]
        and f"{e['shared_with']} is there already, and LLVM says nothing: in a Vulkan set all kinds"
        " of resource share one run of numbers.",
        e["counter_order"] and f"The call's operands are read in {e['counter_order']} order.",
    )


def _implicit(e: Evidence) -> str:
    if e["counter"]:
        subject = f"{e['resource']} is a hidden buffer that needs a binding of its own."
    else:
        subject = f"{e['resource']} names no binding."
    return sentences(
        subject,
        f"Implicit resources are served in order of ID, and ID {e['order']} is next.",
        lowest_free(e),
        e["counter"] and "Where its buffer is plays no part.",
        e["count"] != 1 and "The whole array takes this one binding.",
        e["shared_with"] and f"The same ID gives {listed(e['shared_with'])} the same binding.",
        e["skipped"]
        and f"No call has the {counted(e['skipped'], 'ID')} just below: what is optimized away as"
        " unused, or has since been pinned, takes no turn.",
    )


ORDER_CONFLICT_MESSAGE = (
    "Implicit binding calls with the same order ID must have the same descriptor set"
)


def _order_conflict(e: Evidence) -> str:
    parties = listed(f"{call['resource']} in set {call['set']}" for call in e["calls"])
    return sentences(
        f"Order ID {e['order']} belongs to {parties}. Calls with one ID share one binding, which",
        f"cannot be in two sets. LLVM stops here: “{ORDER_CONFLICT_MESSAGE}”.",
    )


_HEAP_INTRODUCTIONS = {
    RESOURCE_HEAP: "Vulkan has no ResourceDescriptorHeap, so LLVM makes it from runtime arrays on"
    " one binding. Heaps are served last, and always in set 0.",
    SAMPLER_HEAP: "Samplers have a heap of their own, served after the resource heap, in set 0.",
    COUNTER_HEAP: "The counters of heap buffers form a third heap, served last, in set 0.",
}


def _heap_array(e: Evidence) -> str:
    if e["siblings"]:
        opening = (
            f"Another resource type, {e['type']}, needs an array of its own. It views the same"
            f" heap as {listed(e['siblings'], 3)}, so they overlap on {e['place']} by design."
        )
    else:
        opening = (
            f"A SPIR-V array has one element type, so the heap on {e['place']} gets a runtime array"
            f" for each type taken from it. This one is for {e['type']}."
        )
    return sentences(
        opening,
        e["names_in_use"] and f"The module already uses the name {listed(e['names_in_use'], 3)}.",
        e["types"] > 1
        and "Types are named in the order of their declarations, not of their calls.",
    )


def _heap_call(e: Evidence) -> str:
    return sentences(
        f"{e['value']} was descriptor {e['index']} of the heap. It becomes element {e['index']} of",
        f"{e['resource']}: an ordinary handlefrombinding at {e['place']}, whose range of 0 means",
        "a runtime array. All its users stay as they are.",
    )


def _counter_call(e: Evidence) -> str:
    return sentences(
        f"{e['value']} is the counter of {e['buffer']}. It becomes a counterhandlefrombinding at",
        (
            f"{e['place']}. The call has no index or name: it borrows its buffer's,"
            " so each heap buffer"
        ),
        "type gets a counter array of its own, all on this binding.",
    )


RESERVE = Rule("reserve", "Reserve", "{resource} → {place}", _reserve)
IMPLICIT = Rule("implicit", "Implicit", "{resource} → {place}", _implicit)
ORDER_CONFLICT = Rule(
    "order-id-conflict",
    "Implicit",
    "ID {order} is in two sets",
    _order_conflict,
    error=ORDER_CONFLICT_MESSAGE,
)
HEAP = Rule(
    "heap",
    "Heap",
    "{resource} → {place}",
    lambda e: sentences(_HEAP_INTRODUCTIONS[e["heap"]], lowest_free(e)),
)
HEAP_ARRAY = Rule("heap-array", "Heap", "array {resource}", _heap_array)
HEAP_CALL = Rule("heap-call", "Heap", "rewrite {value}", _heap_call)
COUNTER_CALL = Rule("heap-counter-call", "Heap", "rewrite {value}", _counter_call)
DROP_DECLARATIONS = Rule(
    "drop-declarations",
    "Clean up",
    "drop heap declarations",
    lambda e: sentences(
        f"With every heap call rewritten, {counted(len(e['declarations']), 'declaration')} can go.",
        "Instruction selection knows nothing of heaps: it sees only bindings.",
    ),
)
