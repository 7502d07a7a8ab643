"""Replays what the fuzzers found, and shuffles whole tokens, which fuzzers are slow to try."""

import random
import re
from pathlib import Path

import pytest

from bindscope import InputError

from fuzz.targets import TARGETS, exercise, seeds

FINDS = sorted(Path(__file__).with_name("finds").iterdir())


@pytest.mark.parametrize("path", FINDS, ids=lambda path: path.name)
def test_a_find_gives_what_its_name_says(path):
    assert isinstance(exercise(path.read_bytes()), InputError) == path.name.startswith("refused-")


def mutants(seed, number, kind="ir"):
    rng = random.Random(seed)
    modules = [re.findall(rb'[%@]?[\w.]+|"[^"\n]*"|\s+|.', text) for text in seeds(kind)]
    for _ in range(number):
        tokens = list(rng.choice(modules))
        for _ in range(rng.randint(1, 3)):
            index = rng.randrange(len(tokens))
            alike = [token for token in tokens if token[:1] == tokens[index][:1]]
            tokens[index] = rng.choice(
                [b"", b"poison", b"-1", rng.choice(tokens), *[rng.choice(alike)] * 4]
            )
        yield b"".join(tokens)


@pytest.mark.parametrize("kind", ["ir", "hlsl", "application"])
def test_shuffled_tokens_give_a_result_or_our_error(kind):
    target = TARGETS.get(kind, exercise)
    refused = [isinstance(target(data), InputError) for data in mutants(0, 300, kind)]
    assert 0 < sum(refused) < len(refused)
