"""Runs a lesson under both settings of its data switch, since its prose must hold for both."""

import os
import warnings
from types import SimpleNamespace

import matplotlib
import pytest
from threadpoolctl import threadpool_limits

from bayeslab_course.course import Course
from bayeslab_course.lesson import Lesson, Role


def both_settings(number, full_set):
    """A `lesson` fixture. The full setting is slow, so it runs only if BAYESLAB_DATA has the set."""

    @pytest.fixture(scope="module", params=[False, True], ids=["small", "full"])
    def lesson(request):
        if request.param and not (os.environ.get("BAYESLAB_DATA") and full_set.path.exists()):
            pytest.skip(f"BAYESLAB_DATA names no folder with {full_set.file}")
        matplotlib.use("agg")
        course = Course(request.config.rootpath)
        source = Lesson.read(course.source(course.lesson(number)))
        variables = {"__name__": "__main__"}
        with warnings.catch_warnings(action="error"), threadpool_limits(1):
            for cell in source.cells(Role.SETUP, Role.ANSWER, Role.DEMO):
                code = cell.source.replace("FULL_DATA = False", f"FULL_DATA = {request.param}")
                exec(compile(code, cell.id, "exec"), variables)
        assert variables["FULL_DATA"] is request.param
        prose = " ".join(" ".join(c.source for c in source.cells(Role.TEXT, Role.WRITTEN)).split())
        return SimpleNamespace(**{**variables, "says": lambda words: words in prose})

    return lesson
