"""What nbgrader needs of its environment and its config."""

import os
import sysconfig
from pkgutil import resolve_name


def put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails in an environment that is not activated."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path


def as_classes(names: list[str | type]) -> list[type]:
    """nbgrader's lists of preprocessors may hold classes or their dotted names."""
    return [resolve_name(name) if isinstance(name, str) else name for name in names]
