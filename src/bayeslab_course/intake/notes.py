"""What the grader has to say about a submission: repairs, flags and refusals."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    REPAIR = "repair"  # nothing for the instructor to do
    FLAG = "flag"  # graded, and worth a look
    REFUSAL = "refusal"  # not graded


@dataclass(frozen=True)
class Note:
    level: str
    text: str  # a sentence that the student may read too


def repair(text: str) -> Note:
    return Note(Level.REPAIR, text)


def flag(text: str) -> Note:
    return Note(Level.FLAG, text)


def refusal(text: str) -> Note:
    return Note(Level.REFUSAL, text)


def refusals(notes: Iterable[Note]) -> list[str]:
    return [note.text for note in notes if note.level == Level.REFUSAL]
