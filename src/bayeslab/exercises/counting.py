"""Examples and mistakes that the three classifiers which count have in common."""

import numpy as np

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.exercise import Example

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


def _first_of_two(model: Answer) -> Result:
    first = model.fit(TWO_KINDS, np.array([0, 0, 1, 1]))
    model.fit(TWO_KINDS, np.array([1, 1, 0, 0]))
    return first.predict(QUERIES)


def class_examples(X: np.ndarray, **more_signs: list[float]) -> list[Example]:
    """For five rows with the labels 1, 1, 0, 0, 0."""
    y = np.array([1, 1, 0, 0, 0])
    return [
        Example(
            "The labels, sorted.",
            lambda m: m.fit(X, y).read("classes_"),
            [0, 1],
            {"unsorted-classes": [1, 0]},
        ),
        Example(
            "Three points in class 0 and two in class 1.",
            lambda m: m.fit(X, y).read("priors_"),
            [0.6, 0.4],
            {
                "counts": [3, 2],
                "uniform": [0.5, 0.5],
                "log-priors": [-0.510826, -0.916291],
                "smoothed-priors": [4 / 7, 3 / 7],
                **more_signs,
            },
        ),
    ]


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
    Example(
        "Two objects, fitted to different labels.", _first_of_two, [0, 1], {"keeps-state": [1, 0]}
    ),
]

SHARED_MISTAKES = {
    "unsorted-classes": "`classes_` is in order of appearance. It must be sorted.",
    "counts": "`priors_` holds counts. Priors are shares, which sum to 1.",
    "uniform": "Every class got the same prior. The MLE is the class's share of the points.",
    "log-priors": "`priors_` holds logs. Store the shares, and take the log in `predict`.",
    "smoothed-priors": "The priors are smoothed too. Here they are plain shares, with no alpha.",
    "no-smoothing": "These are plain shares: alpha has not been added to the counts.",
    "denominator": "Alpha is added to the counts, but the denominator does not grow to match. "
    "It needs one alpha for each possible value.",
    "stores-logs": "The attribute holds logs. Store probabilities, and take the log in `predict`.",
    "alpha-ignored": "The smoothing always adds 1, whatever alpha is.",
    "lowest-score": "The least likely class is chosen. Check the sign of the score, and argmax.",
    "adds-probabilities": "The score adds probabilities. It should add their logs.",
    "no-prior": "The larger class gets no advantage: the score leaves out the log prior.",
    "prior-not-logged": "The prior has too little effect. It must enter the score as its natural log.",
    "prior-too-strong": "The prior has too much effect. Its log enters the score once, and the "
    "features' logs are added up, not averaged.",
    "positions": "`predict` returns positions in `classes_`, not the labels at those positions.",
    "labels-as-positions": "The code assumes that the labels are 0, 1, 2, ... They can be anything.",
    "underflow": "A long product of probabilities rounds to 0 for every class. Add logs.",
    "keeps-state": "An earlier fit leaks into this one. `fit` must start afresh, and store on `self`.",
}
