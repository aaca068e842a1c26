import re
import warnings
from types import SimpleNamespace

import matplotlib
import pytest
from threadpoolctl import threadpool_limits

from bayeslab_course.course import Course
from bayeslab_course.lesson import Lesson, Role


@pytest.fixture(scope="module")
def lesson(request):
    """The variables of the finished lesson that the module's name numbers, and `says`."""
    matplotlib.use("agg")
    course = Course(request.config.rootpath)
    source = Lesson.read(course.source(course.lesson(re.search(r"\d\d", request.path.name)[0])))
    variables = {"__name__": "__main__"}
    with warnings.catch_warnings(action="error"), threadpool_limits(1):
        for cell in source.cells(Role.SETUP, Role.ANSWER, Role.DEMO):
            exec(compile(cell.source, cell.id, "exec"), variables)
    prose = " ".join(
        " ".join(cell.source for cell in source.cells(Role.TEXT, Role.WRITTEN)).split()
    )
    return SimpleNamespace(**{**variables, "says": lambda words: words in prose})
