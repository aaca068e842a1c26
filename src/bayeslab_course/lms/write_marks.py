"""Writes marks into the cells of a Canvas or Moodle sheet. A mark never gives way to a blank."""

import re

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.wording import count, some
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson
from bayeslab_course.gradebook.marks import Mark
from bayeslab_course.lms.csv_files import number_in, number_text
from bayeslab_course.lms.grade_sheets import Row, Sheet
from bayeslab_course.lms.people import squash

CANVAS_ID = re.compile(r"\s*\(\d+\)\s*$")


def canvas_column(course: Course, sheet: Sheet, lesson: str, title: str | None) -> int | None:
    """The column with the given title, else the one with the lesson's name or heading."""
    titles = [squash(CANVAS_ID.sub("", cell)) for cell in sheet.header]
    if title:
        found = [
            i for i, cell in enumerate(sheet.header) if squash(title) in (squash(cell), titles[i])
        ]
    else:
        heading = Lesson.read(course.source(lesson, course.notebooks(lesson)[0])).title
        names = {
            lesson,
            lesson.partition("-")[2],
            heading,
            re.sub(r"^(Lesson )?\d+\W+", "", heading),
        }
        found = [i for i, each in enumerate(titles) if each == squash(lesson)] or [
            i for i, each in enumerate(titles) if each and each in map(squash, names)
        ]
    found = [i for i in found if i not in sheet.columns.values()]
    if len(found) > 1 or (title and not found):
        raise CourseError(
            f"{sheet.path} has {count(len(found), 'column')} for {title or lesson!r}. Give --lesson "
            f"and --column with one of: {some(sheet.header[max(sheet.columns.values()) + 1 :])}."
        )
    return found[0] if found else None


def fill_canvas(
    sheet: Sheet, lesson: str, column: int | None, marks: dict[str, Mark], rows: dict[str, Row]
) -> list[str]:
    points = next((r for r in sheet.rows if squash(sheet.get(r, "name")) == "pointspossible"), None)
    notes = []
    if column is None:
        column, maximum = len(sheet.header), number_text(next(iter(marks.values())).maximum)
        sheet.header.append(lesson)
        for row in sheet.rows:
            row.cells.append(maximum.replace(".", _decimal_mark(sheet)) if row is points else "")
        notes.append(
            f"{lesson}: added a column, which Canvas will make a new assignment out of {maximum}. "
            "To fill one that is there, give --lesson and --column."
        )
    top = _maximum(sheet, points, column) if points and points.cells[column].strip() else None
    return notes + _fill(sheet, lesson, column, marks, rows, dict.fromkeys(rows, top))


def fill_moodle(
    sheet: Sheet, lesson: str, marks: dict[str, Mark], rows: dict[str, Row]
) -> list[str]:
    if "grade" not in sheet.columns or "scale" in map(squash, sheet.header):
        raise CourseError(
            f"{sheet.path} has no column for a grade in points. Set the assignment's grade type to "
            "Point in Moodle, and download the worksheet again."
        )
    at = sheet.columns.get("maximum")
    tops = {s: None if at is None else _maximum(sheet, row, at) for s, row in rows.items()}
    return _fill(sheet, lesson, sheet.columns["grade"], marks, rows, tops)


def _maximum(sheet: Sheet, row: Row, column: int) -> float:
    if (top := number_in(row.cells[column])) is None:
        raise CourseError(
            f"{sheet.path}, line {row.line}: the maximum {row.cells[column]!r} under "
            f"{sheet.header[column]!r} is not a plain number. Write it as 100 or 12.5."
        )
    return top


def _fill(
    sheet: Sheet,
    lesson: str,
    column: int,
    marks: dict[str, Mark],
    rows: dict[str, Row],
    tops: dict[str, float | None],
) -> list[str]:
    absent, locked, capped, changed, scales, filled = [], [], [], [], set(), 0
    decimal = _decimal_mark(sheet)
    for student, mark in marks.items():
        if student not in rows:
            absent.append(student)
            continue
        row, top, value = rows[student], tops[student], mark.total
        old = row.cells[column].strip()
        if old.upper() == "EX" or sheet.get(row, "changeable").lower() == "no":
            locked.append(student)
            continue
        if top and mark.maximum and top != mark.maximum:
            value *= top / mark.maximum
            scales.add(f"{lesson}: scaled from {mark.maximum:g} points to the sheet's {top:g}.")
        if top and round(value, 2) > top and sheet.system == "moodle":
            value = top
            capped.append(student)
        if number_in(old) != number_in(text := number_text(value)):
            changed += [f"{student} ({old} to {text})"] if old.strip("-") else []
            row.cells[column] = text.replace(".", decimal)
        filled += 1
    remarks = {
        "no row in the sheet is surely theirs, so enter these yourself": [
            f"{student} ({number_text(marks[student].total)})" for student in absent
        ],
        "excused or locked, and left alone": locked,
        "cut to the maximum, as Moodle skips more": capped,
        "the sheet had another mark": changed,
    }
    return [
        f"{lesson}: {count(filled, 'mark')} in the column {sheet.header[column]!r}.",
        *sorted(scales),
        *(f"Warning: {lesson}: {text}: {some(ids, 50)}" for text, ids in remarks.items() if ids),
    ]


def _decimal_mark(sheet: Sheet) -> str:
    cells = (cell.strip() for row in sheet.rows for cell in row.cells)
    return "," if any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells) else "."
