"""The parts of an instructor's cells that students must not get: definitions, and what the markers enclose."""

import re

from nbformat import NotebookNode

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course.lesson import Role, grade_id, role_of

HIDDEN = re.compile(r"(?m)^.*BEGIN HIDDEN TESTS.*\n((?s:.*?))^.*END HIDDEN TESTS.*\n?")
DEFINES = re.compile(r"(?m)^@\s*(bayeslab\.)?exercise\b")
ALLOWED_IN = {
    "SOLUTION": ((Role.ANSWER, Role.WRITTEN), "an answer"),
    "HIDDEN TESTS": ((Role.TEST, Role.WRITTEN), "an Autograder tests"),
}


class AuthoringError(CourseError):
    def __init__(self, lesson: str, cell: str, problem: str) -> None:
        super().__init__(lesson, cell, problem)

    def __str__(self) -> str:
        return "{}, cell {}: {}.".format(*self.args[:2], self.args[2].rstrip("."))


def definitions_in(source: str) -> list[str]:
    """Each with blank lines before it, so that its lines have the cell's numbers."""
    found = (each for each in HIDDEN.finditer(source) if DEFINES.search(each[1]))
    return ["\n" * source.count("\n", 0, each.start(1)) + each[1] for each in found]


def without_definitions(source: str) -> str:
    return HIDDEN.sub(lambda found: "" if DEFINES.search(found[1]) else found[0], source)


def check_markers(lesson: str, notebook: NotebookNode) -> None:
    """nbgrader would name no cell for these faults, or would release what they leave open."""
    for number, cell in enumerate(notebook.cells, 1):
        name, source = grade_id(cell) or f"number {number}", cell.source
        for kind, (roles, cell_type) in ALLOWED_IN.items() if cell.cell_type == "code" else ():
            order = re.findall(rf"### (BEGIN|END) {kind}", source)
            if order != ["BEGIN", "END"] * (len(order) // 2):
                raise AuthoringError(
                    lesson, name, f"each ### BEGIN {kind} needs one ### END {kind} after it"
                )
            if order and role_of(cell) not in roles:
                cure = f"make it {cell_type} cell in the Create Assignment panel"
                raise AuthoringError(lesson, name, f"it has ### BEGIN {kind}, so {cure}")
        if cell.cell_type == "code" and DEFINES.search(HIDDEN.sub("", source)):
            cure = "put it between ### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS, in a test cell"
            raise AuthoringError(
                lesson, name, f"students would get the definition and its answers: {cure}"
            )
        if any("hidden_test(" in text for text in definitions_in(source)):
            raise AuthoringError(
                lesson, name, "a definition shares its markers with a test: give each its own pair"
            )
