"""`bayeslab bundle`: a zip with all that a student needs, and no answers."""

import json
from pathlib import Path

from bayeslab.locations import CHECKS_FILE, QUIZ_FILE
from bayeslab_course.common.files import write_atomically, zipped
from bayeslab_course.course import Course
from bayeslab_course.publish.contents import (
    current_release,
    filled_in,
    read_tree,
    refuse_leaks,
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
    files = students_package("src/") | _releases(course, lessons) | _instructions(lessons)
    files |= read_tree(course.root / "guides", "guides/")
    refuse_leaks(course, files)
    write_atomically(target, zipped({f"{FOLDER}/{name}": data for name, data in files.items()}))


def _releases(course: Course, lessons: list[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for lesson in lessons:
        released = current_release(course, lesson)
        files |= {f"release/{lesson}/{name}": content for name, content in released.items()}
        # Also in the package, for a notebook that is taken out of its folder.
        for name in (CHECKS_FILE, QUIZ_FILE):
            if copy := released.get(name):
                files[f"src/bayeslab/lessons/{lesson}/{name}"] = copy
    return files


def _instructions(lessons: list[str]) -> dict[str, bytes]:
    needs = [line for name, line in requirements().items() if name in STUDENTS_NEED.split()]
    conda = "\n".join(f"  - {requirement}" for requirement in needs)
    return filled_in("bundle_files", pip=json.dumps(needs), conda=conda, first=lessons[0])
