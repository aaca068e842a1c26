"""`bayeslab export`: marks as a plain table, or in the sheet that the LMS takes back."""

from pathlib import Path

from nbgrader.api import Gradebook

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.wording import count, some
from bayeslab_course.course.folder import STAMP, Course
from bayeslab_course.course.groups import Groups
from bayeslab_course.course.state import recall
from bayeslab_course.gradebook.deadlines import due_date
from bayeslab_course.gradebook.marks import Mark, maximum_of, next_step, not_graded, read_marks
from bayeslab_course.lms.export_files import refuse_lms_sheet, write_output
from bayeslab_course.lms.extensions import grant_extensions
from bayeslab_course.lms.grade_sheets import read_sheet
from bayeslab_course.lms.people import squash
from bayeslab_course.lms.roster import Roster
from bayeslab_course.lms.sheet import Sheet
from bayeslab_course.lms.sheet_rows import Listed, lessons_of, require_lesson, rows_by_student
from bayeslab_course.lms.systems import SYSTEMS, system_named
from bayeslab_course.lms.systems.base import NoColumn, Wanted
from bayeslab_course.lms.tables import for_spreadsheet, for_upload, number_text
from bayeslab_course.lms.times import zone_for
from bayeslab_course.lms.write_marks import disarm, fill, other_titles

Marks = dict[str, dict[str, Mark]]  # by lesson, then by student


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
    kept = write_output(course, path, for_spreadsheet(table))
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
    asked = system_named(system) if system else None
    if not sheet.system.sheet_name or (system and asked is not sheet.system):
        names = [each.sheet_name for each in SYSTEMS if each.sheet_name]
        wanted = asked.sheet_name if asked and asked.sheet_name else " or ".join(names)
        raise CourseError(f"{source} is not {wanted}. Download that, and give it as --sheet.")
    with course.gradebook() as gradebook:
        marks, roster = _marks(course, gradebook, lesson), Roster(course, gradebook)
        if sheet.system.sheet_is_for_one_lesson:
            lesson = lesson or _lesson_of(course, sheet, marks)
            require_lesson(course, sheet, lesson)
            marks = {lesson: marks[lesson]}
        if column and len(marks) > 1:
            raise CourseError("--column names one lesson's column. Give --lesson too.")
        notes, no_column = [], []
        for name in marks:
            try:
                notes += _fill_lesson(roster, sheet, name, column, marks)
            except NoColumn as error:
                no_column.append(str(error))
        if no_column and not notes:
            raise CourseError("\n".join(no_column))
        if not notes:
            raise CourseError(
                f"Nobody in {source} has a mark. Check that it is this class's sheet."
            )
        notes += (
            [f"Warning: {text}" for text in no_column]
            + _warnings(course, gradebook, marks)
            + disarm(sheet)
        )
    delimiter = sheet.delimiter if sheet.delimiter in [*sheet.system.delimiters] else ","
    notes += write_output(
        course, path, for_upload([sheet.header, *(row.cells for row in sheet.rows)], delimiter)
    )
    return [f"Wrote {path}, for {sheet.system.name}. {sheet.system.upload_advice}", *notes]


def _fill_lesson(
    roster: Roster, sheet: Sheet, lesson: str, title: str | None, marks: Marks
) -> list[str]:
    """Says nothing if nobody in the sheet has a mark. The sheet's deadlines may change `marks`."""
    course, gradebook = roster.course, roster.gradebook
    rows = rows_by_student(sheet, roster, recall(course, f"placed/{lesson}"))
    if not rows.keys() & marks[lesson].keys():
        return []
    wanted = Wanted(lesson, other_titles(course, lesson), maximum_of(gradebook, lesson), title)
    column, zone = (
        sheet.system.grade_column(sheet, wanted),
        zone_for(course, recall(course, "zones").get(lesson)),
    )
    listed = (
        Listed.in_sheet(sheet, rows, zone) if sheet.system.sheet_is_for_one_lesson else Listed()
    )
    if notes := grant_extensions(course, gradebook, lesson, listed.deadlines, zone):
        marks[lesson] = read_marks(course, gradebook, lesson)
    own = marks[lesson]
    unsure = [
        student for student in listed.unread_deadlines if student in own and own[student].penalty
    ]
    remarks = {
        "the work is a draft that was never submitted, and its mark is written": [
            s for s in listed.drafts if s in own
        ],
        "no mark is written, because their deadline in the sheet cannot be read, so use `bayeslab extend`": unsure,
    }
    sure = {
        student: mark
        for student, mark in own.items()
        if not mark.outdated and student not in unsure
    }
    notes += fill(sheet, lesson, column, sure, rows)
    return notes + [
        f"Warning: {lesson}: {text}: {some(ids)}" for text, ids in remarks.items() if ids
    ]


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
    named = [name for name in course.assignments() if squash(name) in squash(sheet.path.stem)]
    found = [name for name in lessons_of(course, sheet) if name in marks]
    if not found and (named or len(marks) == 1):
        prefix = f"{sheet.system.name}/"
        found = [
            name
            for name in marks
            if not any(k.startswith(prefix) for k in recall(course, f"placed/{name}"))
        ]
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
            "members of a group have different marks": [
                "+".join(group)
                for group in Groups(course, lesson)
                if len({own[s].score for s in group if s in own}) > 1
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
