"""An assignment's marks as students, reports and exports should see them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from nbgrader import api

from bayeslab_course.course import Course
from bayeslab_course.gradebook.deadlines import marked_late, refresh_penalties
from bayeslab_course.judge.results import read_result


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
    notebooks = [row.id for row in _notebooks(gradebook, lesson)]
    ungraded, unmarked = _without_scores(gradebook, notebooks)
    parts, maximum = defaultdict(list), maximum_of(gradebook, lesson)
    for part in refresh_penalties(course, gradebook, lesson):
        parts[part.student].append(part)
    marks = {}
    for student in sorted(parts.keys() - ungraded):
        own = parts[student]
        score, penalty = sum(part.score for part in own), sum(part.penalty for part in own)
        timed = own[0].seconds_late is not None
        marks[student] = Mark(
            student=student,
            score=round(score, 6),
            penalty=round(penalty, 6),
            total=round(score - penalty, 6),
            maximum=maximum,
            unmarked=unmarked[student],
            late=bool(own[0].seconds_late) if timed else marked_late(course, student, lesson),
        )
    return marks


def not_graded(course: Course, lesson: str, marks: dict[str, Mark]) -> dict[str, str]:
    """Who handed in work that has no mark, and why."""
    causes = {}
    for student in (each for each in course.submitters(lesson) if each not in marks):
        paths = (course.autograded(student, lesson, name) for name in course.notebooks(lesson))
        refusals = dict.fromkeys(read_result(path).refusal for path in paths)
        causes[student] = " ".join(refusals).strip() or f"Run `bayeslab grade {lesson}`."
    return causes


def registered_assignments(gradebook: api.Gradebook) -> list[str]:
    query = gradebook.db.query(api.Assignment.name)
    return [name for (name,) in query.order_by(api.Assignment.duedate, api.Assignment.name)]


def maximum_of(gradebook: api.Gradebook, lesson: str) -> float:
    return sum(notebook.max_score for notebook in _notebooks(gradebook, lesson))


def _notebooks(gradebook: api.Gradebook, lesson: str) -> list[api.Notebook]:
    owner = api.Assignment.id == api.Notebook.assignment_id
    return (
        gradebook.db.query(api.Notebook)
        .join(api.Assignment, owner)
        .filter(api.Assignment.name == lesson)
        .all()
    )


def _without_scores(
    gradebook: api.Gradebook, notebooks: list[str]
) -> tuple[set[str], Counter[str]]:
    """Who has a test without a score, and how many written answers each has without one."""
    db, handed = gradebook.db, api.SubmittedAssignment
    answers = set(db.query(api.SolutionCell.notebook_id, api.SolutionCell.name))
    code = db.query(api.GradeCell.id, api.GradeCell.notebook_id, api.GradeCell.name)
    tests = {cell for cell, *name in code.filter_by(cell_type="code") if tuple(name) not in answers}
    gaps = (
        db.query(handed.student_id, api.Grade.cell_id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.assignment_id == handed.id)
        .join(api.Grade, api.Grade.notebook_id == api.SubmittedNotebook.id)
        .filter(api.SubmittedNotebook.notebook_id.in_(notebooks))
        .filter(api.Grade.auto_score.is_(None), api.Grade.manual_score.is_(None))
        .all()
    )
    return (
        {student for student, cell in gaps if cell in tests},
        Counter(student for student, cell in gaps if cell not in tests),
    )
