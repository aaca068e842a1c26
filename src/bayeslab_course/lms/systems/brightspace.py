"""Brightspace: its downloads, which hold every attempt under its time."""

import re
from collections import defaultdict
from dataclasses import replace

from bayeslab_course.lms.archive import Entry
from bayeslab_course.lms.people import Person
from bayeslab_course.lms.systems.base import System
from bayeslab_course.lms.times import parse_time
from bayeslab_course.lms.uploads import Download, Owner, Upload

FILE = re.compile(
    r"(?:.*?/)??(?P<id>\d+)-\d+ - (?P<who>[^/]+?) - (?P<day>(?:(?! - )[^/])*\d{4}),? "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?[Mm]\.?)?(?:/| ?- ?)(?P<file>.+)"
)


class Brightspace(System):
    name = "Brightspace"

    def uploads(self, entries: list[Entry], download: Download) -> list[Upload]:
        uploads, unread = [], defaultdict(set)
        for entry in entries:
            if found := FILE.fullmatch(entry.name):
                group, _, name = found["who"].rpartition(" - ")
                owner = Owner(self, found["id"], name, Person.named(name), group=group or name)
                when = f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
                try:
                    uploads.append(
                        Upload(entry, owner, found["file"], parse_time(when, download.zone))
                    )
                except ValueError:
                    uploads.append(Upload(entry, owner, found["file"]))
                unread[owner].add((when, uploads[-1].time is None))
        doubt = "the times of this student's attempts cannot be read, so remove all but the latest"
        muddled = {
            owner
            for owner, times in unread.items()
            if len(times) > 1 and any(bad for _, bad in times)
        }
        uploads = [
            replace(u, owner=replace(u.owner, doubt=doubt)) if u.owner in muddled else u
            for u in uploads
        ]
        listings = [
            entry
            for entry in entries
            if uploads and entry.parts[-1] == "index.html" and not FILE.fullmatch(entry.name)
        ]
        return uploads + [Upload(entry, Owner(self, ""), "") for entry in listings]


SYSTEM = Brightspace()
