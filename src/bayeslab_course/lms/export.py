"""`bayeslab export`: marks as a plain table, or in the sheet that the LMS takes back."""

from pathlib import Path

from nbgrader.api import Gradebook

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.wording import count, some
from bayeslab_course.course.folder import STAMP, Course
from bayeslab_course.gradebook.deadlines import due_date
from bayeslab_course.gradebook.marks import Mark, next_step, not_graded, read_marks
from bayeslab_course.lms.csv_files import is_formula, number_text
from bayeslab_course.lms.export_files import refuse_lms_sheet, write_export
from bayeslab_course.lms.grade_sheets import Sheet, read_sheet
from bayeslab_course.lms.naming import moodle_owner
from bayeslab_course.lms.people import squash
from bayeslab_course.lms.placing import rows_by_student
from bayeslab_course.lms.roster import Roster
from bayeslab_course.lms.state import recall
from bayeslab_course.lms.write_marks import canvas_column, fill_canvas, fill_moodle

Marks = dict[str, dict[str, Mark]]  # by lesson, then by student
SHEETS = {"canvas": "Canvas's gradebook export", "moodle": "Moodle's grading worksheet"}


def export_csv(course: Course, path: Path, lesson: str | None = None) -> list[str]:
    """Write a row for each student and a column for each lesson. Returns what to say of it."""
    _check_target(path)
    refuse_lms_sheet(path)
    with course.gradebook() as gradebook:
        marks, people = _marks(course, gradebook, lesson), Roster(course, gradebook).people
        warnings = _warnings(course, gradebook, marks)
    causes = {name: not_graded(course, name, own) for name, own in marks.items()}
    table = [["id", "last_name", "first_name", "email", *marks, "notes"]]
    for student, person in people.items():
        own = {name: marks[name].get(student) for name in marks}
        totals = [
            number_text(mark.total) if mark and not mark.outdated else "" for mark in own.values()
        ]
        notes = (
            f"{name}: {note}"
            for name, mark in own.items()
            for note in _notes(mark, causes[name].get(student))
        )
        email = person.keys.get("email", "")
        table.append([student, person.last, person.first, email, *totals, "; ".join(notes)])
    kept = write_export(course, path, table)
    return [
        *kept,
        f"Wrote {path}: {count(len(people), 'student')}, {count(len(marks), 'lesson')}.",
        *warnings,
    ]


def export_sheet(
    course: Course,
    path: Path,
    source: Path,
    system: str | None = None,
    lesson: str | None = None,
    column: str | None = None,
) -> list[str]:
    """Write a copy of the LMS's sheet with the marks filled in. Returns what to say of it."""
    _check_target(path)
    sheet = read_sheet(source)
    if path.exists() and path.samefile(source):
        raise CourseError(
            f"{path} is the sheet itself, which is never changed. Give -o a new name."
        )
    if sheet.system not in SHEETS or system not in (None, sheet.system):
        wanted = SHEETS.get(system or "") or " or ".join(SHEETS.values())
        raise CourseError(f"{source} is not {wanted}. Download that, and give it as --sheet.")
    notes = []
    with course.gradebook() as gradebook:
        marks, roster = _marks(course, gradebook, lesson), Roster(course, gradebook)
        if column and (sheet.system != "canvas" or len(marks) > 1):
            raise CourseError("--column names one lesson's column for Canvas. Give --lesson too.")
        if sheet.system == "moodle":
            lesson = lesson or _lesson_of(course, sheet, marks)
            marks = {lesson: marks[lesson]}
        matched = False
        for name, own in marks.items():
            rows = rows_by_student(sheet, roster, recall(course, f"placed/{name}"))
            matched |= bool(rows.keys() & own.keys())
            own = {student: mark for student, mark in own.items() if not mark.outdated}
            if own and sheet.system == "moodle":
                notes += fill_moodle(sheet, name, own, rows)
            elif own:
                at = canvas_column(course, sheet, name, column)
                notes += fill_canvas(sheet, name, at, own, rows)
        notes += _warnings(course, gradebook, marks)
    if not matched:
        raise CourseError(f"Nobody in {source} has a mark. Check that it is this class's sheet.")
    table = [sheet.header, *(row.cells for row in sheet.rows)]
    if formulas := sum(is_formula(cell) for row in table for cell in row):
        notes.append(f"Put ' before {count(formulas, 'cell')} that a spreadsheet would run.")
    notes += write_export(course, path, table, ";" if sheet.delimiter == ";" else ",")
    return [f"Wrote {path}, to upload to {sheet.system.title()}.", *notes]


def _check_target(path: Path) -> None:
    if path.is_dir() or path.suffix.lower() not in (".csv", ".txt"):
        raise CourseError(f"The export is a CSV file, which {path} is not. Try -o grades.csv.")


def _marks(course: Course, gradebook: Gradebook, lesson: str | None) -> Marks:
    marks = {name: read_marks(course, gradebook, name) for name in course.assignments(lesson)}
    marks = {name: own for name, own in marks.items() if own or course.submitters(name)}
    if not marks:
        raise CourseError(
            f"There are no marks{f' for {lesson}' if lesson else ''} yet. "
            "Run `bayeslab collect` and `bayeslab grade` first."
        )
    return marks


def _lesson_of(course: Course, sheet: Sheet, marks: Marks) -> str:
    """Moodle numbers participants anew for each assignment, and puts its name in the file's."""
    keys = {moodle_owner(sheet.participant(r), sheet.get(r, "name")).key for r in sheet.rows}
    placed = {
        name: {key for key in recall(course, f"placed/{name}") if key.startswith("Moodle/")}
        for name in marks
    }
    named = [name for name in course.assignments() if squash(name) in squash(sheet.path.stem)]
    found = [name for name in marks if placed[name] & keys]
    if not found and (named or len(marks) == 1):
        found = [name for name in marks if not placed[name]]
    found = [name for name in found if not named or name in named]
    if len(found) != 1:
        raise CourseError(
            f"Cannot tell which lesson {sheet.path} is for. Give --lesson with one of: {some(marks)}."
        )
    return found[0]


def _notes(mark: Mark | None, cause: str | None) -> list[str]:
    if mark is None:
        return [f"handed in, not graded: {cause}"] if cause else []
    if mark.outdated:
        return list(mark.outdated)
    late = f"late, {number_text(mark.penalty)} deducted" if mark.penalty else "late"
    return [late] * mark.late + [f"{mark.unmarked} unmarked"] * bool(mark.unmarked)


def _warnings(course: Course, gradebook: Gradebook, marks: Marks) -> list[str]:
    warnings = []
    for lesson, own in marks.items():
        dated = due_date(gradebook, lesson)
        late = [student for student, mark in own.items() if mark.late]
        remarks = {
            "written answers are unmarked, and count as 0 until you mark them": [
                student for student, mark in own.items() if mark.unmarked
            ],
            "a marker's score is above its question's points, and was counted in full": [
                student for student, mark in own.items() if mark.above_points and not mark.outdated
            ],
            "handed in but not graded, so no mark is written": [
                f"{student} ({cause})" for student, cause in not_graded(course, lesson, own).items()
            ],
            **{
                f"no mark is written, because {next_step(lesson, reason)}": [
                    student for student, mark in own.items() if reason in mark.outdated
                ]
                for reason in sorted({reason for mark in own.values() for reason in mark.outdated})
            },
            f"the LMS marked these late, but no {'time' if dated else 'time or due date'} is "
            "known, so nothing was deducted": [
                student
                for student in late
                if not (dated and (course.submitted(student, lesson) / STAMP).exists())
            ],
        }
        warnings += [
            f"Warning: {lesson}: {text}: {some(ids)}" for text, ids in remarks.items() if ids
        ]
    return warnings
