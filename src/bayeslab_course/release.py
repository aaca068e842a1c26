"""Turns an instructor's notebook into the students' copy, with nbgrader's own preprocessors."""

from collections.abc import Iterable

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from traitlets.utils.importstring import import_item

from bayeslab_course.course import Course
from bayeslab_course.lesson import Lesson


def build_release(course: Course, name: str) -> NotebookNode:
    """The students' notebook. Nothing is written."""
    return _convert(course, name, _steps(course))


def _steps(course: Course) -> list[type]:
    converter = GenerateAssignment(coursedir=course.directory, config=course.config)
    return [
        import_item(step) if isinstance(step, str) else step for step in converter.preprocessors
    ]


def _convert(course: Course, name: str, steps: Iterable[type]) -> NotebookNode:
    notebook = Lesson.read(course.source(name)).notebook
    resources = {
        "nbgrader": {"assignment": name, "notebook": name},
        "metadata": {"path": str(course.source(name).parent)},
    }
    for step in steps:
        if not issubclass(step, SaveCells):
            notebook, resources = step(config=course.config).preprocess(notebook, resources)
    return notebook
