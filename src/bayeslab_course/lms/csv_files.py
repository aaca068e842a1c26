"""Delimited text: read as spreadsheets save it, and written so that no cell is a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.common.text import decode

MOST_MEGABYTES = 10
DELIMITERS = ",;\t|"
NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
HARMLESS = re.compile(r"[-+]|[-+]?\d+([.,]\d+)?%?")


def read_text(path: Path) -> tuple[str, str]:
    """The file's text and its encoding."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_MEGABYTES * 10**6 + 1)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else error.strerror
        raise CourseError(f"Cannot read {path}: {cause}. Give the path of a CSV file.") from None
    if len(content) > MOST_MEGABYTES * 10**6:
        raise CourseError(f"{path} is over {MOST_MEGABYTES} MB. Give the class list as a CSV file.")
    if content.startswith(NOT_TEXT):
        raise CourseError(f"{path} is a workbook, zip or PDF, not text. Save it as CSV UTF-8.")
    return decode(content)


def split_rows(text: str, delimiter: str) -> Iterable[tuple[int, list[str]]]:
    """Rows that hold something, each with the number of its first line."""
    # Spaces at the start of a cell are kept for the export, unless they come before a quote.
    spaced = f'{delimiter} "' in text
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=spaced)
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield line, cells
        line = reader.line_num + 1


def number_in(cell: str) -> float | None:
    """None also for 1,000, which could be one or a thousand."""
    text = unicodedata.normalize("NFKC", cell).strip()
    readable = re.fullmatch(r"\d+(\.\d+|,\d\d?|,\d{4,})?([eE][-+]?\d\d?)?", text)
    return float(text.replace(",", ".")) if readable else None


def number_text(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def is_formula(cell: str) -> bool:
    text = cell.strip()
    return text.startswith(("=", "+", "-", "@")) and not HARMLESS.fullmatch(text)


def write_table(path: Path, rows: Iterable[Sequence[str]], delimiter: str = ",") -> None:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows([f"'{cell}" if is_formula(cell) else cell for cell in row] for row in rows)
    text = buffer.getvalue()
    try:
        # Without the byte-order mark, Excel garbles accents.
        write_atomically(path, text if text.isascii() else "\ufeff" + text)
    except OSError as error:
        raise CourseError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, or name another file."
        ) from None
