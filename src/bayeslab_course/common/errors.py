"""The error that the command shows without a traceback."""


class CourseError(Exception):
    """Its message names the cause and the next step."""
