"""What a worker may use, and the ways in which a run can end early."""

from dataclasses import dataclass

FILE_MEGABYTES = 16
SCRATCH_MEGABYTES = 64
THREADS = 64
PRINTED_CHARACTERS = 20_000  # for each stream and cell
DISPLAYS = 50  # for each cell
DISPLAYED_BYTES = 2_000_000  # for each cell
REPLY_BYTES = 4_000_000
START_SECONDS = 120


@dataclass(frozen=True)
class Limits:
    """Time is counted while the code computes or sleeps."""

    seconds: float = 10  # for each statement, test or whole cell
    megabytes: int = 1024
    total_seconds: float = 60  # for a submission


@dataclass(frozen=True)
class SandboxSpec:
    """What all workers of one assignment share."""

    course: str  # the folder to keep out of reach
    imports: tuple[str, ...]  # "module", "module:name" or "module:function()", loaded once for all
    isolated: bool = True
    user: str = ""  # whom workers become, if the grader is root


class GraderFault(Exception):
    """A failure that is not the student's doing."""


class Stopped(Exception):
    """The worker is lost. The message completes "The code ..."."""


class Died(Stopped):
    def __init__(self) -> None:
        super().__init__("crashed or ended its process")


class TimedOut(Stopped):
    pass


class Garbled(Stopped):
    def __init__(self) -> None:
        super().__init__("sent the grader something that is not a reply")
