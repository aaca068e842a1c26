"""The nbgrader preprocessors that `nbgrader_config.py` names."""

from html import escape
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells
from traitlets import Bool, Float, Integer

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role, exercise_of, role_of
from bayeslab_course.gradebook.recording import Recorder, register
from bayeslab_course.grading.warm_up import sandbox_spec_for
from bayeslab_course.intake.notes import add_notes, is_refused, notes_of, update_record
from bayeslab_course.intake.rebuild import new_cell, rebuild
from bayeslab_course.intake.template import template_for
from bayeslab_course.judge.job import Job, JobOutput, Step, run_job
from bayeslab_course.judge.outputs import cell_outputs
from bayeslab_course.sandbox import policy

Converted = tuple[NotebookNode, dict[str, Any]]
RUNNABLE = (Role.SETUP, Role.DEMO, Role.ANSWER, Role.TEST, Role.ADDED_CODE)


class CoursePreprocessor(NbGraderPreprocessor):
    @property
    def course(self) -> Course:
        # nbgrader works from the course's root.
        return Course(Path(self.config.CourseDirectory.get("root", Path.cwd())))


class RegisterCells(CoursePreprocessor, SaveCells):
    """nbgrader's SaveCells, but it lets tests be added and removed after grading has begun."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Converted:
        names = resources["nbgrader"]
        with Gradebook(names["db_url"], self.course.directory.course_id) as gradebook:
            register(gradebook, Lesson(names["notebook"], nb), names["assignment"])
        return nb, resources


class RebuildSubmission(CoursePreprocessor):
    """Puts the student's answers and added cells into the instructor's notebook."""

    max_megabytes = Float(50, help="`bayeslab grade` refuses a larger notebook.").tag(config=True)

    def preprocess(self, nb: Any, resources: dict[str, Any]) -> Converted:
        return rebuild(
            nb, template_for(self.course, resources["nbgrader"]["assignment"])
        ), resources


class RunSubmission(CoursePreprocessor):
    """Runs a rebuilt notebook in a fresh, confined kernel."""

    seconds = Float(policy.Limits.seconds, help="Time a cell may compute or sleep.").tag(
        config=True
    )
    megabytes = Integer(policy.Limits.megabytes, help="Memory a kernel may use.").tag(config=True)
    full = Bool(False, help="Also run the demo cells, for their output.").tag(config=True)
    require_isolation = Bool(False, help="Refuse to run without isolation.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Converted:
        if warning := self.isolation_warning():
            self.log.warning(warning)
        job = self.job(nb, resources["nbgrader"]["assignment"])
        self.apply(nb, run_job(job) if job else JobOutput())
        for note in notes_of(nb):
            self.log.warning("%s: %s", note.level, note.text)
        return nb, resources

    def isolation_warning(self) -> str | None:
        if (gap := policy.isolation_gap()) is None:
            return None
        if self.require_isolation:
            raise CourseError(
                f"Not grading: {gap}. Grade on a recent Linux, or set "
                "c.RunSubmission.require_isolation = False in nbgrader_config.py."
            )
        return f"Student code runs WITHOUT isolation, with your files and network: {gap}."

    def job(self, nb: NotebookNode, lesson: str) -> Job | None:
        if is_refused(nb):
            return None
        course, cells = self.course, Lesson(lesson, nb).cells(*RUNNABLE)
        folder = course.source(lesson).parent
        files = [p for p in folder.glob("[!.]*") if p.is_file() and p.suffix != ".ipynb"]
        return Job(
            tuple(Step(role_of(cell).value, cell.source, exercise_of(cell)) for cell in cells),
            sandbox_spec_for(course, template_for(course, lesson).source),
            policy.Limits(self.seconds, self.megabytes),
            self.full,
            {path.name: path.read_bytes() for path in files},
        )

    def apply(self, nb: NotebookNode, result: JobOutput) -> None:
        cells = Lesson("", nb).cells(*RUNNABLE)
        for index, cell in enumerate(cells):
            test = cell.source if role_of(cell) == Role.TEST else None
            cell.outputs = cell_outputs(result.replies.get(index), result.stopped.get(index), test)
        add_notes(nb, result.notes)
        stopped = {cells[index].id: cause for index, cause in result.stopped.items()}
        update_record(nb, stopped=stopped, isolated=policy.isolation_gap() is None, full=self.full)
        if notes := notes_of(nb):
            lines = "\n".join(f"{note.level}: {escape(note.text)}" for note in notes)
            summary = f"**Notes from the autograder**\n\n<pre>{lines}</pre>"
            nb.cells.insert(0, new_cell("autograder-notes", summary, Role.GUIDE))


class RecordMarks(CoursePreprocessor):
    """nbgrader's SaveAutoGrades, but a notebook that could not be graded gets no mark, not zero."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Converted:
        names, course = resources["nbgrader"], self.course
        lesson, student = names["assignment"], names["student"]
        with Gradebook(names["db_url"], course.directory.course_id) as gradebook:
            timestamp = gradebook.find_submission(lesson, student).timestamp
            recorder = Recorder(gradebook, template_for(course, lesson).graded)
            recorder.record(student, nb, {}, timestamp)
        return nb, resources
