"""Turns an instructor's notebook into the students' copy, with nbgrader's own preprocessors."""

from contextlib import chdir
from copy import deepcopy

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearHiddenTests, SaveCells
from nbgrader.utils import compute_checksum

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course.folder import Course
from bayeslab_course.course.hidden_parts import check_markers, definitions_in, without_definitions
from bayeslab_course.course.lesson import Lesson
from bayeslab_course.course.settings import as_classes


def build_release(course: Course, assignment: str, notebook: str | None = None) -> NotebookNode:
    """The students' notebook. Nothing is written."""
    return convert(course, assignment, notebook or assignment)[1]


def drop_definitions(notebook: NotebookNode) -> None:
    """Neither the gradebook nor a graded notebook needs them."""
    for cell in (cell for cell in notebook.cells if definitions_in(cell.source)):
        cell.source = without_definitions(cell.source)
        if "checksum" in cell.metadata.get("nbgrader", {}):
            cell.metadata.nbgrader.checksum = compute_checksum(cell)


def convert(course: Course, assignment: str, name: str) -> tuple[NotebookNode, NotebookNode]:
    """The release before its tests are hidden, and after."""
    path = course.source(assignment, name)
    notebook, with_tests = Lesson.read(path).notebook, None
    if course.is_lesson(assignment):
        check_markers(assignment, notebook)
        drop_definitions(notebook)
    converter = GenerateAssignment(coursedir=course.directory, config=course.config)
    resources = {
        "nbgrader": {"assignment": assignment, "notebook": name, "db_url": course.directory.db_url},
        "metadata": {"path": str(path.parent)},
    }
    try:
        for step in as_classes(converter.preprocessors):
            if issubclass(step, SaveCells | ClearHiddenTests) and with_tests is None:
                with_tests = deepcopy(notebook)
            if not issubclass(step, SaveCells):
                with chdir(course.root):  # nbgrader finds headers and autotests.yml from there
                    notebook, resources = step(parent=converter).preprocess(notebook, resources)
    except (RuntimeError, ValueError, OSError, nbformat.ValidationError) as error:
        raise CourseError(
            f"nbgrader cannot release {path}: {error}. Correct the notebook."
        ) from error
    return with_tests or deepcopy(notebook), notebook
