"""Our preprocessor gives the tokens that clang's gives."""

import random
import re
import subprocess

import pytest
from hlsl import spelling

from bindscope import InputError
from bindscope.compiler.limits import HLSL_BYTES
from bindscope.compiler.readers.file import InputFile
from bindscope.compiler.readers.hlsl.source import expansion, preprocess
from bindscope.compiler.readers.hlsl.source.lexing import token_texts
from bindscope.compiler.readers.hlsl.source.preprocess import Preprocessor
from bindscope.compiler.readers.hlsl.source.text import SourceFile

PRELUDE = """
#define ZERO 0
#define SUM 1 + 2
#define HAS_SUM defined(SUM)
#define HAS_NONE defined NONE
#define LESS(a, b) ((a) < (b))
"""
OPERANDS = r"""0 1 2 3 7 63 64 65 010 0x10 0b101 1u 2U 3l 5ull 0xFFFFFFFF 0x7FFFFFFFFFFFFFFF
    0xFFFFFFFFFFFFFFFF 9223372036854775808 'a' '\n' '\0' '\x80' '\377' 'ab' true false NONE ZERO SUM
    HAS_SUM HAS_NONE defined(ZERO) defined(NONE) defined(__has_include) __has_include("a.hlsl")
    __has_include(<no/such.h>) __LINE__""".split()  # noqa: SIM905
BINARY = "+ - * / % << >> < > <= >= == != & | ^ && ||".split()  # noqa: SIM905


def our_tokens(source, name="a.hlsl"):
    return Preprocessor({}, [], {}).run(SourceFile(InputFile(name, source.encode())))


def random_condition(rng, depth):
    def inner():
        return random_condition(rng, depth - 1)

    match rng.randrange(8) if depth else 0:
        case 0:
            return rng.choice(OPERANDS)
        case 1:
            return f"{rng.choice('-+~!')} {inner()}"
        case 2:
            return f"({inner()} ? {inner()} : {inner()})"
        case 3:
            return f"LESS({rng.choice(OPERANDS[:20])}, - 1)"
        case 4 | 5:
            return f"({inner()} {rng.choice(BINARY)} {inner()})"
    return f"{inner()} {rng.choice(BINARY)} {inner()}"


def condition_case(rng):
    first, second = random_condition(rng, 4), random_condition(rng, 3)
    return f"#if ({first}) < 0\nminus\n#elif ({first}) & 2\ntwo\n#elif {second}\nyes\n#endif\n"


def random_text(rng, words, depth):
    """Return some of the words, and uses of the macros F, G and V."""
    pieces = []
    for _ in range(rng.randrange(4)):
        if depth and rng.random() < 0.5:
            name, count = rng.choice([("F", 1), ("G", 2), ("V", rng.randint(1, 3)), ("", 1)])
            arguments = (random_text(rng, words, depth - 1) for _ in range(count))
            pieces.append(f"{name}({', '.join(arguments)})")
        else:
            pieces.append(rng.choice(words))
    return " ".join(pieces)


def expansion_case(rng):
    words = ["A", "B", "AB", "F", "p", "1", "+", '"s\\n"']
    with_x = [*words, "x", "x", "#x", "x ## B", "A ## x"]
    with_rest = [*with_x, "__VA_ARGS__", "#__VA_ARGS__", "(x, ## __VA_ARGS__)", "__VA_OPT__(p x)"]
    bodies = {
        **dict.fromkeys(("A", "B", "AB"), words),
        "F(x)": with_x,
        "G(x, y)": [*with_x, "y", "x ## y", "x ## y ## x"],
        "V(x, ...)": with_rest,
    }
    lines = [f"#undef {head.partition('(')[0]}" for head in bodies]
    lines += [f"#define {head} {random_text(rng, body, 1)}" for head, body in bodies.items()]
    return "\n".join([*lines, *(random_text(rng, words, 3) + " ;" for _ in range(3)), ""])


def without_spaces(texts):
    """White space within a string that `#` made may differ beside an empty argument."""
    return [text.replace(" ", "") for text in texts if text]


@pytest.mark.parametrize("make_case", [condition_case, expansion_case])
def test_generated_cases_agree_with_clang(clang, tmp_path, make_case):
    cases = [make_case(random.Random(seed)) for seed in range(400)]
    cases = [f'#line 1 "case{n}"\n{case}' for n, case in enumerate(cases)]
    path = tmp_path / "a.hlsl"
    path.write_text(PRELUDE + "next_case\n".join(cases))
    flags = "-cc1 -E -P -w -x hlsl -triple dxil-pc-shadermodel6.6-library -ferror-limit 0"
    done = subprocess.run([clang.path, *flags.split(), path], capture_output=True, text=True)
    errors = dict(re.findall(r"^case(\d+):\d+:\d+: error: (.*)", done.stderr, re.MULTILINE))
    compared = 0
    for number, (case, output) in enumerate(
        zip(cases, done.stdout.split("next_case"), strict=True)
    ):
        error = errors.get(str(number), "")
        if "by zero" in error:
            with pytest.raises(InputError, match="divides by zero"):
                our_tokens(PRELUDE + case, str(path))
        elif not error:
            ours = our_tokens(PRELUDE + case, str(path)).texts
            assert without_spaces(ours) == without_spaces(token_texts(output)), case
            compared += 1
    assert compared > 200


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#if true && -7 % 2 == -1 && -7 / 2 == -3\nyes\n#endif", "yes"),
        ("#if -1 < 0u\nno\n#elif 0 && 1 / 0\nno\n#else\nyes\n#endif", "yes"),
        ("#if 0\n#if 1 +\n#bad don't\n#endif\n#else\nyes\n#endif", "yes"),
        ("#define S(x) #x\nS(a  +\n\"b\\n\")", r'"a + \"b\\n\""'),
        ("#define A A B\n#define B A\nA", "A A"),
        ("#define F(x, rest...) x rest\nF(1, 2, 3)", "1 2, 3"),
        ('#line 40 "x.h"\n\n__LINE__ __FILE__ __COUNTER__ __COUNTER__', '41 "x.h" 0 1'),
        ('#define P(x) _Pragma(#x)\na P(dxc diagnostic push) b', "a b"),
        ('#define A 1\n#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA', "A 1"),
        ("#define F(x) x\nF(a\n#if 0\nb\n#else\nc\n#endif\n) F\n#if 1\n(d)\n#endif", "a c F(d)"),
        ("/* a\n */ # /* b\n */ define A 1\n#\nA", "1"),
    ],
)  # fmt: skip
def test_what_the_directives_leave(source, expected):
    tokens = our_tokens(source)
    assert spelling(tokens, 0, len(tokens.texts) - 2) == expected


def test_pragmas_count_from_where_they_stand():
    tokens = our_tokens(
        'a _Pragma("pack_matrix(row_major)") b\n#pragma pack_matrix(column_major)\nc'
    )
    assert list(map(tokens.matrix_order, range(3))) == ["", "row_major", "column_major"]


def test_a_macro_can_name_a_header(tmp_path):
    (tmp_path / "b.h").write_text('_Pragma("once") inner')
    source = '#define HEADER "b.h"\n#include HEADER\n#include HEADER\n'
    assert our_tokens(source, str(tmp_path / "a.hlsl")).texts == ["inner", ""]


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        ("\n#define", (2, 8), "#define needs the name of a macro"),
        ("#define F(a, a) a", (1, 10), "must be different names"),
        ("#define F(a) #b", (1, 14), "'#' must be followed by a parameter"),
        ("#define F(a) a ##", (1, 16), "'##' needs a token on each side"),
        ("#define F(a) a\n  F(1", (2, 3), "after the macro F is not closed"),
        ("#if 1\n#else\n#elif 1\n#endif", (3, 1), "follows an #else"),
        ("#endif", (1, 1), "has no #if"),
        ("#if 1.5\n#endif", (1, 5), "expected an integer, found '1.5'"),
        ("#if defined\n#endif", (1, 5), "'defined' needs the name"),
        ("#frobnicate", (1, 1), "is not a directive"),
        ('x = "open;', (1, 5), "this string is not closed"),
        pytest.param("#if " + "(" * 999 + "\n#endif", (1, 261), "too deeply", id="condition"),
        pytest.param("#define F(a) a\n" + "F(" * 200 + ")" * 200, (2, 201), "100 deep", id="uses"),
        pytest.param("_Pragma(" * 999 + ")" * 999, (1, 1), "needs a string", id="pragmas"),
        pytest.param(" " * (HLSL_BYTES + 1), (1, 1), "over the limit of 8 MiB", id="size"),
    ],
)
def test_a_mistake_has_its_place_and_its_cause(source, place, words):
    with pytest.raises(InputError, match=words) as raised:
        our_tokens(source)
    assert (raised.value.line, raised.value.column) == place


def test_a_bug_of_ours_is_not_blamed_on_the_user(monkeypatch):
    monkeypatch.setattr(preprocess, "macro_name", lambda operands, directive: operands.no_such)
    with pytest.raises(AttributeError):
        our_tokens("#undef A")


def test_the_consulted_names_are_those_that_a_flag_could_change():
    source = "#if A\nskipped\n#elif defined(B)\n#endif\n#define C D\n#define UNUSED E\nC"
    for _ in range(2):  # The second reading reuses the results of the first.
        preprocessor = Preprocessor({}, [], {})
        preprocessor.run(SourceFile(InputFile("a.hlsl", source.encode())))
        names = ["A", "B", "C", "D", "E", "UNUSED", "skipped"]
        assert list(filter(preprocessor.has_consulted, names)) == ["A", "B", "C", "D"]


@pytest.mark.parametrize("code", ["EMPTY " * 200, "DROP(" + "a " * 200 + ")"])
def test_work_that_yields_no_tokens_counts_toward_the_limit(monkeypatch, code):
    monkeypatch.setattr(expansion, "MACRO_TOKENS", 100)
    with pytest.raises(InputError, match="more than 100 tokens"):
        our_tokens(f"#define EMPTY\n#define DROP(x)\n{code}")
