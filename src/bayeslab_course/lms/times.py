"""Times as people and systems write them, turned into the gradebook's naive UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.gradebook.late_policy import LatePolicy, late_plugin


def zone_for(course: Course, name: str | None = None) -> tzinfo:
    """The named zone, else the course's, else this computer's."""
    late_plugin(course)  # names a mistake in the settings
    name = name or LatePolicy(config=course.config).timezone
    try:
        return ZoneInfo(name) if name else tz.tzlocal()
    except (KeyError, ValueError, OSError):
        raise CourseError(
            f"There is no time zone {name!r}. Use a name such as Europe/Berlin or UTC."
        ) from None


def zone_name(zone: tzinfo) -> str:
    return getattr(zone, "key", None) or f"this computer's zone, {datetime.now(zone):%Z}"


def to_utc(time: datetime, zone: tzinfo) -> datetime:
    return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def shown(time: datetime, zone: tzinfo) -> str:
    local = time.replace(tzinfo=UTC).astimezone(zone)
    text = f"{local:%a %Y-%m-%d %H:%M:%S %Z}"
    return text if local.tzname() == "UTC" else f"{text} ({time:%Y-%m-%d %H:%M:%S} UTC)"


def parse_time(text: str, zone: tzinfo, end_of_day: bool = False) -> datetime:
    """Raises ValueError, whose message completes "The time ...", rather than guess any part."""
    # dateutil reads UTC+1 as POSIX does, with the sign reversed.
    text = re.sub(r"(UTC|GMT)(?=[+-]\d)", "", text.strip())
    if named := re.fullmatch(r"(.+) ([A-Za-z]+/[\w/+-]+)", text):
        with suppress(KeyError, ValueError, OSError):
            text, zone = named[1], ZoneInfo(named[2])
    try:
        one = parser.parse(text, default=datetime(2000, 1, 1, 0), tzinfos=_offset)
        two = parser.parse(text, default=datetime(2004, 3, 2, 1), tzinfos=_offset)
        swapped = parser.parse(text, default=one, dayfirst=True, tzinfos=_offset)
    except KeyError as error:
        raise ValueError(f"names the zone {error}, which could mean several") from None
    except (ValueError, OverflowError):
        return to_utc(_in_another_language(text), zone)
    if one.date() != two.date() or not 1971 < one.year < 3000:
        raise ValueError("lacks a day, a month or a year")
    if swapped.date() != one.date() and not re.match(r"\d{4}", text):
        raise ValueError("could have the day or the month first")
    if one.hour != two.hour:
        if not end_of_day:
            raise ValueError("has no time of day")
        one = one.replace(hour=23, minute=59, second=59)
    return to_utc(one, zone)


def _in_another_language(text: str) -> datetime:
    """As a translated LMS writes it, with the month in words."""
    import dateparser

    found = None
    if (
        len(text) < 80
        and re.search(r"\d{4}", text)
        and re.search(r"\d[:h]\d\d", text)
        and re.search(r"[^\W\d]", text)
    ):
        found = dateparser.parse(
            text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        )
    if found is None or found.tzinfo:
        raise ValueError("is not a date with a time of day")
    return found


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    if name:
        raise KeyError(name)
    return None
