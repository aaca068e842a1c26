"""An instructor's own lesson: `bayeslab new`, definitions, and the messages for mistakes in them."""

import json
import os
import re
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import pandas as pd
import pytest
from helpers import cell_of, run, scores, unpacked_wheel

from bayeslab import signs
from bayeslab.checking import stored
from bayeslab.checking.calls import Call
from bayeslab.checking.exercise import Example, Exercise
from bayeslab.locations import CHECKS_FILE
from bayeslab_course.authoring.new_lesson import create_lesson
from bayeslab_course.authoring.release import release
from bayeslab_course.authoring.sample_class import fill_in, hand_in
from bayeslab_course.authoring.verify import verify
from bayeslab_course.common.errors import CourseError
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson
from bayeslab_course.grading.batch import grade
from bayeslab_course.judge.results import read_result
from bayeslab_course.marking.ledger import Ledger
from bayeslab_course.marking.queues import Queues
from bayeslab_course.publish.bundle import write_bundle

NAME, TEST = "13-tea", "weighted_mean-values"
BY_N = "def weighted_mean(v, w):\n    return sum(a * b for a, b in zip(v, w)) / len(w)"


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    run(course.root, "bayeslab", "new", NAME)
    return course


@pytest.fixture
def edit(course):
    original = course.source(NAME).read_bytes()

    def change(cell, old, new):
        notebook = Lesson.read(course.source(NAME)).notebook
        assert old in cell_of(notebook, cell).source
        cell_of(notebook, cell).source = cell_of(notebook, cell).source.replace(old, new, 1)
        nbformat.write(notebook, course.source(NAME))

    yield change
    course.source(NAME).write_bytes(original)
    release(course, NAME)


def test_a_new_lesson_goes_all_the_way(course, tmp_path):
    verify(course, [NAME])
    write_bundle(course, [NAME], tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        own = b"".join(archive.read(name) for name in archive.namelist() if NAME in name).decode()
    assert "not by the total weight" in own
    assert not any(
        code in own for code in ("np.sum", "len(values)", "values.mean", "lambda", "np.average")
    )
    run(course.root, "bayeslab", "study", "13", "--no-lab")
    assert course.work(NAME).with_name(CHECKS_FILE).is_file()
    answers = {"weighted_mean": BY_N, "written-tea": "They moved."}
    hand_in(course, NAME, "s01", fill_in(Lesson.read(course.release(NAME)), answers))
    grade(course, NAME, ["s01"])
    assert scores(course, "s01", NAME) == {"weighted_mean": 0}
    assert read_result(course.autograded("s01", NAME)).tests[0].diagnosis.mistake == "divides-by-n"
    assert "ex.mistake" not in course.autograded("s01", NAME).read_text(encoding="utf-8")
    with course.gradebook() as gradebook:
        (question,) = Queues(Ledger(course, gradebook, NAME)).read()["questions"]
    assert [item["points"] for item in question["rubric"]] == [1, 1] and len(question["slots"]) == 1


def test_a_changed_solution_changes_the_expected_values(course, edit):
    def expected():
        release(course, NAME)
        checks = stored.loads(course.release(NAME).with_name(CHECKS_FILE).read_bytes())[0]
        return checks["weighted_mean"].examples[0].expected

    assert expected() == 5.8
    edit("weighted_mean", "return ", "return 1 + ")
    assert expected() == 6.8


@pytest.mark.parametrize("name", ["13-TEA", "03-other", "../x", "a b", "con", ""])
def test_a_name_that_cannot_be_used(course, name):
    with pytest.raises(CourseError, match="Choose another|cannot name"):
        create_lesson(course, name)


@pytest.mark.parametrize(
    ("cell", "old", "new", "message"),
    [
        (
            TEST,
            '{"np.sum(weights)"',
            '{"weights.sum()"',
            "must occur once in the code, not 0 times. Copy it",
        ),
        (TEST, '"len(values)"', '"len(values"', "'divides-by-n' does not run"),
        (TEST, "ex.hint(", "ex.hint((", r"line \d+: .*Correct the syntax"),
        (TEST, "ex.hint(", "ex.hints_(", r"line 5: AttributeError"),
        (TEST, "np.array([4.0", "pd.array([4.0", "sees only np"),
        (TEST, "lambda f: f(", "lambda f: (", "must return its last call's result"),
        (
            TEST,
            "np.array([4.0, 6.0, 11.0])",
            "len",
            "the solution fails on the example 'Three values.'",
        ),
        (TEST, '"no-weights"', '"divides-by-n"', "stated twice"),
        (TEST, 'ex.right("a dot product"', 'ex.wrong("dots"', "'dots' has no sentence"),
        (TEST, "1.0])))", '1.0])), {"no-weights": lambda got: True})', "cannot be a function"),
        (TEST, 'exercise("weighted_mean"', 'exercise("mean"', "no answer cell's id"),
        (TEST, "### END HIDDEN TESTS\n", "", "needs one ### END HIDDEN TESTS"),
        ("weighted_mean", "    ### END SOLUTION", "", "needs one ### END SOLUTION"),
        ("weighted_mean", "def weighted_mean", "def mean", "does not define weighted_mean"),
        (
            "setup",
            "import bayeslab",
            "import bayeslab\n@bayeslab.exercise('x', 1)\ndef _(ex): pass",
            "would get the def",
        ),
    ],
)
def test_a_mistake_in_authoring_is_placed_and_releases_nothing(
    course, edit, cell, old, new, message
):
    before = {path: path.read_bytes() for path in course.release(NAME).parent.iterdir()}
    edit(cell, old, new)
    with pytest.raises(CourseError, match=f"^{NAME}, cell {cell}: .*{message}"):
        release(course, NAME)
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[3.0, 1.0, 1.0]", "[1.0, 1.0, 1.0]", "is not recognised: add an example that it fails"),
        (
            "[4.0, 6.0, 11.0]), np.array([3.0, 1.0, 1.0]",
            "[0.0, 6.0, 6.0]), np.array([3.0, 1.0, 1.0]",
            "a result of its own",
        ),
        ("(1, 4, 7)", "(1,)", "passes every hidden test"),
    ],
)
def test_verify_says_what_to_mend(course, edit, old, new, message):
    edit(TEST, old, new)
    with pytest.raises(CourseError, match=f"{NAME}, cell weighted_mean: .*{message}"):
        verify(course, [NAME])


def test_a_stock_nbgrader_config_releases_no_definition(course, tmp_path):
    (tmp_path / "source" / NAME).mkdir(parents=True)
    (tmp_path / "source" / NAME / f"{NAME}.ipynb").write_bytes(course.source(NAME).read_bytes())
    run(tmp_path, "nbgrader", "generate_assignment", NAME, "--no-db")
    assert not re.search(
        r"ex\.|len\(values", (tmp_path / "release" / NAME / f"{NAME}.ipynb").read_text("utf-8")
    )


@pytest.mark.parametrize(
    "value",
    [
        np.array([[200, 3]], np.uint8),
        np.array(["a", "bcd"]),
        np.zeros((0, 3)),
        np.array([1.5, np.nan, -np.inf]),
        np.array([1, "a", None], object),
        np.array([1.0, 2.0], np.float32),
        [(1, 2), np.array([True])],
        {"is": 1, (2, 3): {4}},
        pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}, index=[5, 3]),
        pd.Series([1.0], name="n"),
    ],
)
def test_an_argument_survives_storing_and_can_be_pasted(value):
    text = stored.dumps({"f": Exercise("f", examples=[Example("", [Call((value,))])])}, "")
    call = stored.loads(text)[0]["f"].examples[0].calls[0]
    assert repr(call.args[0]) == repr(value) and json.loads(text)
    if isinstance(value, np.ndarray | list):
        assert repr(eval(call.code("f"), {"np": np, "f": lambda given: given})) == repr(value)


@pytest.mark.parametrize(
    ("sign", "shown_by", "not_by"),
    [
        (signs.value(2.0, at=(1, 0)), [[0], [2.00001]], [[2.0], [0]]),
        (signs.shape(None, 1), [[1], [2], [3]], [1, 2]),
        (signs.shape(), 1.0, None),
        (signs.other_shape(at=0), [[1], [3, 4]], [[9, 9], [3]]),
        (signs.between(0, 1), [[0, 1]], [[0, np.nan]]),
        (signs.nan(), [np.nan], [np.inf]),
        (signs.not_finite(), [np.inf], ["a"]),
        (signs.sums_to(1, axis=0), [[1, 0], [0, 1]], [[1, 0], [1, 0]]),
        (signs.reordered(), [[3, 4], [1.234, 2]], [[3, 4]]),
        (signs.rounded(), [[1.23, 2], [3, 4]], [[1.24, 2], [3, 4]]),
        (signs.shifted(), [[2.234, 3], [4, 5]], [[2.234, 2], [3, 5]]),
        (signs.shifted(diagonal=True), [[2.234, 2], [3, 5]], [[2.234, 3], [4, 5]]),
        (signs.scaled(), [[2.468, 4], [6, 8]], [[-1.234, -2], [-3, -4]]),
        (signs.all_of(signs.anything(), signs.shape(1)), [1], [1, 2]),
    ],
)
def test_signs(sign, shown_by, not_by):
    expected = [[1.234, 2.0], [3.0, 4.0]]
    assert sign.shows(shown_by, expected) and not sign.shows(not_by, expected)


def test_the_docs_exercise_from_a_wheel_to_a_students_bundle(tmp_path):
    installed, course = (
        {**os.environ, "PYTHONPATH": str(unpacked_wheel(tmp_path))},
        Course(tmp_path / "course"),
    )
    run(tmp_path, "bayeslab", "init", "course", env=installed)
    run(course.root, "bayeslab", "new", "spread", env=installed)
    blocks = re.findall(
        r"(?s)```python\n(.*?)```", (course.root / "docs" / "authoring.md").read_text("utf-8")
    )
    notebook = Lesson.read(course.source("spread")).notebook
    cells = [cell_of(notebook, name) for name in ("weighted_mean", TEST)]
    for cell, name, code in zip(cells, ["spread", "spread-values"], blocks, strict=True):
        cell.source, cell.metadata.nbgrader.grade_id = code, name
    notebook.cells = [notebook.cells[0], cell_of(notebook, "setup"), *cells]
    nbformat.write(notebook, course.source("spread"))
    for command in ("verify spread", "release spread", "bundle spread -o ../a.zip"):
        run(course.root, "bayeslab", *command.split(), env=installed)
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    student = "import bayeslab, statistics\ndef spread(x): return statistics.variance(x)\nbayeslab.check(spread)"
    said = subprocess.check_output(
        [sys.executable, "-c", student], cwd=tmp_path / "bayeslab-lessons" / "src"
    )
    assert b"The divisor is n-1" in said
