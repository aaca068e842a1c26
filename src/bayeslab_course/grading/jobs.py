"""Turns rebuilt notebooks into the judge's jobs."""

from concurrent.futures import Executor
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute

from bayeslab.checking.exercise import Exercise
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Role, grade_id, role_of
from bayeslab_course.exercises.checks import read_checks, released_checks
from bayeslab_course.grading.settings import RunSettings
from bayeslab_course.grading.warm_up import sandbox_spec_for
from bayeslab_course.intake.cells import recall
from bayeslab_course.intake.code import analyse
from bayeslab_course.intake.template import Assignment, Template
from bayeslab_course.judge.job import Job
from bayeslab_course.judge.lesson import LessonTask
from bayeslab_course.judge.program import Cell
from bayeslab_course.judge.recording import Recording, TestSuite, answer_names, record_tests
from bayeslab_course.judge.whole_cells import WholeCells
from bayeslab_course.sandbox.policy import GraderFault, Limits

WITHOUT_A_TIME_LIMIT = 3600  # seconds for a cell, where nbgrader is set to wait for ever


class JobMaker:
    """For one assignment. With an executor, the tests are recorded where the jobs will run."""

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        settings: RunSettings,
        executor: Executor | None = None,
    ) -> None:
        self._course, self._assignment = course, assignment
        self._settings, self._executor = settings, executor
        self._spec = sandbox_spec_for(course, assignment.name)
        self.unconfined = assignment.name in settings.unconfined
        for template in () if self.unconfined else assignment.templates:
            _require_python(assignment.name, template)

    def job(self, notebooks: list[NotebookNode], students_files: dict[str, bytes]) -> Job:
        is_lesson, strict = self._assignment.is_lesson, self._settings.require_isolation
        tasks = [self._lesson_task(each) if is_lesson else _whole_cells(each) for each in notebooks]
        return Job(tasks, self.files(students_files), self._spec, self.limits, strict)

    def files(self, students_files: dict[str, bytes]) -> dict[str, bytes]:
        """As in nbgrader, the instructor's copy of a file wins unless the config says otherwise."""
        theirs = {
            name: data for name, data in students_files.items() if name in self._students_may_change
        }
        return students_files | self._assignment.files | self._checks_file | theirs

    @cached_property
    def _students_may_change(self) -> set[str]:
        converter = Autograde(coursedir=self._course.directory, config=self._course.config)
        return {
            Path(name).as_posix()
            for name in converter.exclude_overwriting.get(self._assignment.name, ())
        }

    @cached_property
    def limits(self) -> Limits:
        settings = self._settings
        if self._assignment.is_lesson:
            return Limits(settings.seconds, settings.megabytes, settings.total_seconds)
        # Whatever is quick enough for nbgrader, which limits only each cell, is quick enough here.
        seconds = max(Execute(config=settings.config).timeout or -1, 0) or WITHOUT_A_TIME_LIMIT
        cells = max(len(_code_cells(each.graded.notebook)) for each in self._assignment.templates)
        return Limits(seconds, settings.megabytes, max(settings.total_seconds, seconds * cells))

    @cached_property
    def recording(self) -> Recording:
        if not self._assignment.is_lesson or self.unconfined:
            return Recording({}, {})
        template = self._assignment.templates[0]
        suite = TestSuite(
            self._spec,
            tuple(self._assignment.files.items()),
            tuple(cell.source for cell in self._opening),
            tuple((grade_id(cell), cell.source) for cell in template.graded.cells(Role.TEST)),
            answer_names(template.source),
        )
        try:
            return _record(suite, self._executor)
        except GraderFault as fault:
            raise CourseError(
                f"{template.name} cannot be graded, whatever the answers: {fault}. Correct that "
                "and grade again. No mark was changed."
            ) from None

    @cached_property
    def _opening(self) -> list[Cell]:
        """The setup cells that come before any other code."""
        cells = _code_cells(self._assignment.templates[0].graded.notebook)
        return list(takewhile(lambda cell: cell.role == Role.SETUP, cells))

    @cached_property
    def _checks(self) -> dict[str, Exercise]:
        return read_checks(self._assignment.templates[0].source, self._checks_file)

    @cached_property
    def _checks_file(self) -> dict[str, bytes]:
        """Demos ask whether an answer is ready."""
        source = self._assignment.templates[0].source
        return released_checks(self._course, source) if self._assignment.is_lesson else {}

    @cached_property
    def _given(self) -> frozenset[str]:
        cells = self._assignment.templates[0].release.cells(Role.SETUP, Role.DEMO, Role.TEST)
        return frozenset(each.essence for cell in cells for each in analyse(cell.source).statements)

    def _lesson_task(self, notebook: NotebookNode) -> LessonTask:
        opening = {cell.id: cell.source for cell in self._opening}
        cells = [cell for cell in _code_cells(notebook) if cell.id not in opening]
        exercises = self._assignment.templates[0].graded.exercises
        return LessonTask(
            [*opening.values()],
            cells,
            self._given,
            exercises,
            self.recording,
            self._checks,
            self._settings.full,
        )


@lru_cache(maxsize=2)  # `nbgrader autograde` makes its preprocessors anew for each student
def _record(suite: TestSuite, executor: Executor | None) -> Recording:
    return executor.submit(record_tests, suite).result() if executor else record_tests(suite)


def _code_cells(notebook: NotebookNode) -> list[Cell]:
    return [
        Cell(cell.id, role_of(cell), cell.source, grade_id(cell), recall(cell, "position"))
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


def _whole_cells(notebook: NotebookNode) -> WholeCells:
    return WholeCells([] if recall(notebook, "absent") else _code_cells(notebook))


def _require_python(assignment: str, template: Template) -> None:
    language = template.source.notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseError(
            f"{template.name}.ipynb is written in {language}, and only Python can be confined. To "
            f"run it in its own kernel, with no isolation, set c.RunSubmission.unconfined = "
            f"[{assignment!r}] in nbgrader_config.py."
        )
