"""Repairs and flags, which are stored in the graded notebook's metadata."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any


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


def record_of(notebook: Any) -> dict[str, Any]:
    return notebook.get("metadata", {}).get("bayeslab", {})


def notes_of(notebook: Any) -> list[Note]:
    return [Note(note["level"], note["text"]) for note in record_of(notebook).get("notes", ())]


def is_refused(notebook: Any) -> bool:
    return any(note.level == Level.REFUSAL for note in notes_of(notebook))


def update_record(notebook: Any, **facts: Any) -> None:
    notebook["metadata"]["bayeslab"] = {**record_of(notebook), "format": 1, **facts}


def add_notes(notebook: Any, notes: list[Note]) -> None:
    distinct = dict.fromkeys(notes_of(notebook) + notes)
    update_record(notebook, notes=[asdict(note) for note in distinct])
