"""`bayeslab release`: what `nbgrader generate_assignment` does."""

import nbformat

from bayeslab_course.common.files import write_atomically
from bayeslab_course.common.wording import count
from bayeslab_course.course import Course
from bayeslab_course.exercises.checks import released_checks
from bayeslab_course.gradebook.basis import note_unknown_work
from bayeslab_course.gradebook.cells import register
from bayeslab_course.gradebook.grades import read_grades
from bayeslab_course.intake.template import assignment_for


def release_files(course: Course, name: str) -> dict[str, bytes]:
    """What students get, by its path in the release's folder. Nothing is written."""
    assignment = assignment_for(course, name)
    files = {
        f"{each.name}.ipynb": f"{nbformat.writes(each.release.notebook)}\n".encode()
        for each in assignment.templates
    }
    return (
        assignment.files
        | files
        | (released_checks(course, assignment.templates[0].source) if assignment.is_lesson else {})
    )


def release(course: Course, name: str) -> list[str]:
    """Register the assignment in the gradebook, and write the students' copy.

    Returns what must be done again, if the points have changed since grading.
    """
    assignment, files = assignment_for(course, name), release_files(course, name)
    with course.gradebook() as gradebook:
        note_unknown_work(course, gradebook, name)
        register(gradebook, name, [template.graded for template in assignment.templates])
        grades = read_grades(gradebook, name)
    for path, content in files.items():
        write_atomically(course.release(name).parent / path, content)
    ungraded, stale = (
        {g.student for g in grades if g.is_ungraded},
        sum(bool(g.stale) for g in grades),
    )
    return [
        *[
            f"Tests have no score in {count(len(ungraded), 'submission')}: run `bayeslab grade {name}`."
        ]
        * bool(ungraded),
        *[
            f"Out of date, and back in the queue: {count(stale, 'mark')}. Run `bayeslab mark {name}`."
        ]
        * bool(stale),
    ]
