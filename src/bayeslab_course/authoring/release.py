"""`bayeslab release`: what `nbgrader generate_assignment` does."""

import nbformat

from bayeslab_course.common.files import write_atomically
from bayeslab_course.course import Course
from bayeslab_course.gradebook.cells import register
from bayeslab_course.intake.template import assignment_for


def release(course: Course, name: str) -> None:
    """Register the assignment in the gradebook, and write the students' copy."""
    assignment = assignment_for(course, name)
    with course.gradebook() as gradebook:
        register(gradebook, name, [template.graded for template in assignment.templates])
    for path, content in assignment.files.items():
        write_atomically(course.release(name).parent / path, content)
    for template in assignment.templates:
        text = nbformat.writes(template.release.notebook) + "\n"
        write_atomically(course.release(name, template.name), text)
