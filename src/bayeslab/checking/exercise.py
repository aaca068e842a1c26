"""An exercise's public side: hints, small examples, and the mistakes that those reveal."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.failure import GENERAL_MISTAKES, RAISES, WRONG_VALUE, Failure
from bayeslab.checking.plain import ATOL, RTOL, same, to_plain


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
                    if failure.mistake == RAISES and isinstance(failure.error, sign):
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
    printed: str


@dataclass(frozen=True)
class Exercise:
    """`allows` names scikit-learn estimators that may be used; `bans`, routines that may not."""

    name: str
    hints: Sequence[str] = ()
    examples: Sequence[Example] = ()
    mistakes: Mapping[str, str] = field(default_factory=dict)
    allows: Sequence[str] = ()
    bans: Sequence[str] = ()

    def wrap(self, target: Any) -> Answer:
        return Answer(self.name, target, self.allows, self.bans)

    def sentence(self, mistake: str) -> str | None:
        return self.mistakes.get(mistake) or GENERAL_MISTAKES.get(mistake)

    def diagnose(self, target: Any) -> Miss | None:
        """Try the examples in order. Later signs may assume that earlier examples passed."""
        for example in self.examples:
            answer = self.wrap(target)
            try:
                example.run(answer).equals(example.expected, example.rtol, example.atol)
            except Failure as failure:
                failure.mistake = example.recognise(answer, failure) or failure.mistake
                if failure.mistake == WRONG_VALUE and (names := answer.reach.outside_numbers()):
                    failure.mistake, failure.detail = "notebook-variable", f"It reads {names[0]}."
                return Miss(example, failure, answer.printed.getvalue())
        return None
