"""A lesson's sample answers: those in its definitions, and any in `sample_answers/<lesson>.toml`."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from bayeslab.checking.definition import Definition, SampleAnswer
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role, grade_id, without_markers
from bayeslab_course.course.mark_scheme import model_text
from bayeslab_course.exercises.definitions import blamed_on, read_definitions


@dataclass(frozen=True)
class Sample:
    label: str  # a right answer's style, or a wrong answer's mistake
    code: str
    other_cell: str = ""


@dataclass(frozen=True)
class Samples:
    right: list[Sample] = field(default_factory=list)
    wrong: list[Sample] = field(default_factory=list)
    equivalent: dict[str, str] = field(default_factory=dict)


def read_samples(course: Course, lesson: Lesson) -> dict[str, Samples]:
    path = _path(course, lesson)
    try:
        tables = _tables(path)
        written = set(map(grade_id, lesson.cells(Role.WRITTEN)))
        if unknown := tables.keys() - lesson.answers().keys() - written:
            raise ValueError(f"the lesson has no exercise {min(unknown)}")
        found = {
            name: _samples(tables.get(name, {}), without_markers(cell.source))
            for name, cell in lesson.answers().items()
        }
    except KeyError as error:
        raise CourseError(f"{path}: an answer lacks its {error}. Add it.") from error
    except ValueError as error:
        raise CourseError(f"{path}: {error}. Correct the file.") from error
    for name, (definition, cell) in read_definitions(lesson).items():
        with blamed_on(lesson, cell):
            own, more = samples_of(lesson, definition), found[name]
        found[name] = Samples(
            own.right + more.right, own.wrong + more.wrong, own.equivalent | more.equivalent
        )
    return found


def samples_of(lesson: Lesson, definition: Definition) -> Samples:
    solution = without_markers(lesson.answers()[definition.name].source)

    def sample(given: SampleAnswer) -> Sample:
        code = (
            dedent(given.code).strip()
            if isinstance(given.code, str)
            else _edited(solution, given.code.items(), given.label)
        )
        return Sample(given.label, code, dedent(given.other_cell))

    right, wrong = map(sample, definition.right_answers), map(sample, definition.wrong_answers)
    return Samples(list(right), list(wrong), definition.equivalents)


def _edited(code: str, edits: Iterable[Sequence[str]], label: str) -> str:
    for old, new in edits:
        if (times := code.count(old)) != 1:
            cure = "Give a longer part" if times else "Copy it from the solution"
            raise ValueError(
                f"in {label!r}, the edit's {old!r} must occur once in the code, not {times} times. {cure}"
            )
        code = code.replace(old, new)
    return code


def written_samples(course: Course, lesson: Lesson) -> dict[str, list[str]]:
    """Answers for the sample class, from the best to the worst, or else only the model answer."""
    tables = _tables(_path(course, lesson))
    return {
        grade_id(cell): tables.get(grade_id(cell), {}).get("answers") or [model_text(cell)]
        for cell in lesson.cells(Role.WRITTEN)
    }


def _path(course: Course, lesson: Lesson) -> Path:
    return course.root / "sample_answers" / f"{lesson.name}.toml"


def _tables(path: Path) -> dict[str, dict]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}


def _samples(table: dict, solution: str) -> Samples:
    def sample(entry: dict, label: str) -> Sample:
        code = _edited(entry.get("code", solution), entry.get("edits", ()), entry[label])
        return Sample(entry[label], code, entry.get("other_cell", ""))

    return Samples(
        [sample(entry, "style") for entry in table.get("right", ())],
        [sample(entry, "mistake") for entry in table.get("wrong", ())],
        table.get("equivalent", {}),
    )
