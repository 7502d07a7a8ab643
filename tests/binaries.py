"""Builds SPIR-V binaries for tests, an instruction at a time."""

import struct


def words(text):
    raw = text.encode() + b"\0"
    raw += b"\0" * (-len(raw) % 4)
    return struct.unpack(f"<{len(raw) // 4}I", raw)


def assemble(instructions, order="<"):
    flat = [0x07230203, 0x10300, 0, 200, 0]
    for opcode, *operands in instructions:
        encoded = [
            word
            for operand in operands
            for word in (words(operand) if isinstance(operand, str) else [operand])
        ]
        flat += [(len(encoded) + 1) << 16 | opcode, *encoded]
    return struct.pack(f"{order}{len(flat)}I", *flat)


def variable(id, name, type, storage, set, binding):
    return [
        (5, id, name),
        (71, id, 34, set),
        (71, id, 33, binding),
        (32, id + 1, storage, type),
        (59, id + 1, id, storage),
    ]


def function(id, *body):
    return [(54, 1, id, 0, 2), *body, (56,)]


def every_kind(sampler_binding=9):
    """Build two entry points: `main` writes Queue through a helper, and `other` samples Sky."""
    return [
        (15, 5, 100, "main"), (15, 4, 101, "other"),
        (19, 1), (22, 3, 32), (21, 4, 32, 0), (43, 4, 5, 3), (29, 6, 3),
        (30, 7, 6), (71, 7, 3), (30, 8, 4), (25, 9, 3, 1, 0, 0, 0, 1, 0), (27, 10, 9), (28, 11, 10, 5),
        (28, 12, 11, 5), (26, 13), (29, 14, 13), (5341, 15), (25, 16, 3, 6, 0, 0, 0, 2, 0),
        *variable(20, "Queue", 7, 2, 0, 0), *variable(22, "hidden", 8, 12, 0, 1), (332, 20, 5634, 22),
        *variable(24, "Frame", 8, 2, 0, 2), *variable(26, "Sky", 12, 0, 0, 0),
        *variable(28, "Samplers", 14, 0, 0, sampler_binding), *variable(30, "Scene", 15, 0, 1, 0),
        *variable(32, "Albedo", 16, 0, 1, 1), *variable(34, "counter.var.Gone", 8, 12, 2, 0),
        *function(100, (57, 1, 110, 102), (61, 13, 111, 28)), *function(101, (61, 10, 112, 26)),
        *function(102, (65, 21, 113, 20, 5), (62, 113, 5), (57, 1, 114, 102)),
    ]  # fmt: skip
