"""Steps through the permutations of a shader with the key M."""

from pathlib import Path

from screen import LARGE, opened

SHADER = """#if MODE == 2
#error not built
#endif
#if MODE == 1
RWByteAddressBuffer Extra;
#else
#define Extra Out
#endif
RWByteAddressBuffer Out;
[numthreads(1,1,1)] void main() { Out.Store(0, 1); Extra.Store(4, 1); }
"""


async def test_changes_says_what_a_macro_moved_and_why(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.hlsl").write_text(SHADER)
    async with opened("a.hlsl", "--compiler", "dxc", "--permute", "MODE=0,1,2", size=LARGE) as user:
        await user.sees("in 3 permutations")
        await user.press("j enter")  # The unreadable permutation is listed first.
        await user.sees("step 0/")
        await user.press("M")
        await user.sees("Permutation 2 of 3: MODE=1.")
        await user.press("z")
        await user.sees("`#if MODE == 1` at a.hlsl:4")
        await user.sees("Out moved from u0 to u1 because Extra was added")
        await user.press("M")
        await user.sees("Permutation 1 of 3: MODE=0.")
        assert "MODE=2 was skipped" in user.session.workspace.comparison.causes[-1]
        await user.press("u")
        assert user.session.workspace.permutations.position == 1
