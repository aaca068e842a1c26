"""Keeps two commands from changing a course at once. The lock ends with the process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bayeslab_course.common.errors import CourseError


@contextmanager
def course_lock(root: Path) -> Iterator[None]:
    try:
        lock = FileLock(root / ".bayeslab" / "lock").acquire(timeout=0)
    except Timeout:
        raise CourseError(
            "Another bayeslab command is changing this course. Try again when it has finished."
        ) from None
    with lock:
        yield
