"""What one shader leaves in the preprocessor's caches never changes how the next is read."""

import os

import pytest
from hlsl import compute, options, places, read

from bindscope import InputError
from bindscope.compiler.readers.hlsl.source import expansion
from bindscope.compiler.readers.hlsl.source.cache import BoundedCache
from bindscope.compiler.readers.hlsl.source.passage import Passage

DECLARATION = "RWBuffer<float> Out : register({});"
BY_MACRO = DECLARATION.format("SLOT")
PASTE = "#define JOIN(a, b) a##b\n#define CAT(a, b) JOIN(a, b)\n"


@pytest.fixture
def slot(tmp_path):
    """Return the register that a shader gives `Out`, which `shared.h` declares."""

    def slot(before="", flags="", folder="."):
        source = compute(f'{before}\n#include "shared.h"', "Out[0] = 1;")
        name = str(tmp_path / folder / "a.hlsl")
        return places(read(source, options(f"--compiler dxc {flags}"), name))["Out"].split()[0]

    return slot


def _either(condition):
    return f"{condition}\n{DECLARATION.format('u1')}\n#else\n{DECLARATION.format('u2')}\n#endif"


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        (BY_MACRO, "#define SLOT u1", "#define SLOT u2"),
        (f"#define SLOT INNER\n{BY_MACRO}", "#define INNER u1", "#define INNER u2"),
        (DECLARATION.format("u1"), "", "#define u1 u2"),
        (DECLARATION.format("u1"), "#define u1 u2\n#undef u1", "#define u1 u2"),
        (DECLARATION.format("AT(u1, u2)"), "#define AT(a, b) a", "#define AT(b, a) a"),
        (PASTE + DECLARATION.format("CAT(SL, OT)"), "#define SLOT u1", "#define SLOT u2"),
        (PASTE + DECLARATION.format("CAT(u, __COUNTER__)"), *(f"enum {{ {names} }};" for names in (
            "a = __COUNTER__", "a = __COUNTER__, b = __COUNTER__"
        ))),
        (_either("#ifdef A"), "#define A", ""),
        (_either("#if defined(A)"), "#define A", ""),
        (_either("#if A > 1"), "#define A B\n#define B 2", "#define A B\n#define B 1"),
        (_either("#if HAS"), "#define HAS defined(A)\n#define A A", "#define HAS defined(A)"),
        (
            "#define SAME(x) x\nSAME(\n" + _either("#ifdef A") + "\n)",
            "#define A",
            "",
        ),
    ],
)  # fmt: skip
def test_macros_from_before_the_include_count(slot, tmp_path, header, first, second):
    (tmp_path / "shared.h").write_text(header)
    assert [slot(before) for before in (first, second, first, second)] == ["u1", "u2", "u1", "u2"]


def test_flags_count(slot, tmp_path):
    (tmp_path / "shared.h").write_text(BY_MACRO)
    assert [slot(flags=f"-D SLOT=u{n}") for n in (1, 2, 1)] == ["u1", "u2", "u1"]
    (tmp_path / "shared.h").write_text(_either("#if __HLSL_VERSION < 2021"))
    assert [slot(flags=f"-HV {year}") for year in (2018, 2021, 2018)] == ["u1", "u2", "u1"]


def test_more_variants_than_are_kept(slot, tmp_path):
    (tmp_path / "shared.h").write_text(BY_MACRO)
    wanted = [f"u{n}" for n in range(20)] * 2
    assert [slot(f"#define SLOT {register}") for register in wanted] == wanted


def test_a_header_that_changes_and_keeps_its_size_and_time(slot, tmp_path):
    header = tmp_path / "shared.h"
    for register in ("u1", "u2", "u1"):
        header.write_text(f"#define SLOT {register}\n{BY_MACRO}")
        os.utime(header, (0, 0))
        assert slot() == register


def test_headers_of_one_name_in_two_folders(slot, tmp_path):
    for register in ("u1", "u2"):
        (tmp_path / register).mkdir()
        (tmp_path / register / "shared.h").write_text(DECLARATION.format(register))
    assert [slot(folder=folder) for folder in ("u1", "u2")] == ["u1", "u2"]


def test_a_header_is_not_expanded_again_for_a_macro_that_it_does_not_name(
    slot, tmp_path, monkeypatch
):
    (tmp_path / "shared.h").write_text(BY_MACRO)
    slot("#define SLOT u1\n#define PASS 1")
    expanded, finish = [], Passage.finish
    monkeypatch.setattr(Passage, "finish", lambda new: expanded.append(new) or finish(new))
    assert slot("#define PASS 2\n#define SLOT u1") == "u1"
    assert [passage.texts[:2] for passage in expanded] == [["[", "numthreads"]]


def test_each_shader_has_its_own_line_of_inclusion(tmp_path):
    (tmp_path / "shared.h").write_text("\n" + DECLARATION.format("u1"))
    for line in (1, 3):
        source = "\n" * (line - 1) + compute('#include "shared.h"', "Out[0] = 1;")
        trace = read(source, options("--outline"), str(tmp_path / "a.hlsl"))
        at = trace.program.span(trace.layout()[0].id)
        assert (at.file, at.line, at.main_line) == (f"{tmp_path.as_posix()}/shared.h", 2, line)


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        ('#define T float\nT x;\n\n#include "gone.h"', 4, "cannot find the include"),
        ("#define F(a) a\n\nF(1, 2);", 3, "takes 1 argument, and is given 2"),
        ("\n#if 1 +\n#endif", 2, "cannot evaluate"),
    ],
)
def test_an_error_is_the_same_the_second_time(slot, tmp_path, header, line, words):
    (tmp_path / "shared.h").write_text(header)
    for _ in range(2):
        with pytest.raises(InputError, match=words) as raised:
            slot()
        assert (raised.value.file, raised.value.line) == (f"{tmp_path.as_posix()}/shared.h", line)


def test_what_is_used_again_counts_toward_the_limit(slot, tmp_path, monkeypatch):
    monkeypatch.setattr(expansion, "MACRO_TOKENS", 75)
    (tmp_path / "costly.h").write_text("#define EMPTY" + " ;" * 50 + "\nEMPTY")
    (tmp_path / "shared.h").write_text(DECLARATION.format("u1"))
    assert slot('#include "costly.h"') == "u1"
    with pytest.raises(InputError, match="more than 75 tokens"):
        slot('#include "costly.h"\n' * 2)


def test_a_full_cache_drops_what_was_used_longest_ago():
    cache = BoundedCache(capacity=10)
    for key, size in (("a", 6), ("b", 4), ("huge", 11)):
        cache.put(key, key, size)
    assert [cache.get(key) for key in ("b", "a", "huge")] == ["b", "a", None]
    cache.put("c", "c", 1)
    assert [cache.get(key) for key in "abc"] == ["a", None, "c"]


@pytest.mark.parametrize(
    ("header", "between"),
    [
        ("#ifndef G\n#define G\n#else\n#define SLOT u2\n#endif", ""),
        ("#ifndef G\n#define G\n#endif\n#ifdef AGAIN\n#define SLOT u2\n#endif", "#define AGAIN"),
        ("#ifndef G\n#define G\n#ifdef AGAIN\n#define SLOT u2\n#endif\n#endif", "#undef G\n#define AGAIN"),
    ],
)  # fmt: skip
def test_a_header_is_read_again_unless_its_guard_empties_it(slot, tmp_path, header, between):
    (tmp_path / "twice.h").write_text(header)
    (tmp_path / "shared.h").write_text(BY_MACRO)
    assert slot(f'#include "twice.h"\n{between}\n#include "twice.h"') == "u2"
