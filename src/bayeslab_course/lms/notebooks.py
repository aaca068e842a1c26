"""Sorts one student's uploads into attempts, and takes the notebooks out of them."""

import re
from collections import defaultdict
from datetime import datetime
from pathlib import PurePosixPath

from bayeslab_course.lms.archive import MOST_MEGABYTES, Unusable, inner_files
from bayeslab_course.lms.naming import Upload, may_be_work
from bayeslab_course.lms.people import safe_name, unused

MOST_NOTEBOOKS = 20  # the grader looks at no more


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


def file_names(notebooks: list[tuple[str, bytes]], lesson: str) -> dict[str, bytes]:
    """The likeliest gets the lesson's name, which is the only one that plain nbgrader reads."""
    files, taken = dict[str, bytes](), set[str]()
    for name, content in sorted(
        notebooks,
        key=lambda n: (not n[0].lower().endswith(".ipynb"), lesson not in n[0], -len(n[1])),
    ):
        own = safe_name(re.sub(r"(?i)\.ipynb", "", name)) or "notebook"
        stem = unused(own if files else lesson, taken)
        taken.add(stem.lower())
        files[f"{stem}.ipynb"] = content
    return files
