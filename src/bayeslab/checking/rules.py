"""The rules that every exercise states: from scratch, and no use of the lesson's variables."""

import ast
import builtins
import dis
import inspect
import linecache
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain
from numbers import Number
from types import CodeType, FunctionType, ModuleType
from typing import Any

# These recode labels and learn nothing that an exercise asks for.
ALWAYS_ALLOWED = ("LabelEncoder", "LabelBinarizer")


@dataclass(frozen=True)
class Rules:
    allows: tuple[str, ...] = ()  # scikit-learn estimators that may be used
    bans: tuple[str, ...] = ()  # routines that may not
    lesson_variables: frozenset[str] = frozenset()
    students_own: frozenset[str] = frozenset()  # only the grader, which reads the notebook, knows


@dataclass
class Reach:
    """What an answer's code, and the notebook helpers that it calls, refer to."""

    cell: str = ""  # the file name under which the answer was compiled
    namespace: dict[str, Any] = field(default_factory=dict)
    outside_variables: set[str] = field(default_factory=set)
    library_names: set[str] = field(default_factory=set)

    def outside_data(self) -> dict[str, Any]:
        found = {n: self.namespace[n] for n in self.outside_variables if n in self.namespace}
        return {n: v for n, v in found.items() if not (callable(v) or isinstance(v, ModuleType))}

    def lesson_variables(self, rules: Rules) -> dict[str, bool]:
        return {
            name: isinstance(value, Number | str)
            for name, value in self.outside_data().items()
            if name in rules.lesson_variables
        }

    @contextmanager
    def without_lesson_data(self, rules: Rules) -> Iterator[Collection[str]]:
        """Hide the lesson's data, and leftovers such as `sum = 0` that cover a built-in.

        Numbers and text stay: a student's own constant may have the name of one of the lesson's.
        """
        numbers = self.lesson_variables(rules)
        hidden = {
            name: value
            for name, value in self.outside_data().items()
            if name not in rules.students_own
            and (hasattr(builtins, name) or numbers.get(name) is False)
        }
        for name in hidden:
            del self.namespace[name]
        try:
            yield rules.lesson_variables - rules.students_own
        finally:
            self.namespace.update(hidden)


def reach_of(answer: object) -> Reach:
    reach, seen, cells = Reach(), set(), set()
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
            reach.namespace, reach.cell = item.__globals__, reach.cell or item.__code__.co_filename
            cells.add(item.__code__.co_filename)
            for step in _instructions(item.__code__):
                if step.opname == "LOAD_GLOBAL":
                    reach.outside_variables.add(step.argval)
                    pending.append(item.__globals__.get(step.argval))
                elif step.opname in ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD"):
                    reach.library_names.add(step.argval)
    for cell in cells if reach.outside_data() else ():
        reach.outside_variables -= _assigned_in_cell(cell)
    return reach


@lru_cache(maxsize=64)
def _instructions(code: CodeType) -> list[dis.Instruction]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*dis.get_instructions(code), *chain.from_iterable(map(_instructions, inner))]


def _assigned_in_cell(filename: str) -> set[str]:
    with suppress(SyntaxError):
        cell = compile(ast.parse("".join(linecache.getlines(filename))), filename, "exec")
        return {step.argval for step in dis.get_instructions(cell) if step.opname == "STORE_NAME"}
    return set()


_touched: list[set[type]] = []  # a set for each watch that is open


def _note_use(estimator: object, attribute: str) -> Any:
    for kinds in _touched:
        kinds.add(type(estimator))
    return object.__getattribute__(estimator, attribute)


@contextmanager
def hook_estimators() -> Iterator[None]:
    """Setting the hook is slow, so a process that makes many calls may hold this open."""
    from sklearn.base import BaseEstimator

    if vars(BaseEstimator).get("__getattribute__") is _note_use:
        yield
        return
    BaseEstimator.__getattribute__ = _note_use
    try:
        yield
    finally:
        del BaseEstimator.__getattribute__


@contextmanager
def watch_estimators(allowed: Collection[str]) -> Iterator[list[str]]:
    """After the block, the list names the scikit-learn estimators that were touched inside it."""
    used: list[str] = []
    _touched.append(set())
    try:
        with hook_estimators():
            yield used
    finally:
        for kind in _touched.pop():
            # A student's own class may inherit from BaseEstimator, which has no `fit`.
            theirs = [base for base in kind.__mro__ if base.__module__.startswith("sklearn")]
            if any("fit" in vars(base) for base in theirs):
                used.append(theirs[0].__name__)
        used[:] = sorted(set(used) - {*allowed, *ALWAYS_ALLOWED})
