"""Keeps a project open: checks it, lists it, and opens its pipelines."""

from collections.abc import Callable

from textual.app import App

from ...compiler.errors import InputError
from ...compiler.readers.file import Progress
from ..project.plan import Project
from ..project.survey import Reading, Survey, read_plan, survey, unreadable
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
        find: Callable[[], Project],
    ):
        """`find` searches the folder, or reads the project file, anew."""
        self._app = app
        self._services = services
        self._explore = explore
        self._find = find
        self._survey: Survey | None = None
        self._watch = ProjectWatch()
        self._last = ""

    def check(self) -> None:
        self._watch.start_reading()
        self._services.perform("Checking the project", self._read, self._checked)

    def _read(self, progress: Progress) -> Survey:
        """If the project cannot be read any more, its old verdict must not stand."""
        try:
            project = self._find()
            self._watch.add(project.files)
            total = len(project.plans)
            return survey(project, lambda done, name: progress(f"{done + 1} of {total}: {name}"))
        except InputError as error:
            if self._survey is None:
                raise
            return Survey(self._survey.path, [unreadable(error)])

    def _checked(self, surveyed: Survey) -> None:
        self._watch.add(inputs_of(surveyed))
        self._survey = surveyed
        if isinstance(self._app.screen, ProjectList):
            self._app.pop_screen()
        self.show()

    def show(self) -> None:
        if self._survey is None:
            self.check()
            return
        project = OpenProject(
            self._survey, self._open, self.check, self._watch.has_changed, self._last
        )
        self._app.push_screen(ProjectList(self._services, project))

    def _open(self, listed: Reading) -> None:
        """From its files as they are now, which is what the explorer's watch starts from."""
        self._last = listed.name

        def work(progress: Progress) -> Workspace:
            progress("Reading")
            reading = read_plan(listed.plan).with_layout()
            if reading.errors or not reading.pipeline.traces:
                raise (reading.errors or listed.errors)[0]
            pipeline, ignores = reading.pipeline, reading.plan.ignores
            return open_workspace(pipeline.traces, progress, pipeline.application, ignores)

        self._services.perform(listed.name, work, self._explore)
