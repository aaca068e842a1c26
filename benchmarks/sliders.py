"""Times each slider's redraw in the kernel, beside drawing empty axes. The browser adds its own time."""

import io
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import matplotlib.pyplot as plt

import bayeslab
from bayeslab.plots import sliders
from bayeslab.plots.style import picture
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role


def milliseconds(draw: Callable[[], Any]) -> float:
    began = time.perf_counter()
    picture(draw(), "")
    return 1000 * (time.perf_counter() - began)


def main() -> None:
    plt.switch_backend("agg")
    bayeslab.use_style()
    empty = median(milliseconds(lambda: plt.subplots(layout="none")[0]) for _ in range(15))
    print(f"Empty axes: {empty:.0f} ms")
    timings = []

    def time_slider(draw: Callable[..., Any], alt: str, **controls: Any) -> None:
        start = {name: first for name, (_, first) in controls.items()}
        moves = [{**start, name: c} for name, (choices, _) in controls.items() for c in choices]
        timings.append(median(milliseconds(partial(draw, **move)) for move in moves))

    # The lessons' plot modules are not imported yet, so they will find this one.
    sliders.explore = bayeslab.explore = time_slider
    course = Course(Path(__file__).resolve().parents[1])
    for name in course.lessons():
        variables = {"__name__": "__main__"}
        timings.clear()
        with redirect_stdout(io.StringIO()):
            for cell in Lesson.read(course.source(name)).cells(Role.SETUP, Role.ANSWER, Role.DEMO):
                exec(cell.source, variables)
        print(f"{name:<30}", ", ".join(f"{t:.0f} ms ({t / empty:.1f} times)" for t in timings))


if __name__ == "__main__":
    main()
