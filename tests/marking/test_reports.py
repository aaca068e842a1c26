"""What feedback and the reports say once marking has begun."""

import sys

import pytest
from helpers import LESSON, lesson_pair, run
from marking_class import CLASS, Q1, give, words

from bayeslab_course.authoring.sample_class import fill_in, hand_in, model_answers, sample_notebooks
from bayeslab_course.course import Course
from bayeslab_course.grading.batch import grade
from bayeslab_course.reports.feedback import write_feedback
from bayeslab_course.reports.report import write_report


def test_feedback_shows_the_question_the_rubric_and_extra_credit(course, ledger):
    give(ledger, "s02", 1, extra=0.5, comment=r"Note $\frac{a}{b}$.")
    write_feedback(course, LESSON)
    text = words(course.feedback("s02", LESSON))
    for part in (
        "Neither so follows.",
        "given Says that the assumption is conditional on the class. 1 / 1",
        "missed Explains",
        "1 / 3 + 0.5 extra",
        "18.5 / 22",
    ):
        assert part in text
    assert course.feedback("s02", LESSON).read_text(encoding="utf-8").count("<mfrac>") == 1
    assert '<img src="data:image/png' in course.feedback("s04", LESSON).read_text(encoding="utf-8")
    assert "Says that the assumption" not in words(course.feedback("s01", LESSON))
    course.config.Feedback.show_rubric = False
    write_feedback(course, LESSON)
    assert "Says that the assumption" not in words(course.feedback("s02", LESSON))


def test_the_report_names_who_is_in_trouble_and_waits_for_marks(course, ledger):
    text = words(write_report(course, LESSON))
    assert "In trouble (1): Student <img src=x onerror=alert('s07')> (0 of 22)" in text
    assert f"{Q1} 3 1 1 6 to mark –" in text
    for student in list(CLASS)[:6]:
        give(ledger, student, 1)
    assert f"{Q1} 3 7 1 29%" in words(write_report(course, LESSON))


def test_the_report_says_how_many_more_mistakes_there_are(course):
    for number, notebook in enumerate(sample_notebooks(course, LESSON, [0] * 12)):
        hand_in(course, LESSON, f"w{number}", notebook)
    grade(course, LESSON, course.submitters(LESSON))
    report = write_report(course, LESSON)
    listed = report.read_text(encoding="utf-8").count("<summary>Who</summary>")
    assert f"{listed - 10} more, none of them commoner" in words(report)


def test_the_term(course):
    later = "05-k-nearest-neighbors"
    source, release = lesson_pair(later)
    for student in ("s01", "s03", "s04", "s05", "s06", "s07"):
        hand_in(
            course,
            later,
            student,
            fill_in(release, {} if student == "s03" else model_answers(source)),
        )
    grade(course, later, course.submitters(later))
    run(course.root, "bayeslab", "report")
    text = words(course.root / "reports" / "term.html")
    assert "Falling behind: 3 of 7" in text
    assert "03of 22" in text
    assert "'s02')> Missed the latest lesson. Below half 17* missing" in text
    assert "'s03')> Below half. The latest mark is far below their earlier ones 17* 0" in text
    assert (course.root / "reports" / f"{later}.html").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows.")
def test_release_feedback_names_the_work_that_came_from_an_lms(course: Course):
    write_feedback(course, LESSON)
    said = run(course.root, "nbgrader", "release_feedback", LESSON).stderr
    assert "Not released to s01, s02" in said
    assert "Traceback" not in said
