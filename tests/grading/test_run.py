"""The run as a whole: regrading, interruption, a busy machine."""

import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from multiprocessing import get_context

import nbformat
import psutil
import pytest
from helpers import (
    FULL,
    LESSON,
    NO_PRIORS,
    PRIORS,
    WRONG_PRIORS,
    cell_of,
    index_of,
    run,
    scores,
    script,
    solved,
)
from nbgrader.api import Grade

from bayeslab_course.authoring.release import release
from bayeslab_course.authoring.sample_class import hand_in, sample_notebooks
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.grading.batch import grade
from bayeslab_course.judge import job
from bayeslab_course.lms.export import export_csv
from bayeslab_course.sandbox.launcher import GraderFault

WRITTEN = "written-independence"


@pytest.fixture(scope="module")
def shared(new_course):
    return new_course("c.RunSubmission.seconds = 2\n")


@pytest.fixture
def course(shared):
    """The same course each time, to keep its warm parent, with one graded and marked student."""
    source = shared.source(LESSON).read_bytes()
    hand_in(shared, LESSON, "s1", solved(**{WRITTEN: "Words."}))
    grade(shared, LESSON, ["s1"])
    mark_by_hand(shared)
    yield shared
    shared.source(LESSON).write_bytes(source)


def mark_by_hand(course, student="s1"):
    with course.gradebook() as gradebook:
        mark = gradebook.find_grade(WRITTEN, LESSON, LESSON, student)
        mark.manual_score, mark.needs_manual_grade = 2.5, False
        gradebook.find_comment(WRITTEN, LESSON, LESSON, student).manual_comment = "Good."
        gradebook.db.commit()


def manual(course):
    with course.gradebook() as gradebook:
        mark = gradebook.find_grade(WRITTEN, LESSON, LESSON, "s1")
        return (
            mark.score,
            gradebook.find_comment(WRITTEN, LESSON, LESSON, "s1").comment,
            mark.needs_manual_grade,
        )


def change_source(course, change):
    notebook = nbformat.read(course.source(LESSON), 4)
    change(notebook)
    nbformat.write(notebook, course.source(LESSON))


def test_unchanged_work_is_skipped_unless_forced(course):
    assert grade(course, LESSON, ["s1"]).unchanged == 1
    assert grade(course, LESSON, ["s1"], force=True).graded == 1
    assert manual(course) == (2.5, "Good.", False)


def test_changed_work_is_regraded_and_a_changed_answer_goes_back_to_the_marker(course):
    hand_in(course, LESSON, "s1", solved(class_priors=WRONG_PRIORS, **{WRITTEN: "Words."}))
    grade(course, LESSON, ["s1"])
    assert (scores(course, "s1"), manual(course)) == (NO_PRIORS, (2.5, "Good.", False))
    hand_in(course, LESSON, "s1", solved(**{WRITTEN: "Other words."}))
    grade(course, LESSON, ["s1"])
    assert (scores(course, "s1"), manual(course)) == (FULL, (2.5, "Good.", True))


def test_an_unreadable_resubmission_leaves_no_stale_score(course):
    (course.submitted("s1", LESSON) / f"{LESSON}.ipynb").write_bytes(b"")
    grade(course, LESSON, ["s1"])
    assert scores(course, "s1") is None
    assert manual(course)[:2] == (2.5, "Good.")


@pytest.mark.parametrize("released_again", [False, True])
def test_a_test_can_be_added_after_grading(course, released_again):
    def add_test(notebook):
        extra = deepcopy(cell_of(notebook, "class_priors-labels"))
        extra.id = extra.metadata.nbgrader.grade_id = "class_priors-extra"
        notebook.cells.insert(index_of(notebook, "class_priors-labels"), extra)

    change_source(course, add_test)
    if released_again:
        release(course, LESSON)
    grade(course, LESSON, ["s1"])
    assert scores(course, "s1") == {**FULL, "class_priors": 3}
    assert manual(course) == (2.5, "Good.", False)


def test_a_cell_with_manual_marks_cannot_be_dropped(course):
    change_source(course, lambda notebook: notebook.cells.pop(index_of(notebook, WRITTEN)))
    with pytest.raises(CourseError, match="has manual marks"):
        grade(course, LESSON, ["s1"])
    assert manual(course) == (2.5, "Good.", False)


def test_a_test_cells_value_is_not_its_score(course):
    change_source(
        course, lambda notebook: cell_of(notebook, "class_priors-labels").update(source="99")
    )
    grade(course, LESSON, ["s1"])
    assert scores(course, "s1") == FULL


def test_full_runs_the_demos_and_changes_no_mark(course):
    def drawn():
        return "image/png" in course.autograded("s2", LESSON).read_text(encoding="utf-8")

    hand_in(
        course, LESSON, "s2", solved(class_priors=PRIORS.replace("len(y)", "len(y) + 0 * len(X)"))
    )
    grade(course, LESSON, ["s2"])
    assert (scores(course, "s2"), drawn()) == (NO_PRIORS, False)
    grade(course, LESSON, ["s2"], full=True)
    assert (scores(course, "s2"), drawn()) == (NO_PRIORS, True)


@pytest.mark.parametrize(("faults", "expected"), [(2, FULL), (3, None)])
def test_the_graders_own_failures_are_retried_and_never_a_zero(
    course, monkeypatch, faults, expected
):
    real, left = job.Kernel, [faults]

    def flaky(*arguments):
        left[0] -= 1
        if left[0] >= 0:
            raise GraderFault("no kernel")
        return real(*arguments)

    monkeypatch.setattr(job, "Kernel", flaky)
    grade(course, LESSON, ["s1"], force=True)
    assert scores(course, "s1") == expected


def test_jobs_run_in_other_processes(course):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert grade(course, LESSON, ["s1"], force=True, executor=pool).graded == 1
    assert scores(course, "s1") == FULL


def test_a_busy_machine_gives_the_same_marks(course):
    """The cell needs 1.2 s of its 2 s limit, and far longer than that on the clock."""
    slow = "import time\nend = time.process_time() + 1.2\nwhile time.process_time() < end: pass\n"
    hand_in(course, LESSON, "slow", solved(class_priors=slow + PRIORS))
    spin = [
        sys.executable,
        "-c",
        "import time\nend = time.time() + 90\nwhile time.time() < end: pass",
    ]
    load = [subprocess.Popen(spin, start_new_session=True) for _ in range(2 * psutil.cpu_count())]
    try:
        grade(course, LESSON, ["slow", "s1"], force=True)
    finally:
        for process in load:
            process.kill()
            process.wait()
    assert scores(course, "slow") == scores(course, "s1") == FULL


def test_a_second_run_is_refused(course):
    with course.locked():
        done = run(course.root, "bayeslab", "grade", "03", check=False)
    assert done.returncode == 1
    assert "Another bayeslab command" in done.stderr


def everything(course):
    with course.gradebook() as gradebook:
        return sorted(
            (
                g.student.id,
                g.name,
                str(g.auto_score),
                str(g.manual_score),
                g.needs_manual_grade,
                g.notebook.flagged,
            )
            for g in gradebook.db.query(Grade)
        )


def test_a_killed_run_resumes_to_the_same_gradebook(new_course, tmp_path):
    course, rng = new_course(), random.Random(0)
    for number, notebook in enumerate(sample_notebooks(course, LESSON, [0.6] * 28)):
        hand_in(course, LESSON, f"s{number}", notebook)
    grade(course, LESSON, ["s1"])
    mark_by_hand(course)
    course.autograded("s1", LESSON).write_text(
        course.autograded("s1", LESSON)
        .read_text("utf-8")
        .replace('"fingerprint": "', '"fingerprint": "old'),
        "utf-8",
    )
    unbroken = Course(shutil.copytree(course.root, tmp_path / "unbroken"))
    grade(unbroken, LESSON, unbroken.submitters(LESSON))

    def finished():
        return len(list(course.root.glob("autograded/*/*/*.ipynb")))

    for stop in ("kill", "terminate", "kill"):
        before = finished()
        process = psutil.Popen([script("bayeslab"), "grade", "03"], cwd=course.root)
        while finished() == before and process.poll() is None:
            time.sleep(0.02)
        time.sleep(rng.uniform(0, 0.3))
        children = process.children(recursive=True)
        getattr(process, stop)()
        process.wait()
        psutil.wait_procs(children, timeout=5)
        assert not [
            child for child in children if child.is_running() and child.status() != "zombie"
        ]
    assert finished() < 28
    grade(course, LESSON, course.submitters(LESSON))
    assert everything(course) == everything(unbroken)
    assert manual(course) == (2.5, "Good.", False)


def test_the_export_warns_of_work_that_changed_since_grading(course, tmp_path):
    def warns():
        return "run `bayeslab grade`" in "".join(export_csv(course, tmp_path / "grades.csv"))

    (course.submitted("s1", LESSON) / f"{LESSON}.ipynb").touch()
    assert not warns()
    hand_in(course, LESSON, "s1", solved(class_priors=WRONG_PRIORS))
    assert warns()
