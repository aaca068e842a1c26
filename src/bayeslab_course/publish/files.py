"""The files that go into a published zip, by their paths in it."""

import re
from importlib import metadata
from pathlib import Path
from string import Template

import bayeslab
from bayeslab.locations import CHECKS_FILE, QUIZ_FILE, SMALL_SETS, packaged_files
from bayeslab_course.common.errors import CourseError


def require_zip(target: Path) -> None:
    if target.suffix.lower() != ".zip":
        raise CourseError(
            f"{target} is not the name of a zip file. Try -o {target.stem or 'lessons'}.zip."
        )


def read_tree(folder: Path, prefix: str) -> dict[str, bytes]:
    paths = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        f"{prefix}/{name.as_posix()}": path.read_bytes()
        for name, path in paths.items()
        if not any(part.startswith((".", "__pycache__", "course_files")) for part in name.parts)
    }


def students_package(prefix: str) -> dict[str, bytes]:
    package = Path(bayeslab.__file__).parent
    beside = [path for name in (CHECKS_FILE, QUIZ_FILE) for path in packaged_files(name)]
    lessons = {
        f"{prefix}/bayeslab/lessons/{path.parent.name}/{path.name}": path.read_bytes()
        for path in beside
    }
    return (
        read_tree(package, f"{prefix}/bayeslab")
        | read_tree(SMALL_SETS, f"{prefix}/bayeslab/data")
        | lessons
    )


def requirements() -> dict[str, str]:
    """What bayeslab needs without any extra, by the package's name."""
    lines = [line for line in metadata.requires("bayeslab") or () if ";" not in line]
    return {re.split(r"[<>=]", line)[0]: line for line in lines}


def filled_in(folder: str, **values: str) -> dict[str, bytes]:
    """The templates in a folder beside this file."""
    values["version"] = metadata.version("bayeslab")
    return {
        path.stem: Template(path.read_text(encoding="utf-8")).substitute(values).encode()
        for path in Path(__file__).with_name(folder).glob("*.in")
    }
