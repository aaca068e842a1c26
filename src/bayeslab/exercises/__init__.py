"""Each module here lists hints, examples and known mistakes as `EXERCISES`."""

import pkgutil
from dataclasses import replace
from functools import cache
from importlib import import_module

from bayeslab.checking.exercise import Exercise
from bayeslab.exercises.lesson_variables import LESSON_VARIABLES


@cache
def all_exercises() -> dict[str, Exercise]:
    found = {}
    for module in pkgutil.iter_modules(__path__):
        names = frozenset(LESSON_VARIABLES.get(module.name.partition("_")[0], "").split())
        for each in getattr(import_module(f"{__name__}.{module.name}"), "EXERCISES", ()):
            found[each.name] = replace(each, lesson_variables=names)
    return found


def find(name: str) -> Exercise:
    """An instructor's own exercise needs no entry: it then has the general rules only."""
    return all_exercises().get(name) or Exercise(name)
