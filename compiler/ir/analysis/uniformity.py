"""Which indices differ from lane to lane, and which are marked as doing so."""

import re
from collections.abc import Iterable
from functools import cached_property

from ...reach import shortest_paths
from ..calls import integer, parse_call, value_of
from ..metadata import string_attributes
from .flow import Flow

_THREAD_ID = re.compile(r"llvm\.(?:spv|dx)\.(flattened\.)?thread\.id")
_VARIES = re.compile(
    r"llvm\.(?:spv|dx)\.(?:wave\.(?:getlaneindex|prefix|is\.first)|subgroup\.local\.invocation"
    r"|subgroup\.prefix|load\.input|resource\.(?:updatecounter|atomic)|interlocked)"
    r"|llvm\.outline\.(?:input|atomic)"
)
_EVENS_OUT = re.compile(
    r"\.resource\.nonuniformindex|\.wave\.(?:readlane|reduce|all|any|active|ballot|product)"
    r"|\.subgroup\.ballot|\.outline\.wave"
)
_INPUT = re.compile(r"addrspace *\( *7 *\)")
_UNIFORM_INPUT = re.compile(r"GroupID|WorkgroupId|NumWorkgroups|WorkgroupSize|ViewID|DrawIndex")


class Uniformity:
    """Each map leads from a value to the operand it got the property from; a source to itself."""

    def __init__(self, flow: Flow):
        self._flow = flow

    @cached_property
    def marked(self) -> dict[int, int]:
        """Values from which a walk back through all operands meets `nonuniformindex`.

        Spreading forward from the marks gives the answers of LLVM's walks all at once.
        """
        return shortest_paths(
            self._flow.calls_to("nonuniformindex"), lambda v: self._flow.users.get(v, ())
        )

    @cached_property
    def varying(self) -> dict[int, int]:
        """Values known to differ within a workgroup or draw. An unknown value is not here."""
        flow = self._flow
        sources = flow.instructions(("atomicrmw", "cmpxchg"))
        for callee, calls in flow.callers.items():
            if thread_id := _THREAD_ID.search(callee):
                sources += [call for call in calls if self._has_threads(call, bool(thread_id[1]))]
            elif _VARIES.search(callee):
                sources += calls
        for name, id in flow.module.variables.items():
            if _INPUT.search(flow.module.code[id]) and not _UNIFORM_INPUT.search(name):
                sources.append(id)
        return shortest_paths(sorted(sources), self._takers)

    @cached_property
    def past_marks(self) -> dict[int, int]:
        """The marked values, and those that vary because they are computed from one."""
        return shortest_paths(self._flow.calls_to("nonuniformindex"), self._takers)

    def _takers(self, value: int) -> Iterable[int]:
        flow = self._flow
        for user in flow.users.get(value, ()):
            callee = flow.callees.get(user, "")
            if callee in flow.module.functions:
                yield from flow.parameters_of(user, value)
            elif flow.opcodes[user] == "ret":
                yield from flow.callers_of(user)
            elif not callee or ("llvm." in callee and not _EVENS_OUT.search(callee)):
                yield user

    def _has_threads(self, id: int, flattened: bool) -> bool:
        """Whether the workgroup is more than one thread wide along the axis that a call reads."""
        module = self._flow.module
        function = module.function_of(id)
        assert function, "a call stands in a function"
        sizes = string_attributes(module, function).get("hlsl.numthreads", "").split(",")
        call = parse_call(module.code[id])
        axis = integer(value_of(call.arguments[0])) if call and call.arguments else None
        if not flattened and axis is not None:
            sizes = sizes[axis : axis + 1]
        return not sizes or any(size.strip() != "1" for size in sizes)
