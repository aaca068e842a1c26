"""What each system's file names say: whose the work is, which attempt, and when."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from bayeslab_course.lms.archive import Entry
from bayeslab_course.lms.people import squash

MOODLE = re.compile(
    r"(?:.*?/)??(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?/?(?P<file>.*)"
)
BLACKBOARD = re.compile(
    r"(?:.*?/)??(?P<both>[^/]+_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
CANVAS = re.compile(
    r"(?:.*?/)??(?:(?P<early>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)|(?P<name>\w*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<number>\d+)_(?P<file>[^/]+)|(?:text|link)\.html)"
)


@dataclass(frozen=True)
class Owner:
    """Whom the download says that a file belongs to."""

    system: str  # Canvas, Moodle, Blackboard or folder
    id: str
    name: str = ""
    anonymous: bool = False

    @property
    def key(self) -> str:
        return f"{self.system}/{self.id}/{'' if self.anonymous else squash(self.name)}"


@dataclass(frozen=True)
class Upload:
    entry: Entry
    owner: Owner
    file: str  # the student's own name for it
    time: datetime | None = None  # on the clock of the LMS
    number: int | None = None  # Canvas counts uploads
    late: bool | None = None


def recognise(entries: list[Entry], lesson: str, lessons: list[str]) -> list[Upload]:
    """Receipts and the other lessons' folders are left out."""
    uploads, plain = [], []
    title = _blackboard_title(entries, lesson)
    # Canvas never repeats an upload's number; a class's own hw_3_2026_... names do.
    numbers = Counter(found["number"] for e in entries if (found := CANVAS.fullmatch(e.name)))
    for entry in entries:
        if found := MOODLE.fullmatch(entry.name):
            owner = moodle_owner(found["id"], found["name"])
            uploads.append(Upload(entry, owner, found["file"]))
        elif found := BLACKBOARD.fullmatch(entry.name):
            both = found["both"]
            user = both.removeprefix(title) if title else both.rpartition("_")[2]
            upload = Upload(entry, Owner("Blackboard", user, both), found["file"])
            with suppress(ValueError):
                upload = replace(upload, time=datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S"))
            uploads += [upload] if found["file"] else []
        elif (found := CANVAS.fullmatch(entry.name)) and numbers[found["number"] or ""] < 2:
            owner = Owner(
                "Canvas", found["anon"] or found["id"], found["name"] or "", bool(found["anon"])
            )
            number, late = int(found["number"] or 0), bool(found["late"] or found["early"])
            uploads.append(Upload(entry, owner, found["file"] or "text.html", None, number, late))
        elif lesson in entry.parts or not set(entry.parts) & set(lessons):
            plain.append(entry)
    return uploads + _from_folder(plain, lesson)


def moodle_owner(participant: str, name: str) -> Owner:
    return Owner(
        "Moodle", participant, name, anonymous=name.rstrip(" 0123456789") in ("Participant", "")
    )


def _blackboard_title(entries: list[Entry], lesson: str) -> str:
    """Titles and user names may both hold underscores, but the title is the same for everyone."""
    names = {found["both"] for e in entries if (found := BLACKBOARD.fullmatch(e.name))}
    first, last = min(names, default=""), max(names, default="")
    if first.startswith(f"{lesson}_") and last.startswith(f"{lesson}_"):
        return f"{lesson}_"
    ends = [i + 1 for i, c in enumerate(first[:-1]) if c == "_" and last.startswith(first[: i + 1])]
    return first[: max(ends, default=0)]


def _from_folder(entries: list[Entry], lesson: str) -> list[Upload]:
    """The owner is the first part of the path that is neither the lesson's name nor shared."""
    noise = re.compile(rf"{re.escape(lesson)}|\.ipynb.*|\.zip$|\(\d+\)|-Copy\d+", re.IGNORECASE)
    labels = [
        [label for part in entry.parts if (label := noise.sub("", part).strip(" _-."))]
        for entry in entries
    ]
    work = [each for entry, each in zip(entries, labels, strict=True) if may_be_work(entry.name)]
    depth = 0
    # One folder round everything is packaging, unless it holds one student's one notebook.
    while work and all(len(each) > depth + 1 and each[depth] == work[0][depth] for each in work):
        if len(work) == 1 and len(work[0]) == depth + 2:
            break
        depth += 1
    return [
        Upload(
            entry,
            Owner(
                "folder", each[depth] if each[depth:] else entry.name, anonymous=not each[depth:]
            ),
            entry.parts[-1],
        )
        for entry, each in zip(entries, labels, strict=True)
    ]


def may_be_work(name: str) -> bool:
    return ".ipynb" in name.lower() or name.lower().endswith((".zip", ".json"))
