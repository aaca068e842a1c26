"""What a lesson's kernels have in common. It needs no nbgrader, so they can warm up meanwhile."""

from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role
from bayeslab_course.intake.code import analyse
from bayeslab_course.sandbox import policy
from bayeslab_course.sandbox.launcher import launcher_for


def sandbox_spec_for(course: Course, lesson: Lesson) -> policy.SandboxSpec:
    cells = lesson.cells(Role.SETUP, Role.TEST)
    imports = {name for cell in cells for name in analyse(cell.source).imports()}
    return policy.SandboxSpec(
        str(course.root), tuple(sorted(imports)), policy.isolation_gap() is None
    )


def warm_up(course: Course, lesson: str) -> None:
    launcher_for(sandbox_spec_for(course, Lesson.read(course.source(lesson))))
