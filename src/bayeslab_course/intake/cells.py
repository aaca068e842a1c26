"""Puts a student's text into the cells of a graded notebook, which markers open in a browser."""

import json
import re
from dataclasses import dataclass
from html import escape
from typing import Any

import nh3
from nbformat import NotebookNode, from_dict

from bayeslab_course.course.lesson import Role
from bayeslab_course.intake.notes import Note

LONGEST_RENDERED = 20_000  # characters; a Markdown parser can be made slow
MAY_HOLD_HTML = re.compile(r"<\S|\][(:]")


@dataclass
class Rebuilt:
    """A submission in the instructor's cells, and what was noticed on the way."""

    notebook: NotebookNode
    notes: list[Note]


def new_cell(cell_id: str, source: str, role: Role, is_code: bool = False) -> NotebookNode:
    kind: dict[str, Any] = (
        {"cell_type": "code", "outputs": [], "execution_count": None}
        if is_code
        else {"cell_type": "markdown"}
    )
    return from_dict({"id": cell_id, "source": source, "metadata": {"tags": [role.value]}, **kind})


def added_cell(position: int, text: str, is_code: bool) -> NotebookNode:
    role = Role.ADDED_CODE if is_code else Role.ADDED_TEXT
    return type_into(new_cell(f"own-{position}", "", role, is_code), text)


def copy_of(notebook: NotebookNode) -> NotebookNode:
    """Several times quicker than `deepcopy`."""
    return json.loads(json.dumps(notebook), object_hook=NotebookNode)


def type_into(cell: NotebookNode, text: str) -> NotebookNode:
    """The Formgrader would run a student's HTML, so such text is stored rendered and cleaned."""
    cell.source = text
    if cell.cell_type != "code" and MAY_HOLD_HTML.search(text):
        remember(cell, typed=text)
        # One line is one block of HTML, in which nothing is read as Markdown again.
        cell.source = re.sub(r"[\r\n]", "&#10;", f"<div>{_harmless_html(text)}</div>")
    return cell


def remember(cell: NotebookNode, **facts: Any) -> None:
    cell.metadata.setdefault("bayeslab", {})
    cell.metadata["bayeslab"].update(facts)


def recall(cell: NotebookNode, fact: str) -> Any:
    return cell.metadata.get("bayeslab", {}).get(fact)


def _harmless_html(text: str) -> str:
    from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

    if len(text) > LONGEST_RENDERED:
        return f"<pre>{escape(text)}</pre>"
    try:
        html = MarkdownWithMath(renderer=IPythonRenderer(escape=True)).render(text)
    except Exception:  # of many kinds, such as a picture that is not attached
        return f"<pre>{escape(text)}</pre>"
    return nh3.clean(html, tags=nh3.ALLOWED_TAGS - {"img"})
