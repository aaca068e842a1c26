"""Format 1 configs name this module."""

from bayeslab_course.reports.feedback import FeedbackExporter

__all__ = ["FeedbackExporter"]
