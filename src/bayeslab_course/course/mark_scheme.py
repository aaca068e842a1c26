"""A written question as its author set it: the prompt, the model answer and the mark scheme."""

import hashlib
import re
from dataclasses import dataclass

from nbformat import NotebookNode

from bayeslab_course.course.lesson import (
    Lesson,
    Role,
    grade_id,
    points,
    regions,
    role_of,
    without_markers,
    without_regions,
)

ITEM = re.compile(
    r"(?:[-*+] +)?([-+]?\d+(?:[.,]\d+)?) *(?:points?|pts?|marks?)\b *[:.–-]? *(\S.*)", re.IGNORECASE
)
HEADING = re.compile(r"(?m)^#+ .*\n")


@dataclass(frozen=True)
class SchemeItem:
    text: str
    points: float

    @property
    def key(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]


def mark_scheme(cell: NotebookNode) -> tuple[list[SchemeItem], str]:
    """The lines such as "- 1 point: names the assumption", and the rest of the scheme as advice."""
    text = re.sub(r"(?m)^ *# ?", "", "".join(regions(cell.source, "MARK SCHEME")))
    items, advice = [], []
    for line in re.sub(r"\n +(?![-*+] )", " ", text).splitlines():
        if found := ITEM.fullmatch(line.strip()):
            items.append(
                SchemeItem(found[2][0].upper() + found[2][1:], float(found[1].replace(",", ".")))
            )
        else:
            advice.append(line)
    return items or [SchemeItem("A complete answer.", points(cell))], "\n".join(advice).strip()


def model_text(cell: NotebookNode) -> str:
    return (
        ""
        if role_of(cell) == Role.TASK
        else without_markers(without_regions(cell.source, "MARK SCHEME"))
    )


def prompt_of(lesson: Lesson, name: str) -> tuple[str, NotebookNode]:
    """The question, from the last heading above its answer on, and the cell that holds it."""
    cells = lesson.notebook.cells
    at = next(index for index, cell in enumerate(cells) if grade_id(cell) == name)
    asking = cells[at]
    if role_of(asking) != Role.TASK:
        asking = next((cell for cell in cells[:at][::-1] if role_of(cell) == Role.TEXT), None)
    if asking is None:
        return "", cells[at]
    text = without_regions(without_regions(asking.source, "MARK SCHEME"), "SOLUTION")
    return HEADING.split(text)[-1].strip() or text, asking


def question_title(lesson: Lesson, name: str) -> str:
    names = [grade_id(cell) for cell in lesson.cells(Role.WRITTEN, Role.TASK)]
    return f"Written question {names.index(name) + 1}" if name.startswith("written-") else name
