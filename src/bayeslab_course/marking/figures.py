"""The figures that a question may refer to, drawn once by running the instructor's notebook."""

import json
import re
from contextlib import suppress
from typing import Any

from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role, grade_id, role_of
from bayeslab_course.grading.fingerprint import grader_digest
from bayeslab_course.grading.warm_up import sandbox_spec_for
from bayeslab_course.intake.template import assignment_for
from bayeslab_course.judge.job import Job, run_job
from bayeslab_course.judge.program import Cell
from bayeslab_course.judge.whole_cells import WholeCells
from bayeslab_course.sandbox.launcher import close_launchers
from bayeslab_course.sandbox.policy import Limits

LIMITS = Limits(seconds=60, megabytes=4096, total_seconds=180)
MOST_FIGURES = 6  # for each question
SECTION = re.compile(r"(?m)^##? ")

Figures = dict[str, list[dict[str, Any]]]  # by "notebook/grade id"; the nearest comes first


def question_figures(course: Course, lesson: str) -> Figures:
    assignment, path = (
        assignment_for(course, lesson),
        course.root / ".bayeslab" / "figures" / f"{lesson}.json",
    )
    digest = f"{assignment.digest} {grader_digest()}"
    with suppress(OSError, ValueError, KeyError):
        return json.loads(path.read_bytes())[digest]
    sources = [template.source for template in assignment.templates]
    job = Job(
        [WholeCells(_cells_to_run(each)) for each in sources],
        assignment.files,
        sandbox_spec_for(course, lesson),
        LIMITS,
    )
    figures, ran = Figures(), run_job(job)
    close_launchers(str(course.root))
    for source, verdicts in zip(sources, ran, strict=True):
        figures |= _above_each_question(source, verdicts.outputs)
    if not any(verdicts.notes for verdicts in ran):
        write_atomically(path, json.dumps({digest: figures}))
    return figures


def _cells_to_run(source: Lesson) -> list[Cell]:
    cells = list(enumerate(source.notebook.cells))
    last = max((n for n, cell in cells if role_of(cell) in (Role.WRITTEN, Role.TASK)), default=-1)
    return [
        Cell(str(n), role_of(cell), cell.source)
        for n, cell in cells[: last + 1]
        if cell.cell_type == "code" and role_of(cell) != Role.TEST
    ]


def _above_each_question(source: Lesson, outputs: dict[str, list[dict[str, Any]]]) -> Figures:
    """A figure is `near` if it is the last in the question's own section."""
    figures, drawn, near = Figures(), list[dict[str, str]](), False
    for number, cell in enumerate(source.notebook.cells):
        near &= not (role_of(cell) == Role.TEXT and SECTION.search(cell.source))
        for data in (output.get("data", {}) for output in outputs.get(str(number), ())):
            if "image/png" in data:
                drawn.insert(
                    0,
                    {
                        "src": f"data:image/png;base64,{data['image/png']}",
                        "alt": data["text/plain"],
                    },
                )
                near = True
        if role_of(cell) in (Role.WRITTEN, Role.TASK):
            shown = [
                {**each, "near": near and n == 0} for n, each in enumerate(drawn[:MOST_FIGURES])
            ]
            figures[f"{source.name}/{grade_id(cell)}"] = shown
    return figures
