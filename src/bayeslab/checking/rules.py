"""The rules that every exercise states: from scratch, and no use of the lesson's variables."""

import ast
import builtins
import dis
import inspect
import linecache
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from numbers import Number
from types import CodeType, FunctionType, ModuleType
from typing import Any

# These recode labels and learn nothing that an exercise asks for.
ALWAYS_ALLOWED = ("LabelEncoder", "LabelBinarizer")


@dataclass
class Reach:
    """What an answer's code, and the notebook helpers that it calls, refer to."""

    namespace: dict[str, Any] = field(default_factory=dict)
    outside_variables: set[str] = field(default_factory=set)
    library_names: set[str] = field(default_factory=set)

    def outside_values(self) -> dict[str, Any]:
        found = {n: self.namespace[n] for n in self.outside_variables if n in self.namespace}
        return {n: v for n, v in found.items() if not (callable(v) or isinstance(v, ModuleType))}

    def outside_numbers(self) -> list[str]:
        """Names that look like the lesson's numbers rather than the student's constants."""
        return sorted(
            name
            for name, value in self.outside_values().items()
            if isinstance(value, Number) and name.islower() and not 0 < abs(value) < 1e-3  # type: ignore[arg-type]
        )

    @contextmanager
    def without_outside_data(self) -> Iterator[Collection[str]]:
        """Hide data from other cells, and leftovers such as `sum = 0` that cover a built-in.

        Other numbers and text stay: they may be the student's own constants.
        """
        hidden = {
            name: value
            for name, value in self.outside_values().items()
            if hasattr(builtins, name) or not isinstance(value, Number | str)
        }
        for name in hidden:
            del self.namespace[name]
        try:
            yield hidden
        finally:
            self.namespace.update(hidden)


def reach_of(answer: object) -> Reach:
    reach, seen, own_names = Reach(), set(), set()
    pending = [answer]
    while pending:
        item = pending.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, staticmethod | classmethod):
            pending.append(item.__func__)
        elif isinstance(item, partial):
            pending.append(item.func)
        elif getattr(item, "__module__", None) != "__main__":
            if inspect.isroutine(item) or inspect.isclass(item):
                reach.library_names.add(getattr(item, "__name__", ""))
        elif inspect.isclass(item):
            pending += [*item.__bases__, *vars(item).values()]
        elif isinstance(item, FunctionType):
            reach.namespace = item.__globals__
            own_names |= _assigned_in_cell(item.__code__.co_filename)
            for step in _instructions(item.__code__):
                if step.opname == "LOAD_GLOBAL":
                    reach.outside_variables.add(step.argval)
                    pending.append(item.__globals__.get(step.argval))
                elif step.opname in ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD"):
                    reach.library_names.add(step.argval)
    reach.outside_variables -= own_names
    return reach


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _assigned_in_cell(filename: str) -> set[str]:
    with suppress(SyntaxError):
        cell = compile(ast.parse("".join(linecache.getlines(filename))), filename, "exec")
        return {step.argval for step in dis.get_instructions(cell) if step.opname == "STORE_NAME"}
    return set()


@contextmanager
def watch_estimators(allowed: Collection[str]) -> Iterator[list[str]]:
    """Collect the names of the scikit-learn estimators that are touched inside the block."""
    from sklearn.base import BaseEstimator

    used: list[str] = []

    def note_use(estimator: object, attribute: str) -> Any:
        # A student's own class may inherit from BaseEstimator, which has no `fit`.
        theirs = [kind for kind in type(estimator).__mro__ if kind.__module__.startswith("sklearn")]
        if not used and any("fit" in vars(kind) for kind in theirs):
            name = theirs[0].__name__
            if name not in allowed and name not in ALWAYS_ALLOWED:
                used.append(name)
        return object.__getattribute__(estimator, attribute)

    BaseEstimator.__getattribute__ = note_use
    try:
        yield used
    finally:
        del BaseEstimator.__getattribute__
