"""Turns an instructor's notebook into the students' copy, with nbgrader's own preprocessors."""

from collections.abc import Iterable

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import find_all_files

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course.folder import Course
from bayeslab_course.course.lesson import Lesson
from bayeslab_course.course.settings import as_classes


def build_release(course: Course, name: str) -> NotebookNode:
    """The students' notebook. Nothing is written."""
    steps = [step for step in _steps(course) if not issubclass(step, SaveCells)]
    return _convert(course, name, steps)


def release(course: Course, name: str) -> None:
    """Register the lesson in the gradebook and write its release, as generate_assignment does."""
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(name)
    notebook = _convert(course, name, _steps(course))
    source, target = course.source(name).parent, course.release(name).parent
    for extra in map(
        source.joinpath, find_all_files(source, [*course.directory.ignore, "*.ipynb"])
    ):
        write_atomically(target / extra.relative_to(source), extra.read_bytes())
    write_atomically(course.release(name), nbformat.writes(notebook) + "\n")


def _steps(course: Course) -> list[type]:
    converter = GenerateAssignment(coursedir=course.directory, config=course.config)
    return as_classes(converter.preprocessors)


def _convert(course: Course, name: str, steps: Iterable[type]) -> NotebookNode:
    path = course.source(name)
    notebook = Lesson.read(path).notebook
    resources = {
        "nbgrader": {"assignment": name, "notebook": name, "db_url": course.directory.db_url},
        "metadata": {"path": str(path.parent)},
    }
    try:
        for step in steps:
            notebook, resources = step(config=course.config).preprocess(notebook, resources)
    except (RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(
            f"nbgrader cannot release {path}: {error}. Correct the notebook."
        ) from error
    return notebook
