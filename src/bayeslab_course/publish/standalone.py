"""`bayeslab bundle --standalone`: each lesson as one notebook that needs no bayeslab."""

import base64
from pathlib import Path

import nbformat

from bayeslab.locations import CHECKS_FILE, QUIZ_FILE
from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically, zipped
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson
from bayeslab_course.course.originals import digest
from bayeslab_course.intake.matching import STANDALONE_HEADING
from bayeslab_course.judge.results import read_graded
from bayeslab_course.publish.contents import current_release, refuse_leaks, students_package

SETUP = """\
{heading}
# It holds the lesson's checks, hints, figures and data. Put none of your own code here: the grader ignores it.
def _unpack(packed):
    import base64, io, os, pathlib, sys, tempfile, zipfile

    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return
    folder = pathlib.Path(tempfile.mkdtemp(prefix="bayeslab-"))
    zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall(folder)
    sys.path.insert(0, str(folder))
    for file in (path for path in folder.glob("beside/**/*") if path.is_file()):
        if not (copy := file.relative_to(folder / "beside")).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())


_unpack("{packed}")"""


def standalone_notebooks(course: Course, lessons: list[str]) -> dict[str, bytes]:
    """By file name."""
    everything = students_package()
    package = {name: content for name, content in everything.items() if "/lessons/" not in name}
    releases = {lesson: current_release(course, lesson) for lesson in lessons}
    refuse_leaks(
        course,
        package
        | {f"{lesson}/{n}": c for lesson, files in releases.items() for n, c in files.items()},
    )
    notebooks = {}
    for lesson, released in releases.items():
        # The package's checks serve a lesson from before definitions existed.
        files = package | {
            name: content for name, content in everything.items() if f"/lessons/{lesson}/" in name
        }
        notebook = Lesson.read(course.release(lesson)).notebook
        for name, content in released.items():
            if name != f"{lesson}.ipynb":
                files[
                    f"bayeslab/lessons/{lesson}/{name}"
                    if name in (CHECKS_FILE, QUIZ_FILE)
                    else f"beside/{name}"
                ] = content
        source = SETUP.format(
            heading=STANDALONE_HEADING, packed=base64.b64encode(zipped(files)).decode()
        )
        folded = {
            "cellView": "form",
            "jupyter": {"source_hidden": True},
            "editable": False,
            "deletable": False,
        }
        first_code = next(at for at, cell in enumerate(notebook.cells) if cell.cell_type == "code")
        notebook.cells.insert(
            first_code, nbformat.v4.new_code_cell(source, id="standalone-setup", metadata=folded)
        )
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
        notebook.metadata.bayeslab = {
            "standalone": digest(".ipynb", nbformat.writes(notebook).encode())
        }
        notebooks[f"{lesson}.ipynb"] = f"{nbformat.writes(notebook)}\n".encode()
    return notebooks


def write_standalone(course: Course, lessons: list[str], folder: Path) -> None:
    if folder.is_file() or folder.suffix.lower() == ".zip":
        raise CourseError(
            f"With --standalone, -o names a folder, which {folder} is not. Try -o notebooks."
        )
    notebooks = standalone_notebooks(course, lessons)
    for path in (folder / name for name in notebooks):
        if path.exists() and not _is_unanswered_standalone(path):
            raise CourseError(
                f"{path} is there already, and may hold someone's work. Name another folder."
            )
    for name, content in notebooks.items():
        write_atomically(folder / name, content)


def _is_unanswered_standalone(path: Path) -> bool:
    """Each carries the digest that its cells had."""
    notebook = read_graded(path)
    return notebook.get("metadata", {}).get("bayeslab", {}).get("standalone") == digest(
        path.name, path.read_bytes()
    )
