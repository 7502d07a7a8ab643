"""Writes compiler/readers/spirv/grammar.txt from Khronos' grammar, which SPIRV-Headers installs.

python tests/make_grammar.py PREFIX/include/spirv/unified1/spirv.core.grammar.json
"""

import json
import re
import sys
from pathlib import Path

OUTPUT = Path(__file__).parents[1] / "compiler/readers/spirv/grammar.txt"
KINDS = {
    "IdResultType": "type",
    "IdResult": "result",
    "LiteralString": "string",
    "PairIdRefIdRef": "id",
}
TARGETS = {"Pointer", "Ptr", "Target", "Destination", "Dst Pointer", "Image", "Tensor"}


def written_operand(instruction):
    """Guess from its name which operand an instruction writes, since the grammar does not say."""
    name, operands = instruction["opname"], instruction.get("operands", [])
    has_result = any(operand["kind"] == "IdResult" for operand in operands)
    changes = re.search("Atomic(?!Load)|AsyncCopy", name) or not (
        has_result or re.search("Lifetime|Prefetch|Name|Decorate|Switch", name)
    )
    targets = (operand for operand in operands if operand.get("name") in TARGETS)
    return next(targets, None) if changes else None


def table(grammar):
    kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
    masks = {
        name: [enumerant for enumerant in kind["enumerants"] if enumerant.get("parameters")]
        for name, kind in kinds.items()
        if kind["category"] == "BitEnum"
    }

    def word_for(operand):
        kind = operand["kind"]
        if kind in KINDS or masks.get(kind):
            return KINDS.get(kind, kind)
        return "id" if kinds[kind]["category"] == "Id" else "word"

    version = "{major_version}.{minor_version} revision {revision}".format(**grammar)
    yield f"# Opcodes and operand kinds of the Khronos Group's SPIR-V grammar, {version}."
    yield "# Written by tests/make_grammar.py."
    for name, bits in masks.items():
        for bit in bits:
            yield " ".join([bit["value"], name, *map(word_for, bit["parameters"])])
    for instruction in grammar["instructions"]:
        target = written_operand(instruction)
        words = [
            ("written" if operand is target else word_for(operand))
            + operand.get("quantifier", "").strip("?")
            for operand in instruction.get("operands", [])
        ]
        yield " ".join([str(instruction["opcode"]), instruction["opname"][2:], *words])


if __name__ == "__main__":
    OUTPUT.write_text("\n".join(table(json.loads(Path(sys.argv[1]).read_text()))) + "\n")
