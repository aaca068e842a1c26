"""One page on how a class did in a lesson."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from nbgrader.api import Gradebook, SubmittedNotebook

from bayeslab.checking.failure import NOT_ATTEMPTED, RAISES, WRONG_VALUE
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role, exercise_of, grade_id, points
from bayeslab_course.gradebook.marks import read_marks
from bayeslab_course.intake.notes import Level, is_refused, notes_of
from bayeslab_course.judge.results import exercise_results
from bayeslab_course.reports import charts, render

TEACHES_NOTHING = (
    NOT_ATTEMPTED,
    RAISES,
    WRONG_VALUE,
    "stopped",
    "did-not-run",
    "not-defined",
    "syntax-error",
)
MISCONCEPTIONS_SHOWN = 10
FEW_STUDENTS = 20


@dataclass(frozen=True)
class Item:
    name: str
    points: float
    marked: int
    share: float | None
    discrimination: float | None


def write_report(course: Course, lesson: str) -> Path:
    students, source = course.graded_students(lesson), Lesson.read(course.source(lesson))
    misconceptions, flagged, skipped = defaultdict(list), {}, defaultdict[str, int](int)
    for student in students:
        graded = Lesson.read(course.autograded(student, lesson))
        if reasons := [
            note.text for note in notes_of(graded.notebook) if note.level != Level.REPAIR
        ]:
            flagged[student] = " ".join(reasons)
        for result in [] if is_refused(graded.notebook) else exercise_results(graded):
            for mistake, sentence in {d.mistake: d.sentence for d in result.diagnoses}.items():
                skipped[result.name] += mistake == NOT_ATTEMPTED
                if mistake not in TEACHES_NOTHING:
                    misconceptions[result.name, sentence].append(student)

    with course.gradebook() as gradebook:
        marks = read_marks(course, gradebook, lesson)
        submissions = {s.student.id: s for s in gradebook.notebook_submissions(lesson, lesson)}
        items = _items(source, [s for student, s in submissions.items() if student in marks])
        handed_in = set(course.submitters(lesson))
        attention = {
            "Missing": _missing(gradebook, handed_in | set(marks)),
            "Handed in, not graded": sorted(handed_in - set(marks)),
            "Waiting for a manual mark": sorted(
                s for s in marks if submissions[s].needs_manual_grade
            ),
            "Late": sorted(student for student, mark in marks.items() if mark.late),
        }
        flagged = {
            student: flagged.get(student, "Flagged in the Formgrader.")
            for student in sorted(submissions)
            if submissions[student].flagged
        }

    totals, maximum = [mark.total for mark in marks.values()], sum(item.points for item in items)
    commonest = sorted(misconceptions.items(), key=lambda entry: -len(entry[1]))
    page = render(
        "report.html",
        title=source.title,
        graded=len(marks),
        maximum=maximum,
        quartiles=np.percentile(totals, [25, 50, 75]) if totals else None,
        spread=charts.spread(totals, maximum) if totals else "",
        difficulty=charts.difficulty([(i.name, i.share, i.discrimination) for i in items])
        if totals
        else "",
        items=items,
        skipped=skipped,
        few=len(marks) < FEW_STUDENTS,
        unmarked=sum(mark.unmarked for mark in marks.values()),
        misconceptions=commonest[:MISCONCEPTIONS_SHOWN],
        attention=attention,
        flagged=flagged,
    )
    path = course.root / "reports" / f"{lesson}.html"
    write_atomically(path, page)
    return path


def _missing(gradebook: Gradebook, present: set[str]) -> list[str]:
    return sorted(student.id for student in gradebook.students if student.id not in present)


def _items(lesson: Lesson, submissions: list[SubmittedNotebook]) -> list[Item]:
    """Each exercise and written question, with unmarked answers left out."""
    parts = defaultdict(list)
    for cell in lesson.cells(Role.TEST):
        parts[exercise_of(cell)].append(cell)
    parts.update({grade_id(cell): [cell] for cell in lesson.cells(Role.WRITTEN)})
    table = np.full((len(submissions), len(parts)), np.nan)
    for row, submission in zip(table, submissions, strict=True):
        marked = [g for g in submission.grades if (g.auto_score, g.manual_score) != (None, None)]
        scores = {grade.name: grade.score for grade in marked}
        row[:] = [sum(scores.get(grade_id(c), np.nan) for c in cells) for cells in parts.values()]
    items = []
    for (name, cells), column in zip(parts.items(), table.T, strict=True):
        known, most = ~np.isnan(column), sum(map(points, cells))
        own, rest = column[known], np.nansum(table[known], axis=1) - column[known]
        share = float(own.mean() / most) if own.size and most else None
        items.append(Item(name, most, own.size, share, _correlation(own, rest)))
    return items


def _correlation(a: np.ndarray, b: np.ndarray) -> float | None:
    return float(np.corrcoef(a, b)[0, 1]) if a.size > 2 and np.ptp(a) and np.ptp(b) else None
