"""Small notes under .bayeslab/, for what the gradebook has no column for."""

import json
from typing import Any

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course


def recall(course: Course, name: str) -> dict[str, Any]:
    path = course.root / ".bayeslab" / f"{name}.json"
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (OSError, ValueError, TypeError) as error:
        raise CourseError(
            f"Cannot read {path}: {error}. Delete it, then import the roster again."
        ) from None


def remember(course: Course, name: str, notes: dict[str, Any]) -> None:
    if notes != recall(course, name):
        text = json.dumps(notes, indent=1, sort_keys=True)
        write_atomically(course.root / ".bayeslab" / f"{name}.json", text)
