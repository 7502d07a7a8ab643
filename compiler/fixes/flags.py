"""Finds fixes that change DXC's flags, above all the shifts that keep register letters apart."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count

from ..checks.causes import skipped_shift, unused_holders
from ..checks.finding import Finding
from ..checks.goals import FitApplication, Separate, Unite
from ..checks.members import by_slot, labels, placing_register
from ..checks.rules.hlsl import read_under
from ..checks.run import PLACEMENT_CHECKS, run_checks
from ..compilers.dxc.record import DXC
from ..errors import InputError
from ..model.change import Fix, FlagChange
from ..model.declaration import Origin
from ..model.dxc_flags import Shift
from ..model.program import Program
from ..model.target import SPIRV
from ..pipeline import Pipeline, StageResource
from ..prose import listed
from .places import SHIFT_LETTERS, Places
from .project import CheckedPipeline, Project
from .trial import Baseline, Trial

_LEAST_STRIDE = 16
_OWN_FLAGS = "this pipeline's own 'flags' in bindscope.toml"


class FlagFinder:
    """Finds fixes that change the compiler's flags instead of the source.

    All pipelines of one project file get the same flags, so a change is tried on them all.
    """

    def __init__(self, project: Project):
        self._project = project
        self._agreed: dict[str, FlagChange] = {}
        """For each project file, the first change of shifts that harmed none of its pipelines."""
        self._under_dxc = cache(_under_dxc)
        self._trial = cache(self._run_trial)
        self._harmed = cache(self._find_harmed)
        self._shared_additions = cache(self._find_shared_additions)
        self.shift_fixes = cache(self._find_shift_fixes)

    def switch_fixes(
        self, checked: CheckedPipeline, finding: Finding, members: Sequence[StageResource]
    ) -> Iterator[Fix]:
        """Try the flags that would undo the cause of an implicit resource's place."""
        for has_cause, change in (
            (skipped_shift, FlagChange(shifts_implicit=True)),
            (unused_holders, FlagChange(reserves_unused=True)),
        ):
            if any(map(has_cause, members)) and self._under_dxc(checked) is checked:
                trial = self._trial(checked, change)
                if trial and trial.mends(finding):
                    yield Fix([self._instruction(checked, change)], flags=change)

    def _find_shift_fixes(self, checked: CheckedPipeline, places: Places) -> list[Fix]:
        """Return the fixes that change the `-fvk-*-shift` flags, if shifts can help.

        One set of shifts serves a whole pipeline, so all of its findings offer the same fixes.
        """
        programs = _programs([checked])
        if not all(program.hlsl and not program.is_edited for program in programs):
            return []
        if (choice := self._choose_shifts(checked, places)) is None:
            return []
        change, left_to_do = choice
        words = ", and ".join([self._instruction(checked, change), *left_to_do])
        if not checked.pipeline.applications and (pair := _pair_that_shifts_part(checked)):
            words += f"; if you bind {pair} as a combined image sampler, give s the shift of t"
        fixes, options = [Fix([words], flags=change)], programs[0].options
        if programs[0].is_source and not (options.compiler or options.triple):
            fixes.append(Fix(["if it is for Direct3D alone, pass --compiler dxc"]))
        return fixes

    def _choose_shifts(
        self, checked: CheckedPipeline, places: Places
    ) -> tuple[FlagChange, list[str]] | None:
        """Return the first shifts that work. Prefer those that harm no other pipeline."""
        first = None
        for change in self._proposals(checked, places):
            trial = self._trial(checked, change)
            if trial and (left_to_do := _left_to_do(trial)) is not None:
                if not self._others_harmed(checked, change):
                    self._agreed.setdefault(checked.project_file, change)
                    return change, left_to_do
                first = first or (change, left_to_do)
        return first

    def _proposals(self, checked: CheckedPipeline, places: Places) -> Iterator[FlagChange]:
        """Yield what other pipelines were offered, then more shifts, then different shifts."""
        programs = _programs([checked])
        given = tuple(
            dict.fromkeys(shift for user in programs for shift in user.options.dxc.shifts)
        )
        if agreed := self._agreed.get(checked.project_file):
            yield agreed
        if checked.pipeline.applications:
            additions = replacements = [places.layout_shifts]
        else:
            shared = self._shared_additions(checked.project_file, given)
            additions, replacements = [*shared, *_spreads(programs, given)], _spreads(programs, ())
        shifted = {shift.letter for shift in given}
        for amounts in additions:
            if added := tuple(shift for shift in _shifts(amounts) if shift.letter not in shifted):
                yield FlagChange(added)
        for amounts in replacements if given else ():
            # The shifts of letters that this pipeline lacks stay, for the pipelines that have them.
            kept = (shift for shift in given if shift.letter not in amounts)
            if _shifts(amounts):
                yield FlagChange((*_shifts(amounts), *kept), given)

    def _sharing_flags(self, project_file: str) -> list[CheckedPipeline]:
        """Return the pipelines of a project file. The command line's flags go to every pipeline."""
        pipelines = self._project.pipelines
        return [checked for checked in pipelines if project_file in ("", checked.project_file)]

    def _find_shared_additions(
        self, project_file: str, given: tuple[Shift, ...]
    ) -> list[dict[str, int]]:
        return _spreads(_programs(self._sharing_flags(project_file)), given)

    def _run_trial(self, checked: CheckedPipeline, change: FlagChange) -> Trial | None:
        """Return None if DXC would refuse the flags."""
        baseline = self._under_dxc(checked)
        if baseline is None or not all(_accepts(user, change) for user in _programs([checked])):
            return None
        try:
            return Trial(baseline, flags=change)
        except InputError:
            return None

    def _find_harmed(self, project_file: str, change: FlagChange) -> list[CheckedPipeline]:
        trials = (
            (checked, self._trial(checked, change)) for checked in self._sharing_flags(project_file)
        )
        return [checked for checked, trial in trials if trial is None or trial.gained]

    def _others_harmed(self, checked: CheckedPipeline, change: FlagChange) -> list[str]:
        harmed = self._harmed(checked.project_file, change)
        return [other.name for other in harmed if other is not checked]

    def _instruction(self, checked: CheckedPipeline, change: FlagChange) -> str:
        """Word a change of flags. If it would harm another pipeline, it is for this one alone."""
        harmed = self._others_harmed(checked, change)
        why = f"(they do not suit {listed(harmed, 3)})"
        if self._under_dxc(checked) is not checked:
            where = f" in {_OWN_FLAGS} {why}" if harmed else ""
            return f"with DXC, pass -spirv {change} (clang has no shifts){where}"
        if harmed and change.removed:
            return f"make {change} the only shifts of this pipeline, in its own 'flags' {why}"
        if harmed:
            return f"add {change} to {_OWN_FLAGS} {why}"
        if change.removed:
            return f"pass {change} in place of your shifts"
        if change.added and any(program.options.dxc.shifts for program in _programs([checked])):
            return f"add {change} to your shifts"
        return f"pass {change}"


def has_several_letters(members: Iterable[StageResource]) -> bool:
    """Say whether registers of different letters are among these, so that shifts can part them."""
    return len({written.letter for written in map(placing_register, members) if written}) > 1


def _under_dxc(checked: CheckedPipeline) -> Baseline | None:
    """Return the pipeline as DXC numbers it, since only DXC has these flags."""
    traces = list(checked.pipeline.traces)
    for stage, trace in checked.pipeline.stages(SPIRV):
        compiler = trace.program.compiler
        if trace.program.hlsl and compiler and not compiler.takes_vulkan_flags:
            if (reread := read_under(DXC, trace)) is None:
                return None
            traces[stage] = reread
    if traces == list(checked.pipeline.traces):
        return checked
    pipeline = Pipeline(traces, next(iter(checked.pipeline.applications), None))
    findings = run_checks(PLACEMENT_CHECKS, pipeline, checked.ignores).findings
    return Baseline(lambda: pipeline, lambda: findings, checked.ignores)


def _accepts(program: Program, change: FlagChange) -> bool:
    """Say whether dxc would accept the program's flags after the change.

    dxc takes no second shift of a letter, and no shift beside `-fvk-bind-register`.
    """
    flags, letters = program.options.dxc, {shift.letter for shift in change.added}
    if not (program.is_source and letters):
        return True
    kept = {shift.letter for shift in flags.shifts if shift not in change.removed}
    has_the_removed = set(flags.shifts).issuperset(change.removed)
    return has_the_removed and not flags.register_map and not letters & kept


def _left_to_do(trial: Trial) -> list[str] | None:
    """Say how to mend the faults that no shift can reach. Return None if the shifts fail."""
    crowded: list[str] = []
    loose: list[str] = []
    for fault in (finding for finding in trial.findings if finding.is_fault):
        goal = fault.goal
        members = goal.members if isinstance(goal, Separate | Unite | FitApplication) else ()
        registers = [written.register_name for written in map(placing_register, members) if written]
        implicit = [member for member in members if member.resource.origin != Origin.EXPLICIT]
        is_between_resources = not fault.rule.judges_application
        have_one_register = len(registers) == len(members) and len(set(registers)) == 1
        if has_several_letters(members):
            return None
        if is_between_resources and implicit:
            loose += labels(implicit)
        elif isinstance(goal, Separate) and have_one_register:
            crowded.append(f"{registers[0]} ({listed(labels(members))})")
        elif registers or fault in trial.gained:
            return None
    steps = [f"leave only one resource on {listed(dict.fromkeys(crowded), 3)}"] if crowded else []
    if loose:
        steps.append(f"pin {listed(dict.fromkeys(loose), 3)}, which no register places")
    return steps


def _pair_that_shifts_part(checked: CheckedPipeline) -> str:
    """Name an image and its sampler on one binding that shifts would separate, or return "".

    Pairs that are marked as combined do not count, since DXC keeps them together.
    """
    unmarked = (
        member
        for member in checked.pipeline.all_members
        if member.resource.used and (written := placing_register(member)) and not written.combined
    )
    for members in by_slot(unmarked).values():
        sampler = next((member for member in members if member.resource.type.is_sampler), None)
        for image in members:
            if sampler and checked.groups.pairs.belong_together(image, sampler):
                return listed(labels([image, sampler]))
    return ""


def _spreads(programs: Sequence[Program], given: Sequence[Shift]) -> list[dict[str, int]]:
    """Return two choices of shifts that give each unshifted register letter its own bindings.

    The first choice leaves one letter at 0, and the second shifts every letter.
    """
    variables = [variable for user in programs if user.hlsl for variable in user.hlsl.variables]
    unshifted = {variable.annotations.letter for variable in variables}
    unshifted -= {shift.letter for shift in given}
    letters = [letter for letter in SHIFT_LETTERS if letter in unshifted]
    highest = max(_named_numbers(programs), default=0)
    stride = max(_LEAST_STRIDE, 1 << (highest + 1).bit_length())
    used_runs = {(shift.amount + offset) // stride for shift in given for offset in (0, highest)}
    free_runs = (run * stride for run in count(1) if run not in used_runs)
    starts = [next(free_runs) for _ in letters]
    return [dict(zip(letters, amounts, strict=False)) for amounts in ([0, *starts], starts)]


def _named_numbers(programs: Sequence[Program]) -> Iterator[int]:
    """Yield every register and binding number that the sources and the flags name."""
    for program in programs:
        flags = program.options.dxc
        yield from (
            place.binding for place in (*flags.heaps_at.values(), flags.globals_at) if place
        )
        for variable in program.hlsl.variables if program.hlsl else ():
            written = variable.annotations
            yield from filter(None, [written.register, written.vk_binding, written.counter_binding])
        for declaration in program.declarations.values():
            if declaration.written and (whole := declaration.written.whole):
                yield (whole.annotations.register or 0) + whole.length - 1


def _shifts(amounts: Mapping[str, int]) -> tuple[Shift, ...]:
    return tuple(Shift(letter, amount, None) for letter, amount in amounts.items() if amount)


def _programs(pipelines: Iterable[CheckedPipeline]) -> list[Program]:
    return [trace.program for checked in pipelines for _, trace in checked.pipeline.stages(SPIRV)]
