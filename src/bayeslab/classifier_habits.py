"""For authors: the examples that every classifier should pass, whatever its model."""

from typing import Any

import numpy as np

from bayeslab import signs
from bayeslab.checking.answer import Answer, Model, Result
from bayeslab.checking.definition import Definition

SENTENCES = {
    "single-row": "With a single row to predict, an axis goes missing. `np.squeeze` drops it, and so does "
    "SciPy's `multivariate_normal`. `np.atleast_1d` puts it back.",
    "positions": "`predict` returns positions in `classes_`, not the labels at those positions.",
    "labels-as-positions": "The code assumes that the labels are 0, 1, 2, ... They can be anything.",
    "labels-cut": "The labels are cut short: the array that holds the predictions has too narrow a type. "
    "Index the array of classes instead of filling a new array.",
    "keeps-state": "Something from another fit is still in use. `fit` must set every attribute anew, on `self`.",
}
LEAKS = (AttributeError, IndexError, KeyError, ValueError, TypeError, signs.anything())


def add_habits(ex: Definition, groups: Any, **parameters: Any) -> None:
    """Add examples on labels of any kind, a single row, a second fit and two objects.

    Call it after an example in which the classifier has predicted rightly. It also states the
    mistakes "single-row", "positions", "labels-as-positions", "labels-cut" and "keeps-state".

    Parameters
    ----------
    ex : Definition
    groups : array of shape (3, rows, features)
        Three groups of training points that are easy to tell apart.
    **parameters
        For the classifier's constructor.
    """
    groups = np.asarray(groups)
    queries, size = groups[:, 0], groups.shape[1]

    def data(*labels: Any) -> tuple[np.ndarray, np.ndarray]:
        return np.concatenate(groups[: len(labels)]), np.repeat(labels, size)

    def fitted(model: Answer, *labels: Any) -> Model:
        return model.fit(*data(*labels), **parameters)

    def fitted_again(model: Answer) -> Result:
        X, y = data(9, 4, 6)
        wider = np.c_[X, np.arange(len(X)) % 2].astype(X.dtype)
        first = model.fit(wider, y, **parameters)
        first.predict(wider[:1])
        return first.fit(*data(1, 2)).predict(queries[:2])

    def first_of_two(model: Answer) -> Result:
        first = fitted(model, 0, 1)
        fitted(model, 1, 0)
        return first.predict(queries[:2])

    ex.shared_sentences |= SENTENCES
    ex.example(
        "A single row to predict.",
        lambda m: fitted(m, 0, 1).predict(queries[1:2]),
        {"single-row": (IndexError, signs.shape())},
    )
    ex.example(
        "Labels other than 0 and 1.",
        lambda m: fitted(m, 7, 3).predict(queries[:2]),
        {"positions": [1, 0], "labels-as-positions": (IndexError, ValueError, [3, 3])},
    )
    ex.example(
        "Three classes, one with a negative label.",
        lambda m: fitted(m, 5, -1, 2).predict(queries),
        {"labels-as-positions": (IndexError, ValueError)},
    )
    ex.example(
        "Labels that are text of unequal length.",
        lambda m: fitted(m, "fir", "ash", "willow").predict(queries),
        {
            "labels-as-positions": (ValueError, TypeError, IndexError),
            "labels-cut": (["fir", "ash", "wil"], [*"faw"]),
        },
    )
    ex.example(
        "Labels that are fractions.",
        lambda m: fitted(m, 1.5, 0.5).predict(queries[:2]),
        {"labels-cut": [1, 0]},
    )
    ex.example(
        "A second fit on the same object, with the labels swapped.",
        lambda m: fitted(m, 1, 0).fit(*data(0, 1)).predict(queries[:2]),
        {"keeps-state": LEAKS},
    )
    ex.example(
        "A fit, a prediction, and a second fit with other classes and features.",
        fitted_again,
        {"keeps-state": LEAKS},
    )
    ex.example("Two objects, fitted to different labels.", first_of_two, {"keeps-state": LEAKS})
