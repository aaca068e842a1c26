"""Runs solutions, blanks, sample answers and mutants against a lesson's own test cells."""

import io
import linecache
import re
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from bayeslab import exercises
from bayeslab.checking.caller import LocalCaller
from bayeslab.checking.failure import NOT_ATTEMPTED, RAISES, WRONG_VALUE
from bayeslab.checking.hidden import HiddenTestFailed
from bayeslab_course.authoring.mutants import mutants
from bayeslab_course.authoring.samples import Sample, Samples
from bayeslab_course.course.lesson import Lesson, Role, examines, grade_id, regions
from bayeslab_course.judge.recorder import Unrecordable, record
from bayeslab_course.judge.recording import answer_names

NAMES_NO_MISTAKE = (None, RAISES, WRONG_VALUE)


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

    def __init__(self, lesson: Lesson, name: str) -> None:
        self.exercise = exercises.find(name)
        self.tests = {
            grade_id(cell): compile(
                "".join(regions(cell.source, "HIDDEN TESTS")), grade_id(cell), "exec"
            )
            for cell in lesson.tests(name)
        }
        self._setup: dict[str, Any] = {"__name__": "__main__"}
        for cell in lesson.cells(Role.SETUP):
            _run_cell(cell.source, self._setup)

    def load(self, sample: Sample) -> dict[str, Any]:
        namespace = dict(self._setup)
        _run_cell(sample.other_cell, namespace)
        _run_cell(sample.code, namespace)
        return namespace

    def complaint(self, namespace: dict[str, Any], test: str) -> str | None:
        try:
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


def prove(lesson: Lesson, name: str, samples: Samples, blank: str) -> Proof:
    judge, proof, solution = (
        InProcessJudge(lesson, name),
        Proof(name),
        lesson.answers()[name].source,
    )
    proof.problems += _gaps(lesson, judge, samples)
    for test in lesson.tests(name):
        try:
            record(test.source, judge.load(Sample("no answer", "")), answer_names(lesson))
        except Unrecordable as cause:
            return Proof(
                name, problems=[f"the test {grade_id(test)} cannot be recorded: it {cause}"]
            )

    namespace = judge.load(Sample("blank", blank))
    passed = [test for test in judge.tests if not judge.complaint(namespace, test)]
    if passed or (judge.exercise.examples and judge.diagnosis(namespace) != NOT_ATTEMPTED):
        proof.problems.append(f"the blank is not seen as unattempted; it passes {passed}")

    for sample in [Sample("the solution", solution), *samples.right]:
        namespace = judge.load(sample)
        complaint = judge.first_complaint(namespace) or judge.diagnosis(namespace)
        if not proof.accepted.add(complaint is None):
            proof.problems.append(f"right answer '{sample.label}' is rejected: {complaint}")

    for sample in samples.wrong:
        namespace = judge.load(sample)
        if not proof.caught.add(judge.first_complaint(namespace) is not None):
            proof.problems.append(f"wrong answer '{sample.label}' passes every hidden test")
        said = judge.diagnosis(namespace)
        named = proof.named.add(said == sample.label and said not in NAMES_NO_MISTAKE)
        if not named and said in judge.exercise.mistakes:
            proof.problems.append(f"wrong answer '{sample.label}' is diagnosed as '{said}'")

    survivors = set()
    for change, code in mutants(solution):
        killed = judge.first_complaint(judge.load(Sample(change, code))) is not None
        if killed or change not in samples.equivalent:
            if not proof.killed.add(killed):
                proof.problems.append(f"mutant survives: {change}")
        else:
            proof.equivalent += 1
            survivors.add(change)
    for change in samples.equivalent.keys() - survivors:
        proof.problems.append(f"listed as equivalent, but no such mutant survives: {change}")
    return proof


def _gaps(lesson: Lesson, judge: InProcessJudge, samples: Samples) -> list[str]:
    """What an exercise must have before its results mean anything."""
    exercise = judge.exercise
    wrong_needed = 10 if re.search(r"^class ", lesson.answers()[exercise.name].source, re.M) else 4
    signs = {mistake for example in exercise.examples for mistake in example.signs}
    unproven = exercise.mistakes.keys() - {sample.label for sample in samples.wrong}
    needs = {
        "a hidden test": bool(judge.tests),
        "a '# Hidden test:' sentence in each test": all(map(examines, lesson.tests(exercise.name))),
        "two right sample answers": len(samples.right) >= 2,
        f"{wrong_needed} wrong sample answers": len(samples.wrong) >= wrong_needed,
        "two or three hints": len(exercise.hints) in (2, 3) or not exercise.examples,
        "a sentence for each sign": all(map(exercise.sentence, signs)),
        f"a wrong sample answer for {sorted(unproven)}": not unproven,
    }
    return [f"it needs {what}" for what, present in needs.items() if not present]


def _run_cell(source: str, namespace: dict[str, Any]) -> None:
    filename = f"<cell {hash(source)}>"
    # As IPython does, so that the checks can read a cell's lines.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    with redirect_stdout(io.StringIO()):
        exec(compile(source, filename, "exec"), namespace)
