"""A lesson's marks as students, reports and exports should see them."""

from collections import Counter
from dataclasses import dataclass

from nbgrader import api

from bayeslab_course.course import Course
from bayeslab_course.gradebook.deadlines import marked_late, refresh_penalties


@dataclass(frozen=True)
class Mark:
    student: str
    score: float  # before the penalty
    penalty: float
    total: float
    maximum: float
    unmarked: int  # written answers that wait for a marker
    late: bool


def read_marks(course: Course, gradebook: api.Gradebook, lesson: str) -> dict[str, Mark]:
    """Marks by student id, with penalties brought up to date. Ungraded work is left out."""
    try:
        notebook = gradebook.find_notebook(lesson, lesson)
    except api.MissingEntry:
        return {}
    maximum = notebook.max_score
    ungraded, unmarked = _without_scores(gradebook, notebook.id)
    marks = {}
    for each in sorted(refresh_penalties(course, gradebook, lesson), key=lambda s: s.student):
        if each.student in ungraded:
            continue
        timed = each.seconds_late is not None
        marks[each.student] = Mark(
            student=each.student,
            score=round(each.score, 6),
            penalty=round(each.penalty, 6),
            total=round(each.score - each.penalty, 6),
            maximum=maximum,
            unmarked=unmarked[each.student],
            late=bool(each.seconds_late) if timed else marked_late(course, each.student, lesson),
        )
    return marks


def _without_scores(gradebook: api.Gradebook, notebook_id: str) -> tuple[set[str], Counter[str]]:
    """Who has a test without a score, and how many written answers each has without one."""
    db, handed = gradebook.db, api.SubmittedAssignment
    answers = {
        name for (name,) in db.query(api.SolutionCell.name).filter_by(notebook_id=notebook_id)
    }
    code = db.query(api.GradeCell.id, api.GradeCell.name).filter_by(
        notebook_id=notebook_id, cell_type="code"
    )
    tests = {cell for cell, name in code if name not in answers}
    gaps = (
        db.query(handed.student_id, api.Grade.cell_id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.assignment_id == handed.id)
        .join(api.Grade, api.Grade.notebook_id == api.SubmittedNotebook.id)
        .filter(api.SubmittedNotebook.notebook_id == notebook_id)
        .filter(api.Grade.auto_score.is_(None), api.Grade.manual_score.is_(None))
        .all()
    )
    return (
        {student for student, cell in gaps if cell in tests},
        Counter(student for student, cell in gaps if cell not in tests),
    )
