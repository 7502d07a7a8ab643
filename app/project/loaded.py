"""These values describe a project once its shaders have been read."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...compiler.checks.finding import Finding
from ...compiler.checks.ignoring import Ignore
from ...compiler.errors import InputError
from ...compiler.formats.reported import StageSummary
from ...compiler.model.permutation import Permutation, spell_settings
from ...compiler.pipeline import Pipeline
from ...compiler.trace import Trace
from .plan import Plan, Skipped

if TYPE_CHECKING:
    from ...compiler.fixes.footprint import Footprint


def no_stages() -> Pipeline:
    return Pipeline(())


class LoadedPipeline(NamedTuple):
    """A pipeline of a project, with the stages that could be read and the errors of the rest."""

    plan: Plan
    get_pipeline: Callable[[], Pipeline] = no_stages
    """If another process has checked the pipeline, the first call reads its files again."""
    stages: Sequence[StageSummary] = ()
    errors: Sequence[InputError] = ()
    stopped: Mapping[str, Sequence[str]] = {}
    """Maps the text of an error to the stages' files that it kept from being read."""
    findings: Sequence[Finding] = ()
    ignored: Sequence[Finding] = ()
    footprint: "Footprint | None" = None
    """This is set if another process has checked the pipeline."""

    @property
    def pipeline(self) -> Pipeline:
        """The stages that could be read."""
        return self.get_pipeline()

    @property
    def name(self) -> str:
        """The name of the pipeline, with the values of its permutation."""
        values = spell_settings(self.permutation)
        return f"{self.family} [{values}]" if values else self.family

    @property
    def family(self) -> str:
        """The name that all permutations of the pipeline share."""
        return self.plan.name

    @property
    def permutation(self) -> Permutation:
        return self.plan.permutations.current

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(file for file, _ in self.plan.stages))


class LoadedProject(NamedTuple):
    """The loaded pipelines of a project, and the files that were passed over."""

    path: str
    pipelines: Sequence[LoadedPipeline]
    skipped: Sequence[Skipped] = ()
    idle_ignores: Sequence[Ignore] = ()
    """The requests to ignore a finding that match no finding."""

    @property
    def traces(self) -> list[Trace]:
        return [trace for loaded in self.pipelines for trace in loaded.pipeline.traces]

    @property
    def findings(self) -> list[Finding]:
        return [finding for loaded in self.pipelines for finding in loaded.findings]

    @property
    def errors(self) -> list[InputError]:
        """Return each error once, even if several pipelines share the unreadable file."""
        by_text = {str(error): error for loaded in self.pipelines for error in loaded.errors}
        return list(by_text.values())

    @property
    def unpaired(self) -> list[str]:
        """Return the graphics stages that nothing pairs with another stage."""
        titles = (
            stage.title
            for loaded in self.pipelines
            if (loaded.plan.is_guessed or loaded.plan.stands_alone) and len(loaded.plan.stages) == 1
            for stage in loaded.stages
            if list(stage.kinds) == ["graphics"]
        )
        return list(dict.fromkeys(titles))

    @property
    def idle_macros(self) -> list[str]:
        """Return the permuted macros that no shader consults, which may be misspelled."""
        permuted = (name for loaded in self.pipelines for name, _ in loaded.permutation)
        consulted = {
            name for loaded in self.pipelines for stage in loaded.stages for name in stage.consulted
        }
        consulted.update(  # A shader that could not be read may consult any macro.
            name for loaded in self.pipelines if loaded.errors for name, _ in loaded.permutation
        )
        return [name for name in dict.fromkeys(permuted) if name not in consulted]


def unreadable(error: InputError) -> LoadedPipeline:
    """Make a placeholder for the pipelines of a folder or project file that could not be read."""
    return LoadedPipeline(Plan(error.file, ()), errors=[error])
