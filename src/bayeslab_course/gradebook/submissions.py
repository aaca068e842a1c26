"""Each submitted notebook's scores and comments, cell by cell."""

from dataclasses import dataclass, field

from nbgrader import api

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course


@dataclass
class CellMarks:
    """By grade id."""

    flagged: bool
    scores: dict[str, float | None] = field(default_factory=dict)  # None until it has one
    by_marker: set[str] = field(default_factory=set)
    waiting: set[str] = field(default_factory=set)  # for a marker
    comments: dict[str, str] = field(default_factory=dict)


def read_cell_marks(
    gradebook: api.Gradebook, assignment: str, notebook: str, student: str | None = None
) -> dict[str, CellMarks]:
    """By student: for the whole class, or only for this one."""
    handed, submitted, grade = api.SubmittedAssignment, api.SubmittedNotebook, api.Grade
    base = (
        gradebook.db.query(handed.student_id)
        .join(submitted, submitted.assignment_id == handed.id)
        .join(api.Notebook, api.Notebook.id == submitted.notebook_id)
        .join(api.Assignment, api.Assignment.id == handed.assignment_id)
        .filter(api.Assignment.name == assignment, api.Notebook.name == notebook)
        .filter(*([handed.student_id == student] if student else []))
    )
    found = {who: CellMarks(bool(flagged)) for who, flagged in base.add_columns(submitted.flagged)}
    columns = grade.auto_score, grade.manual_score, grade.score, grade.needs_manual_grade
    for who, name, auto, manual, score, waiting in (
        base.join(grade, grade.notebook_id == submitted.id)
        .join(api.BaseCell, api.BaseCell.id == grade.cell_id)
        .add_columns(api.BaseCell.name, *columns)
    ):
        found[who].scores[name] = None if auto is None and manual is None else score
        found[who].by_marker |= {name} if manual is not None else set()
        found[who].waiting |= {name} if waiting else set()
    for who, name, text in (
        base.join(api.Comment, api.Comment.notebook_id == submitted.id)
        .join(api.BaseCell, api.BaseCell.id == api.Comment.cell_id)
        .add_columns(api.BaseCell.name, api.Comment.manual_comment)
        .filter(api.Comment.manual_comment != "")
    ):
        found[who].comments[name] = text
    return found


def graded_students(course: Course, gradebook: api.Gradebook, assignment: str) -> list[str]:
    """Those with a graded notebook and a row in the gradebook. There is at least one."""
    students = {
        student
        for notebook in course.notebooks(assignment)
        for student in read_cell_marks(gradebook, assignment, notebook)
        if course.autograded(student, assignment, notebook).is_file()
    }
    if not students:
        raise CourseError(
            f"Nothing is graded for {assignment}. Run `bayeslab grade {assignment}` first."
        )
    return sorted(students)
