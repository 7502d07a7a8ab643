"""The resource flags, their bits, and their steps in plain words."""

from ...prose import listed, sentences
from ..step import Evidence, Excerpt, Rule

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


def _excerpt(e: Evidence) -> Excerpt:
    lines = [(f"{e.get('function', 'module')} = {e['mask']}", "")]
    lines += [(f"  {flag}", _bits(flag)) for flag in flag_names(int(e["mask"], 16))]
    lines += [(f"SFI0 = {e['sfi0']}", "")] if "sfi0" in e else []
    return Excerpt("Resource flags", lines)


def _flag(e: Evidence) -> str:
    return sentences(
        f"In {e['function']}, {e['because']}. That sets"
        if "function" in e
        else f"Because {e['because']}, every function starts with",
        f"{e['flag']} ({_bits(e['flag'])}).",
        FLAGS[e["flag"]][1] is not None
        and "The runtime reads SFI0, and refuses the shader on a device without the feature.",
    )


def _inherit(e: Evidence) -> str:
    return sentences(
        f"{e['function']} calls {listed(e['callees'])}, and so gains {listed(e['gained'])}.",
        "The functions of a call cycle all get the same flags."
        if e["cycle"]
        else "Flags flow from callee to caller, never the other way.",
    )


def _module(e: Evidence) -> str:
    names = flag_names(int(e["mask"], 16))
    return sentences(
        (
            "The module's resource flags are the union over its functions:"
            f" {listed(names, 11) or 'none'}."
        ),
        f"The container's SFI0 word numbers them differently, and comes to {e['sfi0']}.",
        "LLVM's own mask also has flags that are not about resources, such as WaveOps.",
    )


EVERY_FUNCTION = Rule("global-flag", "Flags", "{flag}", _flag, _excerpt)
FUNCTION = Rule("function-flag", "Flags", "{flag}", _flag, _excerpt)
INHERIT = Rule("inherit-flags", "Flags", "{function} inherits", _inherit, _excerpt)
MODULE = Rule("module-flags", "Flags", "module = {mask}", _module, _excerpt)
