"""`bayeslab canvas`, against a local server. 101 and 102 are a group, 103 is late, and 104 has more time."""

import shutil

import nbformat
import pytest
from canvas_server import TOKEN, Canvas
from helpers import LESSON, solved
from marking_class import Q1, give
from typer.testing import CliRunner

from bayeslab_course.cli import app
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.grading.batch import grade
from bayeslab_course.lms.canvas_api import connection
from bayeslab_course.marking.ledger import Ledger

LATE = "2026-01-29T10:00:00Z"
RIGHT = {101: 38, 102: 38, 103: 34.2, 104: 38, 123: 38}


def work(words):
    return nbformat.writes(solved(**{Q1: f"Words of {words}."})).encode()


def bayeslab(*arguments, typed=None):
    return CliRunner().invoke(app, ["canvas", *arguments], input=typed, catch_exceptions=False)


def mark(course, *students, score=2):
    with course.gradebook() as gradebook:
        for student in students:
            give(Ledger(course, gradebook, LESSON), student, score=score)


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv("CANVAS_API_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(connection, "PAUSES", (0,) * 6)
    with Canvas().running() as canvas:
        canvas.assignment |= {"name": "Gaussian naive Bayes", "points_possible": 44}
        for number in range(101, 124):
            canvas.enrol(f"s{number}", number)
        canvas.hand_in([101, 102], work("the group"))
        canvas.hand_in([103], work("s103"), LATE)
        canvas.hand_in([104], work("s104"), LATE)
        canvas.hand_in([123], work("s123"))
        canvas.submissions[104]["cached_due_date"] = "2026-02-01T00:00:00Z"
        yield canvas
    assert not canvas.leaked


@pytest.fixture(scope="module")
def pattern(new_course, tmp_path_factory):
    return new_course("c.LatePolicy.percent_per_day = 10\n"), tmp_path_factory.mktemp(
        "kept"
    ) / "course"


@pytest.fixture
def course(pattern, canvas, monkeypatch):
    """Pulled, graded and marked. Grading is done once, and pulling for each new server."""
    course, kept = pattern
    if kept.exists():
        shutil.rmtree(course.root)
        shutil.copytree(kept, course.root)
    monkeypatch.chdir(course.root)
    bayeslab("pull", "03", "--url", f"{canvas.site}/courses/12")
    if not kept.exists():
        grade(course, LESSON, course.submitters(LESSON))
        mark(course, "s101", "s103", "s104", "s123")
        shutil.copytree(course.root, kept)
    return Course(course.root)


def test_pull_and_push(course, canvas):
    assert course.submitters(LESSON) == [f"s{number}" for number in RIGHT]
    assert "(5 unchanged)" in bayeslab("pull", "03").output
    with pytest.raises(CourseError, match="Nothing was sent"):
        bayeslab("push", "03", typed="n\n")
    assert {method for method, _ in canvas.calls} == {"GET"}
    done = bayeslab("push", "03", typed="y\n")
    assert "s103: no grade -> 34.2, and feedback" in done.output and done.exit_code == 0
    assert canvas.grades() == RIGHT
    for number in RIGHT:
        (page,) = canvas.comments(number)
        assert f"Feedback for s{number}<" in page
    canvas.calls.clear()
    assert "0 students to change, 5 up to date" in bayeslab("push", "03").output
    assert {method for method, _ in canvas.calls} == {"GET"}
    mark(course, "s104", score=1)
    bayeslab("push", "03", "--yes")
    assert canvas.grades() == RIGHT | {104: 36} and [len(canvas.comments(n)) for n in RIGHT] == [
        1,
        1,
        1,
        2,
        1,
    ]
    assert not any(
        TOKEN.encode() in path.read_bytes() for path in course.root.rglob("*") if path.is_file()
    )


def test_throttling_and_passing_faults_are_waited_out(course, canvas, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 0.5)
    canvas.faults["GET", "/submissions"] = [429, 403, "slow", 502]
    canvas.faults["POST", "/files"] = [403, 502]
    canvas.faults["PUT", "/103"] = [429, 403]
    bayeslab("push", "03", "--yes")
    assert canvas.grades() == RIGHT and [len(canvas.comments(n)) for n in RIGHT] == [1] * 5


@pytest.mark.parametrize("fault", ["done, but slow", "done, but 504", 502, 401])
def test_an_interrupted_push_sends_no_comment_twice(course, canvas, monkeypatch, fault):
    monkeypatch.setattr(connection, "TIMEOUT", 0.5)
    canvas.faults["PUT", "/103"] = [fault]
    with pytest.raises(CourseError):
        bayeslab("push", "03", "--yes")
    assert 123 not in canvas.grades()
    bayeslab("push", "03", "--yes")
    assert canvas.grades() == RIGHT and [len(canvas.comments(n)) for n in RIGHT] == [1] * 5


def test_what_is_not_final_is_not_sent(course, canvas):
    mark(course, "s104", score=None)
    canvas.hand_in([123], work("a second thought"))
    canvas.late_policy = {"id": 1, "late_submission_deduction_enabled": True}
    canvas.submissions[102]["entered_score"] = 7
    done = bayeslab("push", "03", "--yes")
    for line in (
        "s104: written",
        "s123: Canvas has work",
        "s103: both",
        "s102: Canvas has another",
        "s101: Canvas gives",
    ):
        assert f"NOT sent: {line}" in done.output
    assert (done.exit_code, canvas.grades()) == (1, {})
    bayeslab("pull", "03")
    canvas.submissions[103]["excused"] = True
    assert (
        "s123: the mark was given to earlier work"
        in bayeslab("push", "03", "--yes", "--replace").output
    )
    assert canvas.grades() == {101: 38, 102: 38}


def test_a_group_with_different_marks_needs_individual_grades(course, canvas):
    with course.gradebook() as gradebook:
        gradebook.find_grade(Q1, LESSON, LESSON, "s102").manual_score = 0
        gradebook.db.commit()
    assert "NOT sent: s101, s102" in bayeslab("push", "03", "--yes").output
    canvas.assignment["grade_group_students_individually"] = True
    bayeslab("push", "03", "--yes")
    assert canvas.grades() == RIGHT | {102: 34}


@pytest.mark.parametrize(
    ("token", "faults", "cause"),
    [
        ("", [], "environment variable"),
        ("7~two\nlines", [], "environment variable"),
        ("7~expired", [], "does not accept the token"),
        (TOKEN, [401], "lacks permission"),
        (TOKEN, [403] * 7, "limiting the rate"),
        (TOKEN, [429] * 7, "limiting the rate"),
        (TOKEN, ["slow"] * 3, "did not answer"),
        (TOKEN, ["page"], "does not answer as Canvas does"),
    ],
)
def test_each_failure_names_its_cause_and_not_the_token(
    course, canvas, monkeypatch, token, faults, cause
):
    monkeypatch.setenv("CANVAS_API_TOKEN", token)
    monkeypatch.setattr(connection, "TIMEOUT", 0.3)
    canvas.faults["GET", "/345"] = list(faults)
    with pytest.raises(CourseError, match=cause) as caught:
        bayeslab("pull", "03")
    assert "7~" not in str(caught.value)


def test_a_lost_file_and_a_wrong_address(course, canvas):
    canvas.hand_in([110], b"")
    said = bayeslab("pull", "03").output
    assert "'s110: hw.ipynb': Canvas would not give it" in said and "(5 unchanged)" in said
    for lesson, address, cause in [
        ("03", "/courses/13", "no such course"),
        ("04", "/courses/12/assignments/345", "03-g"),
    ]:
        with pytest.raises(CourseError, match=cause):
            bayeslab("pull", lesson, "--url", canvas.site + address)
