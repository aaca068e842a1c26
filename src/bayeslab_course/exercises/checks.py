"""Turns definitions into checks: the solution gives the expected values, and wrong answers the signs."""

import hashlib
from collections import defaultdict
from contextlib import chdir, suppress
from dataclasses import replace
from typing import Any

from bayeslab import exercises, signs
from bayeslab.checking import stored
from bayeslab.checking.caller import LocalCaller
from bayeslab.checking.definition import Definition
from bayeslab.checking.exercise import Exercise, Miss
from bayeslab.checking.failure import GENERAL_MISTAKES, RAISES
from bayeslab.locations import CHECKS_FILE
from bayeslab_course.course import Course
from bayeslab_course.course.hidden_parts import definitions_in
from bayeslab_course.course.lesson import Lesson, Role
from bayeslab_course.exercises.definitions import blamed_on, read_definitions
from bayeslab_course.exercises.samples import Sample, samples_of
from bayeslab_course.exercises.workbench import Workbench
from bayeslab_course.intake.code import analyse

DIGITS = 10  # of a stored number; the last few differ between computers


def released_checks(course: Course, lesson: Lesson, afresh: bool = False) -> dict[str, bytes]:
    """The file that goes beside the lesson's release, if it defines any exercise. A current one is kept."""
    if not any(definitions_in(cell.source) for cell in lesson.cells(Role.TEST)):
        return {}
    digest, path = _digest(course, lesson), course.release(lesson.name).with_name(CHECKS_FILE)
    with suppress(OSError, ValueError):
        if not afresh and stored.loads(content := path.read_bytes())[1] == digest:
            return {CHECKS_FILE: content}
    with chdir(course.source(lesson.name).parent):
        bench, computed = Workbench(lesson), {}
        for name, (definition, cell) in read_definitions(lesson).items():
            with blamed_on(lesson, name):
                solution = _defined(
                    bench, name, Sample("the solution", lesson.answers()[name].source)
                )
            with blamed_on(lesson, cell):
                computed[name] = _compute(lesson, definition, solution, bench)
    return {CHECKS_FILE: stored.dumps(computed, digest).encode()}


def read_checks(lesson: Lesson, released: dict[str, bytes]) -> dict[str, Exercise]:
    """For every answer cell. A lesson from before definitions existed has the package's."""
    content = released.get(CHECKS_FILE)
    own = stored.loads(content)[0] if content else {}
    return {
        name: own.get(name) or exercises.packaged().get(name) or Exercise(name)
        for name in lesson.answers()
    }


def demo_variables(lesson: Lesson) -> frozenset[str]:
    statements = [
        each for cell in lesson.cells(Role.DEMO) for each in analyse(cell.source).statements
    ]
    return frozenset(name for each in statements for name in each.binds - each.defines) - {
        "_",
        *lesson.answers(),
    }


def _digest(course: Course, lesson: Lesson) -> str:
    code = [cell.source for cell in lesson.cells(Role.SETUP, Role.ANSWER)]
    code += [text for cell in lesson.cells(Role.TEST) for text in definitions_in(cell.source)]
    files = [
        content.replace(b"\r\n", b"\n") for content in course.source_files(lesson.name).values()
    ]
    return hashlib.sha256(
        ascii([code, files, sorted(demo_variables(lesson))]).encode()
    ).hexdigest()[:16]


def _defined(bench: Workbench, name: str, sample: Sample) -> Any:
    try:
        return bench.load(sample)[name]
    except KeyError:
        raise ValueError(
            f"the answer {sample.label!r} does not define {name}, the cell's id. Make them agree"
        ) from None
    except Exception as error:
        raise ValueError(
            f"the answer {sample.label!r} does not run ({type(error).__name__}: {error}). Correct it"
        ) from None


def _compute(lesson: Lesson, definition: Definition, solution: Any, bench: Workbench) -> Exercise:
    exercise = definition.solved_by(solution)
    examples = [replace(each, expected=_shortened(each.expected)) for each in exercise.examples]
    for example in examples:
        try:
            stored.encode([example.calls, example.expected])
        except TypeError:
            problem = f"the example {example.about!r} passes or returns something that is not data"
            raise ValueError(
                f"{problem}. Use numbers, text, lists, dicts, arrays or pandas objects"
            ) from None
    exercise = replace(
        exercise,
        examples=examples,
        rules=replace(exercise.rules, lesson_variables=demo_variables(lesson)),
    )
    seen = defaultdict[int, list[tuple[str, signs.Sign]]](list)
    for sample in samples_of(lesson, definition).wrong:
        target = _defined(bench, definition.name, sample)
        if sample.label in exercise.mistakes and (
            miss := exercise.first_miss(LocalCaller(target, exercise.rules))
        ):
            index = next(i for i, each in enumerate(examples) if each is miss.example)
            if miss.failure.mistake != sample.label and (
                sign := _sign_of(miss, is_first=index == 0)
            ):
                seen[index].append((sample.label, sign))
    # A wrong answer's own result is surer than a stated pattern, so it is tried first.
    examples = [
        replace(each, signs=[*_unambiguous(seen[i]), *each.signs])
        for i, each in enumerate(examples)
    ]
    return replace(exercise, examples=examples, lesson=lesson.name)


def _sign_of(miss: Miss, is_first: bool) -> signs.Sign | None:
    """An error on the first example says nothing: any slip could raise it."""
    if miss.failure.error_types:
        is_telling = not is_first and (
            miss.failure.mistake == RAISES or miss.failure.mistake not in GENERAL_MISTAKES
        )
        return signs.Sign("raises", miss.failure.error_types[0]) if is_telling else None
    with suppress(TypeError):
        stored.encode(miss.got)
        return signs.value(_shortened(miss.got)) if miss.failure.expected else None
    return None


def _unambiguous(found: list[tuple[str, signs.Sign]]) -> list[tuple[str, signs.Sign]]:
    """What two mistakes both give names neither. `verify` then reports it."""

    def alike(one: signs.Sign, other: signs.Sign) -> bool:
        return one.kind == other.kind and (
            one.detail == other.detail or one.shows(other.detail, None)
        )

    return [
        (mistake, sign)
        for at, (mistake, sign) in enumerate(found)
        if not any(
            alike(sign, other) and (name != mistake or i < at)
            for i, (name, other) in enumerate(found)
        )
    ]


def _shortened(plain: Any) -> Any:
    if isinstance(plain, list):
        return list(map(_shortened, plain))
    if isinstance(plain, dict):
        return {key: _shortened(item) for key, item in plain.items()}
    return float(f"{plain:.{DIGITS}g}") if isinstance(plain, float) else plain
