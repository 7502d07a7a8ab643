"""A small DXIL container, put together word by word."""

import struct


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def container(**parts):
    bodies = [name.encode() + words(len(data)) + data for name, data in parts.items()]
    at, offsets = 32 + 4 * len(bodies), []
    for body in bodies:
        offsets.append(at)
        at += len(body)
    return b"DXBC" + bytes(16) + words(1, at, len(bodies), *offsets) + b"".join(bodies)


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
"""A table with t0-t1, the root descriptor u0, and the static sampler s0."""


def compute_shader(heaps=0):
    """It uses the Texture2D t2, and u0 with a counter."""
    return container(
        SFI0=words(heaps << 25, 0),
        PSV0=words(4, 0, 2, 24, *(3, 0, 2, 2, 2, 0), *(9, 0, 0, 0, 12, 0)),
        RTS0=SIGNATURE,
        DXIL=words(5 << 16 | 0x66),
    )
