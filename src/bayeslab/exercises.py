"""Finds an exercise's checks and hints: beside the notebook, or else among those that came with the package."""

from functools import cache, lru_cache
from pathlib import Path

from bayeslab.checking import stored
from bayeslab.checking.exercise import Exercise
from bayeslab.checking.failure import PlainError
from bayeslab.locations import CHECKS_FILE, packaged_files

# What an author's own notebook has defined since its kernel started.
defined: dict[str, Exercise] = {}


def all_exercises() -> dict[str, Exercise]:
    beside = Path(CHECKS_FILE).resolve()
    return (
        packaged()
        | (_read(beside, beside.stat().st_mtime_ns) if beside.is_file() else {})
        | defined
    )


def find(name: str) -> Exercise:
    """An exercise with tests and no definition has the general rules only."""
    return all_exercises().get(name) or Exercise(name)


@cache
def packaged() -> dict[str, Exercise]:
    return {
        name: each for path in packaged_files(CHECKS_FILE) for name, each in _read(path).items()
    }


@lru_cache(maxsize=32)
def _read(path: Path, changed: int = 0) -> dict[str, Exercise]:
    try:
        return stored.loads(path.read_bytes())[0]
    except ValueError as error:
        raise PlainError(
            f"Cannot use {path}: {error}. Copy it again from the lesson's release."
        ) from None
