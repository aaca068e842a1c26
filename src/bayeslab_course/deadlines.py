"""Format 1 configs name this module."""

from bayeslab_course.gradebook.deadlines import LatePolicy

__all__ = ["LatePolicy"]
