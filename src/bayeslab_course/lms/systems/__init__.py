"""One adapter for each learning management system. Each file here with a `SYSTEM` is found by itself."""

import pkgutil
from importlib import import_module

from bayeslab_course.lms.systems.base import System

_modules = [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
SYSTEMS: list[System] = sorted(
    (module.SYSTEM for module in _modules if hasattr(module, "SYSTEM")),
    key=lambda system: system.looseness,
)


def system_named(name: str) -> System | None:
    return next((system for system in SYSTEMS if system.name.lower() == name.lower()), None)
