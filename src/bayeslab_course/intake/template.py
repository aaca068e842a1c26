"""A lesson as the grader sees it: the release, with the hidden tests put back."""

import hashlib
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

import bayeslab
from bayeslab_course.authoring.release import build_release
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role, grade_id


@dataclass(frozen=True)
class Template:
    source: Lesson
    release: Lesson
    graded: Lesson
    digest: str  # changes when the lesson or the code that judges answers does

    def answered(self, rebuilt: NotebookNode) -> list[NotebookNode]:
        """The coded and written answers that are no longer the release's stubs."""
        stubs = {cell.id: cell.source for cell in self.release.cells(Role.ANSWER, Role.WRITTEN)}
        return [cell for cell in rebuilt.cells if stubs.get(cell.id, cell.source) != cell.source]


def template_for(course: Course, lesson: str) -> Template:
    return _template(course, lesson, course.source(lesson).read_bytes())


@lru_cache(maxsize=16)
def _template(course: Course, name: str, content: bytes) -> Template:
    source, release = Lesson.read(course.source(name)), Lesson(name, build_release(course, name))
    graded = Lesson(name, deepcopy(release.notebook))
    hidden = {grade_id(cell): cell.source for cell in source.cells(Role.TEST)}
    for cell in graded.cells(Role.TEST):
        cell.source = hidden[grade_id(cell)]
        cell.metadata.nbgrader.checksum = compute_checksum(cell)
    digest, package = hashlib.sha256(content), Path(bayeslab.__file__).parent
    for folder in (package / "checking", package / "exercises", Path(__file__).parent):
        for path in sorted(folder.glob("*.py")):
            digest.update(path.read_bytes())
    return Template(source, release, graded, digest.hexdigest())
