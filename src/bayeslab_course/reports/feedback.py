"""A student's feedback page, built from named safe parts and never from the notebook as a whole."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from traitlets import default

from bayeslab_course.common.console import track
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import (
    Lesson,
    Role,
    examines,
    grade_id,
    points,
    role_of,
    typed_text,
    without_regions,
)
from bayeslab_course.gradebook.marks import Mark, read_marks
from bayeslab_course.gradebook.submissions import CellMarks, graded_students, read_cell_marks
from bayeslab_course.intake.template import template_for
from bayeslab_course.judge.results import ExerciseResult, Result, as_lesson, read_graded
from bayeslab_course.reports import render


def write_feedback(course: Course, lesson: str) -> int:
    """Returns the number of pages: one for each student and notebook."""
    with course.gradebook() as gradebook:
        students, marks = (
            graded_students(course, gradebook, lesson),
            read_marks(course, gradebook, lesson),
        )
        cells = {
            name: read_cell_marks(gradebook, lesson, name) for name in course.notebooks(lesson)
        }
    pages = [
        (student, name)
        for student in students
        for name in cells
        if student in cells[name] and course.autograded(student, lesson, name).is_file()
    ]
    for student, name in track(pages, f"Feedback on {lesson}", len(pages)):
        graded = as_lesson(read_graded(course.autograded(student, lesson, name)), name)
        page = feedback_page(
            course, lesson, graded, student, marks.get(student), cells[name][student]
        )
        path = course.feedback(student, lesson, name)
        write_atomically(path, page)
        course.pass_on_exchange_files(student, lesson, path.parent)
    return len(pages)


def feedback_page(
    course: Course, lesson: str, graded: Lesson, student: str, mark: Mark | None, cells: CellMarks
) -> str:
    result, is_lesson = Result.stored_in(graded.notebook), course.is_lesson(lesson)
    code = {name: typed_text(cell) for name, cell in graded.answers().items()}
    exercises = {each.name: each for each in result.exercises}
    # An answer with no test can still have a comment.
    exercises |= {
        name: ExerciseResult(name, []) for name in cells.comments if name in code.keys() - exercises
    }
    released = (
        [] if is_lesson else template_for(course, lesson, graded.name).release.cells(Role.TEST)
    )
    written = [
        {
            "id": grade_id(cell),
            "title": f"Written question {number}" if is_lesson else grade_id(cell),
            "points": points(cell),
            "is_code": cell.cell_type == "code",
            "text": without_regions(typed_text(cell), "MARK SCHEME")
            if role_of(cell) == Role.WRITTEN
            else None,
        }
        for number, cell in enumerate(graded.cells(Role.WRITTEN, Role.TASK), start=1)
    ]
    return render(
        "feedback.html",
        title=graded.title if is_lesson else f"{lesson}: {graded.name}",
        whole=None if is_lesson or len(course.notebooks(lesson)) == 1 else lesson,
        student=student,
        mark=mark,
        result=result,
        exercises=exercises.values(),
        code=code,
        visible_tests={grade_id(cell): cell.source for cell in released if not examines(cell)},
        written=written,
        own_cells=[cell.source for cell in graded.cells(Role.ADDED_CODE)],
        scores=cells.scores,
        by_marker=cells.by_marker,
        comments=cells.comments,
    )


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
            graded = Lesson(resources["nbgrader"]["notebook"], nb)
            cells = read_cell_marks(gradebook, lesson, graded.name, student)[student]
        return feedback_page(course, lesson, graded, student, mark, cells), resources
