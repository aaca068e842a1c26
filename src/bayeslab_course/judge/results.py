"""The result of one graded notebook. The gradebook, the feedback and the report all read this."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from bayeslab import exercises
from bayeslab.checking.exercise import Exercise
from bayeslab_course.course.lesson import Lesson, Role, examines, grade_id, points
from bayeslab_course.intake.cells import remember
from bayeslab_course.intake.notes import Level, Note, refusals
from bayeslab_course.judge.diagnosis import Diagnosis, diagnose, stopped

FORMAT = 2
FORMAT_1_RECEIPT = "application/vnd.bayeslab.test+json"


@dataclass(frozen=True)
class TestResult:
    id: str
    exercise: str
    examines: str
    points: float
    earned: float
    diagnosis: Diagnosis | None  # None if it earned all of its points
    returned: str = ""  # the same for two answers with the same unexplained wrong result

    @classmethod
    def of(
        cls, graded: Lesson, test: NotebookNode, earned: float, why: Diagnosis | None
    ) -> "TestResult":
        name, sentence = grade_id(test), examines(test) or f"The cell `{grade_id(test)}`."
        sentence = sentence[:1].upper() + sentence[1:]
        return cls(name, graded.exercises[name], sentence, points(test), earned, why)


@dataclass(frozen=True)
class ExerciseResult:
    name: str
    tests: list[TestResult]

    @property
    def diagnoses(self) -> list[Diagnosis]:
        return list(dict.fromkeys(test.diagnosis for test in self.tests if test.diagnosis))

    @property
    def points(self) -> float:
        return sum(test.points for test in self.tests)

    @property
    def earned(self) -> float:
        return sum(test.earned for test in self.tests)


@dataclass
class Result:
    notes: list[Note] = field(default_factory=list)
    tests: list[TestResult] = field(default_factory=list)
    # By grade id. None for what needs a marker, and for all of a refused notebook.
    scores: dict[str, float | None] = field(default_factory=dict)
    fingerprint: str = ""  # of the files and tests that were graded
    isolated: bool = True
    full: bool = False

    @property
    def refusal(self) -> str:
        """Why the notebook was not graded, if it was not."""
        return " ".join(refusals(self.notes))

    @property
    def flags(self) -> list[str]:
        return [note.text for note in self.notes if note.level != Level.REPAIR]

    @property
    def exercises(self) -> list[ExerciseResult]:
        names = dict.fromkeys(test.exercise for test in self.tests)
        return [ExerciseResult(n, [t for t in self.tests if t.exercise == n]) for n in names]

    def store(self, notebook: NotebookNode) -> None:
        remember(notebook, format=FORMAT, **asdict(self))

    @classmethod
    def stored_in(cls, notebook: Any) -> "Result":
        record = notebook.get("metadata", {}).get("bayeslab", {})
        tests = [
            TestResult(
                **{**each, "diagnosis": each["diagnosis"] and Diagnosis(**each["diagnosis"])}
            )
            for each in record.get("tests", ())
        ]
        return cls(
            [Note(**note) for note in record.get("notes", ())],
            tests if "tests" in record or not notebook else _tests_from_outputs(notebook, record),
            dict(record.get("scores", {})),
            record.get("fingerprint", ""),
            record.get("isolated", False),
            record.get("full", False),
        )


def read_graded(path: Path) -> dict[str, Any]:
    """A graded notebook as plain JSON, or an empty dict."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}


def as_lesson(notebook: dict[str, Any], name: str = "") -> Lesson:
    """Quicker than nbformat's reader, which validates."""
    cells = [{**cell, "source": "".join(cell["source"])} for cell in notebook.get("cells", ())]
    return Lesson(name, from_dict({**notebook, "cells": cells}))


def read_result(path: Path) -> Result:
    return Result.stored_in(read_graded(path))


def _tests_from_outputs(notebook: Any, record: dict[str, Any]) -> list[TestResult]:
    """Format 1 kept each test's result in its outputs, as a stock nbgrader config does."""
    graded, found = as_lesson(notebook), []
    for test in graded.cells(Role.TEST):
        name, why = graded.exercises[grade_id(test)], None
        if cause := record.get("stopped", {}).get(test.get("id")):
            why = stopped(cause)
        elif errors := [output for output in test.outputs if output.output_type == "error"]:
            receipts = [output.get("data", {}).get(FORMAT_1_RECEIPT) for output in test.outputs]
            facts = next(filter(None, receipts), {"mistake": "raises", "error": errors[0].ename})
            code = graded.answers()[name].source if name in graded.answers() else ""
            why = diagnose(
                exercises.packaged().get(name) or Exercise(name),
                code,
                str(facts.get("mistake")),
                str(facts.get("error")),
                facts.get("line"),
            )
        found.append(TestResult.of(graded, test, 0 if why else points(test), why))
    return found
