"""The resource flags, their bits, and the steps that set them."""

from collections.abc import Sequence

from ...model.step import Excerpt, Mask, ShaderFlags, Step, step_class
from ...prose import listed, sentences

FLAGS: dict[str, tuple[int, int | None]] = {
    "EnableRawAndStructuredBuffers": (4, None),
    "AllResourcesBound": (8, None),
    "TiledResources": (12, 8),
    "TypedUAVLoadAdditionalFormats": (13, 11),
    "Max64UAVs": (15, 3),
    "UAVsAtEveryStage": (16, 2),
    "AtomicInt64OnTypedResource": (27, 22),
    "ResourceDescriptorHeapIndexing": (30, 25),
    "SamplerDescriptorHeapIndexing": (31, 26),
    "ResMayNotAlias": (33, None),
    "AdvancedTextureOps": (34, 29),
}
"""Each flag's bit in the module's mask, and in the container's SFI0 word."""


def flag_names(mask: int) -> list[str]:
    return [name for name, (bit, _) in FLAGS.items() if mask >> bit & 1]


def _bits(flag: str) -> str:
    bit, sfi0 = FLAGS[flag]
    return f"bit {bit}" + ("" if sfi0 is None else f", SFI0 bit {sfi0}")


def _excerpt(owner: str, mask: Mask, gained: Sequence[str], *more: str) -> Excerpt:
    flags = [(f"  {flag}", _bits(flag)) for flag in flag_names(mask)]
    lines = [(f"{owner} = {mask}", ""), *flags, *((line, "") for line in more)]
    return Excerpt("Resource flags", lines, [*(f"  {flag}" for flag in gained), *more])


@step_class
class GlobalFlag(Step):
    rule = "global-flag"
    phase = "Flags"

    flag: str
    because: str
    mask: Mask

    @property
    def title(self) -> str:
        return self.flag

    @property
    def reason(self) -> str:
        return f"Because {self.because}, every function starts with {self._meaning}"

    @property
    def _meaning(self) -> str:
        return sentences(
            f"{self.flag} ({_bits(self.flag)}).",
            FLAGS[self.flag][1] is not None
            and "The runtime reads SFI0, and refuses the shader on a device without the feature.",
        )

    @property
    def excerpt(self) -> Excerpt:
        return _excerpt("module", self.mask, [self.flag])


@step_class
class FunctionFlag(GlobalFlag):
    rule = "function-flag"

    function: str

    @property
    def reason(self) -> str:
        return f"In {self.function}, {self.because}. That sets {self._meaning}"

    @property
    def excerpt(self) -> Excerpt:
        return _excerpt(self.function, self.mask, [self.flag])


@step_class
class InheritFlags(Step):
    rule = "inherit-flags"
    phase = "Flags"

    function: str
    callees: list[str]
    gained: list[str]
    cycle: bool
    mask: Mask

    @property
    def title(self) -> str:
        return f"{self.function} inherits"

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.function} calls {listed(self.callees)}, and so gains {listed(self.gained)}.",
            "The functions of a call cycle all get the same flags."
            if self.cycle
            else "Flags flow from callee to caller, never the other way.",
        )

    @property
    def excerpt(self) -> Excerpt:
        return _excerpt(self.function, self.mask, self.gained)


@step_class
class ModuleFlags(Step):
    rule = "module-flags"
    phase = "Flags"

    mask: Mask
    sfi0: Mask
    functions: dict[str, Mask]

    @property
    def title(self) -> str:
        return f"module = {self.mask}"

    @property
    def reason(self) -> str:
        names = listed(flag_names(self.mask), len(FLAGS)) or "none"
        return (
            f"The module's resource flags are the union over its functions: {names}. The"
            f" container's SFI0 word numbers them differently, and comes to {self.sfi0}. LLVM's own"
            " mask also has flags that are not about resources, such as WaveOps."
        )

    @property
    def excerpt(self) -> Excerpt:
        return _excerpt("module", self.mask, [], f"SFI0 = {self.sfi0}")

    @property
    def flags(self) -> ShaderFlags:
        return ShaderFlags(self.mask, self.functions)
