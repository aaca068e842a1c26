"""Finds and reads the notebook in a student's folder, whatever it is called and however saved."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nbformat

from bayeslab_course.common.text import decode
from bayeslab_course.course.folder import EXCHANGE_FILES, STAMP
from bayeslab_course.intake.notes import Note, flag, is_refused, refusal, repair
from bayeslab_course.intake.rebuild import rebuild

if TYPE_CHECKING:
    from bayeslab_course.intake.template import Template

MOST_FILES = 20
LARGEST_HASHED = 200_000_000  # bytes


class Unreadable(Exception):
    """The message completes "The file ..."."""


@dataclass(frozen=True)
class Found:
    notebook: Any  # as parsed from JSON, or None
    notes: list[Note]


def candidate_files(folder: Path) -> list[Path]:
    """Files that may be the notebook, likeliest first. Hidden files and checkpoints are not."""
    files = [
        path
        for path in folder.rglob("*")
        if not path.is_dir()
        and path.name not in EXCHANGE_FILES
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    files.sort(key=lambda p: (p.name != f"{folder.name}.ipynb", ".ipynb" not in p.name.lower(), p))
    return files[:MOST_FILES]


def files_digest(folder: Path) -> str:
    """Changes when a student's files do. A file too large to be graded counts by its size."""
    digest = hashlib.sha256()
    for path in [*candidate_files(folder), folder / STAMP]:
        if path.is_file() and os.access(path, os.R_OK):
            size = path.stat().st_size
            digest.update(os.fsencode(f"{path.name} {size}"))
            digest.update(path.read_bytes() if size <= LARGEST_HASHED else b"")
    return digest.hexdigest()


def read_graded(path: Path) -> dict[str, Any]:
    """A graded notebook as plain JSON, or an empty dict."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}


def find_notebook(folder: Path, template: "Template", megabytes: float) -> Found:
    files, readable, causes = candidate_files(folder), {}, {}
    for path in files:
        try:
            readable[path] = read_notebook(path, megabytes)
        except Unreadable as cause:
            causes[path] = f"The file {path.name!r} {cause}."
    if not readable:
        return Found(
            None, [refusal(causes[files[0]] if files else "The folder holds no notebook.")]
        )
    notes = [flag(cause) for path, cause in causes.items() if ".ipynb" in path.name.lower()]
    best = next(iter(readable))
    if len(readable) > 1:
        work = {path: _work(found.notebook, template) for path, found in readable.items()}
        best = max(work, key=lambda path: -1 if work[path] is None else len(work[path] or ()))
        rivals = [path for path in work if work[path] and work[path] != work[best]]
        note = flag if rivals else repair
        notes.append(note(f"There were {len(work)} notebooks; {best.name!r} has the most answers."))
    elif best.name != f"{folder.name}.ipynb":
        notes.append(repair("The notebook had been renamed."))
    return Found(readable[best].notebook, readable[best].notes + notes)


def read_notebook(path: Path, megabytes: float) -> Found:
    if path.is_symlink() or not path.is_file():
        raise Unreadable("is a link or a device, not a notebook")
    if (size := path.stat().st_size) > megabytes * 1e6:
        raise Unreadable(f"has {size / 1e6:.0f} MB, and the limit is {megabytes:g} MB")
    content = path.read_bytes()
    text, _ = decode(content)
    try:
        notebook = json.loads(text, strict=False)
        if "worksheets" in notebook:
            notebook = nbformat.reads(text, as_version=4)
        cells = [
            {k: v for k, v in c.items() if k not in ("outputs", "attachments")}
            for c in notebook["cells"]
        ]
    except Exception:
        raise Unreadable(_what_it_is(text.lstrip()[:100], content)) from None
    notes = (
        []
        if text.encode() == content
        else [repair("The file had a byte-order mark or was not UTF-8.")]
    )
    return Found({"cells": cells}, notes)


def _what_it_is(start: str, content: bytes) -> str:
    for signature, kind in [(b"%PDF", "a PDF"), (b"PK\x03\x04", "a zip archive")]:
        if content.startswith(signature):
            return f"is {kind}, not a notebook"
    if not start:
        return "is empty"
    if start.startswith("<"):
        return "is an HTML page, not a notebook"
    return "is truncated or damaged" if start.startswith("{") else "is not a notebook"


def _work(notebook: Any, template: "Template") -> set[str] | None:
    """The answers in a notebook, or None if it is not this lesson."""
    rebuilt = rebuild(notebook, template)
    if is_refused(rebuilt):
        return None
    return {cell.source for cell in template.answered(rebuilt)}
