"""Deadlines that the LMS gave to single students, kept as the gradebook's extensions."""

from datetime import datetime, timedelta, tzinfo

from nbgrader.api import Gradebook

from bayeslab_course.common.wording import some
from bayeslab_course.course import Course
from bayeslab_course.course.state import recall, remember
from bayeslab_course.gradebook import deadlines
from bayeslab_course.lms.times import shown

SAME_TIME = timedelta(minutes=1)  # sheets show no seconds


def grant_extensions(
    course: Course, gradebook: Gradebook, lesson: str, listed: dict[str, datetime], zone: tzinfo
) -> list[str]:
    """Returns what to tell the instructor. A longer extension of the instructor's own is kept.

    The dates are remembered because nbgrader stores only lengths, which a new due date would shift.
    """
    granted = recall(course, f"extensions/{lesson}")
    for student, until in listed.items():
        granted[student] = granted.get(student, {}) | {"until": until.isoformat()}
    due, held, changed = (
        deadlines.due_date(gradebook, lesson),
        deadlines.extensions(gradebook, lesson),
        {},
    )
    if due is None:
        remember(course, f"extensions/{lesson}", granted)
        return []
    for student, record in granted.items():
        length, current = (
            datetime.fromisoformat(record["until"]) - due,
            held.get(student, timedelta()),
        )
        length = length if length >= SAME_TIME else timedelta()
        is_ours = current.total_seconds() == record.get("seconds", 0)
        if length != current and (is_ours or length > current):
            changed[student], record["seconds"] = length, length.total_seconds()
    if changed:
        deadlines.extend(course, gradebook, lesson, changed)
    remember(course, f"extensions/{lesson}", granted)
    said = [f"{student} ({shown(due + length, zone)})" for student, length in changed.items()]
    return [f"Deadlines taken from the LMS: {some(said)}"] if said else []
