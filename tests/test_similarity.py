"""`bayeslab similarity`, on the model-written class that it was tuned on and on small classes."""

import runpy
import shutil

import lms_downloads as lms
import nbformat
import pytest
from helpers import CHECKOUT, LESSON, PRIORS, blank, cell_of, lesson_pair, run, solved
from marking_class import Q1

from bayeslab_course.authoring.sample_class import fill_in, hand_in, model_answers
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course.groups import Groups
from bayeslab_course.course.lesson import regions
from bayeslab_course.course.mark_scheme import model_text
from bayeslab_course.grading.batch import grade
from bayeslab_course.reports.feedback import write_feedback
from bayeslab_course.reports.report import write_report
from bayeslab_course.similarity.report import compare_class, write_similarity

BENCHMARK = runpy.run_path(str(CHECKOUT.root / "benchmarks" / "similarity.py"))
PROSE = (
    "Think of two ladders that lean on one wall: from far away the rungs seem to rise together, although "
    "each ladder stands nearly straight. A painter needs only to pick the nearer ladder, never to measure its tilt."
)
REWORDED = (
    "Imagine two ladders which lean on a wall: from far away their rungs seem to rise together, though "
    "each ladder stands almost straight. The painter needs only to choose the nearer ladder, not to measure its tilt."
)
ODD = """def tally(items):
    book = {}
    while items:
        head, *items = items
        book[head] = book.get(head, 0) + 1 if head in book else 1
    return book

def class_priors(y):
    book = tally(list(y)[::-1])
    pairs = sorted(zip(book.keys(), book.values()), key=lambda pair: (pair[0], -pair[1]))
    return [round(n / max(1, sum(book.values())), 12) for _, n in pairs]
"""
DISGUISED = """def class_priors(labels):
    # shares
    seen = count_up(list(labels)[::-1])
    rows = sorted(
        zip(seen.keys(), seen.values()),
        key=lambda r: (r[0], -r[1]),
    )
    return [round(k/max(1, sum(seen.values())), 12) for name, k in rows]

def count_up(rest):
    seen = {}
    while rest:
        one, *rest = rest
        seen[one] = seen.get(one, 0)+1 if one in seen else 1
    return seen
"""


@pytest.fixture
def course(new_course):
    """Thirty students who wrote the obvious answers, and two who wrote nothing."""
    course = new_course()
    for number in range(32):
        words = {
            Q1: "The assumption is about independence within each class, and only the largest score matters."
        }
        notebook = solved(**words, **({"class_priors": PRIORS} if number % 2 else {}))
        hand_in(course, LESSON, f"s{number:02}", notebook if number < 30 else blank())
    return course


def listed(course, *against):
    write_similarity(course, LESSON, against)
    rows = lms.read_csv(course.similarity_page(LESSON).with_suffix(".csv"))
    return {(row["student"], row["other"]): row["reason"] for row in rows}


def test_the_tuning_class(new_course):
    course, (answers, sources) = new_course(), BENCHMARK["read_class"]("tuning")
    BENCHMARK["hand_in_class"](course, LESSON, answers)
    assert len(sources) == 16 and BENCHMARK["missed_and_false"](course, LESSON, sources) == ([], [])


def test_obvious_answers_list_nobody(course):
    assert listed(course) == {}
    assert "No pair is worth a look" in course.similarity_page(LESSON).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ({Q1: PROSE}, {Q1: REWORDED}, "the same wording; nobody else wrote that"),
        ({"class_priors": ODD}, {"class_priors": DISGUISED}, "the same unusual code"),
        (
            {"class_priors": ODD},
            {"class_priors": DISGUISED.replace("while rest:", "while rest")},
            "unusual code",
        ),
        ({Q1: PROSE}, {"written-lucky-split": PROSE}, "the same wording"),
    ],
)
def test_a_copy_in_disguise(course, first, second, reason):
    hand_in(course, LESSON, "a", solved(**first))
    hand_in(course, LESSON, "b", solved(**second))
    found = listed(course)
    assert [*found] == [("a", "b")] and reason in found["a", "b"]


def test_a_ring_is_counted_and_a_group_is_not_compared(course):
    for student in "abcd":
        hand_in(course, LESSON, student, solved(**{Q1: PROSE + " Yes." * (student == "d")}))
    groups = Groups(course, LESSON)
    groups.form("ab")
    groups.form("cd")
    groups.save()
    found = listed(course)
    assert found.keys() == {(student, other) for student in "ab" for other in "cd"}
    assert "1 other wrote the same" in found["a", "c"]


def test_the_instructors_own_text(course):
    source = lesson_pair()[0].notebook
    hand_in(course, LESSON, "whole", source)
    hand_in(
        course,
        LESSON,
        "prose",
        solved(**{Q1: model_text(cell_of(source, Q1)).replace(" the ", " a ")}),
    )
    tests = solved()
    tests.cells.append(
        nbformat.v4.new_code_cell(
            regions(lesson_pair()[0].tests("MyGaussianNB")[0].source, "HIDDEN TESTS")[0]
        )
    )
    hand_in(course, LESSON, "tests", tests)
    found = listed(course)
    assert found.keys() == {(student, "model answer") for student in ("whole", "prose", "tests")}
    assert (
        "BEGIN" in found["whole", "model answer"]
        and "hidden test" in found["tests", "model answer"]
    )
    assert "wording of the model answer; 1 other did too" in found["prose", "model answer"]


def test_an_earlier_term(course, new_course, tmp_path):
    earlier = new_course()
    for student in ("x1", "x2"):
        hand_in(earlier, LESSON, student, solved(**{Q1: PROSE}))
    hand_in(course, LESSON, "a", solved(**{Q1: PROSE}))
    assert listed(course) == {}
    assert listed(course, earlier.root).keys() == {
        ("a", f"my cöurse/{name}") for name in ("x1", "x2")
    }
    (tmp_path / "2025").mkdir()
    with pytest.raises(CourseError, match="holds no notebook"):
        listed(course, tmp_path / "2025")
    shutil.copy(earlier.submitted("x1", LESSON) / f"{LESSON}.ipynb", tmp_path / "2025" / "x1.ipynb")
    assert [*listed(course, tmp_path / "2025")] == [("a", "2025/x1")]
    with pytest.raises(CourseError, match="this term's own work"):
        listed(course, course.root)


def test_the_same_wrong_result_adds_weight_and_nothing_reaches_students(new_course):
    course = new_course()
    short = """def class_priors(y):
    z = np.sort(y)[::-1]
    return [(z == v).cumsum()[-1] ** 0.3 / (len(z) - 0.7) for v in sorted({*z.tolist()})]"""
    for student, name in [("a", "z"), ("b", "w")]:
        hand_in(course, LESSON, student, solved(class_priors=short.replace("z", name)))
    assert compare_class(course, LESSON).findings == []
    grade(course, LESSON, ["a", "b"])
    write_feedback(course, LESSON)
    report = write_report(course, LESSON)
    before = {path: path.read_bytes() for path in course.root.glob("[fa]*/*/*/*") if path.is_file()}
    said = run(course.root, "bayeslab", "similarity", "03").stdout
    assert "1 pair worth a look" in said and "too few to judge" in said
    assert "same wrong result" in listed(course)["a", "b"]
    assert f'href="{LESSON}-similarity.html"' in report.read_text(encoding="utf-8")
    write_feedback(course, LESSON)
    assert len(before) == 4 and before == {path: path.read_bytes() for path in before}


def test_the_page_in_a_browser(course, browser_page):
    for student in ("=1+1", "b"):
        hand_in(
            course,
            LESSON,
            student,
            solved(**{Q1: f"{PROSE} <img src=x onerror=alert(1)></pre><script>alert(2)</script>"}),
        )
    (course.submitted("s00", LESSON) / f"{LESSON}.ipynb").write_bytes(b"{")
    assert [*listed(course)] == [("'=1+1", "b")]
    requests = []
    browser_page.on("request", lambda request: requests.append(request.url))
    browser_page.goto(course.similarity_page(LESSON).as_uri())
    left, right = browser_page.locator(".sides pre").all()
    assert (
        left.bounding_box()["y"] == right.bounding_box()["y"]
        and "<script>alert(2)" in left.inner_text()
    )
    assert "two ladders" in right.locator("mark").first.inner_text()
    assert (len(requests), browser_page.locator("img, script").count()) == (1, 0)
    assert "not proof" in (text := browser_page.inner_text("body")) and "could be read: s00" in text


def test_the_solutions_own_comments_list_nobody(new_course):
    course, name = new_course(current=True), "05-k-nearest-neighbors"
    source, release = lesson_pair(name)
    for student in "ab":
        hand_in(course, name, student, fill_in(release, model_answers(source)))
    assert compare_class(course, name).findings == []
