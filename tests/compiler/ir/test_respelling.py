"""However a module is spelled, it has the same layout."""

import random
import re

import llvmlite.binding as llvm
import pytest

from bindscope import InputError, check, legalize
from bindscope.compiler.ir.tokens import tokenize
from bindscope.compiler.tools import child

from modules import SAMPLES, Shader, places, random_module, sample

DECOYS = [
    '%old = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)',
    'was [4 x i8] c"Old\\00"', "call void @nothing()", "load volatile", "store", "}", "(", '"', "label:",
    '"hlsl.shader"="pixel"', "addrspace(7)", "; !99 %undefined", "define",
]  # fmt: skip
LEXEME = re.compile(r'<\{|\}>|!\{|!"[^"]*"|![A-Z]\w+\(|\.\.\.|[%@c]?"[^"]*":?|[-+%@!#$\w.]+:?|\S')


def with_aliases(text, rng):
    """Respell the types as aliases, some of which have the same names as values."""
    values = sorted(set(re.findall(r"(?m)^  (%[a-z][\w.]*) =", text)))
    types = sorted(set(re.findall(r'target\("[^"]*"[^()%]*\)', text)))
    lines = []
    for number, type in enumerate([*types, "[0 x i32]"]):
        name = values.pop() if values and rng.random() < 0.3 else f"%alias{number}"
        if rng.random() < 0.7:
            text = text.replace(type, name)
            lines.append(f"{name} = type {type}\n")
    end = list(re.finditer(r"(?m)^target .*\n", text))[-1].end()
    return text[:end] + "".join(lines) + text[end:]


def respelled(text, seed):
    rng = random.Random(seed)
    rate = rng.choice([0.02, 0.1, 0.5])
    code = "".join(
        " " * len(piece) if piece.startswith(";") else piece
        for piece in re.split(r'("[^"]*"|;.*)', text)
    )
    code = with_aliases(code, rng)

    def gap():
        decoy, indent = rng.choice(DECOYS), " " * rng.randrange(6)
        return rng.choice([f" ; {decoy}\n", f"/* {decoy} */", f" /*\n{decoy}\n*/ ", "\n", "\n\n", "\t", " "]) + indent  # fmt: skip

    def changed(match):
        word = match[0]
        if re.fullmatch(r"[%@][a-zA-Z.][\w.]*", word) and rng.random() < rate:
            word = (
                f'{word[0]}"\\{ord(word[1]):02X}{word[2:]}"'
                if rng.random() < 0.3
                else f'{word[0]}"{word[1:]}"'
            )
        return gap() + word if rng.random() < rate else word

    return LEXEME.sub(changed, code)


def verdict(trace):
    layout = [
        (
            resource.name,
            resource.where,
            resource.count,
            resource.type.ir,
            resource.origin,
            resource.counter_of,
            resource.used,
        )
        for resource in trace.layout()
    ]
    entries = [
        (entry.name, entry.shader_type, len(entry.resources)) for entry in trace.program.entries
    ]
    return (
        layout,
        entries,
        trace.layouts.flags,
        trace.error,
        [finding.code for finding in check(trace)],
    )


@pytest.mark.parametrize("source", [*SAMPLES, *range(30)])
def test_respelling_never_changes_the_layout(source):
    text = sample(source)[-1].program.ir.text if source in SAMPLES else random_module(source, True)
    expected = verdict(legalize(text))
    for seed in range(3):
        other = respelled(text, f"{source} {seed}")
        trace = legalize(other)
        assert trace.text(0) == other
        assert verdict(trace) == expected
        assert child.verify(other, trace.text()) == [{}, {}]


def test_the_respelling_is_one_that_llvm_reads_alike():
    shader = Shader()
    shader.write(shader.implicit("A", 0))
    texts = [shader.text, *(respelled(shader.text, seed) for seed in range(20))]
    printed = {str(llvm.parse_assembly(text, llvm.create_context())) for text in texts}
    assert (len(set(texts)), len(printed)) == (21, 1)
    assert {token.kind for text in texts for token in tokenize(text)} >= {"comment", "string"}


def test_a_call_in_a_comment_takes_no_binding():
    shader = Shader()
    shader.line("/*")
    shader.explicit("Old", 0, 0)
    shader.line("*/")
    shader.write(shader.implicit("New", 0))
    trace = legalize(shader.text)
    assert places(trace) == {"New": "0:0"}
    assert trace.layout()[0].line == shader.text.split("\n").index("  */") + 2


def test_a_rewritten_call_keeps_its_comment():
    shader = Shader()
    shader.implicit("A", 0)
    shader.lines[-1] += " /* one;\n two */ ; three"
    assert "ptr @s0) /* one;\n two */ ; three\n" in legalize(shader.text).text()


def test_a_comment_that_is_never_closed_is_refused():
    with pytest.raises(InputError, match="<string>:2:3: error: this comment is never closed"):
        legalize('@a = constant [2 x i8] c"/*"\n  /*/ @b = global i32 0\n')


def test_aliases_that_double_are_refused():
    lines = ["%t0 = type i32", *(f"%t{n + 1} = type [1 x {{ %t{n}, %t{n} }}]" for n in range(60))]
    with pytest.raises(InputError, match="too long"):
        legalize("\n".join([*lines, "@g = external global %t60"]))
