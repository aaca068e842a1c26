"""Commands for a self-learner."""

from typing import Annotated

import typer

from bayeslab_course.cli.arguments import AnyLesson
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course, put_scripts_on_path

app = typer.Typer()
command = app.command(rich_help_panel="Learners")


@command
def study(
    lesson: Annotated[
        str | None, typer.Argument(help="Open this lesson, not the start page.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start LESSON again; keep the old copy.")
    ] = False,
    lab: Annotated[bool, typer.Option(help="Start JupyterLab.")] = True,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The first port to try.")] = 8888,
) -> None:
    """Copy the lessons to work/, never over your work, and open JupyterLab."""
    from bayeslab_course.cli.study import open_lab, prepare_work, set_aside

    course = Course.here()
    name = course.lessons(lesson)[0] if lesson else None
    if fresh:
        if name is None:
            raise CourseError(
                "Say which lesson to start afresh, as in `bayeslab study 03 --fresh`."
            )
        set_aside(course, name)
    start = prepare_work(course)
    if lab:
        put_scripts_on_path()  # for `bayeslab check` in JupyterLab's terminal
        raise typer.Exit(open_lab(course, course.work(name) if name else start, port, browser))


@command
def check(
    lesson: AnyLesson = None,
    answer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show this model answer.")
    ] = None,
) -> None:
    """Grade your work/ with the hidden tests, and show your progress."""
    from bayeslab_course.cli.check import check_work, show_answer

    course = Course.here()
    if answer:
        show_answer(course, course.lessons(lesson), answer)
    else:
        check_work(course, course.lessons(lesson))


@command
def data() -> None:
    """Download all of MNIST and the SMS Spam Collection, to BAYESLAB_DATA or your cache."""
    from bayeslab.datasets import DataUnavailable
    from bayeslab.downloads import download_all

    try:
        download_all()
    except DataUnavailable as error:
        raise CourseError(str(error)) from error
