"""Keeps one cell's damage from the others: above all, from the things that tests rely on.

This runs in the student's process. It stops accidents and simple cheats, not a determined forger.
"""

import ast
import builtins
import linecache
import sys
import warnings
from contextlib import suppress
from operator import is_
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

ALWAYS_GUARDED = ("builtins", "math", "numpy", "numpy.linalg", "numpy.random", "numpy.testing")
IMMUTABLE_TYPE = 1 << 8


def load(imports: tuple[str, ...]) -> list[Any]:
    """Import these names. One that fails is left for its cell to report."""
    found = []
    for name in (*ALWAYS_GUARDED, *imports):
        for spelling in (name, name.replace(":", ".")):
            try:
                found += [resolve_name(spelling), sys.modules[name.partition(":")[0]]]
                break
            except (ImportError, AttributeError):
                continue
    return found


def run_each(cell: str, statements: list[int], namespace: dict[str, Any]) -> None:
    """Run these top-level statements of a cell, going on after any that fails."""
    filename, body = f"<cell {hash(cell)}>", ast.parse(cell).body
    linecache.cache[filename] = (len(cell), None, cell.splitlines(keepends=True), filename)
    for index in statements:
        with suppress(Exception, SystemExit):
            exec(compile(ast.Module([body[index]], []), filename, "exec"), namespace)


class Guard:
    """Made after the setup cell, before any student's code has run."""

    def __init__(self, imports: tuple[str, ...], namespace: dict[str, Any]) -> None:
        import numpy

        ours = [m for name, m in sys.modules.items() if name.startswith("bayeslab.checking")]
        classes = [v for m in ours for v in vars(m).values() if isinstance(v, type)]
        things = [*load(imports), *ours, *classes]
        things += [base for t in things for base in (t if isinstance(t, type) else type(t)).__mro__]
        changeable = {
            id(thing): thing
            for thing in things
            if hasattr(thing, "__dict__")
            and not (isinstance(thing, type) and thing.__flags__ & IMMUTABLE_TYPE)
        }
        self._saved = [(thing, dict(vars(thing))) for thing in changeable.values()]
        self._modules = {m.__name__: m for m, _ in self._saved if isinstance(m, ModuleType)}
        self._namespace = namespace
        self._setup = {
            name: value
            for name, value in namespace.items()
            if _is_tool(value) and not name.startswith("_")
        }
        self._builtins = dict(vars(builtins))
        self._numpy, self._errors = numpy, numpy.geterr()
        self._streams = sys.stdout, sys.stderr
        self._recursion_limit = sys.getrecursionlimit()

    def restore(self) -> None:
        builtins.__dict__.update(self._builtins)
        sys.modules.update(self._modules)
        for thing, saved in self._saved:
            now = vars(thing)
            if len(now) != len(saved) or not all(map(is_, now.values(), saved.values())):
                _put_back(thing, saved)
        for name, value in self._setup.items():
            # A student's own function or module of this name stays: the answer may call it.
            if name == "bayeslab" or not _is_tool(self._namespace.get(name)):
                self._namespace[name] = value
        sys.stdout, sys.stderr = self._streams
        sys.setrecursionlimit(self._recursion_limit)
        self._numpy.seterr(**self._errors)
        warnings.simplefilter("ignore")


def _is_tool(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _put_back(thing: Any, saved: dict[str, Any]) -> None:
    now = dict(vars(thing))
    for name, value in saved.items():
        if name not in now or now[name] is not value:
            setattr(thing, name, value)
    if not isinstance(thing, ModuleType):  # modules gain names as their parts are imported
        for name in now.keys() - saved.keys():
            delattr(thing, name)
