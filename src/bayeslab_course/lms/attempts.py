"""One attempt at a lesson: the latest is in submitted/, the others are in attempts/."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from bayeslab_course.common.files import write_atomically
from bayeslab_course.course.folder import STAMP, Course
from bayeslab_course.gradebook.deadlines import LATE_MARK
from bayeslab_course.lms.people import unused

RECORD = ".collected.json"


@dataclass(frozen=True)
class Attempt:
    digest: str  # of the notebooks as they came, so that a repair by hand is not undone
    time: datetime | None = None
    number: int | None = None
    late: bool | None = None

    @classmethod
    def in_folder(cls, folder: Path) -> "Attempt | None":
        """Also reads work that the exchange or the instructor put there."""
        if not any(folder.glob("[!.]*")):
            return None
        try:
            record = json.loads((folder / RECORD).read_bytes())
            attempt = cls(record["digest"], number=record["number"])
        except (OSError, ValueError, KeyError, TypeError):
            files = (path for path in folder.glob("*.ipynb") if path.is_file())
            attempt = cls(digest_of(path.read_bytes() for path in files))
        with suppress(OSError, ValueError, OverflowError):
            stamp = (folder / STAMP).read_text(encoding="utf-8-sig").strip()
            attempt = replace(attempt, time=parse_utc(stamp))
        return replace(attempt, late=(folder / LATE_MARK).exists())

    def after(self, other: "Attempt") -> bool | None:
        """None where nothing tells."""
        if self.number and other.number and self.number != other.number:
            return self.number > other.number
        return self.time >= other.time if self.time and other.time else None

    def describe(self, folder: Path) -> None:
        write_atomically(
            folder / RECORD, json.dumps({"digest": self.digest, "number": self.number})
        )
        if self.time:
            write_atomically(folder / STAMP, f"{self.time} UTC")
        if not self.late:
            (folder / LATE_MARK).unlink(missing_ok=True)
        elif not (folder / LATE_MARK).exists():
            write_atomically(folder / LATE_MARK, datetime.now(UTC).isoformat())


def digest_of(contents: Iterable[bytes]) -> str:
    each = sorted(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(b"".join(each)).hexdigest()


class AttemptFolders:
    """One student's attempts at one lesson. Folders are swapped whole, and none is deleted."""

    def __init__(self, course: Course, student: str, lesson: str) -> None:
        self.current = course.submitted(student, lesson)
        self.earlier = course.root / "attempts" / student / lesson
        self.staging = course.root / ".bayeslab" / "incoming"

    def hand_in(self, attempt: Attempt, files: dict[str, bytes], force: bool = False) -> str:
        """Returns new, unchanged, updated, replaced or older."""
        held = Attempt.in_folder(self.current)
        if held and held.digest == attempt.digest:
            late = held.late if attempt.late is None else attempt.late
            merged = Attempt(
                held.digest, attempt.time or held.time, attempt.number or held.number, late
            )
            if merged == held:
                return "unchanged"
            merged.describe(self.current)
            return "updated"
        if held and not force:
            later = attempt.after(held)
            if later is False or (later is None and self.has(attempt)):
                self.keep(attempt, files)
                return "older"
        self._stage(attempt, files)
        if self.current.exists():
            self._move(self.current, self._slot(held or Attempt("empty")))
        self._move(self.staging, self.current)
        return "replaced" if held else "new"

    def keep(self, attempt: Attempt, files: dict[str, bytes]) -> None:
        if not self.has(attempt):
            self._stage(attempt, files)
            self._move(self.staging, self._slot(attempt))

    def has(self, attempt: Attempt) -> bool:
        return any(self.earlier.glob(f"*-{attempt.digest[:12]}*"))

    def _slot(self, attempt: Attempt) -> Path:
        taken = {folder.name for folder in self.earlier.glob("*")}
        return self.earlier / unused(f"{len(taken) + 1}-{attempt.digest[:12]}", taken)

    def _stage(self, attempt: Attempt, files: dict[str, bytes]) -> None:
        shutil.rmtree(self.staging, ignore_errors=True)
        self.staging.mkdir(parents=True)
        for name, content in files.items():
            write_atomically(self.staging / name, content)
        attempt.describe(self.staging)

    @staticmethod
    def _move(source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)
