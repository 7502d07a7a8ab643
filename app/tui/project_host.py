"""Keeps a project open on the screen: checks the project, lists its pipelines, and opens them."""

from collections.abc import Callable

from textual.app import App

from ...compiler.errors import InputError
from ...compiler.readers.file import Progress
from ..project.load import load
from ..project.loaded import LoadedPipeline, LoadedProject, unreadable
from ..project.plan import ProjectPlan
from ..project.read import read_plan, with_layout
from ..project.watch import ProjectWatch, inputs_of
from ..state.workspace import Workspace, open_workspace
from .screens.project import OpenProject, ProjectList
from .services import AppServices


class ProjectHost:
    def __init__(
        self,
        app: App[None],
        services: AppServices,
        explore: Callable[[Workspace], None],
        find: Callable[[], ProjectPlan],
    ):
        """`find` is called for every check, to search the folder or read the project file again."""
        self._app = app
        self._services = services
        self._explore = explore
        self._find = find
        self._loaded: LoadedProject | None = None
        self._watch = ProjectWatch()
        self._last = ""

    def check(self) -> None:
        self._watch.start_reading()
        self._services.perform("Checking the project", self._read, self._checked)

    def _read(self, progress: Progress) -> LoadedProject:
        """Load the project. If it has become unreadable, the error replaces the earlier results."""
        try:
            project = self._find()
            self._watch.add(project.files)
            total = len(project.plans)
            return load(project, lambda done, name: progress(f"{done + 1} of {total}: {name}"))
        except InputError as error:
            if self._loaded is None:
                raise
            return LoadedProject(self._loaded.path, [unreadable(error)])

    def _checked(self, loaded: LoadedProject) -> None:
        self._watch.add(inputs_of(loaded))
        self._loaded = loaded
        if isinstance(self._app.screen, ProjectList):
            self._app.pop_screen()
        self.show()

    def show(self) -> None:
        if self._loaded is None:
            self.check()
            return
        project = OpenProject(
            self._loaded, self._open, self.check, self._watch.has_changed, self._last
        )
        self._app.push_screen(ProjectList(self._services, project))

    def _open(self, listed: LoadedPipeline) -> None:
        """Explore a pipeline. Its files are read again, as the explorer's watch starts now."""
        if not (listed.files or listed.errors):
            return  # These are the notes on a whole capture, and they are on the screen already.
        self._last = listed.name

        def work(progress: Progress) -> Workspace:
            progress("Reading")
            loaded = with_layout(read_plan(listed.plan))
            if loaded.errors or not loaded.pipeline.traces:
                raise (loaded.errors or listed.errors)[0]
            pipeline, ignores = loaded.pipeline, loaded.plan.ignores
            workspace = open_workspace(pipeline.traces, progress, pipeline.application, ignores)
            return workspace._replace(permutations=loaded.plan.permutations)

        self._services.perform(listed.name, work, self._explore)
