"""Writes compiler/readers/capture/registry.txt, the digest that drives the decoder of captures.

    python tests/make_registry.py vk.xml api_call_id.h

`vk.xml` is Khronos' registry, from Vulkan-Headers. `api_call_id.h` is GFXReconstruct's list of the
numbers by which a capture names each call.
"""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree

OUTPUT = Path(__file__).parents[1] / "compiler/readers/capture/registry.txt"
WHOLE_CALLS = (
    r"vkCreate(Sampler|DescriptorSetLayout|PipelineLayout|ShaderModule|Shaders)"
    r"|vkCreate(DescriptorUpdateTemplate|(Compute|Graphics|RayTracing)Pipelines)"
    r"|vk(Allocate|Free)DescriptorSets|vk(Reset|Destroy)DescriptorPool|vkDestroyShaderModule"
    r"|vkSetDebugUtilsObjectName|vkDebugMarkerSetObjectName|vkCmdBind(Pipeline|Shaders)"
    r"|vkCmdBindDescriptorSets2?|vkCmdPushDescriptorSet2|vkCmdSetDescriptorBufferOffsets2?"
    r"|vkCmdBindDescriptorBufferEmbeddedSamplers2?"
)
CUT_CALLS = {
    r"vkCmdPushDescriptorSet(WithTemplate)?": 4,
    r"vkCmdPushDescriptorSetWithTemplate2": 2,
    r"vk(Begin|End)CommandBuffer|vkCmdExecuteCommands|vkDestroy(Device|Instance)": 1,
    r"vkQueue(Submit2?|Present)|vkCmd(Draw|Dispatch(?!DataGraph|Graph)|TraceRays)\w*": 1,
    r"vkCmdExecuteGeneratedCommands": 1,
}
"""The calls of which only the first parameters are read, each with the number of those."""
UNRECORDED = {("VkPushDescriptorSetWithTemplateInfo", "pData")}
"""The recorder writes this member after its structure, in a form of its own."""
NUMBERS = {
    "uint8_t": "B",
    "uint16_t": "H",
    "uint32_t": "I",
    "int32_t": "i",
    "uint64_t": "Q",
    "int64_t": "q",
    "size_t": "Q",
    "float": "f",
    "VkResult": "i",
    "VkClearColorValue": "*I",
}
"""Each scalar type, with its letter in Python's `struct` module. The recorder writes the union
`VkClearColorValue` as an array."""


class Unsupported(Exception):
    """A type that has no one encoding, such as a union."""


def for_vulkan(elements):
    """Leave out the elements that belong to Vulkan SC only."""
    return [element for element in elements if "vulkan" in element.get("api", "vulkan").split(",")]


def name_of(element):
    return element.get("name") or element.findtext("name") or element.findtext("proto/name")


class Registry:
    def __init__(self, root):
        self.types = {name_of(type): type for type in for_vulkan(root.findall("types/type"))}
        self.commands = {name_of(c): c for c in for_vulkan(root.findall("commands/command"))}
        self.wide_enums = {
            enums.get("name") for enums in root.findall("enums") if enums.get("bitwidth") == "64"
        }
        self.values = dict(enum_values(root))
        self.structures = {}

    def resolved(self, table, name):
        return self.resolved(table, alias) if (alias := table[name].get("alias")) else table[name]

    def encoding(self, type_name):
        """Return a scalar's letter, or a structure's name after adding the structure."""
        if type_name in NUMBERS:
            return NUMBERS[type_name]
        type = self.resolved(self.types, type_name)
        category = type.get("category")
        if category == "struct":
            return self.add_structure(type)
        if category in ("handle", "funcpointer"):
            return "Q"
        if category == "enum":
            return "Q" if name_of(type) in self.wide_enums else "I"
        if category in ("bitmask", "basetype") and type.findtext("type"):
            return self.encoding(type.findtext("type"))
        raise Unsupported(type_name)

    def field(self, element):
        name, type_name = element.findtext("name"), element.findtext("type")
        stars = (element.find("type").tail or "").count("*")
        is_pointer = stars or "[" in (element.find("name").tail or "")
        if stars > 1:
            raise Unsupported(name)
        if name == "pNext":
            kind = "chain"
        elif type_name == "char":
            kind = "text"
        elif type_name == "void":
            kind = "bytes" if element.get("len") else "Q"
        elif name == "pCode":
            kind = "words"
        else:
            kind = "*" * bool(is_pointer) + self.encoding(type_name)
        return f"{name}:{kind}"

    def add_structure(self, type):
        """Add a structure, and every structure that may be chained to it."""
        name = name_of(type)
        if name in self.structures:
            return name
        members = for_vulkan(type.findall("member"))
        fields = [self.field(m) for m in members if (name, m.findtext("name")) not in UNRECORDED]
        self.structures[name] = [str(self.values.get(members[0].get("values"), "-")), *fields]
        for extension in self.types.values():
            bases = filter(None, extension.get("structextends", "").split(","))
            if any(self.resolved(self.types, base) is type for base in bases):
                try:
                    self.add_structure(extension)
                except Unsupported as reason:
                    print(f"left out {name_of(extension)}, because of {reason}", file=sys.stderr)
        return name

    def call(self, name):
        """Return the fields of a call that the reader needs, or None for any other call."""
        base = re.sub(r"(KHR|EXT|NV|AMD)$", "", name)
        if name not in self.commands:
            return None
        command = self.resolved(self.commands, name)
        parameters = for_vulkan(command.findall("param"))
        if re.fullmatch(WHOLE_CALLS, base):
            has_result = command.findtext("proto/type") == "VkResult"
            return [*map(self.field, parameters), *["result:i"] * has_result]
        for pattern, count in CUT_CALLS.items():
            if re.fullmatch(pattern, base):
                return [*map(self.field, parameters[:count]), "..."]
        return None


def enum_values(root):
    for enum in root.findall("enums[@name='VkStructureType']/enum[@value]"):
        yield enum.get("name"), int(enum.get("value"))
    for owner in (*root.findall("feature"), *root.findall("extensions/extension")):
        for enum in owner.findall("require/enum[@extends='VkStructureType'][@offset]"):
            extension = int(enum.get("extnumber") or owner.get("number"))
            yield enum.get("name"), 10**9 + (extension - 1) * 1000 + int(enum.get("offset"))


def digest(xml, header):
    registry = Registry(ElementTree.fromstring(xml))
    version = re.search(r'api="vulkan[,"].*\n#define <name>VK_HEADER_VERSION</name> (\d+)', xml)[1]
    pattern = r"ApiCall_(vk\w+)\s*= MakeApiCallId\(ApiFamily_Vulkan, (0x\w+)\)"
    numbers = {name: 0x10000 | int(number, 16) for name, number in re.findall(pattern, header)}
    yield f"# Calls and structures of the Khronos Group's Vulkan registry, header version {version},"
    yield "# with GFXReconstruct's number for each call. Written by tests/make_registry.py."
    yield f"newest {max(numbers.values()):#x}"
    for name, number in numbers.items():
        if fields := registry.call(name):
            yield " ".join(["call", name, f"{number:#x}", *fields])
    for name, words in sorted(registry.structures.items()):
        yield " ".join(["struct", name, *words])


if __name__ == "__main__":
    xml, header = (Path(path).read_text(encoding="utf-8") for path in sys.argv[1:])
    OUTPUT.write_text("\n".join(digest(xml, header)) + "\n")
