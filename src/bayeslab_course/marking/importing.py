"""`bayeslab mark --import`: markers' files into the gradebook, all in one transaction."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.text import decode
from bayeslab_course.common.wording import count
from bayeslab_course.gradebook.grades import read_grades
from bayeslab_course.gradebook.marking import assignment_id, writing
from bayeslab_course.gradebook.marks import is_resubmitted
from bayeslab_course.gradebook.rubrics import read_rubric, rubric_score
from bayeslab_course.marking.decisions import MarkChange, MarksFile, first_fault
from bayeslab_course.marking.ledger import Invalid, Ledger, Overtaken, WorkChanged

MOST_MEGABYTES = 20


@dataclass
class Imported:
    lines: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    overlapping: list[str] = field(default_factory=list)

    def report(self, lesson: str) -> list[str]:
        headings = {
            f"NOT taken, and still to mark with `bayeslab mark {lesson}`:": self.changed,
            "NOT taken, because it would replace another decision (--replace takes these):": self.overlapping,
        }
        listed = [
            line
            for text, each in headings.items()
            if each
            for line in (text, *(f"  {e}" for e in each))
        ]
        return self.lines + listed


def import_marks(ledger: Ledger, paths: list[Path], replace: bool = False) -> Imported:
    if not read_grades(ledger.gradebook, ledger.lesson):
        raise CourseError(
            f"Nothing is graded for {ledger.lesson} here. Import in the course that was split."
        )
    files, imported = [(path, _read(ledger, path)) for path in paths], Imported()
    with writing(ledger.gradebook, ledger.lesson):
        for path, file in files:
            try:
                _take(ledger, path, file, replace, imported)
            except Invalid as cause:
                raise _refusal(path, f"is damaged: {cause}") from None
    return imported


def _read(ledger: Ledger, path: Path) -> MarksFile:
    if not path.is_file():
        raise _refusal(path, "is not a file", "Check its path")
    if path.suffix.lower() in (".html", ".htm"):
        raise _refusal(
            path, "is the marking page, not its marks", "Ask the marker to press Save marks there"
        )
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise _refusal(path, f"has more than {MOST_MEGABYTES} MB, so it is not a marks file")
    try:
        file = MarksFile.model_validate_json(decode(path.read_bytes())[0])
    except ValidationError as error:
        raise _refusal(path, f"is damaged, or is not a marks file ({first_fault(error)})") from None
    if file.lesson != ledger.lesson:
        raise _refusal(
            path,
            f"holds marks for {file.lesson}, not {ledger.lesson}",
            "Import it into that lesson",
        )
    if file.assignment != assignment_id(ledger.gradebook, ledger.lesson):
        raise _refusal(path, "was split from another course's gradebook", "Import it there")
    return file


def _refusal(path: Path, cause: str, step: str = "Ask the marker to save it again") -> CourseError:
    return CourseError(f"{path} {cause}. {step}. Nothing was changed.")


def _take(ledger: Ledger, path: Path, file: MarksFile, replace: bool, imported: Imported) -> None:
    marker, tally, remarks = file.marker, Counter[bool](), []
    for item in file.items:
        subject = f"{marker}'s rubric item {item.text[:50]!r} ({item.points:g})"
        try:
            if (followed := ledger.save_item(item, marker, replace, from_file=True)) is not None:
                remarks.append(
                    f"  Took {subject}, which changed {count(followed, 'earlier mark')}."
                )
        except (WorkChanged, Overtaken) as cause:
            (imported.overlapping if isinstance(cause, Overtaken) else imported.changed).append(
                f"{subject}: {cause}"
            )
    for change in file.marks:
        try:
            grade = ledger.grade(change.id)
            if is_resubmitted(ledger.course, ledger.lesson, [grade]):
                raise WorkChanged("there is newer work: run `bayeslab grade`, and import again")
            try:
                tally[ledger.save_mark(change, marker, from_file=True)] += 1
            except Overtaken as cause:
                if not replace:
                    raise
                tally[ledger.save_mark(change, marker, replace=True)] += 1
                remarks.append(
                    f"  Replaced with {_subject(ledger, change, marker)}, although {cause}."
                )
        except (WorkChanged, Overtaken) as cause:
            listing = imported.overlapping if isinstance(cause, Overtaken) else imported.changed
            listing.append(f"{_subject(ledger, change, marker)}: {cause}")
    for flag in file.flags:
        try:
            remarks += [
                "  Cleared a flag." if not flag.flagged else "  Set a flag."
            ] * ledger.save_flag(flag)
        except WorkChanged as cause:
            imported.changed.append(f"{marker}'s decision on a flagged notebook: {cause}")
    summary = f"{path}: took {count(tally[True], 'mark')} from {marker}; {tally[False]} were there already."
    imported.lines += [
        summary,
        *(text + f" ({n} times)" * (n > 1) for text, n in Counter(remarks).items()),
    ]


def _subject(ledger: Ledger, change: MarkChange, marker: str) -> str:
    with suppress(WorkChanged):
        grade, mark = ledger.grade(change.id), change.mark
        score = mark.score
        if score is None and mark.items is not None:
            score = rubric_score(
                read_rubric(ledger.gradebook, grade.cell_id), mark.items, grade.points
            )
        return f"{marker}'s {'comment' if score is None else f'{score:g}'} for {grade.student}, {grade.name}"
    return f"one of {marker}'s marks"
