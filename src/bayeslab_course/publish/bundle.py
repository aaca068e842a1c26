"""`bayeslab bundle`: a zip with all that a student needs, and no answers."""

import io
import json
import re
from importlib import metadata
from pathlib import Path
from string import Template
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat

import bayeslab
from bayeslab.datasets import SMALL_SETS
from bayeslab_course.authoring.leaks import find_leaks, find_sample_leaks, readable_text
from bayeslab_course.authoring.samples import read_samples
from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.course.conversion import build_release
from bayeslab_course.course.lesson import Lesson

FOLDER = "bayeslab-lessons"
STUDENTS_NEED = (
    "cycler ipykernel ipython ipywidgets jupyterlab matplotlib mlxtend numpy pandas platformdirs "
    "pooch rich scikit-learn scipy seaborn"
)


def write_bundle(course: Course, lessons: list[str], target: Path) -> None:
    if target.suffix.lower() != ".zip":
        raise CourseError(f"{target} is not the name of a zip file. Try -o lessons.zip.")
    files = _releases(course, lessons) | _package() | _instructions(lessons)
    _refuse_leaks(course, files)
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            entry = ZipInfo(f"{FOLDER}/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    write_atomically(target, content.getvalue())


def _releases(course: Course, lessons: list[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for lesson in lessons:
        release = course.release(lesson)
        current = nbformat.writes(build_release(course, lesson))
        if not release.is_file() or nbformat.writes(Lesson.read(release).notebook) != current:
            raise CourseError(
                f"The release of {lesson} is not current. Run `bayeslab release {lesson}`."
            )
        files |= _read_tree(release.parent, f"release/{lesson}")
    return files


def _package() -> dict[str, bytes]:
    package = Path(bayeslab.__file__).parent
    return _read_tree(package, "src/bayeslab") | _read_tree(SMALL_SETS, "src/bayeslab/data")


def _instructions(lessons: list[str]) -> dict[str, bytes]:
    needs = [
        requirement
        for requirement in metadata.requires("bayeslab") or ()
        if ";" not in requirement and re.split(r"[<>=]", requirement)[0] in STUDENTS_NEED.split()
    ]
    values = {
        "version": metadata.version("bayeslab"),
        "pip": json.dumps(needs),
        "conda": "\n".join(f"  - {requirement}" for requirement in needs),
        "first": lessons[0],
    }
    return {
        path.stem: Template(path.read_text(encoding="utf-8")).substitute(values).encode()
        for path in Path(__file__).with_name("bundle_files").glob("*.in")
    }


def _read_tree(folder: Path, prefix: str) -> dict[str, bytes]:
    paths = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        f"{prefix}/{name.as_posix()}": path.read_bytes()
        for name, path in paths.items()
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def _refuse_leaks(course: Course, files: dict[str, bytes]) -> None:
    """Look for the secrets of every lesson, not only of those in the bundle."""
    texts = {name: readable_text(name, content) for name, content in files.items()}
    for lesson in (Lesson.read(course.source(name)) for name in course.lessons()):
        samples = read_samples(course, lesson)
        for name, text in texts.items():
            if leaks := find_leaks(lesson, text) + find_sample_leaks(samples, text):
                raise CourseError(
                    f"No bundle was written: {name} holds {leaks[0]}. Remove it first."
                )
