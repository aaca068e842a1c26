"""Runs solutions, blanks, sample answers and mutants against a lesson's own test cells."""

from dataclasses import dataclass, field
from typing import Any
from unittest.mock import patch

from bayeslab import exercises
from bayeslab.checking.caller import LocalCaller
from bayeslab.checking.exercise import Exercise
from bayeslab.checking.failure import NOT_ATTEMPTED, RAISES, WRONG_VALUE
from bayeslab.checking.hidden import HiddenTestFailed
from bayeslab_course.authoring.mutants import mutants
from bayeslab_course.course.hidden_parts import definitions_in, without_definitions
from bayeslab_course.course.lesson import Lesson, examines, grade_id, regions
from bayeslab_course.exercises.samples import Sample, Samples
from bayeslab_course.exercises.workbench import Workbench
from bayeslab_course.judge.recorder import Unrecordable, record
from bayeslab_course.judge.recording import answer_names

NAMES_NO_MISTAKE = (None, RAISES, WRONG_VALUE)
SEPARATE = "change the example, so that each mistake gives a result of its own"


@dataclass
class Tally:
    good: int = 0
    total: int = 0

    def add(self, good: bool) -> bool:
        self.good += good
        self.total += 1
        return good

    def __str__(self) -> str:
        return f"{self.good}/{self.total}"


@dataclass
class Proof:
    exercise: str
    accepted: Tally = field(default_factory=Tally)
    caught: Tally = field(default_factory=Tally)
    named: Tally = field(default_factory=Tally)
    killed: Tally = field(default_factory=Tally)
    equivalent: int = 0
    problems: list[str] = field(default_factory=list)


class InProcessJudge:
    """Tries answers to one exercise, with the setup cell and no other part of the lesson."""

    def __init__(self, lesson: Lesson, exercise: Exercise) -> None:
        self.exercise, self.load = exercise, Workbench(lesson).load
        self.sources = {
            grade_id(cell): without_definitions(cell.source) for cell in lesson.tests(exercise.name)
        }
        self.tests = {
            name: compile("".join(regions(source, "HIDDEN TESTS")), name, "exec")
            for name, source in self.sources.items()
        }

    def complaint(self, namespace: dict[str, Any], test: str) -> str | None:
        try:
            with patch.dict(exercises.defined, {self.exercise.name: self.exercise}):
                exec(self.tests[test], namespace)
        except HiddenTestFailed as failure:
            return f"{test}: {failure}"
        return None

    def first_complaint(self, namespace: dict[str, Any]) -> str | None:
        return next(filter(None, (self.complaint(namespace, test) for test in self.tests)), None)

    def diagnosis(self, namespace: dict[str, Any]) -> str | None:
        miss = self.exercise.first_miss(
            LocalCaller(namespace[self.exercise.name], self.exercise.rules)
        )
        return miss.failure.mistake if miss else None


def prove(lesson: Lesson, exercise: Exercise, samples: Samples, blank: str) -> Proof:
    name, judge = exercise.name, InProcessJudge(lesson, exercise)
    proof, solution = Proof(name, problems=_gaps(lesson, judge)), lesson.answers()[name].source
    for test, source in judge.sources.items():
        try:
            record(source, judge.load(Sample("no answer", "")), answer_names(lesson))
        except Unrecordable as cause:
            return Proof(name, problems=[f"the test {test} cannot be recorded: it {cause}"])
        except Exception as error:
            return Proof(name, problems=[f"the test {test} does not run, so correct it: {error!r}"])

    namespace = judge.load(Sample("blank", blank))
    passed = [test for test in judge.tests if not judge.complaint(namespace, test)]
    if passed or (judge.exercise.examples and judge.diagnosis(namespace) != NOT_ATTEMPTED):
        proof.problems.append(f"the blank is not seen as unattempted; it passes {passed}")

    for sample in [Sample("the solution", solution), *samples.right]:
        namespace = judge.load(sample)
        complaint = judge.first_complaint(namespace) or judge.diagnosis(namespace)
        if not proof.accepted.add(complaint is None):
            proof.problems.append(f"right answer '{sample.label}' is rejected: {complaint}")

    is_defined_here = any(definitions_in(test.source) for test in lesson.tests(name))
    for sample in samples.wrong:
        namespace = judge.load(sample)
        if not proof.caught.add(judge.first_complaint(namespace) is not None):
            proof.problems.append(
                f"wrong answer '{sample.label}' passes every hidden test: add data on which it fails"
            )
        said = judge.diagnosis(namespace)
        named = proof.named.add(said == sample.label and said not in NAMES_NO_MISTAKE)
        if (
            not is_defined_here
        ):  # the package's checks may name a mistake more finely than an old sample does
            continue
        if not named and said in judge.exercise.mistakes:
            proof.problems.append(
                f"wrong answer '{sample.label}' is diagnosed as '{said}': {SEPARATE}"
            )
        elif not named and sample.label in judge.exercise.mistakes:
            cure = {
                None: "add an example that it fails",
                RAISES: "correct it, or state its error in `signs`",
            }
            proof.problems.append(
                f"wrong answer '{sample.label}' is not recognised: {cure.get(said, SEPARATE)}"
            )

    survivors = set()
    for change, code in mutants(solution):
        killed = judge.first_complaint(judge.load(Sample(change, code))) is not None
        if killed or change not in samples.equivalent:
            if not proof.killed.add(killed):
                proof.problems.append(
                    f"mutant survives: {change}. Add test data that catch it, or excuse it with ex.equivalent"
                )
        else:
            proof.equivalent += 1
            survivors.add(change)
    for change in samples.equivalent.keys() - survivors:
        proof.problems.append(f"listed as equivalent, but no such mutant survives: {change}")
    return proof


def _gaps(lesson: Lesson, judge: InProcessJudge) -> list[str]:
    """What an exercise must have before its results mean anything."""
    name, tests = judge.exercise.name, lesson.tests(judge.exercise.name)
    is_checked = any(f"bayeslab.check({name})" in test.source for test in tests)
    needs = {
        "a hidden test: add an Autograder tests cell below it": bool(judge.tests),
        "a line that begins '# Hidden test: ' in each test cell, outside the markers": all(
            map(examines, tests)
        ),
        "a definition with an ex.example(...), since a test cell calls bayeslab.check": bool(
            judge.exercise.examples or not is_checked
        ),
    }
    return [f"it needs {what}" for what, present in needs.items() if not present]
