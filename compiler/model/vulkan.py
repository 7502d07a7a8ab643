"""Names Vulkan's descriptor types and stages, and says which bindings suit which variables."""

from collections.abc import Collection

from .application import EVERY_STAGE, SHADER_TYPES, Slot

MUTABLE = "MUTABLE_EXT"
INLINE = "INLINE_UNIFORM_BLOCK"
COMBINED = "COMBINED_IMAGE_SAMPLER"
COMBINABLE = frozenset({"SAMPLER", "SAMPLED_IMAGE", COMBINED})
"""The descriptor types that one combined image sampler can serve together."""
DESCRIPTOR_TYPES = {
    0: "SAMPLER",
    1: COMBINED,
    2: "SAMPLED_IMAGE",
    3: "STORAGE_IMAGE",
    4: "UNIFORM_TEXEL_BUFFER",
    5: "STORAGE_TEXEL_BUFFER",
    6: "UNIFORM_BUFFER",
    7: "STORAGE_BUFFER",
    8: "UNIFORM_BUFFER_DYNAMIC",
    9: "STORAGE_BUFFER_DYNAMIC",
    10: "INPUT_ATTACHMENT",
    1000138000: INLINE,
    1000150000: "ACCELERATION_STRUCTURE_KHR",
    1000165000: "ACCELERATION_STRUCTURE_NV",
    1000351000: MUTABLE,
    1000440000: "SAMPLE_WEIGHT_IMAGE_QCOM",
    1000440001: "BLOCK_MATCH_IMAGE_QCOM",
    1000460000: "TENSOR_ARM",
    1000570000: "PARTITIONED_ACCELERATION_STRUCTURE_NV",
}
_STAGE_NAMES = (
    *("VERTEX", "TESSELLATION_CONTROL", "TESSELLATION_EVALUATION", "GEOMETRY", "FRAGMENT"),
    *("COMPUTE", "TASK", "MESH", "RAYGEN", "ANY_HIT", "CLOSEST_HIT", "MISS", "INTERSECTION"),
    "CALLABLE",
)
STAGE_NAMES = dict(zip(SHADER_TYPES, _STAGE_NAMES, strict=True))

_ALSO_SUITS = {
    "UNIFORM_BUFFER": ("UNIFORM_BUFFER_DYNAMIC", INLINE),
    "STORAGE_BUFFER": ("STORAGE_BUFFER_DYNAMIC",),
    "SAMPLER": (COMBINED,),
    "SAMPLED_IMAGE": (COMBINED, "SAMPLE_WEIGHT_IMAGE_QCOM", "BLOCK_MATCH_IMAGE_QCOM"),
    "ACCELERATION_STRUCTURE_KHR": (
        "ACCELERATION_STRUCTURE_NV",
        "PARTITIONED_ACCELERATION_STRUCTURE_NV",
    ),
}


def suits(slot: Slot, descriptor_type: str) -> bool:
    """Say whether a variable that needs a descriptor type may be on the slot's binding."""
    if slot.kind == MUTABLE and not slot.mutable_types:
        return True
    offered = slot.mutable_types if slot.kind == MUTABLE else (slot.kind,)
    return not {descriptor_type, *_ALSO_SUITS.get(descriptor_type, ())}.isdisjoint(offered)


def stage_names(stages: Collection[str]) -> list[str]:
    if set(stages) == EVERY_STAGE:
        return ["ALL"]
    return [name for type, name in STAGE_NAMES.items() if type in stages]
