"""What a graded notebook says about each exercise, in words that are safe to show its student.

No output is passed on: a student's code could have put hidden test data into any of it.
"""

import ast
import builtins
import warnings
from dataclasses import dataclass

from nbformat import NotebookNode

from bayeslab import exercises
from bayeslab.checking.failure import NOT_ATTEMPTED, RAISES, WRONG_VALUE
from bayeslab_course.course.lesson import Lesson, examines, grade_id, points
from bayeslab_course.intake.code import analyse
from bayeslab_course.intake.notes import record_of
from bayeslab_course.judge.outputs import receipt


@dataclass(frozen=True)
class Diagnosis:
    mistake: str
    sentence: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.sentence} {self.place}".strip()


@dataclass(frozen=True)
class TestResult:
    """One hidden test."""

    id: str
    examines: str
    points: float
    diagnosis: Diagnosis | None  # None if it passed


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    code: str
    tests: list[TestResult]

    @property
    def diagnoses(self) -> list[Diagnosis]:
        return list(dict.fromkeys(test.diagnosis for test in self.tests if test.diagnosis))

    @property
    def points(self) -> float:
        return sum(test.points for test in self.tests)

    @property
    def earned(self) -> float:
        return sum(test.points for test in self.tests if test.diagnosis is None)


def exercise_results(graded: Lesson) -> list[ExerciseResult]:
    stopped = record_of(graded.notebook).get("stopped", {})

    def checked(name: str, code: str, test: NotebookNode) -> TestResult:
        sentence = examines(test)
        diagnosis = _diagnose(name, code, test, stopped.get(test.get("id")))
        return TestResult(
            grade_id(test), sentence[:1].upper() + sentence[1:], points(test), diagnosis
        )

    return [
        ExerciseResult(
            name, cell.source, [checked(name, cell.source, t) for t in graded.tests(name)]
        )
        for name, cell in graded.answers().items()
    ]


def _diagnose(name: str, code: str, test: NotebookNode, stopped: str | None) -> Diagnosis | None:
    if not any(output.output_type == "error" for output in test.outputs):
        return None
    if stopped:
        return Diagnosis("stopped", f"{stopped} Look for an endless loop, a huge array or an exit.")
    facts = receipt(test.outputs)
    mistake, error, line = str(facts.get("mistake")), str(facts.get("error")), facts.get("line")
    if mistake == NOT_ATTEMPTED:
        return Diagnosis(mistake, "Not attempted, or not finished.")
    if sentence := exercises.find(name).sentence(mistake):
        if mistake == WRONG_VALUE:
            sentence = "The result differs from the reference, and no known mistake explains it."
        kind = f"It is {error}. " if mistake == RAISES and hasattr(builtins, error) else ""
        known_line = isinstance(line, int) and line <= len(code.splitlines())
        return Diagnosis(mistake, sentence, kind + (f"See line {line}." if known_line else ""))
    if line := _syntax_error_line(code):
        return Diagnosis("syntax-error", "The cell has a syntax error.", f"See line {line}.")
    if name not in analyse(code).binds:
        return Diagnosis("not-defined", f"The cell does not define `{name}`. Was it renamed?")
    return Diagnosis("did-not-run", "The test could not run. Restart the kernel and run all cells.")


def _syntax_error_line(code: str) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(analyse(code).source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1
    return None
