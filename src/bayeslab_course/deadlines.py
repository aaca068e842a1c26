"""Format 1 configs name this module."""

from bayeslab_course.gradebook.late_policy import LatePolicy

__all__ = ["LatePolicy"]
