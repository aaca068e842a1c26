"""Sorts one student's uploads into attempts, and takes the notebooks out of them."""

import re
from collections import defaultdict
from datetime import datetime
from pathlib import PurePosixPath

from bayeslab_course.course.folder import EXCHANGE_FILES
from bayeslab_course.intake.reading import MOST_FILES, MOST_NOTEBOOKS
from bayeslab_course.lms.archive import MOST_MEGABYTES, Unusable, inner_files
from bayeslab_course.lms.naming import Upload, may_be_work
from bayeslab_course.lms.people import safe_name, unused


def in_attempts(uploads: list[Upload]) -> list[list[Upload]]:
    """Latest first. Blackboard dates each attempt; Canvas numbers a file name that comes again."""
    attempts: dict[tuple[datetime, int], list[Upload]] = defaultdict(list)
    versions: dict[str, int] = defaultdict(int)
    for upload in sorted(uploads, key=lambda each: -(each.number or 0)):
        name = re.sub(r"-\d+(?=\.\w+$)", "", upload.file)
        versions[name] -= bool(upload.number)
        attempts[upload.time or datetime.min, versions[name] if upload.number else -1].append(
            upload
        )
    return [attempts[key] for key in sorted(attempts, reverse=True)]


def notebooks_in(upload: Upload) -> list[tuple[str, bytes]]:
    """Anything called a notebook is taken, readable or not: the grader says what is wrong."""
    if not may_be_work(upload.file):
        raise Unusable("it is not a notebook")
    content, name = upload.entry.read(), PurePosixPath(upload.file).name
    if name.lower().endswith(".zip"):
        inner = [entry for entry in inner_files(content) if ".ipynb" in entry.parts[-1].lower()]
        if not inner:
            raise Unusable("it is a zip with no notebook in it")
        if len(inner) > MOST_NOTEBOOKS or sum(e.size for e in inner) > MOST_MEGABYTES * 1e6:
            raise Unusable(f"it unpacks to over {MOST_NOTEBOOKS} notebooks or {MOST_MEGABYTES} MB")
        return [(entry.parts[-1], entry.read()) for entry in inner]
    if ".ipynb" not in name.lower() and b'"cells"' not in content:
        raise Unusable("it is not a notebook")
    return [(name, content)]


def other_files_in(upload: Upload) -> dict[str, bytes]:
    """What is not a notebook, under names that are safe on any system."""
    content = upload.entry.read()
    if not upload.file.lower().endswith(".zip"):
        found: dict[tuple[str, ...], bytes] = {(_own_name(upload),): content}
    else:
        inner = inner_files(content)
        if len(inner) > MOST_FILES or sum(entry.size for entry in inner) > MOST_MEGABYTES * 1e6:
            raise Unusable(f"it unpacks to over {MOST_FILES} files or {MOST_MEGABYTES} MB")
        # Code finds its files from the notebook's folder.
        depth = min((len(e.parts) - 1 for e in inner if ".ipynb" in e.parts[-1].lower()), default=0)
        found = {e.parts[depth:] or e.parts[-1:]: e.read() for e in inner}
    names = {
        "/".join(safe_name(part) or "file" for part in parts): data for parts, data in found.items()
    }
    return {
        n: data
        for n, data in names.items()
        if ".ipynb" not in n.lower() and n.lower() not in EXCHANGE_FILES
    }


def _own_name(upload: Upload) -> str:
    """Canvas numbers a file name that comes again."""
    name = PurePosixPath(upload.file).name
    return re.sub(r"-\d+(?=\.\w+$)", "", name) if upload.number else name


def file_names(notebooks: list[tuple[str, bytes]], expected: list[str]) -> dict[str, bytes]:
    """The likeliest files get the expected names, which are the only ones that plain nbgrader reads."""
    files, taken = dict[str, bytes](), set[str]()
    for name, content in sorted(
        notebooks,
        key=lambda n: (
            not n[0].lower().endswith(".ipynb"),
            not any(e in n[0] for e in expected),
            -len(n[1]),
        ),
    ):
        own = safe_name(re.sub(r"(?i)\.ipynb", "", name)) or "notebook"
        fitting = [each for each in expected if len(expected) == 1 or each.lower() in name.lower()]
        wanted = max(fitting, key=len, default=own)
        stem = unused(own if wanted.lower() in taken else wanted, taken)
        taken.add(stem.lower())
        files[f"{stem}.ipynb"] = content
    return files
