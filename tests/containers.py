"""Builds a small DXIL container for tests, a word at a time."""

import struct


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def container(**parts):
    bodies = [name.encode() + words(len(data)) + data for name, data in parts.items()]
    offset, offsets = 32 + 4 * len(bodies), []
    for body in bodies:
        offsets.append(offset)
        offset += len(body)
    return b"DXBC" + bytes(16) + words(1, offset, len(bodies), *offsets) + b"".join(bodies)


SIGNATURE = words(
    2,
    2,
    24,
    1,
    92,
    0,
    *(0, 0, 48),
    *(4, 0, 80),
    *(1, 56),
    *(0, 2, 0, 0, 0, 0),
    *(0, 0, 0),
    *[0] * 13,
)
"""This has a table with t0-t1, the root descriptor u0, and the static sampler s0."""


def compute_shader(heaps=0):
    """Build a shader that uses a Texture2D at t2, and a buffer with a counter at u0."""
    return container(
        SFI0=words(heaps << 25, 0),
        PSV0=words(4, 0, 2, 24, *(3, 0, 2, 2, 2, 0), *(9, 0, 0, 0, 12, 0)),
        RTS0=SIGNATURE,
        DXIL=words(5 << 16 | 0x66),
    )
