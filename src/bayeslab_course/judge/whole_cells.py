"""Runs cells from top to bottom as Jupyter does: for plain nbgrader assignments, and `--full`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayeslab_course.course.lesson import Role
from bayeslab_course.intake.notes import flag, repair
from bayeslab_course.judge.causes import SHELL_NOT_RUN, limit_met
from bayeslab_course.judge.program import Cell
from bayeslab_course.judge.session import Error, OutOfTime, Workplace
from bayeslab_course.judge.verdicts import Verdicts
from bayeslab_course.sandbox.client import Worker
from bayeslab_course.sandbox.outputs import error_output
from bayeslab_course.sandbox.policy import Died, Stopped
from bayeslab_course.sandbox.shell import run_cell


@dataclass(frozen=True)
class WholeCells:
    cells: Sequence[Cell]

    def run(self, place: Workplace) -> Verdicts:
        run = _Run(self.cells, place)
        while not run.in_new_worker():
            pass
        verdicts = run.verdicts
        if any(cell.code.uses_shell for cell in self.cells):
            failed = any(cell.role == Role.TEST for cell in run.errors)
            place.notes.append((flag if failed else repair)(SHELL_NOT_RUN))
        for cell, error in run.errors.items():
            statements = [each for other in self.cells for each in other.code.statements]
            if cause := limit_met(error, statements):
                place.notes.append(flag(f"{cell.subject} {cause}."))
        return replace(verdicts, notes=place.notes)


class _Run:
    def __init__(self, cells: Sequence[Cell], place: Workplace) -> None:
        self.cells, self.place, self.verdicts = cells, place, Verdicts()
        self.errors: dict[Cell, Error] = {}
        self.lost: set[Cell] = set()
        self.retried: set[Cell] = set()

    def in_new_worker(self) -> bool:
        place = self.place
        with Worker(place.launcher, place.folder, place.limits) as worker:
            for cell in (cell for cell in self.cells if cell not in self.lost):
                try:
                    self._run(worker, cell)
                except OutOfTime as cause:
                    for left in (c for c in self.cells if c.id not in self.verdicts.outputs):
                        self._stop(left, cause)
                    break
                except Stopped as cause:
                    if isinstance(cause, Died) and cell not in self.retried:
                        self.retried.add(cell)  # something else may have killed it
                    else:
                        self._stop(cell, cause)
                    return False
        return True

    def _run(self, worker: Worker, cell: Cell) -> None:
        sent = self.place.timed(
            worker, lambda _: worker.call(run_cell, cell.source, interrupt=True)
        )
        if cell.id not in self.verdicts.outputs:
            self.verdicts.outputs[cell.id] = self.place.outputs.clean(sent)
            self.errors.update({cell: error} if (error := Error.among(sent)) else {})
        if worker.interrupted:
            self._stop(cell, worker.interrupted)

    def _stop(self, cell: Cell, cause: Stopped) -> None:
        self.lost.add(cell)
        self.verdicts.stop(cell.id, cause)
        self.verdicts.outputs[cell.id] = [error_output("Stopped", f"The code {cause}.")]
        if not isinstance(cause, OutOfTime):
            self.place.notes.append(flag(f"{cell.subject} {cause}, and was stopped."))
