"""Puts the uploads of one student, or of one group, into submitted/ and attempts/."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from bayeslab_course.course import Course
from bayeslab_course.lms.attempts import Attempt, AttemptFolders, digest_of
from bayeslab_course.lms.collection import Collection
from bayeslab_course.lms.notebooks import documents_in, work_in
from bayeslab_course.lms.uploads import Owner, Upload


@dataclass
class Storer:
    """Only one attempt's files are in memory at a time."""

    course: Course
    result: Collection
    assigned: set[Owner]

    def store(self, members: tuple[str, ...], uploads: list[Upload], force: bool) -> None:
        folders = {
            student: AttemptFolders(self.course, student, self.result.lesson) for student in members
        }
        attempts, counted = self._latest_first(uploads, folders[members[0]]), False
        for attempt in attempts:
            if files := self._work(attempt):
                if counted:
                    for each in folders.values():
                        each.keep(_described(attempt, files), files)
                else:
                    self._hand_in(folders, attempt, files, force)
                counted = True
            del files
        if counted or any(any(each.current.glob("*.ipynb")) for each in folders.values()):
            return
        # The grader will say what is wrong, so that this is not taken for nothing handed in.
        if files := documents_in(attempts[0], self.result.unplaced):
            self._hand_in(folders, attempts[0], files, force)
            self.result.without_notebook += members

    def _work(self, attempt: list[Upload]) -> dict[str, bytes]:
        course, lesson = self.course, self.result.lesson
        files = work_in(attempt, course.notebooks(lesson), self.result.unplaced)
        if files and not course.is_lesson(lesson):
            return (
                documents_in(attempt, self.result.unplaced, sum(map(len, files.values()))) | files
            )
        return files

    def _latest_first(self, uploads: list[Upload], folders: AttemptFolders) -> list[list[Upload]]:
        attempts = defaultdict(list)
        for upload in uploads:
            attempts[upload.owner, upload.time].append(upload)
        if len({owner for owner, _ in attempts}) == 1:
            return sorted(
                attempts.values(), key=lambda each: each[0].time or datetime.min, reverse=True
            )
        # Partners may each have handed in. Where no time tells, the instructor's choice wins, then new work.
        held, timed = Attempt.in_folder(folders.current), all(time for _, time in attempts)

        def recency(attempt: list[Upload]) -> tuple[object, ...]:
            seen = _described(attempt, self._work(attempt))
            is_held = bool(held and held.digest == seen.digest)
            digests.add(seen.digest)
            is_new = not is_held and not folders.has(seen)
            return (
                timed and seen.time,
                seen.number or 0,
                attempt[0].owner in self.assigned,
                is_new,
                is_held,
            )

        digests: set[str] = set()
        ordered = sorted(attempts.values(), key=recency, reverse=True)
        if len(digests) > 1:
            self.result.notes.append(
                f"Of different files for the same work, {ordered[0][0].entry.name!r} counts."
            )
        return ordered if len(digests) > 1 else ordered[:1]

    def _hand_in(
        self,
        folders: dict[str, AttemptFolders],
        uploads: list[Upload],
        files: dict[str, bytes],
        force: bool,
    ) -> None:
        attempt = _described(uploads, files)
        for student, own in folders.items():
            self.result.outcomes[student] = own.hand_in(attempt, files, force)
            if held := Attempt.in_folder(own.current):
                self.result.late += [student] if held.late else []
                self.result.untimed += [] if held.time else [student]


def _described(uploads: list[Upload], files: dict[str, bytes]) -> Attempt:
    number = max(upload.number or 0 for upload in uploads) or None
    return Attempt(digest_of(files.values()), uploads[0].time, number, uploads[0].late)
