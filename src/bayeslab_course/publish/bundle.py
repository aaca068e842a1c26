"""`bayeslab bundle`: a zip with all that a student needs, and no answers."""

import json
from pathlib import Path

from bayeslab.locations import CHECKS_FILE, QUIZ_FILE
from bayeslab_course.authoring.leaks import find_leaks, find_sample_leaks, readable_text
from bayeslab_course.authoring.release import release_files
from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically, zipped
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson
from bayeslab_course.exercises.samples import read_samples
from bayeslab_course.publish.files import (
    filled_in,
    read_tree,
    require_zip,
    requirements,
    students_package,
)

FOLDER = "bayeslab-lessons"
STUDENTS_NEED = (
    "cycler ipykernel ipython ipywidgets jupyterlab matplotlib mlxtend numpy pandas platformdirs "
    "pooch rich scikit-learn scipy seaborn"
)


def write_bundle(course: Course, lessons: list[str], target: Path) -> None:
    require_zip(target)
    files = students_package("src") | _releases(course, lessons) | _instructions(lessons)
    _refuse_leaks(course, files)
    write_atomically(target, zipped({f"{FOLDER}/{name}": data for name, data in files.items()}))


def _releases(course: Course, lessons: list[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for lesson in lessons:
        released = read_tree(course.release(lesson).parent, f"release/{lesson}")
        for name, content in release_files(course, lesson).items():
            if released.get(f"release/{lesson}/{name}", b"").split() != content.split():
                raise CourseError(
                    f"The release of {lesson} is not current. Run `bayeslab release {lesson}`."
                )
        files |= released
        # Also in the package, for a notebook that is taken out of its folder.
        for name in (CHECKS_FILE, QUIZ_FILE):
            if copy := released.get(f"release/{lesson}/{name}"):
                files[f"src/bayeslab/lessons/{lesson}/{name}"] = copy
    return files


def _instructions(lessons: list[str]) -> dict[str, bytes]:
    needs = [line for name, line in requirements().items() if name in STUDENTS_NEED.split()]
    conda = "\n".join(f"  - {requirement}" for requirement in needs)
    return filled_in("bundle_files", pip=json.dumps(needs), conda=conda, first=lessons[0])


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
