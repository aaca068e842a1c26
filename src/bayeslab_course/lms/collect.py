"""`bayeslab collect`: an LMS download into submitted/."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.wording import count, some
from bayeslab_course.course.folder import STAMP, Course
from bayeslab_course.lms.archive import Entry, Unusable, open_download
from bayeslab_course.lms.attempts import Attempt, AttemptFolders, digest_of
from bayeslab_course.lms.grade_sheets import Row, Sheet, read_sheet
from bayeslab_course.lms.naming import Upload, may_be_work, recognise
from bayeslab_course.lms.notebooks import (
    MOST_NOTEBOOKS,
    file_names,
    in_attempts,
    notebooks_in,
    other_files_in,
)
from bayeslab_course.lms.placing import place, rows_by_student, students_in_label
from bayeslab_course.lms.roster import Roster
from bayeslab_course.lms.state import recall, remember
from bayeslab_course.lms.times import parse_time, to_utc, zone_for, zone_name


@dataclass
class Collection:
    lesson: str
    zone: tzinfo
    outcomes: dict[str, str] = field(default_factory=dict)
    unplaced: dict[str, str] = field(default_factory=dict)
    added: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    without_notebook: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)
    zoned: bool = False
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        by_outcome = defaultdict(list)
        for student, outcome in sorted(self.outcomes.items()):
            by_outcome[outcome].append(student)
        tally = ", ".join(f"{len(ids)} {outcome}" for outcome, ids in sorted(by_outcome.items()))
        lines = [
            f"{self.lesson}: work from {count(len(self.outcomes), 'student')} ({tally or 'none placed'})."
        ]
        remarks = {
            "There is no roster, so these students were added": self.added,
            "Replaced, with the earlier work kept in attempts/": by_outcome["replaced"],
            "Older than what is there, so put in attempts/ (--replace overrides)": by_outcome[
                "older"
            ],
            "Handed in files but no notebook, so ask them for it": self.without_notebook,
            "Marked late by the LMS": self.late,
            "No work yet": self.missing,
        }
        lines += [f"{text}: {some(ids)}" for text, ids in remarks.items() if ids] + self.notes
        if self.zoned:
            lines.append(f"Times without a zone were read in {zone_name(self.zone)} (--timezone).")
        if self.untimed:
            lines.append(
                f"No time is known for {count(len(self.untimed), 'submission')}, so no late "
                "penalty can apply. To give times, use --sheet."
            )
        if self.unplaced:
            lines.append(f"NOT collected, {count(len(self.unplaced), 'file')}:")
        return lines + [f"  {name!r}: {cause}" for name, cause in sorted(self.unplaced.items())]


def collect(
    course: Course,
    lesson: str,
    path: Path,
    sheet: Path | None = None,
    assign: list[str] | None = None,
    timezone: str | None = None,
    replace: bool = False,
) -> Collection:
    result = Collection(lesson, zone_for(course, timezone))
    table = read_sheet(sheet) if sheet else None
    if course.root.resolve().is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the course itself. Name the download's own zip or folder.")
    with open_download(path) as entries, course.gradebook() as gradebook:
        roster, earlier = Roster(course, gradebook), recall(course, f"placed/{lesson}")
        uploads, stamps = _sift(entries, course, roster, result)
        placing = place(uploads, roster, table, assign or [], earlier)
        # A plain file's name is not remembered: the next file of that name may be someone else's.
        placed = earlier | {o.key: s for o, s in placing.students.items() if o.system != "folder"}
        work = defaultdict(list)
        for upload in uploads:
            if upload.owner in placing.students:
                work[placing.students[upload.owner]].append(upload)
            else:
                result.unplaced[upload.entry.name] = placing.reasons[upload.owner]
        rows = rows_by_student(table, roster, placed) if table else {}
        if table and work and not rows.keys() & work.keys():
            raise CourseError(f"{sheet} lists nobody in this download. Give this class's sheet.")
        try:
            roster.save()
            remember(course, f"placed/{lesson}", placed)
            for student, own in sorted(work.items()):
                listed = (
                    _listed(table, rows[student], result)
                    if table and student in rows
                    else Attempt("")
                )
                _store(
                    course,
                    student,
                    own,
                    listed,
                    stamps,
                    replace,
                    result,
                )
        except OSError as error:
            raise CourseError(
                f"Cannot write the submissions: {error}. Correct that and collect again."
            ) from None
    result.added = placing.added
    result.missing = sorted(roster.people.keys() - set(course.submitters(lesson)))
    if not result.outcomes:
        causes = result.lines()[-len(result.unplaced) :] if result.unplaced else []
        advice = f"Nothing in {path} was collected. Check that it is the download of {lesson}."
        raise CourseError("\n".join([advice, *causes]))
    return result


def _sift(
    entries: list[Entry], course: Course, roster: Roster, result: Collection
) -> tuple[list[Upload], dict[tuple[str, ...], Entry]]:
    """What may be work, and nbgrader's timestamp files by their folder."""
    safe, stamps, uploads = [], {}, []
    for entry in entries:
        if entry.escapes:
            result.unplaced[entry.name] = "its path leaves the folder"
        elif entry.special:
            result.unplaced[entry.name] = "it is a link or a device"
        elif entry.parts[-1] == STAMP:
            stamps[entry.parts[:-1]] = entry
        else:
            safe.append(entry)
    found = recognise(safe, result.lesson, course.assignments())
    working = {upload.owner for upload in found if may_be_work(upload.file)}
    for upload in found:
        owner = upload.owner
        # A stray document in a plain folder must not become a student.
        if owner.system != "folder" or owner in working or students_in_label(owner, roster):
            uploads.append(upload)
        else:
            result.unplaced[upload.entry.name] = "it is not a notebook"
    return uploads, stamps


def _listed(sheet: Sheet, row: Row, result: Collection) -> Attempt:
    """What the sheet says of the time and lateness of a student's latest attempt."""
    time, text = None, sheet.get(row, "time")
    if text.strip("-"):
        try:
            time, result.zoned = parse_time(text, result.zone), True
        except ValueError as cause:
            result.notes.append(
                f"{sheet.path.name}, line {row.line}: the time {text!r} {cause}, so it was not "
                "used. Write it as 2026-01-30 15:30."
            )
    status = sheet.get(row, "status")
    return Attempt("", time, late=bool(re.search(r"(?i)\blate\b", status)) if status else None)


def _store(
    course: Course,
    student: str,
    uploads: list[Upload],
    listed: Attempt,
    stamps: dict[tuple[str, ...], Entry],
    replace: bool,
    result: Collection,
) -> None:
    folders = AttemptFolders(course, student, result.lesson)
    attempts = [(group, _files(course, group, result)) for group in in_attempts(uploads)]
    if not any(files for _, files in attempts) and not any(folders.current.glob("*.ipynb")):
        # The grader will say what is wrong, so that this is not taken for nothing handed in.
        attempts = [(attempts[0][0], _other_files(attempts[0][0], result))]
        result.without_notebook += [student] if attempts[0][1] else []
    for group, files in attempts:
        if not files:
            continue
        first, latest = group[0], student not in result.outcomes
        time = to_utc(first.time, result.zone) if first.time else _stamped(first, stamps)
        result.zoned |= bool(first.time)
        late = first.late
        if latest:
            time, late = time or listed.time, listed.late if late is None else late
        attempt = Attempt(digest_of([*files.values()]), time, first.number, late)
        if latest:
            result.outcomes[student] = folders.hand_in(attempt, files, replace)
        else:
            folders.keep(attempt, files)
    if student in result.outcomes and (held := Attempt.in_folder(folders.current)):
        result.late += [student] if held.late else []
        result.untimed += [] if held.time else [student]


def _files(course: Course, group: list[Upload], result: Collection) -> dict[str, bytes]:
    notebooks: list[tuple[str, bytes]] = []
    for upload in group:
        try:
            if len(notebooks) >= MOST_NOTEBOOKS:
                raise Unusable(f"the attempt has over {MOST_NOTEBOOKS} notebooks")
            notebooks += notebooks_in(upload)
        except Unusable as cause:
            result.unplaced[upload.entry.name] = str(cause)
    files = file_names(notebooks, course.notebooks(result.lesson))
    return (
        _other_files(group, result) | files
        if files and not course.is_lesson(result.lesson)
        else files
    )


def _other_files(group: list[Upload], result: Collection) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for upload in group:
        with suppress(Unusable):  # it stays among the files that were not collected
            if found := other_files_in(upload):
                files |= found
                result.unplaced.pop(upload.entry.name, None)
    return files


def _stamped(upload: Upload, stamps: dict[tuple[str, ...], Entry]) -> datetime | None:
    # In an LMS's download, such a file would be the student's own claim.
    if upload.owner.system == "folder" and (stamp := stamps.get(upload.entry.parts[:-1])):
        with suppress(Unusable, ValueError):
            return parse_time(stamp.read()[:100].decode("utf-8-sig"), UTC)
    return None
