"""One submission's work for the judge. It is plain data both ways, so any executor can run it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayeslab_course.common.errors import CourseError
from bayeslab_course.intake.notes import refusal
from bayeslab_course.judge.lesson import LessonTask
from bayeslab_course.judge.session import Workplace
from bayeslab_course.judge.verdicts import Verdicts
from bayeslab_course.judge.whole_cells import WholeCells
from bayeslab_course.sandbox.launcher import launcher_for
from bayeslab_course.sandbox.policy import GraderFault, Limits, SandboxSpec

TRIES = 3


@dataclass(frozen=True)
class Job:
    """The notebooks run in order, in one folder that starts with `files`."""

    notebooks: Sequence[LessonTask | WholeCells]
    files: dict[str, bytes]
    spec: SandboxSpec
    limits: Limits
    require_isolation: bool = False


def run_job(job: Job) -> list[Verdicts]:
    for _ in range(TRIES):
        try:
            return _run(job)
        except GraderFault as fault:
            note = refusal(f"The grader failed {TRIES} times: {fault}. Grade it again.")
    return [Verdicts(notes=[note]) for _ in job.notebooks]


def _run(job: Job) -> list[Verdicts]:
    launcher = launcher_for(job.spec)
    if (gaps := launcher.gaps()) and job.require_isolation:
        raise CourseError(
            f"Not grading: students' code would not be isolated: {'; '.join(gaps)}. Grade on a "
            "recent Linux, or set c.RunSubmission.require_isolation = False in nbgrader_config.py."
        )
    with launcher.folder(job.files) as folder:
        found = [
            notebook.run(Workplace(launcher, folder, job.limits)) for notebook in job.notebooks
        ]
    for verdicts in found:
        verdicts.gaps = gaps
    return found
