"""Each module here lists hints, examples and known mistakes as `EXERCISES`."""

import pkgutil
from functools import cache
from importlib import import_module

from bayeslab.checking.exercise import Exercise


@cache
def all_exercises() -> dict[str, Exercise]:
    modules = (
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return {each.name: each for module in modules for each in getattr(module, "EXERCISES", ())}


def find(name: str) -> Exercise:
    """An instructor's own exercise needs no entry: it then has the general rules only."""
    return all_exercises().get(name) or Exercise(name)
