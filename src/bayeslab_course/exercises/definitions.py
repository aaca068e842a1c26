"""Finds each exercise's definition in a lesson's test cells."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import bayeslab
from bayeslab.checking.definition import Definition, collector
from bayeslab_course.course.hidden_parts import AuthoringError, definitions_in
from bayeslab_course.course.lesson import Lesson, Role, grade_id


def read_definitions(lesson: Lesson) -> dict[str, tuple[Definition, str]]:
    """By exercise, each with the grade id of its cell. No solution is run."""
    found: dict[str, tuple[Definition, str]] = {}
    for cell in lesson.cells(Role.TEST):
        for source in definitions_in(cell.source):
            defined: list[Definition] = []
            token = collector.set(defined.append)
            try:
                with blamed_on(lesson, grade_id(cell)):
                    names = dict.fromkeys(lesson.answers()) | {
                        "bayeslab": bayeslab,
                        "exercise": bayeslab.exercise,
                    }
                    exec(compile(source, "<definition>", "exec"), names)
                    for each in defined:
                        if each.name not in lesson.answers():
                            raise ValueError(
                                f"{each.name!r} is no answer cell's id. Use one of: {', '.join(lesson.answers())}"
                            )
                        if each.name in found:
                            raise ValueError(
                                f"{each.name} is defined in {found[each.name][1]} too. Keep one definition"
                            )
                        found[each.name] = each, grade_id(cell)
            finally:
                collector.reset(token)
    return found


@contextmanager
def blamed_on(lesson: Lesson, cell: str) -> Iterator[None]:
    try:
        yield
    except AuthoringError:
        raise
    except Exception as error:
        lines = [
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename == "<definition>"
        ]
        problem = (
            str(error)
            if type(error) is ValueError
            else f"{type(error).__name__}: {error}. Correct that"
        )
        if isinstance(error, SyntaxError):
            lines, problem = [error.lineno or 1], f"{error.msg}. Correct the syntax"
        elif isinstance(error, NameError) and lines:
            problem = f"{error}. A definition sees only np and the built-ins, so import or define the rest in it"
        raise AuthoringError(
            lesson.name, cell, f"line {lines[-1]}: {problem}" if lines else problem
        ) from None
