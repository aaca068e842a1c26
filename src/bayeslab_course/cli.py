"""The `bayeslab` command. Each command imports what it needs, so that --help answers at once."""

import sys
from typing import Annotated

import typer

from bayeslab_course.course import Course
from bayeslab_course.errors import CourseError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
AnyLesson = Annotated[str | None, typer.Argument(help="A lesson's name or number; default: all.")]


@app.callback()
def about() -> None:
    """A Jupyter course from Bayes' theorem to naive Bayes and k-NN, graded by nbgrader."""


@app.command()
def verify(lesson: AnyLesson = None) -> None:
    """Prove the tests on the solution, the blank and the sample answers, and look for leaks."""
    course = Course.here()
    lessons = course.lessons(lesson)
    from bayeslab_course.verify.command import verify

    verify(course, lessons)


def main() -> None:
    # jsonschema builds this optional parser on import, which takes seconds; no notebook needs it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        app()
    except CourseError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
