"""Made-up submissions, drawn from `sample_answers/`."""

import random
from collections.abc import Iterator
from copy import deepcopy

import nbformat
from nbformat import NotebookNode

from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, grade_id, without_markers
from bayeslab_course.exercises.samples import Sample, read_samples, written_samples


def fill_in(release: Lesson, answers: dict[str, str]) -> NotebookNode:
    """The release with these answers typed in, by grade id."""
    notebook = deepcopy(release.notebook)
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    return notebook


def hand_in(course: Course, lesson: str, student: str, notebook: NotebookNode) -> None:
    write_atomically(
        course.submitted(student, lesson) / f"{lesson}.ipynb", nbformat.v4.writes(notebook)
    )


def model_answers(source: Lesson) -> dict[str, str]:
    return {name: without_markers(cell.source) for name, cell in source.answers().items()}


def sample_notebooks(course: Course, lesson: str, skills: list[float]) -> Iterator[NotebookNode]:
    """One notebook for each skill: the chance that an exercise is answered rightly."""
    source, release = Lesson.read(course.source(lesson)), Lesson.read(course.release(lesson))
    samples, solutions, rng = read_samples(course, source), model_answers(source), random.Random(0)
    written = written_samples(course, source)
    for skill in skills:
        answers = {
            name: texts[round((1 - skill) * (len(texts) - 1))] for name, texts in written.items()
        }
        for name, known in samples.items():
            right = [Sample("solution", solutions[name]), *known.right]
            pool = right if rng.random() < skill or not known.wrong else known.wrong
            pool = [sample for sample in pool if not sample.other_cell]
            # As in a real class, a few mistakes are much commoner than the rest.
            answers[name] = rng.choices(pool, [1 / rank for rank in range(1, len(pool) + 1)])[
                0
            ].code
        yield fill_in(release, answers)
