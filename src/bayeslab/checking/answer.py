"""The one door to a student's code: copies of plain data go in, and plain data comes out."""

import builtins
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayeslab.checking.failure import NOT_ATTEMPTED, RAISES, WRONG_VALUE, Failure
from bayeslab.checking.plain import ATOL, RTOL, is_finite, same, shape_of, to_plain, write_out
from bayeslab.checking.rules import reach_of, watch_estimators

KEPT_OUTPUT = 600  # characters


class Answer:
    """A student's function or class. Call it, or `fit` it, then ask what the result `equals`."""

    def __init__(
        self, name: str, target: Any, allows: Collection[str] = (), bans: Collection[str] = ()
    ) -> None:
        self.name = name
        self.reach = reach_of(target)
        self.printed = _Printed()
        self.results: list[Result] = []
        self._target = target
        self._allows = allows
        self._banned = sorted(self.reach.library_names & set(bans))
        self._steps: list[_Step] = []
        self._models = 0

    def __call__(self, *args: Any, **kwargs: Any) -> "Result":
        return self._result(_Step(self.name, args, kwargs), lambda: self._target)

    def fit(self, X: Any, y: Any, **parameters: Any) -> "Model":
        """Make an object with these parameters and fit it."""
        self._models += 1
        label = "model" if self._models == 1 else f"model{self._models}"
        made = self._run(_Step(f"{label} = {self.name}", (), parameters), lambda: self._target)
        return Model(self, made, label).fit(X, y)

    def transcript(self) -> str:
        """The latest result's code, after the steps that made and fitted objects."""
        setup = [step for step in self._steps[:-1] if not step.is_result]
        return "\n".join(step.code() for step in [*setup[-6:], *self._steps[-1:]])

    def _result(self, step: "_Step", find: Callable[[], Any]) -> "Result":
        step.is_result = True
        result = Result(self, self._run(step, find))
        self.results.append(result)
        return result

    def _run(self, step: "_Step", find: Callable[[], Any]) -> Any:
        self._steps.append(step)
        if self._banned:
            raise Failure("wraps-library", f"It uses {self._banned[0]}.")
        given = (step.args or (), step.kwargs)
        args, kwargs = copies = deepcopy(given)
        with (
            _unattended(self.printed),
            self.reach.without_outside_data() as hidden,
            watch_estimators(self._allows) as estimators,
        ):
            try:
                value = find() if step.args is None else find()(*args, **kwargs)
                value = to_plain(value) if step.is_result else value
            except (Exception, SystemExit) as error:
                raise self._explain(error, step, hidden) from None
        if estimators:
            raise Failure("wraps-library", f"It uses scikit-learn's {estimators[0]}.")
        if not _unchanged(copies, given):
            raise Failure("changes-input", code=self.transcript())
        return value

    def _explain(self, error: BaseException, step: "_Step", hidden: Collection[str]) -> Failure:
        detail = f"{type(error).__name__}: {str(error)[:300]}"
        if isinstance(error, _AskedForInput):
            mistake, detail = "asks-for-input", ""
        elif isinstance(error, NotImplementedError):
            mistake, detail = NOT_ATTEMPTED, ""
        elif isinstance(error, NameError) and error.name in hidden:
            mistake, detail = "notebook-variable", f"It reads {error.name}."
        elif type(error) is NameError:
            mistake = "undefined-name"
        elif isinstance(error, AttributeError) and step.args is None:
            mistake = "missing-attribute"
        else:
            mistake = RAISES
        line = None
        for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
            if frame.f_globals.get("__name__") == "__main__":
                code, line = frame.f_code, number
                source = linecache.getline(code.co_filename, line).strip()
                detail = f"Line {line} of your cell, in {code.co_name}:\n    {source}\n{detail}"
                break
        return Failure(mistake, detail.strip(), self.transcript(), error=error, line=line)


class Model:
    """One object of a student's class."""

    def __init__(self, answer: Answer, instance: Any, label: str) -> None:
        self._answer, self._instance, self._label = answer, instance, label

    def fit(self, X: Any, y: Any) -> "Model":
        self._answer._run(_Step(f"{self._label}.fit", (X, y), {}), lambda: self._instance.fit)
        return self

    def predict(self, X: Any) -> "Result":
        return self.call("predict", X)

    def call(self, method: str, *args: Any, **kwargs: Any) -> "Result":
        step = _Step(f"{self._label}.{method}", args, kwargs)
        return self._answer._result(step, lambda: getattr(self._instance, method))

    def read(self, attribute: str) -> "Result":
        step = _Step(f"{self._label}.{attribute}", None, {})
        return self._answer._result(step, lambda: getattr(self._instance, attribute))


@dataclass
class Result:
    """What an answer returned, as plain data."""

    answer: Answer
    value: Any
    examined: bool = False

    def equals(self, expected: Any, rtol: float = RTOL, atol: float = ATOL) -> None:
        """Fail unless the value is `expected`: floats within the tolerance, all else exactly."""
        self.examined = True
        expected = to_plain(expected)
        if same(self.value, expected, rtol, atol):
            return
        got, mistake = write_out(self.value), WRONG_VALUE
        if self.value is None:
            mistake = "returns-none"
        elif shape_of(self.value) != shape_of(expected):
            mistake = "shape"
            got += f"\nIts shape is {shape_of(self.value)}, not {shape_of(expected)}."
        elif is_finite(expected) and not is_finite(self.value):
            mistake = "not-finite"
        raise Failure(mistake, code=self.answer.transcript(), expected=write_out(expected), got=got)


@dataclass
class _Step:
    head: str
    args: tuple[Any, ...] | None  # None when an attribute is read
    kwargs: dict[str, Any]
    is_result: bool = False

    def code(self) -> str:
        if self.args is None:
            return self.head
        parts = [*map(_literal, self.args), *(f"{k}={_literal(v)}" for k, v in self.kwargs.items())]
        joint = ", " if sum(map(len, parts)) < 70 else ",\n" + " " * (len(self.head) + 1)
        return f"{self.head}({joint.join(parts)})"


def _literal(value: Any) -> str:
    text = write_out(to_plain(value), digits=12)
    return f"np.array({text})" if isinstance(value, np.ndarray) else text


def _unchanged(copy: Any, original: Any) -> bool:
    if isinstance(original, np.ndarray) and original.dtype != object:
        return copy.shape == original.shape and copy.tobytes() == original.tobytes()
    if isinstance(original, list | tuple):
        return len(copy) == len(original) and all(map(_unchanged, copy, original))
    if isinstance(original, dict):
        return _unchanged(list(copy.items()), list(original.items()))
    if callable(original):
        return True
    labelled = type(original).__module__.startswith("pandas")
    return (
        bool(original.equals(copy)) if labelled else same(to_plain(copy), to_plain(original), 0, 0)
    )


class _Printed(io.StringIO):
    """Keeps the start of what an answer prints."""

    def write(self, text: str) -> int:
        super().write(text[: KEPT_OUTPUT - self.tell()])
        return len(text)


class _AskedForInput(EOFError):
    pass


def _refuse_input(prompt: object = "") -> str:
    raise _AskedForInput


@contextmanager
def _unattended(printed: _Printed) -> Iterator[None]:
    """Prints and warnings cost no marks, input() never waits, and the built-ins come back whole."""
    live = vars(builtins)
    saved, live["input"] = dict(live), _refuse_input
    try:
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            yield
    finally:
        live.update(saved)
