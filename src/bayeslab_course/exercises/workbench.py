"""Runs an author's own answers, in this process, after the lesson's setup and no other part of it."""

import io
import linecache
import warnings
from contextlib import redirect_stdout
from typing import Any

from bayeslab_course.course.lesson import Lesson, Role, grade_id
from bayeslab_course.exercises.definitions import blamed_on
from bayeslab_course.exercises.samples import Sample
from bayeslab_course.intake.code import analyse


class Workbench:
    def __init__(self, lesson: Lesson) -> None:
        self._setup: dict[str, Any] = {"__name__": "__main__"}
        for cell in lesson.cells(Role.SETUP):
            number = lesson.notebook.cells.index(cell) + 1
            with blamed_on(
                lesson, grade_id(cell) or f"number {number} (tag it `demo` if it is one)"
            ):
                _run_cell(cell.source, self._setup)

    def load(self, sample: Sample) -> dict[str, Any]:
        namespace = dict(self._setup)
        _run_cell(sample.other_cell, namespace)
        _run_cell(sample.code, namespace)
        return namespace


def _run_cell(source: str, namespace: dict[str, Any]) -> None:
    # Magics need IPython, and no answer or test depends on them.
    if (code := analyse(source)).python != source and not code.syntax_error:
        source = "\n".join(statement.text for statement in code.statements if not statement.magics)
    filename = f"<cell {hash(source)}>"
    # As IPython does, so that the checks can read a cell's lines.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(compile(source, filename, "exec"), namespace)
