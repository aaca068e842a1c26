"""Examples and mistakes that classifiers have in common, whatever their model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayeslab.checking.answer import Answer, Model, Result
from bayeslab.checking.exercise import Example

MISTAKES = {
    "unsorted-classes": "`classes_` is in order of appearance. It must be sorted.",
    "counts": "`priors_` holds counts. Priors are shares, which sum to 1.",
    "uniform": "Every class got the same prior. The MLE is the class's share of the points.",
    "log-priors": "`priors_` holds logs. Store the shares, and take the log in `predict`.",
    "lowest-score": "The least likely class is chosen. Check the sign of the score, and argmax.",
    "no-prior": "The larger class gets no advantage: the score leaves out the log prior.",
    "positions": "`predict` returns positions in `classes_`, not the labels at those positions.",
    "labels-as-positions": "The code assumes that the labels are 0, 1, 2, ... They can be anything.",
    "keeps-state": "An earlier fit leaks into this one. `fit` must start afresh, and store on `self`.",
}


def on_a_line(
    model: Answer, zeros: Sequence[float], ones: Sequence[float], **parameters: Any
) -> Model:
    """Fit one feature, given its values in class 0 and in class 1."""
    labels = np.repeat([0, 1], [len(zeros), len(ones)])
    return model.fit(np.c_[[*zeros, *ones]], labels, **parameters)


def sorted_classes(X: np.ndarray, y: np.ndarray) -> Example:
    """For the labels 0 and 1, of which 1 comes first."""
    return Example(
        "The labels, sorted.",
        lambda m: m.fit(X, y).read("classes_"),
        [0, 1],
        {"unsorted-classes": [1, 0]},
    )


def class_examples(X: np.ndarray, **more_signs: list[float]) -> list[Example]:
    """For five rows with the labels 1, 1, 0, 0, 0."""
    y = np.array([1, 1, 0, 0, 0])
    signs = {"counts": [3, 2], "uniform": [0.5, 0.5], "log-priors": [-0.510826, -0.916291]}
    return [
        sorted_classes(X, y),
        Example(
            "Three points in class 0 and two in class 1.",
            lambda m: m.fit(X, y).read("priors_"),
            [0.6, 0.4],
            signs | more_signs,
        ),
    ]


def two_objects(X: np.ndarray, queries: np.ndarray, **parameters: Any) -> Example:
    """The first query lies by the first half of `X`, and the second by the other half."""
    y = np.repeat([0, 1], len(X) // 2)

    def first_of_two(model: Answer) -> Result:
        first = model.fit(X, y, **parameters)
        model.fit(X, 1 - y, **parameters)
        return first.predict(queries)

    signs = {"keeps-state": (IndexError, lambda got: True)}
    return Example("Two objects, fitted to different labels.", first_of_two, [0, 1], signs)
