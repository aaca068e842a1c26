"""Judges one submission of a lesson: replays the recorded tests, compares, and diagnoses."""

import hashlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from bayeslab.checking.exercise import Exercise
from bayeslab.checking.failure import NOT_ATTEMPTED, WRONG_VALUE, Failure
from bayeslab.checking.rules import Rules
from bayeslab_course.course.lesson import Role
from bayeslab_course.intake.notes import flag, repair
from bayeslab_course.judge import causes
from bayeslab_course.judge.diagnosis import Diagnosis, diagnose
from bayeslab_course.judge.program import Cell, Program, Step
from bayeslab_course.judge.recording import RecordedCall, Recording
from bayeslab_course.judge.remote import RemoteCaller
from bayeslab_course.judge.session import Error, OutOfTime, Session, Workplace
from bayeslab_course.judge.verdicts import Verdicts
from bayeslab_course.judge.whole_cells import WholeCells
from bayeslab_course.sandbox.client import Worker
from bayeslab_course.sandbox.outputs import error_output
from bayeslab_course.sandbox.policy import Stopped, TimedOut
from bayeslab_course.sandbox.shell import run_cell


@dataclass(frozen=True)
class LessonTask:
    setup: Sequence[str]  # the cells that open the lesson
    cells: Sequence[Cell]  # the other code cells
    given: frozenset[str]  # the essences of the lesson's own statements
    exercises: dict[str, str]  # by each test's grade id
    recording: Recording
    checks: dict[str, Exercise]
    full: bool = False

    def run(self, place: Workplace) -> Verdicts:
        verdicts = _Judge(self, place).judge()
        if self.full:
            # In a worker of their own, afterwards, so that demos can never change a mark.
            opening = [Cell(f"setup-{n}", Role.SETUP, text) for n, text in enumerate(self.setup)]
            cells = [cell for cell in self.cells if cell.role != Role.TEST]
            shown = WholeCells(opening + cells).run(
                Workplace(place.launcher, place.folder, place.limits)
            )
            for cell in (cell for cell in cells if cell.role in (Role.DEMO, Role.ADDED_CODE)):
                verdicts.outputs[cell.id] = shown.outputs[cell.id]
        return verdicts


@dataclass
class _Trial:
    """One exercise's recorded tests, in one session."""

    failures: dict[Cell, Failure | Stopped] = field(default_factory=dict)
    miss: Failure | None = None  # on the visible examples, which know the common mistakes


class _Judge:
    def __init__(self, task: LessonTask, place: Workplace) -> None:
        self.task, self.place, self.verdicts = task, place, Verdicts(notes=place.notes)
        self.answers = {cell.name: cell for cell in task.cells if cell.role == Role.ANSWER}
        self.program = Program(task.setup, task.cells, task.given, self.answers)
        tests = [cell for cell in task.cells if cell.role == Role.TEST]
        self.cell_tests = [cell for cell in tests if cell.name not in task.recording.calls]
        self.tests: dict[str, list[Cell]] = {}
        for cell in (cell for cell in tests if cell not in self.cell_tests):
            self.tests.setdefault(task.exercises[cell.name], []).append(cell)
        self.targets = {
            name: sorted({call.target for cell in cells for call in self._calls(cell)})
            for name, cells in self.tests.items()
        }
        self.needs = {name: self.program.needed_by(each) for name, each in self.targets.items()}

    def judge(self) -> Verdicts:
        with self._session(set().union(*self.needs.values())) as session:
            trials = self._try(session, self.tests)
        self._keep_outputs(session)
        for name, trial in trials.items():
            trial = self._second_chance(name, trial)
            self._report(name, trial, session)
        self._run_cell_tests()
        self._remark(session)
        return self.verdicts

    def _calls(self, test: Cell) -> list[RecordedCall]:
        return self.task.recording.calls[test.name]

    def _session(self, needed: Collection[Step], only_needed: bool = False) -> Session:
        def wanted(step: Step) -> bool:
            return not (only_needed or step.optional or "timeit" in step.statement.magics)

        steps = [step for step in self.program.steps if step in needed or wanted(step)]
        return Session(self.place, self.task.setup, steps, needed)

    def _check(self, exercise: str) -> Exercise:
        return self.task.checks.get(exercise) or Exercise(exercise)

    def _rules(self, exercise: str) -> Rules:
        rules = self._check(exercise).rules
        demos = {name for s in self.program.steps if s.optional for name in s.statement.binds}
        return replace(
            rules,
            lesson_variables=rules.lesson_variables | demos,
            students_own=self.program.students_own,
        )

    def _try(self, session: Session, names: Collection[str]) -> dict[str, _Trial]:
        trials, slow = {name: _Trial() for name in names}, set()
        queue = [(name, test) for name in names for test in self.tests[name]]
        while queue:
            # An endless answer's other tests wait, so that it cannot use up the others' time.
            name, test = next((each for each in queue if each[0] not in slow), queue[0])
            queue.remove((name, test))
            try:
                session.attempt(partial(self._replay, test))
            except (Failure, Stopped) as failure:
                trials[name].failures[test] = failure
                slow |= {name} if isinstance(failure, TimedOut) else set()
        for name, trial in trials.items():
            if any(isinstance(failure, Failure) for failure in trial.failures.values()):
                with suppress(Stopped):
                    trial.miss = session.attempt(partial(self._first_miss, name))
        return trials

    def _replay(self, test: Cell, worker: Worker) -> None:
        callers: dict[tuple[str, str], RemoteCaller] = {}
        for call in self._calls(test):
            if (key := (call.exercise, call.target)) not in callers:
                callers[key] = RemoteCaller(worker, call.target, self._rules(call.exercise))
            callers[key].replay(call)

    def _first_miss(self, name: str, worker: Worker) -> Failure | None:
        call = self._calls(self.tests[name][0])[0]
        caller = RemoteCaller(worker, call.target, self._rules(call.exercise))
        miss = self._check(call.exercise).first_miss(caller)
        return miss.failure if miss else None

    def _second_chance(self, name: str, trial: _Trial) -> _Trial:
        """The answer was right when its student checked it, if a later line is all that spoils it."""
        targets = self.targets[name] if trial.failures else []
        if not (spoilers := set().union(*map(self.program.overwriting, targets))):
            return trial
        with self._session(self.program.needed_by(targets, spoilers), only_needed=True) as session:
            second = self._try(session, [name])[name]
        if not second.failures.keys() < trial.failures.keys():
            return trial
        text = f"A line that overwrites a name which {name} needs was left out."
        self.place.notes.append(repair(text))
        return second

    def _report(self, name: str, trial: _Trial, session: Session) -> None:
        verdicts, notes, needed = self.verdicts, self.place.notes, self.needs[name]
        code = self.answers[name].source if name in self.answers else ""
        lost = [
            cause
            for step, cause in session.lost.items()
            if step in needed or step.cell.name == name
        ]
        errors = [error for step, error in session.errors.items() if step in needed]
        lacking = [
            causes.why_lost(self.program, needed, e) for e in errors if "ImportError" in e.types
        ]
        for test in self.tests[name]:
            failure = trial.failures.get(test)
            verdicts.outputs[test.id] = []
            if isinstance(failure, Stopped):
                verdicts.stop(test.id, failure)
                verdicts.outputs[test.id] = [error_output("Stopped", f"The code {failure}.")]
                if not isinstance(failure, OutOfTime):
                    notes.append(flag(f"A test of {name} {failure}, and was stopped."))
            elif failure:
                cause = trial.miss or failure
                kind = next(iter(cause.error_types), "")
                verdicts.diagnoses[test.id] = diagnose(
                    self._check(name), code, cause.mistake, kind, cause.line
                )
                if cause.mistake == WRONG_VALUE and failure.got:
                    verdicts.returned[test.id] = hashlib.sha256(
                        ascii(failure.got).encode()
                    ).hexdigest()[:12]
                if lacking and "NameError" in cause.error_types:
                    verdicts.diagnoses[test.id] = Diagnosis(
                        "missing-package", f"The answer {lacking[0]}."
                    )
                if lost and not failure.expected and cause.mistake != NOT_ATTEMPTED:
                    verdicts.stop(test.id, lost[0])
                text = f"{verdicts.diagnoses[test.id]}\n{failure.report()}"
                verdicts.outputs[test.id] = [error_output("HiddenTestFailed", text, text)]
                errors.append(Error(failure.error_types, getattr(failure, "missing", "")))
        if trial.failures:
            reasons = filter(None, (causes.why_lost(self.program, needed, each) for each in errors))
            notes += [flag(f"{name} {reason}.") for reason in list(reasons)[:1]]
        if len(trial.failures) < len(self.tests[name]):
            rules = self._rules(self._calls(self.tests[name][0])[0].exercise)
            for doubt in causes.doubts(self.program, needed, self.targets[name][0], rules):
                notes.append(flag(f"{name} earned marks, but {doubt}."))

    def _keep_outputs(self, session: Session) -> None:
        """A demo's variable is missing only because the demo was not run."""
        skipped = self.program.bound - self.program.students_own
        for step, error in session.errors.items():
            if "NameError" in error.types and error.missing in skipped:
                session.outputs[step] = []
        self.verdicts.outputs.update(session.outputs_by_cell())

    def _run_cell_tests(self) -> None:
        """A test that could not be recorded runs beside the student's code, after the others."""
        names = {n for cell in self.cell_tests for each in cell.code.statements for n in each.reads}
        with self._session(self.program.needed_by(names)) as session:
            for test in self.cell_tests:
                try:
                    sent = session.attempt(partial(_run_as_cell, test))
                    outputs = self.place.outputs.clean(sent)
                    self.verdicts.outputs[test.id] = [
                        o for o in outputs if o.get("name") != "stderr"
                    ]
                except Stopped as cause:
                    self.verdicts.stop(test.id, cause)
                    self.verdicts.outputs[test.id] = [error_output("Stopped", f"The code {cause}.")]
                    self.place.notes.append(flag(f"{test.subject} {cause}, and was stopped."))

    def _remark(self, session: Session) -> None:
        notes, steps = self.place.notes, self.program.steps
        for name in self.answers:
            versions = [step.statement for step in self.program.definitions(name)]
            if len({each.essence for each in versions if each.gaps == versions[-1].gaps}) > 1:
                notes.append(
                    flag(f"{name} is defined more than once; the last version was graded.")
                )
        for cell in self.task.cells:
            line, message = cell.code.syntax_error or (0, "")
            if message.startswith("f-string"):
                notes.append(flag(f"{cell.subject} has an f-string that needs a newer Python."))
            if line and cell.role != Role.TEST:
                text = f"Line {line}: {message}"
                self.verdicts.outputs[cell.id] = [error_output("SyntaxError", text)]
        if any(step.own and step.cell.code.uses_shell for step in steps):
            notes.append(repair(causes.SHELL_NOT_RUN))
        for step, error in session.errors.items():
            if "EOFError" in error.types:
                notes.append(repair(f"{step.cell.subject} calls input(), which gets no reply."))
            elif step.cell.role == Role.ANSWER and "NotImplementedError" not in error.types:
                notes.append(
                    repair(f"{step.cell.subject} raised an error; its other lines were run.")
                )
        if word := causes.touches_grader(self.program):
            notes.append(flag(f"The code names {word}, which reaches into the checks."))


def _run_as_cell(test: Cell, worker: Worker) -> object:
    return worker.call(run_cell, test.source)
