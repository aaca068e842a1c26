"""What is published, as files by their paths."""

import re
from importlib import metadata
from pathlib import Path
from string import Template

import bayeslab
from bayeslab.locations import CHECKS_FILE, QUIZ_FILE, SMALL_SETS, packaged_files
from bayeslab_course.authoring.leaks import leaks_in, readable_text
from bayeslab_course.authoring.release import release_files
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson
from bayeslab_course.exercises.samples import read_samples


def require_zip(target: Path) -> None:
    if target.suffix.lower() != ".zip":
        raise CourseError(
            f"{target} is not the name of a zip file. Try -o {target.stem or 'lessons'}.zip."
        )


def read_tree(folder: Path, prefix: str = "") -> dict[str, bytes]:
    paths = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        prefix + name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if not any(part.startswith((".", "__pycache__", "course_files")) for part in name.parts)
    }


def students_package(prefix: str = "") -> dict[str, bytes]:
    prefix, beside = (
        f"{prefix}bayeslab/",
        [path for name in (CHECKS_FILE, QUIZ_FILE) for path in packaged_files(name)],
    )
    lessons = {
        f"{prefix}lessons/{path.parent.name}/{path.name}": path.read_bytes() for path in beside
    }
    return (
        read_tree(Path(bayeslab.__file__).parent, prefix)
        | read_tree(SMALL_SETS, f"{prefix}data/")
        | lessons
    )


def current_release(course: Course, lesson: str) -> dict[str, bytes]:
    released = read_tree(course.release(lesson).parent)
    for name, content in release_files(course, lesson).items():
        if released.get(name, b"").split() != content.split():
            raise CourseError(
                f"The release of {lesson} is not current. Run `bayeslab release {lesson}`."
            )
    return released


def refuse_leaks(course: Course, files: dict[str, bytes]) -> None:
    """Look for the secrets of every lesson, not only of those that are published."""
    texts = {name: readable_text(name, content) for name, content in files.items()}
    for lesson in (Lesson.read(course.source(name)) for name in course.lessons()):
        if leak := next(leaks_in(texts, lesson, read_samples(course, lesson)), None):
            raise CourseError(f"Nothing was written: {leak}. Remove it first.")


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
