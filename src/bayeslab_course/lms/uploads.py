"""What a download says of each file: whose it is, which attempt, and when."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from bayeslab_course.lms.archive import Entry
from bayeslab_course.lms.people import Person, squash
from bayeslab_course.lms.roster import Roster
from bayeslab_course.lms.sheet import Sheet

if TYPE_CHECKING:
    from bayeslab_course.lms.systems.base import System


@dataclass(frozen=True)
class Download:
    """What helps to read the names of a download's files."""

    name: str
    lesson: str
    lessons: list[str]
    roster: Roster
    sheet: Sheet | None
    zone: tzinfo


@dataclass(frozen=True)
class Owner:
    """Whom the download says that a file belongs to."""

    system: "System"
    id: str
    name: str = ""  # blank where marking is anonymous
    person: Person = field(default_factory=Person, compare=False)
    group: str = field(default="", compare=False)  # what would be the name, if this is a group
    team: str = field(
        default="", compare=False
    )  # the same for owners whom the LMS shows as a group
    doubt: str = field(default="", compare=False)  # why only the instructor can place it

    @property
    def key(self) -> str:
        return f"{self.system.name}/{self.id}/{squash(self.name)}"


@dataclass(frozen=True)
class Upload:
    entry: Entry
    owner: Owner
    file: str  # the student's own name for it; blank for the LMS's receipts
    time: datetime | None = None  # UTC
    number: int | None = None  # where the LMS counts uploads
    late: bool | None = None
    address: str = ""  # by which the LMS would take feedback back


def may_be_work(name: str) -> bool:
    return ".ipynb" in name.lower() or name.lower().endswith((".zip", ".json"))
