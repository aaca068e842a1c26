"""Runs a hidden test, and leaves a receipt for the grader."""

import builtins
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display

from bayeslab import exercises
from bayeslab.checking import RECEIPT
from bayeslab.checking.answer import Answer
from bayeslab.checking.failure import Failure, PlainError


class HiddenTestFailed(PlainError):
    pass


def hidden_test(name: str, target: Any) -> Callable[[Callable[[Answer], None]], None]:
    """Run the decorated function at once, on the answer `target` to the exercise `name`.

    The function sees `np` and the built-ins, and nothing of the notebook.
    """
    exercise = exercises.find(name)

    def run(test: Callable[[Answer], None]) -> None:
        answer = exercise.wrap(target)
        try:
            FunctionType(test.__code__, {"__builtins__": builtins, "np": np})(answer)
        except Failure as failure:
            miss = exercise.diagnose(target)
            likely = miss.failure if miss else failure
            error = type(likely.error).__name__ if likely.error else None
            _leave_receipt(passed=False, mistake=likely.mistake, line=likely.line, error=error)
            lines = [f"{label}: {text[:1500]}" for label, text in failure.evidence()]
            raise HiddenTestFailed(
                "\n".join([exercise.sentence(likely.mistake) or "", *lines])
            ) from None
        if not answer.results or not all(result.examined for result in answer.results):
            raise RuntimeError(f"A test of {name} cannot fail: call .equals() on every result.")
        _leave_receipt(passed=True)

    return run


def _leave_receipt(passed: bool, **facts: object) -> None:
    if get_ipython() is not None:
        text = "Passed." if passed else "Failed."
        display({"text/plain": text, RECEIPT: {"passed": passed, **facts}}, raw=True)
