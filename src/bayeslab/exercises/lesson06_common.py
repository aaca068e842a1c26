"""Examples and known mistakes that the four classifiers of lesson 06 share."""

import numpy as np

from bayeslab.checking.answer import Answer, Model
from bayeslab.checking.exercise import Example
from bayeslab.exercises import classifiers
from bayeslab.exercises.classifiers import sorted_classes, two_objects

X = np.array([[6.0, 2], [8, 7], [10, 3], [0, 0], [2, 4], [1, 1], [5, 3], [2, 2]])
Y = np.array([1, 1, 1, 0, 0, 0, 0, 0])
LINE = np.c_[[0.0, 1, 10, 11, 100, 101, 110, 111]]
ENDS = np.c_[[1.0, 101.0]]
# For five queries, of which the prior gives the first three to class 0.
PRIOR_SIGNS = {
    "no-prior": [0, 1, 1, 1, 1],
    "weak-prior": [0, 0, 1, 1, 1],
    "prior-reversed": [1, 1, 1, 1, 1],
}


def _labelled(model: Answer, left: object, right: object) -> Model:
    return model.fit(LINE, np.repeat(np.array([left, right]), 4))


BASICS = [
    sorted_classes(X, Y),
    Example(
        "Five points in class 0 and three in class 1.",
        lambda m: m.fit(X, Y).read("priors_"),
        [0.625, 0.375],
        {"not-shares": ([5, 3], [0.5, 0.5], [-0.470004, -0.980829])},
    ),
]

# These follow an example in which the classifier has already predicted rightly.
HABITS = [
    Example(
        "A single row to predict.",
        lambda m: _labelled(m, 0, 1).predict(ENDS[1:]),
        [1],
        {"single-row": (IndexError, lambda got: np.ndim(got) == 0)},
    ),
    Example(
        "A point so far out that both densities round to zero.",
        lambda m: _labelled(m, 0, 1).predict(np.array([[5000.0]])),
        [1],
        {"underflow": [0]},
    ),
    Example(
        "Labels other than 0 and 1.",
        lambda m: _labelled(m, 7, 3).predict(ENDS),
        [7, 3],
        {"positions": [1, 0], "labels-as-positions": (IndexError, ValueError, [3, 3])},
    ),
    Example(
        "Three classes, with labels that are text.",
        lambda m: m.fit(
            np.vstack([LINE, LINE[4:] + 100]), np.repeat(["fir", "ash", "willow"], 4)
        ).predict(np.c_[[1.0, 101, 201]]),
        ["fir", "ash", "willow"],
        {"labels-as-positions": (ValueError, TypeError, IndexError)},
    ),
    Example(
        "Labels that are fractions.", lambda m: _labelled(m, 1.5, 0.5).predict(ENDS), [1.5, 0.5]
    ),
    Example(
        "A second fit on the same object.",
        lambda m: _labelled(m, 1, 0).fit(LINE, np.repeat([0, 1], 4)).predict(ENDS),
        [0, 1],
        {"keeps-state": (AttributeError, IndexError, ValueError, lambda got: True)},
    ),
    two_objects(LINE, ENDS),
]

MISTAKES = {
    # One sentence here covers all three mistakes in the priors.
    **{
        k: v
        for k, v in classifiers.MISTAKES.items()
        if k not in ("counts", "uniform", "log-priors")
    },
    "not-shares": "`priors_` must hold each class's share of the points: not counts, logs or equal parts.",
    "weak-prior": "The prior has too little effect. It must enter the score as its log, and be "
    "added to the log density at its true size.",
    "prior-reversed": "The prior helps the smaller class. Its log must be added to the log density: "
    "nothing is subtracted or multiplied.",
    "single-row": "With a single row, an axis goes missing. `np.squeeze` drops it, and so does "
    "`multivariate_normal` in SciPy. `np.atleast_1d` puts it back.",
    "underflow": "An exp is formed that leaves the range of a float, so every class looks the same. "
    "Stay in log space.",
}
