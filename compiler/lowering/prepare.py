"""These steps precede the numbering. They drop calls, or report a fault that stops the pass."""

from collections.abc import Iterator
from dataclasses import replace

from ..ir.analysis.shader import Shader
from ..model.step import Step, step_class
from ..prose import listed
from .rewriter import Rewriter


def remove_calls(rewriter: Rewriter) -> Iterator[Step]:
    """Yield a step for each handle call that is unreachable, or is dropped as unused."""
    shader = rewriter.shader
    skipped: set[int] = set()

    def about(call: int, step: Step) -> Step:
        """Tie a step to a call that drops out. A resource is removed with its last call."""
        skipped.add(call)
        group = shader.group_of[call]
        removed = [group.id] if all(handle.id in skipped for handle in group.handles) else []
        return replace(step, resources=[group.id], statements=[call], removed=removed)

    for call in shader.unreachable:
        yield about(call, SkipUnreachable(shader.group_of[call].label))
    for call, stores in shader.dropped.items():
        for store in stores:
            rewriter.erase(store)
        rewriter.erase_value(call)
        yield about(call, DropUnused(shader.group_of[call].label, bool(stores)))


def first_not_constant(shader: Shader) -> Step | None:
    """Return the fatal step for the first call whose binding is not constant, if there is one."""
    for handle in shader.active:
        if roles := handle.not_constant:
            group = shader.group_of[handle.id]
            operands = [role.replace("order", "order ID") for role in roles]
            return NotConstant(group.label, operands, resources=[group.id], statements=[handle.id])
    return None


class Optimize(Step):
    rule = "optimize"
    phase = "Prepare"

    @property
    def title(self) -> str:
        return "optimize at O1"

    @property
    def reason(self) -> str:
        return (
            "This module is unoptimized: its handle calls stand in constructors, and load their"
            " operands from memory. LLVM's pass needs constant sets and bindings, and a counter"
            " needs its buffer's call. llvmlite's O1 pipeline inlines and folds them, and deletes"
            " unused resources as an optimized build does. The steps that follow work on the"
            " result, which has lines of its own."
        )


@step_class
class SkipUnreachable(Step):
    rule = "unreachable"
    phase = "Prepare"

    resource: str

    @property
    def title(self) -> str:
        return f"skip {self.resource}, unreachable"

    @property
    def reason(self) -> str:
        return (
            f"No path from the function's entry leads to this call for {self.resource}. LLVM"
            " deletes such blocks before the pass, so the call neither reserves nor takes a"
            " binding."
        )


@step_class
class DropUnused(Step):
    rule = "drop-unused"
    phase = "Prepare"

    resource: str
    stored: bool

    @property
    def title(self) -> str:
        return f"drop {self.resource}, unused"

    @property
    def reason(self) -> str:
        fate = "only stored to a private global that nothing reads" if self.stored else "never used"
        return (
            f"This handle of {self.resource} is {fate}. With --drop-unused it is deleted first, as"
            " trunk does for DirectX, and holds no place."
        )


@step_class
class NotConstant(Step):
    rule = "non-constant-binding"
    phase = "Prepare"
    error = "a set, binding, range or order ID is not a constant"

    resource: str
    operands: list[str]

    @property
    def title(self) -> str:
        return f"{self.resource} is not constant"

    @property
    def reason(self) -> str:
        return (
            f"The {listed(self.operands)} of {self.resource} must be known at compile time, but"
            " here comes from an instruction. LLVM's pass would crash, so the trace ends."
        )
