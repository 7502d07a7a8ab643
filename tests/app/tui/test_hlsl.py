"""Tests HLSL on the screen: switching compilers, and reloading when a header changes."""

from hlsl import compute

from screen import opened


async def test_one_key_switches_the_compiler_and_says_what_moved():
    async with opened("sample:dxc-to-clang", size=(160, 48)) as user:
        await user.sees("DXC rules")
        await user.press("C")
        await user.sees("LLVM rules")
        await user.sees("Bounds moved from 0:1 to 0:0")
        await user.sees("To make the two compilers agree")
        await user.press("C")
        await user.sees("Bounds moved from 0:0 to 0:1")


async def test_the_register_stands_beside_the_binding():
    async with opened("sample:dxc-shifts") as user:
        await user.press("2 G")
        await user.sees("t3 → 13")


async def test_saving_a_header_moves_the_number(tmp_path, monkeypatch):
    monkeypatch.setenv("BINDSCOPE_CLANG", "none")
    (tmp_path / "b.h").write_text("RWBuffer<float> Out; Texture2D Spare;")
    (tmp_path / "a.hlsl").write_text(compute('#include "b.h"', "Out[0] = 1;"))
    async with opened(str(tmp_path / "a.hlsl"), size=(160, 48)) as user:
        await user.sees("Unused, so without a binding")
        (tmp_path / "b.h").write_text('#include "c.h"')
        (tmp_path / "c.h").write_text("#error not yet")
        await user.sees("Still showing the last good version")
        (tmp_path / "c.h").write_text("RWBuffer<float> Out : register(u4);")
        await user.sees("Reloaded: 1 change")
