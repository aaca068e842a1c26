"""Looks for a lesson's secrets in what students are given."""

import json
import re
from contextlib import suppress

from bayeslab_course.course.hidden_parts import without_definitions
from bayeslab_course.course.lesson import Lesson, Role, grade_id, regions, without_markers
from bayeslab_course.exercises.samples import Samples

MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
# Characters, without white space. Shorter stretches, such as `np.unique(y)`, are common property.
TELLING_LENGTH = 60


def find_leaks(lesson: Lesson, text: str) -> list[str]:
    """Name each solution, hidden test and model answer of which `text` holds a telling part."""
    leaks = [f"the marker {found[0]}"] if (found := MARKER.search(text)) else []
    squeezed = _squeeze(text)
    for cell in lesson.cells(Role.ANSWER, Role.TEST, Role.WRITTEN):
        # A definition's hints and sentences are meant for students. Its answers are looked for as samples.
        secrets = regions(cell.source, "SOLUTION") + regions(
            without_definitions(cell.source), "HIDDEN TESTS"
        )
        if cell.metadata.nbgrader.get("solution") and not secrets:
            secrets = [cell.source]
        if any(part in squeezed for secret in secrets for part in telling_parts(secret)):
            leaks.append(f"the hidden part of {grade_id(cell)}")
    return leaks


def telling_parts(secret: str) -> list[str]:
    """From each line on, the shortest run of whole lines that is long enough to tell."""
    lines = [
        _squeeze(line)
        for line in without_markers(secret).splitlines()
        if not re.match(r"\s*(from \S+ )?import ", line)
    ]
    parts = []
    for start in range(len(lines)):
        part = ""
        for line in lines[start:]:
            part += line
            if len(part) >= TELLING_LENGTH:
                parts.append(part)
                break
    whole = "".join(lines)
    return parts or ([whole] if len(whole) >= TELLING_LENGTH / 3 else [])


def _squeeze(text: str) -> str:
    return "".join(text.split())


def find_sample_leaks(samples: dict[str, Samples], text: str) -> list[str]:
    squeezed = _squeeze(text)
    return [
        f"a sample answer to {name}"
        for name, known in samples.items()
        if any(_squeeze(sample.code) in squeezed for sample in known.right + known.wrong)
    ]


def readable_text(name: str, content: bytes) -> str:
    """A file's text. In a notebook, that is every string, without JSON's quoting."""
    text = content.decode("utf-8-sig", "replace")
    if name.endswith((".ipynb", ".json")):
        with suppress(ValueError):
            return _strings(json.loads(text))
    return text


def _strings(value: object) -> str:
    items = list(value.values()) if isinstance(value, dict) else value
    return "\n".join(map(_strings, items)) if isinstance(items, list) else str(items)
