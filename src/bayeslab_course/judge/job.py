"""A worker's job: cells in, outputs out. Both are plain data, so any executor can run it."""

from dataclasses import dataclass, field

from bayeslab_course.course.lesson import Role
from bayeslab_course.intake.code import analyse
from bayeslab_course.intake.notes import Note, flag, refusal, repair
from bayeslab_course.sandbox.client import START_SECONDS, Kernel, Reply
from bayeslab_course.sandbox.launcher import GraderFault
from bayeslab_course.sandbox.policy import Limits, SandboxSpec
from bayeslab_course.sandbox.watch import Died, Stopped

TRIES = 3
OWN_CELLS_STOPPED = 3  # after so many, only the definitions in added cells are run
GUARD = "__import__('importlib').import_module('bayeslab_course.sandbox.guard')"


@dataclass(frozen=True)
class Step:
    role: str
    source: str
    exercise: str = ""


@dataclass(frozen=True)
class Job:
    steps: tuple[Step, ...]
    spec: SandboxSpec
    limits: Limits
    full: bool = False
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass
class JobOutput:
    replies: dict[int, Reply] = field(default_factory=dict)
    stopped: dict[int, str] = field(default_factory=dict)  # why a step was stopped or not run
    notes: list[Note] = field(default_factory=list)


def run_job(job: Job) -> JobOutput:
    for _ in range(TRIES):
        try:
            result = _Run(job, skip=Role.DEMO).finish()
            if job.full:
                # In a kernel of their own, so that demos can never change a mark.
                shown = _Run(job, skip=Role.TEST, stopped=result.stopped).finish()
                extra = [
                    i for i in shown.replies if job.steps[i].role in (Role.DEMO, Role.ADDED_CODE)
                ]
                result.replies.update({index: shown.replies[index] for index in extra})
            return result
        except GraderFault as fault:
            cause = str(fault)
    return JobOutput(notes=[refusal(f"The grader failed {TRIES} times: {cause}. Grade it again.")])


class _Run:
    """Goes through the steps. When a kernel is lost, a new one repeats what had worked."""

    def __init__(self, job: Job, skip: Role, stopped: dict[int, str] | None = None) -> None:
        self.job, self.skip = job, skip
        self.result = JobOutput(stopped=dict(stopped or {}))
        self.second_chance: set[int] = set()
        self.never_run_again: set[int] = set()  # even their definitions lose the kernel

    def finish(self) -> JobOutput:
        while not self._in_new_kernel():
            pass
        return self.result

    def _in_new_kernel(self) -> bool:
        kernel = Kernel(self.job.spec, self.job.limits, len(self.job.steps))
        try:
            self._set_up(kernel)
            for index, step in enumerate(self.job.steps):
                try:
                    self._take(kernel, index, step)
                except Stopped as cause:
                    self._blame(index, step, cause)
                    return False
            return True
        finally:
            kernel.close()

    def _set_up(self, kernel: Kernel) -> None:
        for name, content in self.job.files.items():
            (kernel.folder / name).write_bytes(content)
        guard = f"{GUARD}.guard = {GUARD}.Guard({self.job.spec.imports!r}, globals())"
        setup = next((step.source for step in self.job.steps if step.role == Role.SETUP), "")
        try:
            error = kernel.run(f"{setup}\n{guard}", START_SECONDS).error
        except Stopped as cause:
            raise GraderFault(f"the setup cell {cause}") from None
        if error:
            raise GraderFault(f"the setup cell raised {error.get('ename')}: {error.get('evalue')}")

    def _take(self, kernel: Kernel, index: int, step: Step) -> None:
        replies, stopped = self.result.replies, self.result.stopped
        first_setup = step.role == Role.SETUP and all(
            s.role != Role.SETUP for s in self.job.steps[:index]
        )
        if step.role == self.skip or first_setup:
            return
        if step.role == Role.TEST:
            if index not in replies and index not in stopped:
                replies[index] = kernel.run(f"{GUARD}.guard.restore()\n{step.source}")
        elif index in stopped or self._had_its_chances(step):
            if index not in self.never_run_again:
                self._define(kernel, step, computed_values=False)
        else:
            reply = replies[index] = kernel.run(step.source)
            name = str(reply.error.get("ename")) if reply.error else ""
            if name == "MemoryError":
                raise Stopped("ran out of memory")
            if name and step.role in (Role.ANSWER, Role.ADDED_CODE):
                self._recover(kernel, step, name)

    def _recover(self, kernel: Kernel, step: Step, error: str) -> None:
        """A failed line must not cost the definitions below it."""
        if error == "StdinNotImplementedError":
            self.result.notes.append(
                repair(f"{_subject(step)} calls input(), which gets no reply.")
            )
        if analyse(step.source).defines:
            self._define(kernel, step, computed_values=True)
            if step.role == Role.ANSWER and analyse(step.source).tree:
                self.result.notes.append(
                    repair(f"{_subject(step)} raised an error; its definitions were still run.")
                )

    def _define(self, kernel: Kernel, step: Step, computed_values: bool) -> None:
        """Run each definition on its own, all within one cell's time."""
        code = analyse(step.source)
        wanted = [code.statements.index(each) for each in code.definitions(computed_values)]
        if wanted:
            kernel.run(f"{GUARD}.run_each({code.source!r}, {wanted!r}, globals())")

    def _had_its_chances(self, step: Step) -> bool:
        lost = sum(self.job.steps[index].role == Role.ADDED_CODE for index in self.result.stopped)
        return step.role == Role.ADDED_CODE and lost >= OWN_CELLS_STOPPED

    def _blame(self, index: int, step: Step, cause: Stopped) -> None:
        if isinstance(cause, Died) and index not in self.second_chance:
            self.second_chance.add(index)  # something else may have killed it
            return
        if index in self.result.stopped:
            self.never_run_again.add(index)
            return
        self.result.replies.pop(index, None)
        self.result.notes.append(flag(f"{_subject(step)} {cause}, and was stopped."))
        self.result.stopped[index] = f"The code {cause}."
        if step.role == Role.ANSWER:
            for other, test in enumerate(self.job.steps):
                if test.role == Role.TEST and test.exercise == step.exercise:
                    self.result.stopped[other] = f"The answer cell {cause}."


def _subject(step: Step) -> str:
    if step.role == Role.TEST:
        return f"A test of {step.exercise}"
    return f"The cell {step.exercise}" if step.exercise else "An added cell"
