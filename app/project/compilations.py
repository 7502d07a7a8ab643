"""Plans the pipelines of a build's own list of shaders. Each compilation is one pipeline."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...compiler.errors import InputError
from ...compiler.limits import PROJECT_PIPELINES
from ...compiler.model.permutation import Axes, combinations, macros_of, with_permutation
from ...compiler.readers.hlsl.source.includes import find_include
from ..inputs import SAMPLE
from ..state.permutations import Permutations
from .permute import count_permutations, require_few_permutations
from .plan import Plan, Stage
from .stage_flags import StagesOf, parse_stage_flags, path_from


class Compilation(NamedTuple):
    """One run of a compiler that a list asks for."""

    line: int
    folder: str
    """The folder from which the paths among the words start."""
    words: Sequence[str]
    """The shader and its flags."""


def plan_compilations(
    list_file: str, compilations: Iterable[Compilation], stages_of: StagesOf, axes: Axes
) -> tuple[list[Plan], list[InputError]]:
    """Return the plans, and an error for each line that cannot be used.

    Compilations that differ only in their macros are permutations of one pipeline. Each is also
    taken in every combination of `axes`.
    """
    families: dict[tuple[object, ...], list[Stage]] = {}
    problems: dict[int, str] = {}
    for count, compilation in enumerate(compilations, 1):
        if count * count_permutations(axes) > PROJECT_PIPELINES:
            problem = f"the list makes more than the limit of {PROJECT_PIPELINES:,} pipelines"
            raise InputError(list_file, problem, compilation.line)
        try:
            file, options = stage = _stage(compilation, stages_of)
        except InputError as error:
            problems.setdefault(compilation.line, f"{error.file}: {error.message}")
        except ValueError as error:
            problems.setdefault(compilation.line, str(error))
        else:
            key = file, options.entry, options.profile, options.compiler, *options.dxc.words
            families.setdefault((*key, *options.includes), []).append(stage)
    plans, names = [], Counter[str]()
    for stages in families.values():
        file, options = stages[0]
        name = file if options.entry in (None, "main") else f"{file} ({options.entry})"
        names[name] += 1
        try:
            plans += _family(name if names[name] == 1 else f"{name} #{names[name]}", stages, axes)
        except ValueError as error:
            raise InputError(list_file, f"{name}: {error}") from None
    return plans, [InputError(list_file, problem, line) for line, problem in problems.items()]


def _stage(compilation: Compilation, stages_of: StagesOf) -> Stage:
    """Return the file that a compilation reads, with its options.

    Raises `ValueError` or `InputError`.
    """
    flags = parse_stage_flags(compilation.words, compilation.folder)
    if len(flags.files) != 1:
        files = f": {', '.join(flags.files)}" if flags.files else ""
        raise ValueError(f"a command compiles one file, and this has {len(flags.files)}{files}")
    path = path_from(compilation.folder, flags.files[0])
    # A list that was written on Windows may spell a name in another case.
    file = find_include(path, [""])
    if file is None:
        raise ValueError(f"there is no file {path}")
    if file.startswith(SAMPLE):  # A list names only real files.
        file = os.path.join(os.curdir, file)
    (stage,) = stages_of(file, [flags])
    return stage


def _family(name: str, stages: Sequence[Stage], axes: Axes) -> list[Plan]:
    """Plan the compilations of one shader. The macros on which they differ are its permutation."""
    require_few_permutations(count_permutations(axes))
    file, options = stages[0]
    all_macros = [macros_of(listed_options) for _, listed_options in stages]
    varied = [
        macro
        for macro in dict.fromkeys(macro for macros in all_macros for macro in macros)
        if macro not in axes and len({macros.get(macro) for macros in all_macros}) > 1
    ]
    listed = dict.fromkeys(
        tuple((macro, macros.get(macro)) for macro in varied) for macros in all_macros
    )
    if axes:
        require_few_permutations(len(listed) * count_permutations(axes))
    permutations = [first + second for first in listed for second in combinations(axes)]
    return [
        Plan(
            name,
            [(file, with_permutation(options, permutation))],
            permutations=Permutations(permutations, position),
            stands_alone=True,
        )
        for position, permutation in enumerate(permutations)
    ]
