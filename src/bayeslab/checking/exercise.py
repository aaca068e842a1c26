"""An exercise's public side: hints, small examples, and the mistakes that those reveal."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.caller import Caller
from bayeslab.checking.failure import (
    GENERAL_MISTAKES,
    LESSON_VARIABLE,
    NOT_ATTEMPTED,
    RAISES,
    WRONG_VALUE,
    Failure,
)
from bayeslab.checking.plain import ATOL, RTOL, same, to_plain
from bayeslab.checking.rules import Rules


@dataclass(frozen=True)
class Example:
    """A small input with a known result.

    `signs` maps a mistake to what it gives here: a value, an exception class, a function that
    says whether the returned plain data shows it, or a tuple of such alternatives.
    """

    about: str
    run: Callable[[Answer], Result]
    expected: Any
    signs: Mapping[str, Any] = field(default_factory=dict)
    rtol: float = RTOL
    atol: float = ATOL

    def recognise(self, answer: Answer, failure: Failure) -> str | None:
        for mistake, signs in self.signs.items():
            for sign in signs if isinstance(signs, tuple) else [signs]:
                if isinstance(sign, type):
                    if failure.mistake == RAISES and sign.__name__ in failure.error_types:
                        return mistake
                elif failure.expected and self._shows(answer.results[-1].value, sign):
                    return mistake
        return None

    def _shows(self, value: Any, sign: Any) -> bool:
        if not callable(sign):
            # Signs are written to five or six digits.
            return same(value, to_plain(sign), max(self.rtol, 1e-4), self.atol)
        # The result may have any shape or type.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return bool(sign(value))
        return False


@dataclass(frozen=True)
class Miss:
    """The first example that an answer gets wrong."""

    example: Example
    failure: Failure


@dataclass(frozen=True)
class Exercise:
    """`allows` names scikit-learn estimators that may be used; `bans`, routines that may not."""

    name: str
    hints: Sequence[str] = ()
    examples: Sequence[Example] = ()
    mistakes: Mapping[str, str] = field(default_factory=dict)
    allows: Sequence[str] = ()
    bans: Sequence[str] = ()
    lesson_variables: frozenset[str] = frozenset()

    @property
    def rules(self) -> Rules:
        return Rules(tuple(self.allows), tuple(self.bans), self.lesson_variables)

    def sentence(self, mistake: str) -> str | None:
        return self.mistakes.get(mistake) or GENERAL_MISTAKES.get(mistake)

    def first_miss(self, caller: Caller) -> Miss | None:
        """Try the examples in order. Later signs may assume that earlier examples passed."""
        for example in self.examples:
            answer = Answer(self.name, caller.perform)
            try:
                example.run(answer).equals(example.expected, example.rtol, example.atol)
            except Failure as failure:
                failure.mistake = example.recognise(answer, failure) or failure.mistake
                if failure.mistake != NOT_ATTEMPTED:
                    _blame_lesson_variables(failure, caller.lesson_variables())
                return Miss(example, failure)
        return None


def _blame_lesson_variables(failure: Failure, variables: dict[str, bool]) -> None:
    """A number may be the student's own constant, so it is blamed only if nothing else is."""
    for name, is_number in sorted(variables.items()):
        if failure.mistake != LESSON_VARIABLE and (failure.mistake == WRONG_VALUE or not is_number):
            failure.mistake, failure.detail = LESSON_VARIABLE, f"It reads {name}."
