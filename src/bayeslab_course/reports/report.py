"""One page on how a class did in a lesson."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from nbformat import NotebookNode

from bayeslab.checking.failure import NOT_ATTEMPTED, RAISES, WRONG_VALUE
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role, grade_id, points, role_of
from bayeslab_course.gradebook.marks import not_graded, read_marks
from bayeslab_course.gradebook.students import read_students
from bayeslab_course.gradebook.submissions import CellMarks, graded_students, read_cell_marks
from bayeslab_course.judge.results import read_result
from bayeslab_course.reports import charts, render

TEACHES_NOTHING = (
    NOT_ATTEMPTED,
    RAISES,
    WRONG_VALUE,
    "stopped",
    "did-not-run",
    "not-defined",
    "syntax-error",
    "missing-test",
    "partial-credit",
)
MISCONCEPTIONS_SHOWN = 10
FEW_STUDENTS = 20


@dataclass(frozen=True)
class Item:
    name: str
    points: float
    by_hand: bool
    marked: int
    share: float | None
    discrimination: float | None


def write_report(course: Course, lesson: str) -> Path:
    sources = [Lesson.read(course.source(lesson, name)) for name in course.notebooks(lesson)]
    with course.gradebook() as gradebook:
        students, marks = (
            graded_students(course, gradebook, lesson),
            read_marks(course, gradebook, lesson),
        )
        cells = {each.name: read_cell_marks(gradebook, lesson, each.name) for each in sources}
        roster = {row.id for row in read_students(gradebook)}

    def label(notebook: str, name: str) -> str:
        return f"{notebook}: {name}" if len(sources) > 1 else name

    misconceptions, flagged, skipped = (
        defaultdict(list),
        defaultdict[str, list[str]](list),
        Counter[str](),
    )
    for student, notebook in product(students, cells):
        result = read_result(course.autograded(student, lesson, notebook))
        if student in cells[notebook] and cells[notebook][student].flagged:
            flagged[student] += result.flags or ["Flagged in the Formgrader."]
        for exercise in [] if result.refusal else result.exercises:
            name = label(notebook, exercise.name)
            for mistake, sentence in {d.mistake: d.sentence for d in exercise.diagnoses}.items():
                skipped[name] += mistake == NOT_ATTEMPTED
                if mistake not in TEACHES_NOTHING:
                    misconceptions[name, sentence].append(student)

    items = _items(
        {
            label(source.name, name): (part, [cells[source.name].get(student) for student in marks])
            for source in sources
            for name, part in _parts(source).items()
        }
    )
    ungraded = not_graded(course, lesson, marks)
    attention = {
        "Missing": sorted(roster - marks.keys() - ungraded.keys()),
        "Handed in, not graded": [f"{student}: {cause}" for student, cause in ungraded.items()],
        "Waiting for a manual mark": [
            s for s in marks if any(s in each and each[s].waiting for each in cells.values())
        ],
        "Late": [student for student, mark in marks.items() if mark.late],
    }
    totals, maximum = [mark.total for mark in marks.values()], sum(item.points for item in items)
    commonest = sorted(misconceptions.items(), key=lambda entry: -len(entry[1]))
    page = render(
        "report.html",
        title=sources[0].title if course.is_lesson(lesson) else lesson,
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
        flagged={s: " ".join(dict.fromkeys(flagged[s])) for s in flagged if s not in ungraded},
    )
    path = course.root / "reports" / f"{lesson}.html"
    write_atomically(path, page)
    return path


def _parts(lesson: Lesson) -> dict[str, list[NotebookNode]]:
    """The cells that carry the points of each exercise and written question."""
    parts = defaultdict(list)
    for cell in lesson.cells(Role.TEST):
        parts[lesson.exercises[grade_id(cell)]].append(cell)
    return parts | {grade_id(cell): [cell] for cell in lesson.cells(Role.WRITTEN, Role.TASK)}


def _items(parts: dict[str, tuple[list[NotebookNode], list[CellMarks | None]]]) -> list[Item]:
    """Each part comes with every student's marks. Unmarked answers are left out."""
    table = np.array(
        [
            [
                np.array([m and m.scores.get(grade_id(c)) for c in cells], dtype=float).sum()
                for m in marks
            ]
            for cells, marks in parts.values()
        ]
    )
    items = []
    for (name, (cells, _)), row in zip(parts.items(), table, strict=True):
        known, most = ~np.isnan(row), sum(map(points, cells))
        own, rest = row[known], np.nansum(table[:, known], axis=0) - row[known]
        share = float(own.mean() / most) if own.size and most else None
        by_hand = role_of(cells[0]) != Role.TEST
        items.append(Item(name, most, by_hand, own.size, share, _correlation(own, rest)))
    return items


def _correlation(a: np.ndarray, b: np.ndarray) -> float | None:
    return float(np.corrcoef(a, b)[0, 1]) if a.size > 2 and np.ptp(a) and np.ptp(b) else None
