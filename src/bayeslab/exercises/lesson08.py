"""Hints, examples and known mistakes for lesson 08, handwritten digits."""

import numpy as np

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.exercise import Example, Exercise
from bayeslab.exercises.counting import (
    FIRST_PREDICTION,
    LABEL_EXAMPLES,
    SHARED_MISTAKES,
    binary_examples,
    prior_examples,
)

PIXELS = np.array([[1, 0, 1], [1, 0, 0], [0, 1, 1], [0, 1, 1], [0, 1, 0]])
Y = np.array([1, 1, 0, 0, 0])
COINS = [[0.2, 0.8, 0.6], [0.75, 0.25, 0.5]]


def _stored_as(kind: type) -> list[Example]:
    def predict(model: Answer) -> Result:
        return model.fit(PIXELS.astype(kind), Y).predict(np.array([[1, 0, 0], [0, 0, 0]], kind))

    def fit_many(model: Answer) -> Result:
        X: np.ndarray = np.repeat([[1], [0]], [298, 2], axis=0).astype(kind)
        return model.fit(X, np.repeat([0, 1], [298, 2])).read("probabilities_")

    signs = {"input-type": (TypeError, IndexError, OverflowError, lambda got: True)}
    return [
        Example(f"A large class, as {kind.__name__}.", fit_many, [[299 / 300], [0.25]], signs),
        Example(f"Predictions from {kind.__name__}.", predict, [1, 0], signs),
    ]


MY_BERNOULLI_NB = Exercise(
    "MyBernoulliNB",
    hints=[
        "Adding up the rows of one class counts the ink in each pixel. The denominator counts that "
        "class's pictures, and one alpha for each side of the coin.",
        "The score has two sums over j: one for the pixels that are 1, and one for those that are 0. "
        "Each is a matrix product with a table of logs.",
        "Add the log priors to the (m, C) table, and turn the best position into a label.",
    ],
    examples=[
        *prior_examples(PIXELS, totals=[5 / 8, 3 / 8]),
        Example(
            "Three pixels, and the default alpha.",
            lambda m: m.fit(PIXELS, Y).read("probabilities_"),
            COINS,
            {
                "no-smoothing": lambda got: np.allclose(
                    got, [[0, 1, 2 / 3], [1, 0, 0.5]], atol=0.01
                ),
                "denominator": lambda got: np.isclose(got[0][1], [4 / 3, 1]).any(),
                "d-alphas": [[1 / 6, 4 / 6, 3 / 6], [0.6, 0.2, 0.4]],
                "multinomial": lambda got: np.allclose(np.sum(got, axis=1), 1),
                "all-rows": lambda got: np.isclose(got[0][1], 4 / 7),
                "stores-logs": lambda got: np.allclose(np.exp(got), COINS),
            },
        ),
        Example(
            "Three classes, and a pseudo-count of one half.",
            lambda m: m.fit(np.c_[[0, 1, 1]], np.array([0, 1, 2]), alpha=0.5).read(
                "probabilities_"
            ),
            [[0.25], [0.75], [0.75]],
            {
                "alpha-ignored": [[1 / 3], [2 / 3], [2 / 3]],
                "denominator": [[1 / 6], [0.5], [0.5]],
                "d-alphas": [[0.2], [0.6], [0.6]],
            },
        ),
        Example(
            "A very small pseudo-count.",
            lambda m: m.fit(np.c_[[0, 1]], np.array([0, 1]), alpha=1e-4).read("probabilities_"),
            [[1 / 10002], [10001 / 10002]],
            {"clipped": lambda got: got[0][0] > 1.01e-4},
            atol=1e-8,
        ),
        FIRST_PREDICTION,
        Example(
            "A blank picture. Class 0 is blank, and class 1 is all ink.",
            lambda m: m.fit(np.array([[0, 0], [1, 1]]), np.array([0, 1])).predict(
                np.array([[0, 0]])
            ),
            [0],
            {"blank-favours-ink": [1]},
        ),
        *binary_examples(absence=[0, 1, 1]),
        Example(
            "3,000 features. The point is one of class 1.",
            lambda m: m.fit(np.tile(np.c_[[0, 1]], 3000), np.array([0, 1])).predict(
                np.ones((1, 3000), int)
            ),
            [1],
            {"underflow": [0]},
        ),
        *_stored_as(float),
        *_stored_as(bool),
        *_stored_as(np.uint8),
        *LABEL_EXAMPLES,
    ],
    mistakes={
        **SHARED_MISTAKES,
        "totals": "The priors are shares of the ink. They should be shares of the pictures.",
        "d-alphas": "The denominator has an alpha for each feature or class. A pixel has two values, "
        "so it needs two.",
        "multinomial": "Each row sums to 1, as in the multinomial model. Here every pixel has its own "
        "coin: divide by the class's number of pictures.",
        "all-rows": "The estimates are based on all the pictures, not on those of one class.",
        "clipped": "The probabilities are clipped. Smoothing already keeps them away from 0 and 1.",
        "blank-favours-ink": "Blank pixels favour the class with more ink. Each should add "
        "log(1 - θ). On integers, `~X` is not 1 - X.",
        "absence": "Blank pixels do not count as they should: each adds log(1 - θ) to the score.",
        "input-type": "The code depends on the type of X. uint8 wraps round after 255, bool does not "
        "add up, and floats cannot index. Convert X first.",
    },
)

CONFUSION_COUNTS = Exercise(
    "confusion_counts",
    hints=[
        "Start from a square table of zeros. Each point adds 1 to exactly one entry.",
        "`zip` walks through both arrays together. The true label picks the row.",
    ],
    examples=[
        Example(
            "Five points. Two of class 0 are called 1.",
            lambda f: f(np.array([0, 0, 0, 1, 1]), np.array([0, 1, 1, 1, 1]), 2),
            [[1, 2], [0, 2]],
            {
                "transposed": [[1, 0], [2, 2]],
                "once": [[1, 1], [0, 1]],
                "shares": ([[1 / 3, 2 / 3], [0, 1]], [[0.2, 0.4], [0, 0.4]]),
                "errors-only": [[0, 2], [0, 0]],
            },
        ),
        Example(
            "Classes 1 and 3 never occur.",
            lambda f: f(np.array([0, 2, 2]), np.array([0, 0, 2]), 4),
            [[1, 0, 0, 0], [0, 0, 0, 0], [1, 0, 1, 0], [0, 0, 0, 0]],
            {"missing-class": (IndexError, ValueError, lambda got: np.shape(got) != (4, 4))},
        ),
        Example(
            "300 labels stored as uint8.",
            lambda f: f(np.zeros(300, np.uint8), np.ones(300, np.uint8), 2),
            [[0, 300], [0, 0]],
            {"wraps-round": [[0, 44], [0, 0]]},
        ),
        Example(
            "Twenty classes, and labels stored as uint8. One point of class 19 is called 0.",
            lambda f: f(np.array([19], np.uint8), np.array([0], np.uint8), 20),
            np.eye(20, k=-19, dtype=int).tolist(),
            {"labels-wrap-round": lambda got: got[6][4] == 1},
        ),
    ],
    mistakes={
        "transposed": "The rows are the predictions. They should be the true classes.",
        "once": "A repeated pair counts once. `+=` with arrays as indices adds only once to an entry.",
        "shares": "These are shares. Return the counts.",
        "errors-only": "The diagonal is empty. Correct predictions are counted too.",
        "missing-class": "The size of the table depends on the labels that occur. Use n_classes.",
        "wraps-round": "The counts are stored as uint8, which wraps round after 255.",
        "labels-wrap-round": "Arithmetic on uint8 labels wraps round after 255. Convert them first.",
    },
    bans=["confusion_matrix"],
)

SCORES = np.array(
    [[-5, -2, -3], [-9, -8, -3], [-1, -4, -9], [-21, -22, -28], [-33, -35, -35], [-17, -13, -17]],
    float,
)
TRUTH = np.array([1, 0, 1, 2, 2, 0])

WORST_ERRORS = Exercise(
    "worst_errors",
    hints=[
        "Find each row's gap first. What is the gap of a point that is classified correctly?",
        "Indexing with two integer arrays, one of rows and one of columns, picks one entry from each "
        "row. `np.argsort` gives row numbers, smallest value first.",
    ],
    examples=[
        Example(
            "Six points, whose gaps are 0, 6, 3, 7, 2, 4.",
            lambda f: f(SCORES, TRUTH, 3),
            [3, 1, 5],
            {
                "smallest-first": ([5, 1, 3], [4, 2, 5], [0, 4, 2]),
                "values": [7, 6, 4],
                "one-score": ([2, 1, 5], [4, 3, 5]),
                "runner-up": [1, 5, 2],
                "subset-positions": [2, 0, 4],
                "unsorted": ([1, 2, 3], [1, 3, 5]),
                "no-limit": lambda got: len(got) > 3,
            },
        ),
        Example(
            "Gaps so large that the posteriors round to 0 and 1.",
            lambda f: f(np.array([[0.0, -900], [0, -2000], [0, -1500]]), np.array([1, 1, 1]), 3),
            [1, 2, 0],
            {"posteriors": ([0, 1, 2], [2, 1, 0])},
        ),
        Example(
            "Only one error, with a small gap, where three are asked for.",
            lambda f: f(np.array([[-1.0, -2], [-3, -3.5]]), np.array([0, 1]), 3),
            [1],
            {"includes-correct": [1, 0]},
        ),
        Example("No errors.", lambda f: f(np.array([[-1.0, -2]]), np.array([0]), 1), []),
    ],
    mistakes={
        "smallest-first": "The order is reversed. The largest gap comes first.",
        "values": "These are the gaps. Return the numbers of their rows.",
        "one-score": "The errors are ranked by one score. The gap is a difference of two.",
        "runner-up": "The ranking uses the winner's posterior, or its lead over the runner-up. "
        "The gap is its lead over the true class.",
        "subset-positions": "These are positions among the errors, not row numbers of `scores`.",
        "unsorted": "The errors are in the order of their rows. Sort them by gap.",
        "no-limit": "More than k rows are returned.",
        "posteriors": "Large gaps are not told apart, as when posteriors round to 0 or 1. "
        "Work with the scores.",
        "includes-correct": "Correct points fill up the list. Return errors only.",
    },
)

POINTS = np.array([[4.0, 1.0], [12.0, 1.0], [0.0, 0.0], [0.0, 3.0], [0.0, 6.0]])

FLOORED_VARIANCES = Exercise(
    "floored_variances",
    hints=[
        "The first term is `variances_` of lesson 03: a variance for each class and feature.",
        "The second term is a single number, and does not depend on y. Find the variance of each "
        "column of X, and take the largest.",
    ],
    examples=[
        Example(
            "No floor.",
            lambda f: f(POINTS, Y, 0),
            [[0.0, 6.0], [16.0, 0.0]],
            {
                "n-minus-1": [[0, 9], [32, 0]],
                "sd": [[0, 2.44949], [4, 0]],
                "order": [[16, 0], [0, 6]],
            },
            atol=1e-8,
        ),
        Example(
            "Over all five points, the features have variances 21.76 and 4.56.",
            lambda f: f(POINTS, Y, 0.5),
            [[10.88, 16.88], [26.88, 10.88]],
            {
                "absolute": [[0.5, 6.5], [16.5, 0.5]],
                "within-class": ([[8, 14], [24, 8]], [[3, 9], [24, 8]]),
                "per-feature": [[10.88, 8.28], [26.88, 2.28]],
                "no-axis": [[6.705, 12.705], [22.705, 6.705]],
                "clipped": [[10.88, 10.88], [16, 10.88]],
                "n-minus-1": [[13.6, 19.6], [29.6, 13.6]],
            },
        ),
        Example(
            "Pixels stored as uint8.",
            lambda f: f(np.array([[0], [201], [7], [7]], np.uint8), np.array([0, 0, 1, 1]), 0),
            [[10100.25], [0.0]],
            {"uint8": (OverflowError, lambda got: True)},
            atol=1e-8,
        ),
        Example(
            "Labels that are text.",
            lambda f: f(POINTS, np.array(["b", "b", "a", "a", "a"]), 0),
            [[0.0, 6.0], [16.0, 0.0]],
            {
                "labels-as-positions": (
                    TypeError,
                    ValueError,
                    IndexError,
                    lambda got: np.isnan(got).any(),
                )
            },
            atol=1e-8,
        ),
    ],
    mistakes={
        "n-minus-1": "A variance divides by n-1 where the MLE has n. pandas does so unless told otherwise.",
        "sd": "These are standard deviations, the square roots of the variances.",
        "order": "The rows are not in the sorted order of their labels.",
        "absolute": "var_smoothing itself is added. It is first multiplied by the largest variance.",
        "within-class": "The floor uses variances within classes. It needs those of the whole set.",
        "per-feature": "Each feature gets its own floor, so a constant one gets none. Use the largest.",
        "no-axis": "The floor uses one variance of all entries of X. Take each column's, then the largest.",
        "clipped": "Only small variances are raised. The floor is added to all of them.",
        "uint8": "Arithmetic or storage in uint8 wraps round after 255. Convert X to float first.",
        "labels-as-positions": SHARED_MISTAKES["labels-as-positions"],
    },
)

EXERCISES = [MY_BERNOULLI_NB, CONFUSION_COUNTS, WORST_ERRORS, FLOORED_VARIANCES]
