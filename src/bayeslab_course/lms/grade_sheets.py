"""Finds the header and the people in a class list or an LMS grade sheet."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bayeslab_course.common.errors import CourseError
from bayeslab_course.lms.csv_files import DELIMITERS, number_in, read_text, split_rows
from bayeslab_course.lms.people import KINDS, Person, squash

MOST_ROWS = 20_000
TITLE_ROWS = 30
LONGEST_FIELD = 128  # the width of the gradebook's columns
HEADERS = {
    "id": "id studentid userid",
    "username": "username user login loginid sisloginid netid",
    "number": "idnumber sisuserid studentnumber studentno",
    "canvas": "lmsuserid canvasid canvasuserid",
    "email": "email emailaddress mail studentemail",
    "first": "firstname first givenname forename",
    "last": "lastname last surname familyname",
    "name": "name fullname student studentname sortablename",
    "participant": "identifier",
    "status": "status",
    "grade": "grade",
    "maximum": "maximumgrade",
    "changeable": "gradecanbechanged",
    "time": "lastmodifiedsubmission submitted submittedat timestamp",
}
PARTICIPANT = re.compile(r"\D+?(\d+)")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass
class Row:
    line: int
    cells: list[str]


@dataclass
class Sheet:
    path: Path
    system: str  # canvas, moodle or plain
    header: list[str]
    rows: list[Row]
    columns: dict[str, int]
    delimiter: str
    encoding: str

    def get(self, row: Row, column: str) -> str:
        cell = row.cells[self.columns[column]] if column in self.columns else ""
        text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
        # Spreadsheets keep leading zeros as ="007", and disarm formulas with an apostrophe.
        return re.sub(r"""^="(.*)"$|^'(?=[-+=@\d])""", r"\1", text).strip("\ufeff")

    def participant(self, row: Row) -> str:
        found = PARTICIPANT.fullmatch(self.get(row, "participant"))
        return found[1] if found and self.system == "moodle" else ""

    def people(self) -> list[tuple[Row, Person]]:
        return [(row, self._person(row)) for row in self.rows if self._is_student(row)]

    def _is_student(self, row: Row) -> bool:
        if self.system == "canvas":
            return bool(self.get(row, "canvas")) and self.get(row, "name") != "Student, Test"
        if self.system == "moodle":
            return bool(self.participant(row))
        return any(self.get(row, column) for column in (*KINDS, "name", "first", "last"))

    def _person(self, row: Row) -> Person:
        person = Person(self.get(row, "first"), self.get(row, "last"))
        if name := self.get(row, "name"):
            if not person.name:
                person = Person.named(name)
            elif not person.last:
                person.last = "" if name == person.first else name.removeprefix(f"{person.first} ")
        for kind in KINDS:
            if squash(key := self.get(row, kind)):
                person.keys[kind] = re.sub(r"^(\d+)\.0$", r"\1", key)  # as pandas writes ids
        if not EMAIL.fullmatch(person.keys.get("email", "")):
            person.keys.pop("email", None)  # "n/a" must not make two people one
        where = f"{self.path}, line {row.line}"
        if max(map(len, (person.first, person.last, *person.keys.values()))) > LONGEST_FIELD:
            raise CourseError(f"{where}: a name or id is over {LONGEST_FIELD} letters. Shorten it.")
        for key in person.keys.values():
            if re.fullmatch(r"\d[.,]\d+E\+\d+", key):
                raise CourseError(
                    f"{where}: a spreadsheet has rounded the id {key}. Download the file again, "
                    "or format that column as text."
                )
        return person


def read_sheet(path: Path) -> Sheet:
    text, encoding = read_text(path)
    try:
        # The header is the early row, split any way, that names the most columns.
        score, _, index, delimiter = max(
            (
                (_score(cells), len(cells), -index, delimiter)
                for delimiter in DELIMITERS
                for index, (_, cells) in enumerate(islice(split_rows(text, delimiter), TITLE_ROWS))
            ),
            key=lambda found: found[:3],
            default=(0, 0, 0, ""),
        )
        if not delimiter:
            raise CourseError(f"{path} is empty. Download or save it again.")
        rows = [Row(*row) for row in islice(split_rows(text, delimiter), MOST_ROWS + 1)]
    except csv.Error as error:
        raise CourseError(f"{path} is not a table ({error}). Save it as CSV UTF-8.") from None
    if len(rows) > MOST_ROWS:
        raise CourseError(f"{path} has over {MOST_ROWS:,} rows. Give one class's list.")
    widest = max(range(min(len(rows), TITLE_ROWS)), key=lambda i: len(rows[i].cells))
    start = -index if score > 1 or len(rows[-index].cells) >= len(rows[widest].cells) else widest
    header, rows = rows[start].cells, rows[start + 1 :]
    rows = [_fitted(path, row, header) for row in rows if row.cells != header]
    system, columns = _recognise(header, rows)
    if not columns.keys() & {*KINDS, "name", "last", "participant"}:
        raise CourseError(
            f"{path} has no column that names the students. Begin it with a header row such as "
            "id,first_name,last_name,email, or give the grade sheet as the LMS wrote it."
        )
    sheet = Sheet(path, system, header, rows, columns, delimiter, encoding)
    for row in rows:
        named = [row.cells[columns[c]] for c in (*KINDS, "name", "first", "last") if c in columns]
        if any("\n" in cell.strip() and delimiter in cell for cell in named):
            raise CourseError(f"{path}, line {row.line}: a quotation mark is not closed. Close it.")
    if not sheet.people():
        raise CourseError(f"{path} has a header but no students. Download or save it again.")
    return sheet


def _columns(header: list[str]) -> dict[str, int]:
    titles = [squash(cell) for cell in header]
    return {
        column: titles.index(title)
        for column, known in HEADERS.items()
        for title in reversed(known.split())
        if title in titles
    }


def _score(cells: list[str]) -> int:
    # "id;name" unsplit must not pass for one title.
    return len(_columns([c for c in cells if len(c) < 40 and not set(c.strip()) & set(DELIMITERS)]))


def _fitted(path: Path, row: Row, header: list[str]) -> Row:
    if any(cell.strip() for cell in row.cells[len(header) :]):
        raise CourseError(
            f"{path}, line {row.line}: there are more cells than the header has. "
            "Put quotation marks round a name that holds a comma."
        )
    return Row(row.line, (row.cells + [""] * len(header))[: len(header)])


def _recognise(header: list[str], rows: list[Row]) -> tuple[str, dict[str, int]]:
    columns, titles = _columns(header), {squash(cell) for cell in header}
    if "id" in titles and (
        {"student", "section"} <= titles or titles & {"sisuserid", "sisloginid"}
    ):
        columns["canvas"] = columns.pop("id")
        return "canvas", columns
    if "participant" in columns and columns.keys() & {"grade", "maximum", "time"}:
        return "moodle", columns
    if translated := _translated_moodle(rows):
        columns.pop("id", None)  # the participant's number, in some languages
        return "moodle", translated | columns
    if "participant" in columns:
        columns.setdefault("id", columns.pop("participant"))
    if "username" in columns and "id" in columns and squash(header[columns["id"]]) == "studentid":
        columns["number"] = columns.pop("id")  # Blackboard, whose downloads carry the user name
    return "plain", columns


def _translated_moodle(rows: list[Row]) -> dict[str, int]:
    """Moodle's columns by their content and order: grade, maximum, changeable, two times."""
    columns = [
        {cell.strip() for cell in column} for column in zip(*(r.cells for r in rows), strict=True)
    ]
    if len(columns) < 7 or not all(map(PARTICIPANT.fullmatch, columns[0])):
        return {}
    for at in range(len(columns) - 4, 2, -1):
        constant = len(columns[at]) == 1 and number_in(min(columns[at]))
        times = all(cell == "-" or ":" in cell for cell in columns[at + 2] | columns[at + 3])
        if (
            constant
            and times
            and len(columns[at + 1]) <= 2
            and all(map(str.isalpha, columns[at + 1]))
        ):
            emails = [i for i in range(at) if any(map(EMAIL.fullmatch, columns[i]))]
            found = {"participant": 0, "grade": at - 1, "maximum": at, "time": at + 2}
            return (
                found | ({"name": 1} if at > 3 else {}) | ({"email": emails[0]} if emails else {})
            )
    return {}
