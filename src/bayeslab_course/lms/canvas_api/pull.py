"""`bayeslab canvas pull`: the roster, the work, its times and each student's deadline."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from typing import Any

from bayeslab_course.common.wording import count
from bayeslab_course.course import Course
from bayeslab_course.gradebook.deadlines import due_date, set_due_date
from bayeslab_course.lms.archive import Entry
from bayeslab_course.lms.canvas_api.connection import Link, explained, linked
from bayeslab_course.lms.collect import take_in
from bayeslab_course.lms.collection import Collection
from bayeslab_course.lms.enrol import enrol
from bayeslab_course.lms.people import Person
from bayeslab_course.lms.placing import Placing
from bayeslab_course.lms.roster import Roster
from bayeslab_course.lms.sheet_rows import Listed
from bayeslab_course.lms.systems.canvas import SYSTEM
from bayeslab_course.lms.times import parse_time, shown, zone_for
from bayeslab_course.lms.uploads import Download, Owner, Upload

KEYS = {"canvas": "id", "username": "login_id", "number": "sis_user_id", "email": "email"}


def pull(course: Course, lesson: str, url: str | None = None) -> list[str]:
    """Returns what to tell the instructor."""
    result = Collection(lesson, zone_for(course))
    with linked(course, lesson, url) as link, course.gradebook() as gradebook:
        users = link.course.get_users(enrollment_type=["student"], include=["email"])
        people = list({user.id: _person(user) for user in users}.values())
        submissions = list(link.assignment.get_submissions(include=["group"]))
        roster = Roster(course, gradebook)
        known = len(roster.people)
        lines, said = enrol(roster, dict(enumerate(people, 1)), "Canvas's roster")
        roster.save()
        said.insert(
            0, f"{count(len(lines), 'student')} in Canvas: {len(roster.people) - known} new."
        )
        ours, theirs = due_date(gradebook, lesson), _time(link.assignment, "due_at")
        if theirs and not ours:
            set_due_date(course, gradebook, lesson, theirs)
            said.append(f"{lesson} is due {shown(theirs, result.zone)}, as in Canvas.")
        elif theirs and theirs != ours:
            said.append(
                f"Warning: Canvas has {lesson} due {shown(theirs, result.zone)}. Each student has the later date."
            )
        students = {
            int(people[line - 1].keys["canvas"]): student for student, line in lines.items()
        }
        own = {students[each.user_id]: each for each in submissions if each.user_id in students}
        uploads, placing = _uploads(link, own)
        download = Download("Canvas", lesson, course.assignments(), roster, None, result.zone)
        take_in(course, download, uploads, placing, _deadlines(own), result)
    return said + result.lines()


def group_of(submission: Any) -> int | None:
    return (getattr(submission, "group", None) or {}).get("id")


def _person(user: Any) -> Person:
    keys = {kind: str(value) for kind, name in KEYS.items() if (value := getattr(user, name, None))}
    return Person.named(getattr(user, "sortable_name", None) or user.name, **keys)


def _time(source: Any, name: str) -> datetime | None:
    return parse_time(text, UTC) if (text := getattr(source, name, None)) else None


def _deadlines(submissions: dict[str, Any]) -> Listed:
    listed = Listed()
    for student, submission in submissions.items():
        # A teacher may have taken the label "late" off in Canvas.
        forgiven = getattr(submission, "late_policy_status", None) in ("none", "extended")
        times = [
            _time(submission, "cached_due_date"),
            _time(submission, "submitted_at") if forgiven else None,
        ]
        if any(times):
            listed.deadlines[student] = max(filter(None, times))
    return listed


def _uploads(link: Link, submissions: dict[str, Any]) -> tuple[list[Upload], Placing]:
    """Each member of a group has the same attachments, which are fetched once."""
    parties, uploads, placing = defaultdict(list), [], Placing()
    for student, submission in sorted(submissions.items()):
        parties[
            group_of(submission) or frozenset(file.id for file in submission.attachments) or student
        ].append(student)
    for members in parties.values():
        members.sort(
            key=lambda student: _time(submissions[student], "submitted_at") or datetime.min,
            reverse=True,
        )
        latest = submissions[members[0]]
        owner, time = Owner(SYSTEM, str(latest.user_id), members[0]), _time(latest, "submitted_at")
        if time or latest.attachments:
            placing.students[owner] = members
            placing.lms_groups |= {owner} if members[1:] else set()
        for file in latest.attachments:
            name = f"{latest.user_id}_{file.id}_{file.display_name.replace('/', '_')}"
            entry = Entry(
                f"{members[0]}: {file.display_name}",
                file.size or 0,
                partial(_fetch, link, file.url),
            )
            uploads.append(
                Upload(entry, owner, file.display_name, time, file.id, address=f"student_{name}")
            )
        if time and not latest.attachments:
            placing.notes.append(
                f"{members[0]} handed in text or a link, and no file. Ask them for the notebook."
            )
    return uploads, placing


def _fetch(link: Link, address: str) -> bytes:
    with explained(link.requester.original_url):
        return link.requester.download(address)
