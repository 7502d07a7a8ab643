"""Shaders share the parsing of their headers, and a later file can still add to an earlier one."""

import random
from itertools import pairwise

import pytest
from hlsl import options, places, read

from bindscope import check
from bindscope.compiler.readers.hlsl.parsing import layers

RESOURCES = "Buffer<uint> A : register(t0); Buffer<uint> B : register(t1); RWBuffer<uint> Out;\n"


@pytest.fixture
def shader(tmp_path):
    """Read a shader that includes `shared.h`, declares some more, and stores an expression."""

    def shader(header, later, expression, flags=""):
        (tmp_path / "shared.h").write_text(RESOURCES + header)
        source = (
            f'#include "shared.h"\n{later}\n'
            f"[numthreads(1, 1, 1)] void main() {{ Out[0] = {expression}; }}"
        )
        return read(source, options(f"--compiler dxc {flags}"), str(tmp_path / "a.hlsl"))

    return shader


def used(trace):
    assert [unread.what for unread in trace.program.unread] == []
    return {resource.name for resource in trace.layout() if resource.used} - {"Out"}


@pytest.mark.parametrize(
    ("header", "later", "expression"),
    [
        ("uint late(); uint early() { return late(); }", "uint late() { return @[0]; }", "early()"),
        ("struct S { uint get(); }; uint f() { S s; return s.get(); }", "uint S::get() { return @[0]; }", "f()"),
        ("struct S; uint f(S s);", "struct S { uint get() { return @[0]; } }; uint f(S s) { return s.get(); } static S s;", "f(s)"),
        ("template <typename T> uint f(T t) { return late(t); }", "struct S {}; uint late(S s) { return @[0]; } static S s;", "f(s)"),
        (
            "template <typename T> struct Of { static uint get() { return 0; } };"
            "template <typename T> uint f() { return Of<T>::get(); }",
            "template <> struct Of<int> { static uint get() { return @[0]; } };",
            "f<int>()",
        ),
        ("namespace n { uint one() { return 1; } }", "namespace n { uint f() { return @[one()]; } }", "n::f() + n::one()"),
        ("namespace n { namespace m {} }", "namespace n { namespace m { uint f() { return @[0]; } } }", "n::m::f()"),
        ("namespace n {} using namespace n;", "namespace n { uint f() { return @[0]; } }", "f()"),
        ("namespace n {}", "using namespace n; namespace n { uint f() { return @[0]; } }", "f()"),
        ("namespace n { uint f(); uint g() { return f(); } }", "uint n::f() { return @[0]; }", "n::g()"),
        ("struct S { static const uint n; };", "const uint S::n = @[0];", "S::n"),
        ("uint f(float2 x) { return 0; }", "uint f(uint x) { return @[x]; }", "f(1u)"),
        ("struct S { uint x; }", "s; uint f() { return @[0]; }", "f()"),
    ],
)  # fmt: skip
def test_what_one_shader_adds_to_a_header_does_not_reach_the_next(
    shader, header, later, expression
):
    for buffer in "ABA":
        assert used(shader(header, later.replace("@", buffer), expression)) - {"$Globals"} == {
            buffer
        }


# Each row is some declarations in order, and an expression that reads the buffer `@` through them.
# `#` makes the names of a row its own.
FEATURES = [
    ("namespace n# {} | using namespace n#; | namespace n# { uint f#() { return @[0]; } }", "f#()"),
    ("namespace n# { uint f#(); } | namespace m# { using namespace n#; } | uint n#::f#() { return @[0]; }", "m#::f#()"),
    ("uint f#(uint i = 0); | uint g#() { return f#(); } | uint f#(uint i) { return @[i]; }", "g#()"),
    ("struct S#; | struct S# { static uint get(); }; | typedef S# T#; | uint T#::get() { return @[0]; }", "S#::get()"),
    ("template <class T> struct S# { static T get(); }; | template <class U> U S#<U>::get() { return @[0]; }", "S#<uint>::get()"),
    ("template <class T> uint f#() { return 0; } | template <class T> uint g#() { return f#<T>(); } | template <> uint f#<int>() { return @[0]; }", "g#<int>()"),
    ("namespace n# { struct S {}; } | template <class T> uint g#(T t) { return f#(t); } | namespace n# { uint f#(S s) { return @[0]; } } | static n#::S s#;", "g#(s#)"),
    ("static const uint table#[] = { 0, 1 } | ; | uint f#() { return table#[1] ? @[0] : Out[0]; }", "f#()"),
]  # fmt: skip


@pytest.mark.parametrize("seed", range(12))
def test_a_shader_reads_the_same_wherever_it_is_cut_into_files(seed, monkeypatch):
    monkeypatch.setattr(layers, "_GROWTH", 1 << 20)
    chance, lines, terms = random.Random(seed), [RESOURCES], []
    for number, (declarations, expression) in enumerate(chance.sample(FEATURES, 4)):
        text = f"Buffer<uint> R#; | {declarations}".replace("@", "R#").replace("#", str(number))
        lines += text.split("|")
        terms.append(expression.replace("#", str(number)))
    main = f"[numthreads(1, 1, 1)] void main() {{ Out[0] = {' + '.join(terms)}; }}"
    whole = read("\n".join([*lines, main]), options("--compiler dxc"))
    assert used(whole) == {"R0", "R1", "R2", "R3"}

    cuts = [0, *sorted(chance.sample(range(1, len(lines)), 8)), len(lines)]
    headers = {f"{start}.h": "\n".join(lines[start:stop]) for start, stop in pairwise(cuts)}
    with_headers = options("--compiler dxc")._replace(
        headers={name: text.encode() for name, text in headers.items()}
    )
    includes, texts = [f'#include "{name}"' for name in headers], list(headers.values())
    for count in (8, 2, 9, 5, 9):  # The first meets a cold cache, and the others share its layers.
        cut = read("\n".join([*includes[:count], *texts[count:], main]), with_headers)
        assert (used(cut), places(cut)) == (used(whole), places(whole))


def test_a_shared_header_is_parsed_once(shader, monkeypatch):
    header = "uint f() { return A[0]; }"
    shader(header, "", "f()")
    starts, parse = [], layers.parse_declarations

    def note_start(unit, stop):
        starts.append(unit.tokens.texts[unit.start])
        parse(unit, stop)

    monkeypatch.setattr(layers, "parse_declarations", note_start)
    assert used(shader(header, "static uint other;", "f() + B[0]")) == {"A", "B"}
    assert starts == ["static", ""]


def test_a_header_does_not_see_what_the_shader_declares_later(shader):
    """DXC says "use of undeclared identifier", even in a template."""
    trace = shader("uint f() { return Late[0]; }", "Buffer<uint> Late;", "f()")
    assert [unread.what for unread in trace.program.unread] == ["Late is not declared"]


def test_each_shader_hears_only_of_the_faults_that_it_reaches(shader):
    header = "uint bad() { return Typo[0]; } uint odd(Unknown u) { return 0; }"
    heard = [
        [finding.summary for finding in check(shader(header, "", expression))]
        for expression in ("bad()", "1", "odd(1)", "bad()", "odd(1)")
    ]
    assert [len(summaries) for summaries in heard] == [1, 0, 1, 1, 1]
    assert heard[:1] == heard[3:4] and "Typo" in heard[0][0] and "Unknown" in heard[4][0]


def test_sizeof_in_a_header_follows_each_shaders_flags(shader):
    header = "uint f() { return sizeof(half) == 2 ? A[0] : B[0]; }"
    flags = ["-T cs_6_6 -enable-16bit-types", "-T cs_6_6"] * 2
    assert [used(shader(header, "", "f()", each)) for each in flags] == [{"A"}, {"B"}] * 2


def test_a_constant_index_reads_a_table_of_numbers(shader):
    header = "static const uint Table[] = { 0, 2 - 1, uint(0) }; static const uint Bad[] = { 1 1 };"
    assert used(shader(header, "", "Table[1] ? A[0] : B[0]")) == {"A"}
    assert used(shader(header, "", "Table[2] ? A[0] : B[0]")) == {"B"}
    assert used(shader(header, "", "Bad[0] ? A[0] : B[0]")) == {"A", "B"}
