"""A student's feedback page, built from named safe parts and never from the notebook as a whole."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from traitlets import default

from bayeslab_course.common.console import track
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role, grade_id, points, without_regions
from bayeslab_course.gradebook.marks import Mark, read_marks
from bayeslab_course.intake.notes import is_refused, notes_of
from bayeslab_course.intake.rebuild import TAG_BREAKER
from bayeslab_course.judge.results import exercise_results
from bayeslab_course.reports import render


def write_feedback(course: Course, lesson: str) -> int:
    students = course.graded_students(lesson)
    with course.gradebook() as gradebook:
        marks = read_marks(course, gradebook, lesson)
        for student in track(students, f"Feedback on {lesson}", len(students)):
            graded = Lesson.read(course.autograded(student, lesson))
            page = feedback_page(gradebook, graded, student, marks.get(student))
            path = course.feedback(student, lesson)
            write_atomically(path, page)
            course.pass_on_exchange_files(student, lesson, path.parent)
    return len(students)


def feedback_page(gradebook: Gradebook, graded: Lesson, student: str, mark: Mark | None) -> str:
    submission = gradebook.find_submission_notebook(graded.name, graded.name, student)
    unmarked = [g for g in submission.grades if g.auto_score is None and g.manual_score is None]
    written = [
        {
            "id": grade_id(cell),
            "title": _question_title(graded, cell),
            "points": points(cell),
            "text": without_regions(cell.source, "MARK SCHEME").replace(TAG_BREAKER, ""),
        }
        for cell in graded.cells(Role.WRITTEN)
    ]
    return render(
        "feedback.html",
        title=graded.title,
        student=student,
        mark=mark,
        refused=is_refused(graded.notebook),
        notes=notes_of(graded.notebook),
        exercises=exercise_results(graded),
        written=written,
        own_cells=[cell.source for cell in graded.cells(Role.ADDED_CODE)],
        scores={g.name: None if g in unmarked else g.score for g in submission.grades},
        by_marker={g.name for g in submission.grades if g.manual_score is not None},
        comments={comment.name: comment.manual_comment for comment in submission.comments},
    )


def _question_title(graded: Lesson, answer: NotebookNode) -> str:
    return f"Written question {graded.cells(Role.WRITTEN).index(answer) + 1}"


class FeedbackExporter(Exporter):
    """Makes `nbgrader generate_feedback` and the Formgrader write the same page."""

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Any = None, **_: Any
    ) -> tuple[str, Any]:
        nb, resources = super().from_notebook_node(nb, resources)
        lesson, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        course = Course(Path(self.config.CourseDirectory.root))
        with course.gradebook() as gradebook:
            mark = read_marks(course, gradebook, lesson).get(student)
            return feedback_page(gradebook, Lesson(lesson, nb), student, mark), resources
