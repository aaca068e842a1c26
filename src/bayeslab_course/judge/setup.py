"""A new worker in which the lesson's own setup has run."""

from collections.abc import Sequence
from pathlib import Path

from bayeslab_course.sandbox.client import Worker
from bayeslab_course.sandbox.launcher import Launcher
from bayeslab_course.sandbox.policy import START_SECONDS, GraderFault, Limits, Stopped
from bayeslab_course.sandbox.shell import run_cell


def started_worker(
    launcher: Launcher, folder: Path, limits: Limits, setup: Sequence[str]
) -> Worker:
    """No student's code has run yet, so a failure here is never theirs, nor is the time."""
    worker = Worker(launcher, folder, limits)
    try:
        for source in setup:
            with worker.timed(START_SECONDS):
                outputs = worker.call(run_cell, source)
            for error in (output for output in outputs if output["output_type"] == "error"):
                raise Stopped(f"raised {error['ename']}: {error['evalue']}")
    except (Stopped, GraderFault) as cause:
        worker.close()
        raise GraderFault(f"the setup cell {cause}") from None
    worker.spent = 0.0
    return worker
