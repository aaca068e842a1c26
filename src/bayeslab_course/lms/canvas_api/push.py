"""`bayeslab canvas push`: grades and feedback, after the instructor has seen what will change."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from canvasapi.exceptions import ResourceDoesNotExist
from canvasapi.upload import Uploader

from bayeslab_course.common.console import say, track
from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.wording import count, some
from bayeslab_course.course import Course
from bayeslab_course.course.state import recall, remember
from bayeslab_course.gradebook.marks import Mark, next_step, not_graded
from bayeslab_course.lms.attempts import Attempt
from bayeslab_course.lms.canvas_api.connection import Link, linked
from bayeslab_course.lms.canvas_api.pull import group_of
from bayeslab_course.lms.people import safe_name
from bayeslab_course.lms.roster import Roster
from bayeslab_course.lms.tables import number_text
from bayeslab_course.reports.feedback import FeedbackPages

TAKES_POINTS = ("points", "percent", "letter_grade", "gpa_scale")
COMMENT = "Feedback on {lesson} is attached. Download it, and open it in a browser. ({reference})"


@dataclass
class _Change:
    submission: Any
    score: float
    reference: str  # of the feedback, and written in its comment
    needs_comment: bool

    @property
    def needs_grade(self) -> bool:
        return _entered(self.submission) != self.score or not getattr(
            self.submission, "grade_matches_current_submission", True
        )


def push(
    course: Course,
    lesson: str,
    confirm: Callable[[], bool],
    url: str | None = None,
    replace: bool = False,
) -> bool:
    """Returns whether every mark is now in Canvas."""
    with linked(course, lesson, url) as link, course.gradebook() as gradebook:
        plan = _Plan(Roster(course, gradebook), lesson, link, replace)
        to_do = {
            student: each
            for student, each in plan.changes.items()
            if each.needs_grade or each.needs_comment
        }
        say(
            f"{lesson} goes to {link.assignment.name!r}, out of {link.assignment.points_possible:g}: {link.address}"
        )
        for student, change in to_do.items():
            old = (
                "no grade"
                if (entered := _entered(change.submission)) is None
                else number_text(entered)
            )
            parts = [f"{old} -> {number_text(change.score)}"] * change.needs_grade + [
                "feedback"
            ] * change.needs_comment
            say(f"  {student}: {', and '.join(parts)}")
        say(
            f"{count(len(to_do), 'student')} to change, {len(plan.changes) - len(to_do)} up to date."
        )
        if plan.excused:
            say(f"Excused in Canvas, and left alone: {some(plan.excused, 500)}")
        for cause, students in plan.refused.items():
            say(f"NOT sent: {some(students, 500)}: {cause}")
        if to_do and not confirm():
            raise CourseError("Nothing was sent.")
        plan.note_grades()
        for student, change in track(to_do.items(), "Sending", len(to_do)) if to_do else ():
            plan.send(student, change)
    if to_do:
        say(f"Sent to {count(len(to_do), 'student')}.")
    return not plan.refused


class _Plan:
    def __init__(self, roster: Roster, lesson: str, link: Link, replace: bool) -> None:
        self._course, self._lesson, self._link, self._replace = roster.course, lesson, link, replace
        assignment = link.assignment
        if (
            getattr(assignment, "grading_type", "points") not in TAKES_POINTS
            or not assignment.points_possible
        ):
            raise CourseError(
                f"{assignment.name!r} is not graded in points. Give it points in Canvas."
            )
        self._pages = FeedbackPages(self._course, roster.gradebook, lesson)
        if not self._pages.marks:
            raise CourseError(
                f"There are no marks for {lesson} yet. Run `bayeslab grade {lesson}` first."
            )
        # By Canvas's user number: the grades and the comments that we have sent.
        self._record = f"canvas-sent/{hashlib.sha256(link.address.encode()).hexdigest()[:12]}"
        self._sent = defaultdict(
            lambda: {"grades": [], "comment": ""}, recall(self._course, self._record)
        )
        self.changes, self.refused, self.excused = (
            dict[str, _Change](),
            defaultdict[str, list[str]](list),
            list[str](),
        )
        found = {
            str(each.user_id): each
            for each in assignment.get_submissions(include=["submission_comments", "group"])
        }
        for student, cause in not_graded(self._course, lesson, self._pages.marks).items():
            self.refused[f"not graded: {cause}"].append(student)
        for student, mark in self._pages.marks.items():
            submission = found.get(roster.people[student].keys.get("canvas", ""))
            if getattr(submission, "excused", False):
                self.excused.append(student)
            elif cause := self._objection(mark, submission):
                self.refused[cause].append(student)
            else:
                self.changes[student] = self._change(mark, submission)
        if not getattr(assignment, "grade_group_students_individually", False):
            self._refuse_divided_groups(list(found.values()))

    def _objection(self, mark: Mark, submission: Any) -> str:
        lesson = self._lesson
        if mark.outdated:
            return next_step(lesson, mark.outdated[0])
        if mark.unmarked:
            return f"written answers are unmarked, so run `bayeslab mark {lesson}`"
        if submission is None:
            return (
                f"they are not known in Canvas's assignment, so run `bayeslab canvas pull {lesson}`"
            )
        held = Attempt.in_folder(self._course.submitted(mark.student, lesson))
        if max((file.id for file in submission.attachments), default=0) > (
            (held and held.number) or 0
        ):
            return f"Canvas has work that is not the graded work, so run `bayeslab canvas pull {lesson}`"
        if mark.penalty and (getattr(submission, "points_deducted", None) or self._canvas_deducts):
            return (
                "both Canvas and this course deduct points for lateness; turn one late policy off"
            )
        entered, ours = _entered(submission), self._sent[str(submission.user_id)]["grades"]
        # Canvas's own zero for missing work is nobody's decision.
        automatic = (getattr(submission, "grader_id", None) or 0) < 0
        if entered not in (None, self._score(mark), *ours) and not self._replace and not automatic:
            return "Canvas has another grade, which bayeslab did not send; --replace overwrites it"
        return (
            ""
            if self._pages.for_all([mark.student])
            else f"the graded notebook is gone, so run `bayeslab grade {lesson}`"
        )

    def _score(self, mark: Mark) -> float:
        return mark.out_of(self._link.assignment.points_possible)

    @cached_property
    def _canvas_deducts(self) -> bool:
        try:
            return bool(self._link.course.get_late_policy().late_submission_deduction_enabled)
        except ResourceDoesNotExist:
            return False

    def _change(self, mark: Mark, submission: Any) -> _Change:
        pages = self._pages.for_all([mark.student])
        reference = hashlib.sha256(ascii(pages).encode()).hexdigest()[:8]
        # A call that timed out may have gone through, and then only Canvas knows.
        comments = getattr(submission, "submission_comments", None) or ()
        ours = [
            c.get("comment") or "" for c in comments if c.get("author_id") != submission.user_id
        ]
        latest = next(
            (text for text in reversed(ours) if text.startswith(f"Feedback on {self._lesson} ")), ""
        )
        is_there = (
            reference in latest or reference == self._sent[str(submission.user_id)]["comment"]
        )
        return _Change(submission, self._score(mark), reference, not is_there)

    def _refuse_divided_groups(self, submissions: list[Any]) -> None:
        """Canvas would copy one member's grade to the others."""
        scores, planned = (
            defaultdict(set),
            {change.submission.user_id: change.score for change in self.changes.values()},
        )
        for each in submissions:
            if group_of(each) and not getattr(each, "excused", False):
                scores[group_of(each)].add(planned.get(each.user_id))
        cause = (
            "Canvas gives this group one grade, and not every member has the same one to send; "
            "tick Assign Grades to Each Student Individually in the assignment's settings"
        )
        for student, change in list(self.changes.items()):
            if len(scores.get(group_of(change.submission), ())) > 1:
                self.refused[cause].append(student)
                del self.changes[student]

    def note_grades(self) -> None:
        """Before they are sent, so that a run that is cut off still knows them for its own."""
        for change in self.changes.values():
            sent = self._sent[str(change.submission.user_id)]
            sent["grades"] = sorted({change.score, *sent["grades"]})
        remember(self._course, self._record, self._sent)

    def send(self, student: str, change: _Change) -> None:
        submission, fields = change.submission, dict[str, Any]()
        submission.course_id, submission.assignment_id = (
            self._link.course.id,
            self._link.assignment.id,
        )
        if change.needs_grade:
            fields["submission"] = {"posted_grade": number_text(change.score)}
        if change.needs_comment:
            pages = self._pages.for_all([student]) or {}
            fields["comment"] = {
                "text_comment": COMMENT.format(lesson=self._lesson, reference=change.reference),
                "file_ids": [self._upload(submission, name, page) for name, page in pages.items()],
                "group_comment": False,
            }
        submission.edit(**fields)
        self._sent[str(submission.user_id)] = {
            "grades": [change.score],
            "comment": change.reference,
        }
        remember(self._course, self._record, self._sent)

    def _upload(self, submission: Any, name: str, page: str) -> int:
        """canvasapi's `upload_comment` would add a comment of its own."""
        where = f"courses/{submission.course_id}/assignments/{submission.assignment_id}"
        with TemporaryDirectory() as folder:
            path = Path(folder, f"{safe_name(name)}-feedback.html")
            path.write_bytes(page.encode("utf-8", "replace"))
            try:
                return Uploader(
                    self._link.requester,
                    f"{where}/submissions/{submission.user_id}/comments/files",
                    path,
                    content_type="text/html",
                ).start()[1]["id"]
            except (ValueError, KeyError):
                raise CourseError(
                    "Canvas did not take a feedback file. Run the command again."
                ) from None


def _entered(submission: Any) -> float | None:
    """The grade before Canvas's own late penalty."""
    score = getattr(submission, "entered_score", getattr(submission, "score", None))
    return None if score is None else round(score, 2)
