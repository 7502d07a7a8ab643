"""The rules of register allocation and handle lowering, in plain words."""

from ...bindings.handle_types import REGISTER_LETTERS
from ...bindings.resources import spell_registers
from ...limits import U32
from ...prose import counted, listed, sentences
from ..step import Evidence, Excerpt, Rule

EXHAUSTED_MESSAGE = "resource cannot be allocated"


def _span(e: Evidence, span: Evidence) -> str:
    count = 0 if span["last"] == U32 else span["last"] - span["first"] + 1
    return spell_registers(e["class"], span["first"], count)


def _wish(e: Evidence) -> str:
    letter, space = REGISTER_LETTERS[e["class"]], f"space{e['set']}"
    if e["count"] == 0:
        return (
            f"{e['resource']} is unbounded, so it needs all {letter} registers of"
            f" {space} from some point up."
        )
    in_a_row = " in a row" if e["count"] > 1 else ""
    return (
        f"{e['resource']} needs {counted(e['count'], f'{letter} register')}{in_a_row} in {space}."
    )


def obstacles(e: Evidence) -> str:
    """Who holds the lower registers, and which gaps were too small."""
    gaps = [_span(e, gap) for gap in e["gaps_tried"]]
    return sentences(
        e["taken"]
        and f"Taken: {listed(f'''{_span(e, s)} by {s['holder']}''' for s in e['taken'])}.",
        gaps and f"Too small: the gap{'s' * (len(gaps) > 1)} at {listed(gaps)}.",
    )


def _reserve(e: Evidence) -> str:
    return sentences(
        f"{e['resource']} asks for {e['place']} itself. Each class (t, u, b, s) of each space has",
        "registers of its own, and explicit ranges are reserved first.",
        e["count"] > 1 and f"An array takes a register for each of its {e['count']} elements.",
        e["count"] == 0 and "An unbounded array takes every register from there to the top.",
    )


def _implicit(e: Evidence) -> str:
    return sentences(
        _wish(e),
        f"Order ID {e['order']} is next.",
        obstacles(e),
        f"The lowest gap that holds it gives {e['place']}.",
        e["shared_with"] and f"The same ID gives {listed(e['shared_with'])} the same register.",
        e["count"] == 0
        and "LLVM 23 knows only -1 as unbounded: given clang 23's 0, it returns the first gap and"
        " reserves nothing. This is the intended rule.",
    )


def _exhausted(e: Evidence) -> str:
    return sentences(
        _wish(e),
        obstacles(e),
        f"No gap is left that holds it. LLVM says “{EXHAUSTED_MESSAGE}”, with no name, tries the",
        "other IDs and stops.",
    )


def _lowered(e: Evidence) -> str:
    summary = ", ".join(field["meaning"] for field in e.get("fields", ()) if field["word"] == 0)
    if e["nonuniform"]:
        source = (
            "the walk back from the index meets nonuniformindex"
            if e["marked"]
            else "the call says so"
        )
        flag = f"Non-uniform is true: {source}."
    elif e["marked"]:
        flag = "The index is marked non-uniform, but a range of 1 never gets the flag."
    else:
        dynamic = e["index"].startswith("%")
        flag = "Non-uniform is false: the walk back from the index meets no mark." * dynamic
    return sentences(
        summary and f"annotateHandle then says what it is: {e['words'][0]} is “{summary}”.",
        flag,
        e["cast"] and "A cast stands in for the users that are not lowered here.",
    )


def _lower_binding(e: Evidence) -> str:
    if e["operation"] == "createHandle":
        how = (
            "Below shader model 6.6 it becomes createHandle, which names record"
            f" {e['record']} of its class."
        )
    else:
        how = "It becomes createHandleFromBinding, which carries the whole range."
    return sentences(
        f"{e['value']} is a handle of {e['resource']}, at {e['place']}.",
        how,
        f"The register is absolute: {e['lower']} + index {e['index']} gives {e['register']}.",
        _lowered(e),
    )


def _lower_heap(e: Evidence) -> str:
    return sentences(
        (
            f"DirectX has real heaps, so {e['value']} needs no register. It becomes"
            " createHandleFromHeap,"
        ),
        f"for descriptor {e['index']} of the {e['heap']} heap.",
        _lowered(e),
    )


def _properties(e: Evidence) -> Excerpt:
    if "words" not in e:
        lines = [(f"record = {e['record']}", e["place"]), (f"register = {e['register']}", "")]
        return Excerpt("createHandle", lines)
    lines = []
    for number, word in enumerate(e["words"]):
        own = [field for field in e["fields"] if field["word"] == number]
        lines.append((f"word {number} = {word}", f"{word:#010x}"))
        for field in own:
            low, high = field["low"], field["high"]
            bits = f"bit  {low}" if low == high else f"bits {low}-{high}"
            lines.append((f"  {bits:<10} = {field['value']:<4}", field["meaning"]))
    return Excerpt("ResourceProperties", lines)


def _dropped(e: Evidence) -> str:
    return (
        f"No call is left for {counted(len(e['declarations']), 'declaration')}, which LLVM deletes."
    )


RESERVE = Rule("reserve", "Reserve", "{resource} → {place}", _reserve)
IMPLICIT = Rule("implicit", "Implicit", "{resource} → {place}", _implicit)
EXHAUSTED = Rule(
    "register-exhausted", "Implicit", "{resource} fits nowhere", _exhausted, error=EXHAUSTED_MESSAGE
)
DROP_IMPLICIT = Rule("drop-declarations", "Implicit", "drop declarations", _dropped)
LOWER_BINDING = Rule("lower-binding", "Lower", "lower {resource}", _lower_binding, _properties)
LOWER_HEAP = Rule("lower-heap", "Lower", "lower {value}", _lower_heap, _properties)
NEEDS_SM66 = Rule(
    "heap-needs-sm66",
    "Lower",
    "{value} needs model 6.6",
    lambda e: sentences(
        (
            f"{e['value']} comes from a heap, but createHandleFromHeap needs shader"
            " model 6.6 (DXIL 1.6)"
        ),
        f"and the target is {e['shader_model']}. Lowering ends here.",
    ),
    error="createHandleFromHeap needs shader model 6.6",
)
COUNTER = Rule(
    "lower-counter",
    "Lower",
    "counter of {resource}",
    lambda e: sentences(
        "A DirectX counter has no handle or register of its own: it belongs to the descriptor.",
        f"bufferUpdateCounter takes the handle of {e['resource']} itself.",
    ),
)
REMOVE_MARK = Rule(
    "remove-mark",
    "Clean up",
    "remove {value}",
    lambda e: sentences(
        "The non-uniform flags are now operands of the handles, so the mark has done its work.",
        f"Its users take {e['operand']} directly.",
    ),
)
DROP_LOWERED = Rule("drop-declarations", "Clean up", "drop declarations", _dropped)
