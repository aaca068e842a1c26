"""Examples and mistakes that the three classifiers which count have in common."""

import numpy as np

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.exercise import Example
from bayeslab.exercises.classifiers import MISTAKES, class_examples, two_objects

# Valid as category codes, as word counts and as pixels.
TWO_KINDS = np.array([[1, 0], [1, 0], [0, 1], [0, 1]])
QUERIES = TWO_KINDS[1:3]

# For four queries whose evidence against the larger class grows from each to the next.
PRIOR_SIGNS = {
    "no-prior": [1, 1, 1, 1],
    "prior-not-logged": [0, 1, 1, 1],
    "prior-too-strong": ([0, 0, 0, 1], [0, 0, 0, 0]),
}


def _fit_and_predict(model: Answer, labels: list) -> Result:
    return model.fit(TWO_KINDS, np.repeat(labels, 2)).predict(QUERIES)


def _refit(model: Answer) -> Result:
    fitted = model.fit(TWO_KINDS[:, [0, 1, 1]], np.array([2, 1, 1, 0]))
    return fitted.fit(TWO_KINDS, np.array([0, 0, 1, 1])).predict(QUERIES)


def prior_examples(X: np.ndarray, **more_signs: list[float]) -> list[Example]:
    return class_examples(X, **{"smoothed-priors": [4 / 7, 3 / 7]}, **more_signs)


FIRST_PREDICTION = Example(
    "Two classes with nothing in common.",
    lambda m: _fit_and_predict(m, [0, 1]),
    [0, 1],
    {"lowest-score": [1, 0]},
)


def binary_examples(**more_signs: list[int]) -> list[Example]:
    """Predictions from features that are 0 or 1, where categories and coins agree."""
    lopsided = np.repeat([[1, 1, 1], [0, 0, 0], [1, 1, 0]], [4, 4, 8], axis=0)
    plain = np.tile(np.c_[[1, 1, 0, 0, 0, 0, 1, 0]], 8)
    return [
        Example(
            "Equal priors. One unlikely feature outweighs two likely ones.",
            lambda m: m.fit(lopsided, np.repeat([0, 1], 8)).predict(
                np.array([[1, 1, 1], [1, 0, 0], [1, 1, 0]])
            ),
            [0, 0, 1],
            {"adds-probabilities": [1, 1, 1], **more_signs},
        ),
        Example(
            "Class 0 has three times the points, so class 1 needs six of the eight features on.",
            lambda m: m.fit(plain, np.repeat([0, 1], [6, 2])).predict(
                np.tri(8, dtype=int)[[3, 4, 5, 7]]
            ),
            [0, 0, 1, 1],
            PRIOR_SIGNS,
        ),
    ]


LABEL_EXAMPLES = [
    Example(
        "Labels other than 0 and 1.",
        lambda m: _fit_and_predict(m, [7, 3]),
        [7, 3],
        {"positions": [1, 0], "labels-as-positions": (IndexError, [3, 3])},
    ),
    Example(
        "Labels that are text.",
        lambda m: _fit_and_predict(m, ["b", "a"]),
        ["b", "a"],
        {"labels-as-positions": (ValueError, TypeError, IndexError)},
    ),
    Example(
        "Three classes, and a single row to predict.",
        lambda m: m.fit(np.eye(3, dtype=int), np.array([5, -1, 2])).predict(np.array([[1, 0, 0]])),
        [5],
    ),
    Example(
        "A second fit on the same object.",
        _refit,
        [0, 1],
        {"keeps-state": (AttributeError, ValueError, IndexError, lambda got: True)},
    ),
    two_objects(TWO_KINDS, QUERIES),
]

SHARED_MISTAKES = {
    **MISTAKES,
    "smoothed-priors": "The priors are smoothed too. Here they are plain shares, with no alpha.",
    "no-smoothing": "These are plain shares: alpha has not been added to the counts.",
    "denominator": "Alpha is added to the counts, but the denominator does not grow to match. "
    "It needs one alpha for each possible value.",
    "stores-logs": "The attribute holds logs. Store probabilities, and take the log in `predict`.",
    "alpha-ignored": "The smoothing always adds 1, whatever alpha is.",
    "adds-probabilities": "The score adds probabilities. It should add their logs.",
    "prior-not-logged": "The prior has too little effect. It must enter the score as its natural log.",
    "prior-too-strong": "The prior has too much effect. Its log enters the score once, and the "
    "features' logs are added up, not averaged.",
    "underflow": "A long product of probabilities rounds to 0 for every class. Add logs.",
}
