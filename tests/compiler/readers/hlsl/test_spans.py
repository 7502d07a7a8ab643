"""The span of some tokens quotes exactly what the user wrote for them."""

import random

import pytest
from hlsl import compute, outline, spelling

from bindscope import InputError
from bindscope.compiler.readers.file import InputFile
from bindscope.compiler.readers.hlsl.source.preprocess import Preprocessor
from bindscope.compiler.readers.hlsl.source.text import SourceFile

MACROS = """
#define SAME(x) x
#define SQUARE(x) x * x
#define ADD(x, y) x + y
#define SWAP(x, y) y - x
#define OUTER(x) ADD(x, 1)
#define APPLY(f, arguments) f arguments
#define ALIAS SAME
#define NOTHING
#define TWO 1 + 1
#define JOIN(x, y) x ## y
"""
WORDS = ["a", "tex", "größe", "1.5f", "0x10", "+", "<<=", "::", ";", '"a // b"', "'\"'"]
GAPS = [" ", "\t", "\n", "\n\n  ", " /* é */ ", "/* a\n b */", " // é \\\n still\n", " \\\n"]
GAPS += ["\n#if 0\nskipped\n#endif\n", "\n  # define LATER 1\n"]


def preprocess(source, name="a.hlsl"):
    data = source if isinstance(source, bytes) else source.encode()
    return Preprocessor({}, [], {}).run(SourceFile(InputFile(name, data)))


@pytest.mark.parametrize("seed", range(40))
def test_any_range_of_written_tokens_is_quoted_as_it_was_written(seed):
    rng = random.Random(seed)
    words, extents, source = rng.choices(WORDS, k=30), [], MACROS + "SAME(" * (seed % 3)
    for word in words:
        cut = rng.randrange(len(word))
        written = f"{word[:cut]}\\\n{word[cut:]}" if cut and rng.random() < 0.2 else word
        extents.append((len(source), len(source) + len(written)))
        source += written + rng.choice(GAPS)
    source += ")" * (seed % 3)
    saved = source.replace("\n", rng.choice(["\n", "\r\n"]))
    tokens = preprocess(saved.encode(rng.choice(["utf-8", "utf-8-sig"])))
    assert tokens.texts[:-1] == words
    for first in range(len(words)):
        for last in (first, rng.randrange(first, len(words))):
            span, start = tokens.span(first, last), extents[first][0]
            assert span.quote == source[start : extents[last][1]]
            assert span.line == source.count("\n", 0, start) + 1
            assert span.text.split("\n") == source.split("\n")[span.line - 1 : span.end_line]


@pytest.mark.parametrize(
    ("code", "expanded", "quote"),
    [
        ("ADD(a[i].b, c)", "a[i].b", "a[i].b"),
        ("ADD(a, c /* c */ * d)", "c * d", "c /* c */ * d"),
        ("ADD(a, c) ;", "a + c", "ADD(a, c)"),
        ("ADD(a, c) ;", "+", "ADD(a, c)"),
        ("ADD(a, c) ;", "c ;", "ADD(a, c) ;"),
        ("SQUARE(a)", "a * a", "SQUARE(a)"),
        ("SWAP(a,\n  b)", "b - a", "SWAP(a,\n  b)"),
        ("t[SAME(i)]", "t[i]", "t[SAME(i)]"),
        ("t[SAME(i)]", "i", "i"),
        ("k * SAME(i) ;", "k * i", "k * SAME(i)"),
        ("SAME(k * SQUARE(i)) ;", "k * i * i", "k * SQUARE(i)"),
        ("SAME(k * TWO) ;", "1 + 1", "TWO"),
        ("OUTER(a.b)", "a.b", "a.b"),
        ("OUTER(a.b) ;", "a.b + 1", "OUTER(a.b)"),
        ("APPLY(ADD, (a, b))", "a + b", "APPLY(ADD, (a, b))"),
        ("k ALIAS(a) ;", "k a", "k ALIAS(a)"),
        ("a NOTHING b", "a b", "a NOTHING b"),
        ("JOIN(t, 5) ;", "t5", "JOIN(t, 5)"),
        ("TWO * TWO ;", "1 * 1", "TWO * TWO"),
    ],
)
def test_through_a_macro_the_span_is_where_the_user_wrote(code, expanded, quote):
    tokens = preprocess(MACROS + code)
    count = len(tokens.texts) - 1
    ranges = [(first, last) for first in range(count) for last in range(first, count)]
    first, last = next(bounds for bounds in ranges if spelling(tokens, *bounds) == expanded)
    assert tokens.span(first, last).quote == quote


def test_tokens_in_two_files_have_the_span_in_the_first_file(tmp_path):
    (tmp_path / "b.h").write_text("\n  inner")
    tokens = preprocess('a\n#include "b.h"\nz', str(tmp_path / "a.hlsl"))
    assert tokens.span(0, 1).quote == "a"
    assert tokens.span(0, 2).quote == 'a\n#include "b.h"\nz'
    inner = tokens.span(1, 2)
    assert (inner.quote, inner.line, inner.column, inner.included_at) == ("inner", 2, 3, 2)


def test_an_error_has_the_column_of_its_own_token():
    with pytest.raises(InputError) as raised:
        preprocess("\n/* ) */ f(1) )")
    assert (raised.value.line, raised.value.column) == (2, 14)


def test_the_span_of_a_declaration_is_its_name():
    declarations = """
        #define DECLARE(name) Texture2D name
        struct S { Texture2D A; }; /* A */ S Whole; cbuffer Block { float b; };
        DECLARE(Made); [[vk::push_constant]] struct { float p; } Push; float Loose;"""
    hlsl = outline(compute(declarations, "Loose + Unknown;"), "-spirv").program.hlsl
    assert [variable.span.quote for variable in hlsl.variables] == [
        "Whole",
        "Block",
        "Made",
        "Loose",
    ]
    others = (hlsl.variables[0].whole, *hlsl.push_constants, *hlsl.unread)
    assert [declared.span.quote for declared in others] == ["Whole", "Push", "Unknown"]
