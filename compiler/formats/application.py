"""Writes a merged layout as JSON or as C, and a merged root signature as an HLSL macro."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any

from ..errors import FlagError
from ..model.application import EVERY_STAGE, RAY_TRACING, Application, Slot
from ..model.heap import MUTABLE_EXTENSION
from ..model.needs import UNBOUNDED_COUNT, spell_range, spell_table
from ..model.place import RegisterClass
from ..model.root_signature import ROOT_FLAGS, RootKind, visibility_of
from ..model.vulkan import STAGE_NAMES, stage_names

_MOST_SETS = 64
_KEYWORDS: dict[str, str] = {RootKind.CONSTANTS: "RootConstants", RootKind.SAMPLER: "StaticSampler"}


def application_document(layout: Application) -> dict[str, Any]:
    """Write a Vulkan layout as the JSON that `--layout` reads."""
    in_order = sorted(layout.slots, key=lambda slot: slot.place.rank)
    sets = [
        {"set": set, "bindings": list(map(_binding, slots))}
        for set, slots in groupby(in_order, lambda slot: slot.place.set)
    ]
    ranges = [
        {"stageFlags": stage_names(range.stages), "offset": range.offset, "size": range.size}
        for range in layout.push_ranges
    ]
    return {"schema": 1, "sets": sets, "pushConstantRanges": ranges}


def _binding(slot: Slot) -> dict[str, Any]:
    binding: dict[str, Any] = {
        "binding": slot.place.binding,
        "descriptorType": slot.kind,
        "descriptorCount": slot.length,
        "stageFlags": stage_names(slot.stages),
        "name": slot.name,
    }
    if slot.mutable_types:
        binding["mutableDescriptorTypes"] = list(slot.mutable_types)
    if slot.flags:
        binding["bindingFlags"] = list(slot.flags)
    return binding


def signature_macro(signature: Application, has_vertex_stage: bool) -> str:
    """Write a root signature as an HLSL macro.

    Each visibility gets a table. Samplers get another, and so does each unbounded range.
    """
    flags = sorted(signature.flags | ({ROOT_FLAGS[0]} if has_vertex_stage else set()))
    tables: dict[object, list[Slot]] = defaultdict(list)
    for slot in signature.slots:
        is_sampler = slot.place.register_class == RegisterClass.SAMPLER
        unbounded = None if slot.length else slot.place
        tables[visibility_of(slot.stages), is_sampler, unbounded].append(slot)
    parts = [f"RootFlags({' | '.join(flags) or 0})"]
    parts += [
        spell_table([slot.place for slot in slots], slots[0].stages) for slots in tables.values()
    ]
    return _macro(parts)


def exact_signature_macro(signature: Application) -> str:
    """Write a root signature with its own parameters, each of which keeps its index.

    New parameters come last. So does a range that no longer has the visibility of its table.
    """
    groups: dict[object, list[Slot]] = defaultdict(list)
    for slot in signature.slots:
        groups[slot if slot.parameter is None else (slot.name, slot.stages)].append(slot)
    numbered: dict[int, list[Slot]] = {}
    added = []
    for slots in groups.values():
        if (index := slots[0].parameter) is None or index in numbered:
            added.append(slots)
        else:
            numbered[index] = slots
    parameters = [*(numbered[index] for index in sorted(numbered)), *added]
    flags = f"RootFlags({' | '.join(sorted(signature.flags)) or 0})"
    return _macro([flags, *map(_parameter, parameters)])


def _parameter(slots: Sequence[Slot]) -> str:
    """Spell one root parameter. Only a descriptor table has several slots."""
    first, visibility = slots[0], visibility_of(slots[0].stages)
    visible = [] if visibility.endswith("_ALL") else [f"visibility = {visibility}"]
    if first.kind == RootKind.TABLE:
        ranges = (spell_range(slot.place, slot.arguments or ()) for slot in slots)
        return f"DescriptorTable({', '.join([*ranges, *visible])})"
    arguments = [*(first.arguments or ()), *visible]
    if first.kind == RootKind.CONSTANTS:
        arguments.insert(0, f"num32BitConstants = {first.length}")
    return spell_range(first.place, arguments, _KEYWORDS.get(first.kind))


def _macro(parts: Sequence[str]) -> str:
    # Break the line after each part and after each range, then put each line in quotes.
    text = re.sub(r"(?<=\), )(?=[A-Za-z])", "\n    ", ", \n".join(parts))
    lines = [re.sub(r"( *)(.*)", r'  \1"\2"', line, count=1) for line in text.split("\n")]
    return " \\\n".join(["#define ROOT_SIGNATURE", *lines]) + "\n"


def layout_in_c(layout: Application) -> str:
    """Write a C function that creates the set layouts and the pipeline layout."""
    count = max((slot.place.set + 1 for slot in layout.slots), default=0)
    if count > _MOST_SETS:
        raise FlagError("--format c", f"set {count - 1} is beyond what any device has")
    remark = "`sets` has room for SET_LAYOUT_COUNT layouts."
    if any(slot.length == UNBOUNDED_COUNT for slot in layout.slots):
        remark = (
            f"A runtime array is given {UNBOUNDED_COUNT} descriptors: change that to what you bind."
        )
    lines = [
        "#include <stddef.h>",
        "#include <vulkan/vulkan.h>",
        "",
        f"enum {{ SET_LAYOUT_COUNT = {count} }};",
        "",
        f"/* {remark} */",
        "VkResult create_pipeline_layout(VkDevice device, VkDescriptorSetLayout *sets,",
        "                                VkPipelineLayout *layout)",
        "{",
    ]
    for set in range(count):
        lines += _set_in_c(set, [slot for slot in layout.slots if slot.place.set == set])
    ranges = [
        f"{_stage_bits(push_range.stages)}, {push_range.offset}, {push_range.size}"
        for push_range in layout.push_ranges
    ]
    lines += _array("    ", "VkPushConstantRange ranges", [f"{{{fields}}}," for fields in ranges])
    lines += [
        "    const VkPipelineLayoutCreateInfo info = {",
        "        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, SET_LAYOUT_COUNT, sets,",
        f"        {len(ranges)}, {'ranges' if ranges else 'NULL'}}};",
        "    return vkCreatePipelineLayout(device, &info, NULL, layout);",
        "}",
    ]
    return "\n".join(lines) + "\n"


def _set_in_c(set: int, slots: Sequence[Slot]) -> list[str]:
    """Write the block that creates the layout of one set."""
    indent = " " * 8
    rows = [
        f"{{{slot.place.binding}, VK_DESCRIPTOR_TYPE_{slot.kind}, {slot.length},"
        f" {_stage_bits(slot.stages)}, NULL}}, /* {_comment(slot.name)} */"
        for slot in slots
    ]
    is_mutable = any(slot.mutable_types for slot in slots)
    return [
        f"    {{ /* Set {set} */",
        *_array(indent, "VkDescriptorSetLayoutBinding bindings", rows),
        *(_mutable_in_c(indent, slots) if is_mutable else ()),
        f"{indent}const VkDescriptorSetLayoutCreateInfo info = {{",
        f"{indent}    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,"
        f" {'&types' if is_mutable else 'NULL'}, 0,"
        f" {len(rows)}, {'bindings' if rows else 'NULL'}}};",
        f"{indent}const VkResult result = vkCreateDescriptorSetLayout(device, &info,"
        f" NULL, &sets[{set}]);",
        f"{indent}if (result != VK_SUCCESS) return result;",
        "    }",
    ]


def _mutable_in_c(indent: str, slots: Sequence[Slot]) -> list[str]:
    """Write the lists of types that a set with a mutable binding chains to its create info."""
    lines, lists = [f"{indent}/* Needs {MUTABLE_EXTENSION}. */"], []
    for slot in slots:
        name = f"types{slot.place.binding}"
        lines += _array(
            indent,
            f"VkDescriptorType {name}",
            [f"VK_DESCRIPTOR_TYPE_{type}," for type in slot.mutable_types],
        )
        lists.append(f"{{{len(slot.mutable_types)}, {name if slot.mutable_types else 'NULL'}}},")
    return [
        *lines,
        *_array(indent, "VkMutableDescriptorTypeListEXT lists", lists),
        f"{indent}const VkMutableDescriptorTypeCreateInfoEXT types = {{",
        f"{indent}    VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, NULL,"
        f" {len(lists)}, lists}};",
    ]


def _array(indent: str, declaration: str, rows: Sequence[str]) -> list[str]:
    """Declare an array, or nothing if it has no rows, since C has no empty arrays."""
    if not rows:
        return []
    return [
        f"{indent}const {declaration}[] = {{",
        *(f"{indent}    {row}" for row in rows),
        f"{indent}}};",
    ]


def _stage_bits(stages: Collection[str]) -> str:
    if set(stages) == EVERY_STAGE:
        return "VK_SHADER_STAGE_ALL"
    suffixes = dict.fromkeys(RAY_TRACING, "_KHR") | dict.fromkeys(("amplification", "mesh"), "_EXT")
    return " | ".join(
        f"VK_SHADER_STAGE_{name}_BIT{suffixes.get(type, '')}"
        for type, name in STAGE_NAMES.items()
        if type in stages
    )


def _comment(name: str) -> str:
    """Make a name safe inside a C comment. A name from a binary may hold any character."""
    return re.sub(r"[^\w $.,\[\]%-]", "_", name, flags=re.ASCII)
