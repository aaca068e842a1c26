"""A course directory: its lessons, its settings and its gradebook."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bayeslab_course.common.errors import CourseError
from bayeslab_course.common.files import write_atomically
from bayeslab_course.course.lock import course_lock
from bayeslab_course.course.settings import put_scripts_on_path

if TYPE_CHECKING:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config import Config

CONFIG_FILE = "nbgrader_config.py"
STAMP = "timestamp.txt"
# The exchange puts these beside a submission, and finds the way back for feedback by them.
EXCHANGE_FILES = (STAMP, "submission_secret.txt")


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        """The course that the working directory is, or is in."""
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / CONFIG_FILE).is_file() and (folder / "source").is_dir():
                return cls(folder)
        raise CourseError(
            f"This is not a course directory: it has no {CONFIG_FILE} and source/. "
            "Change to one, or make one with `bayeslab init DIR`."
        )

    def lessons(self, wanted: str | None = None) -> list[str]:
        """Every lesson, or only the one that `wanted` names."""
        if wanted is not None:
            return [self.lesson(wanted)]
        folders = sorted((self.root / "source").iterdir())
        return [folder.name for folder in folders if self.source(folder.name).is_file()]

    def lesson(self, wanted: str) -> str:
        """The lesson with this folder name or number."""
        name, lessons = Path(wanted).name.lower().removesuffix(".ipynb"), self.lessons()
        found = [each for each in lessons if name.zfill(2) in (each.lower(), each.split("-")[0])]
        if len(found) != 1:
            raise CourseError(
                f"There is no lesson {wanted!r}. Choose one of: {', '.join(lessons)}."
            )
        return found[0]

    def source(self, lesson: str) -> Path:
        return self.root / "source" / lesson / f"{lesson}.ipynb"

    def release(self, lesson: str) -> Path:
        return self.root / "release" / lesson / f"{lesson}.ipynb"

    def work(self, lesson: str) -> Path:
        return self.root / "work" / lesson / f"{lesson}.ipynb"

    def submitted(self, student: str, lesson: str) -> Path:
        """A folder, since the notebook in it may have any name."""
        return self.root / "submitted" / student / lesson

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student / lesson / f"{lesson}.ipynb"

    def feedback(self, student: str, lesson: str) -> Path:
        return self.root / "feedback" / student / lesson / f"{lesson}.html"

    def pass_on_exchange_files(self, student: str, lesson: str, folder: Path) -> None:
        for path in (self.submitted(student, lesson) / name for name in EXCHANGE_FILES):
            if path.is_file() and not path.is_symlink() and path.stat().st_size < 1000:
                write_atomically(folder / path.name, path.read_bytes())
            else:
                (folder / path.name).unlink(missing_ok=True)

    def submitters(self, lesson: str) -> list[str]:
        found = (self.root / "submitted").glob(f"[!.]*/{lesson}")
        return sorted(folder.parent.name for folder in found if folder.is_dir())

    def graded_students(self, lesson: str) -> list[str]:
        """Those with a graded notebook and a place in the gradebook; an error if there are none."""
        found = (self.root / "autograded").glob(f"*/{lesson}/{lesson}.ipynb")
        students = {path.parts[-3] for path in found}
        if students:
            with self.gradebook() as gradebook:
                students &= {each.student_id for each in gradebook.assignment_submissions(lesson)}
        if not students:
            raise CourseError(
                f"Nothing is graded for {lesson}. Run `bayeslab grade {lesson}` first."
            )
        return sorted(students)

    @cached_property
    def config(self) -> "Config":
        from traitlets.config import PyFileConfigLoader

        try:
            config = PyFileConfigLoader(CONFIG_FILE, path=str(self.root)).load_config()
        except Exception as error:
            raise CourseError(f"{CONFIG_FILE} does not run: {error}. Correct it first.") from error
        config.CourseDirectory.root = str(self.root)
        return config

    @cached_property
    def directory(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    def gradebook(self) -> "Gradebook":
        """Open the gradebook, making it if need be. Use it in a `with` block."""
        from nbgrader.api import Gradebook

        put_scripts_on_path()
        return Gradebook(self.directory.db_url, self.directory.course_id)

    def locked(self) -> AbstractContextManager[None]:
        """Be the only command that changes this course."""
        return course_lock(self.root)
