import shutil
import threading
from contextlib import ExitStack

import pytest
from helpers import LESSON
from marking_class import CLASS

from bayeslab_course.authoring.sample_class import hand_in
from bayeslab_course.course import Course
from bayeslab_course.gradebook.students import StudentRow, save_students
from bayeslab_course.grading.batch import grade
from bayeslab_course.marking.figures import question_figures
from bayeslab_course.marking.ledger import Ledger
from bayeslab_course.marking.server import marking_server


@pytest.fixture(scope="module")
def pattern(new_course, tmp_path_factory):
    course = new_course()
    for student, notebook in CLASS.items():
        hand_in(course, LESSON, student, notebook)
    with course.gradebook() as gradebook:
        save_students(
            gradebook,
            [StudentRow(s, "Student", f"<img src=x onerror=alert('{s}')>") for s in CLASS],
        )
    grade(course, LESSON, list(CLASS))
    question_figures(course, LESSON)
    return course, shutil.copytree(course.root, tmp_path_factory.mktemp("kept") / "course")


@pytest.fixture
def course(pattern):
    """Graded and unmarked. It is always at one path, so that its warm parent can stay."""
    course, kept = pattern
    shutil.rmtree(course.root)
    return Course(shutil.copytree(kept, course.root))


@pytest.fixture
def ledger(course):
    with course.gradebook() as gradebook:
        yield Ledger(course, gradebook, LESSON)


@pytest.fixture
def serve(course):
    """Starts the marking server, and returns its page's address."""
    with ExitStack() as stack:

        def start(marker="lecturer"):
            ledger = Ledger(course, stack.enter_context(course.gradebook()), LESSON)
            server, address = marking_server(ledger, marker)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            stack.callback(server.shutdown)
            return address

        yield start
