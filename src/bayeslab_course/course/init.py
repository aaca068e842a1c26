"""`bayeslab init`: a new course directory, from the installed package."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from bayeslab_course.common.errors import CourseError
from bayeslab_course.course.folder import Course

# hatch_build.py puts these into the wheel.
COURSE_FILES = (
    "source",
    "release",
    "sample_answers",
    "data",
    "docs",
    "autograded/README.md",
    "nbgrader_config.py",
    ".gitignore",
)


def create_course(target: Path) -> Course:
    target = target.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise CourseError(f"{target} exists and is not an empty folder. Name a new one.")
    package = Path(__file__).resolve().parents[1]
    origin = package / "course_files" if (package / "course_files").is_dir() else package.parents[1]
    target.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target) as staging:
        for name in COURSE_FILES:
            copy = Path(staging, name)
            copy.parent.mkdir(exist_ok=True)
            if (origin / name).is_dir():
                shutil.copytree(
                    origin / name, copy, ignore=shutil.ignore_patterns(".*", "__pycache__")
                )
            else:
                shutil.copyfile(origin / name, copy)
        for finished in list(Path(staging).iterdir()):
            finished.rename(target / finished.name)
    (target / "submitted").mkdir()
    return Course(target)
