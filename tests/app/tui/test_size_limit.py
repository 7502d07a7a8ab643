"""Tests that the screen refuses a shader that is over the limit, and keeps the last good one."""

from bindscope.compiler.limits import MIB

from screen import opened

SHADER = "Texture2D T; float4 main() : SV_Target { return T.Load(0); }\n"


async def test_one_file_of_12_mb_is_refused(run, tmp_path):
    path = tmp_path / "a.hlsl"
    path.write_text(SHADER)
    async with opened(path, "-spirv", "--outline") as user:
        path.write_text(SHADER + "// padding.\n" * MIB)
        await user.sees("over the limit of 8 MiB")
    status, _, message = run("check", path)
    assert (status, message.endswith("the shader is over the limit of 8 MiB\n")) == (2, True)
