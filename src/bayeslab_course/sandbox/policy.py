"""What a kernel may do, and whether this system can enforce it."""

import sys
from dataclasses import dataclass
from functools import cache

FILE_MEGABYTES = 16
SCRATCH_MEGABYTES = 64
THREADS = 64
PRINTED_CHARACTERS = 20_000  # for each cell
MESSAGE_BYTES = 2_000_000


@dataclass(frozen=True)
class Limits:
    seconds: float = 10  # of computing or sleeping, for each cell
    megabytes: int = 1024


@dataclass(frozen=True)
class SandboxSpec:
    """What all kernels of one lesson share."""

    course: str  # the folder to keep out of reach
    imports: tuple[str, ...]  # "module" or "module:name"
    isolated: bool


@cache
def isolation_gap() -> str | None:
    """Why kernels cannot be isolated here, or None if they can."""
    if sys.platform != "linux":
        return "isolation needs Linux"
    from bayeslab_course.sandbox import landlock, seccomp

    if landlock.version() < 1:
        return "this Linux has no Landlock (it needs 5.13 or later, with Landlock enabled)"
    if not seccomp.available():
        return "the system-call filter needs seccomp on x86_64 or aarch64"
    return None
