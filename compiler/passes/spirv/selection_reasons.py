"""The rules of instruction selection, in plain words."""

from ...limits import U32
from ...prose import counted, listed, sentences
from ..step import Evidence, Rule
from . import assembly

VARIABLES = "Variables"


def _variable(e: Evidence) -> str:
    length = e["length"]
    shape = (
        "a plain variable"
        if length == 1
        else f"an array of {length}"
        if length
        else "a runtime array"
    )
    return sentences(
        (
            f"{e['resource']} becomes {shape} in the {e['storage_class']} storage"
            " class, decorated with"
        ),
        f"set {e['set']} and binding {e['binding']}. This is what the driver and reflection see.",
        e["counter_of"]
        and f"A counter takes the name, range and index of its buffer, {e['counter_of']}.",
        e["calls"] > 1 and f"All {e['calls']} calls with this name become this one variable.",
        e["merged"]
        and f"The name alone identifies a variable, so LLVM silently folds {listed(e['merged'])}"
        " into it.",
        length == U32 and "LLVM takes a range of -1 literally; only 0 gives a runtime array.",
        e["name"] is None and "The call gives no name, which LLVM 22 and later need.",
        e["name_clash"]
        and "An empty name, or that of a function or global, makes LLVM emit the variable twice.",
    )


def _no_variable(e: Evidence) -> str:
    return sentences(
        f"Only the counter of {e['resource']} is used, so the buffer gets no variable."
        if e["counted"]
        else f"Nothing that {e['resource']} gives reaches a side effect, so it gets no variable.",
        f"It keeps {e['place']} all the same: bindings were handed out before this was known.",
    )


def _atomic_add(e: Evidence) -> str:
    return (
        f"An access chain reaches the integer in {e['resource']},"
        f" and OpAtomicIAdd adds {e['delta']}."
    )


def _increment(e: Evidence) -> str:
    return sentences(
        _atomic_add(e),
        "The atomic returns the old value. That is the first free element, just where an append",
        "should write, so an increment gives the old value.",
    )


def _decrement(e: Evidence) -> str:
    return sentences(
        _atomic_add(e),
        "The atomic returns the old value, which is one past the last element. A consume must read",
        f"the last, so {e['delta']} is added again: a decrement gives the new value.",
    )


def _nonuniform(e: Evidence) -> str:
    return sentences(
        f"{e['value']} is marked as differing from lane to lane. The call vanishes, and NonUniform",
        "decorates its operand and all that is computed from it: arithmetic, access chains, loads",
        "and counters.",
        e["arrays"]
        and f"That reaches {listed(e['arrays'])}, so the driver may not assume one descriptor for"
        " a whole wave.",
        e["single"]
        and f"It has no effect on {listed(e['single'])}: a range of 1 ignores the index.",
        not (e["arrays"] or e["single"]) and "Here it reaches no resource's index.",
    )


def _requirements(e: Evidence) -> str:
    vulkan = [name for name in e["extensions"] if name.startswith("VK")]
    return sentences(
        f"For its resources the module must declare {listed(e['capabilities'])}.",
        e["features"]
        and f"The device needs {counted(len(e['features']), 'feature')}: {listed(e['features'])}.",
        vulkan and f"Extensions: {listed(vulkan)}.",
        "RuntimeDescriptorArray" in e["capabilities"]
        and "This is what Vulkan needs: LLVM 22 forgets RuntimeDescriptorArray, and 23 does for"
        " buffers.",
    )


VARIABLE = Rule("variable", VARIABLES, "{resource}", _variable, assembly.variable)
NO_VARIABLE = Rule("no-variable", VARIABLES, "{resource}: none", _no_variable)
INCREMENT = Rule(
    "increment", "Operations", "increment {resource}", _increment, assembly.counter_update
)
DECREMENT = Rule(
    "decrement", "Operations", "decrement {resource}", _decrement, assembly.counter_update
)
NONUNIFORM = Rule(
    "nonuniform", "Operations", "NonUniform {value}", _nonuniform, assembly.nonuniform
)
REQUIREMENTS = Rule(
    "requirements", "Requirements", "capabilities and features", _requirements, assembly.needs
)
