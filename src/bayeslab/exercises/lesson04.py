"""Hints, examples and known mistakes for lesson 04, counts and Laplace smoothing."""

from collections.abc import Callable

import numpy as np

from bayeslab.checking.exercise import Example, Exercise
from bayeslab.exercises.counting import (
    FIRST_PREDICTION,
    LABEL_EXAMPLES,
    PRIOR_SIGNS,
    SHARED_MISTAKES,
    binary_examples,
    prior_examples,
)

COUNTS = np.array([[0, 2, 3], [4, 3, 2]])
LAPLACE = [[1 / 8, 3 / 8, 4 / 8], [5 / 12, 4 / 12, 3 / 12]]

SMOOTHED_PROBABILITIES = Exercise(
    "smoothed_probabilities",
    hints=[
        "Work out the row (0, 2, 3) by hand with alpha = 1. Which numbers make up the 8?",
        "K is the number of columns. A sum with `axis=` and `keepdims=True` gives one total for "
        "each row, in a shape that divides the table row by row.",
    ],
    examples=[
        Example(
            "The outlook on days without and with tennis.",
            lambda f: f(COUNTS, 1.0),
            LAPLACE,
            {
                "no-smoothing": [[0, 0.4, 0.6], [4 / 9, 3 / 9, 2 / 9]],
                "denominator": (
                    [[1 / 5, 3 / 5, 4 / 5], [5 / 9, 4 / 9, 3 / 9]],
                    [[1 / 6, 3 / 6, 4 / 6], [0.5, 0.4, 0.3]],
                ),
                "wrong-k": [[1 / 7, 3 / 7, 4 / 7], [5 / 11, 4 / 11, 3 / 11]],
                "columns": (
                    lambda got: np.allclose(np.sum(got, axis=0), 1),
                    [[1 / 7, 3 / 8, 4 / 8], [5 / 7, 4 / 8, 3 / 8]],
                ),
                "whole-table": (
                    lambda got: np.isclose(np.sum(got), 1),
                    [[1 / 17, 3 / 17, 4 / 17], [5 / 17, 4 / 17, 3 / 17]],
                ),
                "totals-misplaced": ValueError,
                "only-zeros": [[1 / 6, 2 / 6, 3 / 6], [4 / 9, 3 / 9, 2 / 9]],
            },
        ),
        Example(
            "A pseudo-count of one half.",
            lambda f: f(np.array([[0, 3]]), 0.5),
            [[0.125, 0.875]],
            {"alpha-ignored": [[0.2, 0.8]], "denominator": [[0.1, 0.7]], "integers": [[0, 1]]},
        ),
        Example(
            "A square table, a whole-number alpha, and a class with no counts.",
            lambda f: f(np.array([[0, 0], [5, 1]]), 2),
            [[0.5, 0.5], [0.7, 0.3]],
        ),
        Example(
            "No smoothing.",
            lambda f: f(np.array([[0, 1, 3]]), 0),
            [[0.0, 0.25, 0.75]],
            {"zero-alpha": [[1 / 7, 2 / 7, 4 / 7]]},
            atol=1e-8,
        ),
    ],
    mistakes={
        "no-smoothing": "These are plain shares. Either alpha is not added, or 1 is taken off again, "
        "as in the Dirichlet's mode.",
        "denominator": SHARED_MISTAKES["denominator"],
        "wrong-k": "K is taken to be 2, or the number of rows. It is the number of columns.",
        "columns": "The totals are taken down the columns. The counts of one class lie along a row.",
        "whole-table": "One total serves the whole table. Each row needs its own.",
        "totals-misplaced": "If the shapes do not broadcast, look at the row totals. They must form "
        "a column, of shape (C, 1).",
        "zero-alpha": "An alpha of 0 is replaced by 1. It should give the plain shares.",
        "only-zeros": "Only the zero counts are raised. Alpha is added to every count.",
        "alpha-ignored": SHARED_MISTAKES["alpha-ignored"],
        "integers": "A fractional alpha is lost: the padded counts are stored as integers.",
    },
)

CODES = np.array([[0, 1], [1, 1], [2, 0], [0, 0], [2, 0]])
Y = np.array([1, 1, 0, 0, 0])
TABLES = [[[2 / 6, 1 / 6, 3 / 6], [0.4, 0.4, 0.2]], [[0.8, 0.2], [0.25, 0.75]]]


def _entry_is(*values: float) -> Callable[[list], bool]:
    """Whether the probability of feature 0 having code 2 in class 0 is one of these."""
    return lambda got: bool(np.isclose(got[0][0][2], values).any())


MY_CATEGORICAL_NB = Exercise(
    "MyCategoricalNB",
    hints=[
        "Take one feature at a time. Find its K from the whole column, then count each code within "
        "each class. That gives a table like those of exercise 1.",
        "`np.bincount` counts codes, and its `minlength` keeps a place for those that a class lacks.",
        "In `predict`, a column of X says which column of that feature's table each point needs. "
        "Add the logs of those entries to the log priors, then turn the best position into a label.",
    ],
    examples=[
        *prior_examples(CODES),
        Example(
            "A feature with three values and one with two, and the default alpha.",
            lambda m: m.fit(CODES, Y).read("tables_"),
            TABLES,
            {
                "no-smoothing": _entry_is(2 / 3),
                "denominator": _entry_is(1, 3 / 4),
                "wrong-k": (_entry_is(3 / 5), lambda got: np.isclose(got[1][0][0], 4 / 6)),
                "all-rows": _entry_is(3 / 8),
                "stores-logs": _entry_is(-0.693147),
                "transposed": lambda got: np.shape(got[0]) == (3, 2),
                "short-row": lambda got: len(got[0][0]) == 3 and len(got[0][1]) == 2,
            },
        ),
        Example(
            "A pseudo-count of one half.",
            lambda m: m.fit(CODES, Y, alpha=0.5).read("tables_"),
            [[[3 / 9, 1 / 9, 5 / 9], [3 / 7, 3 / 7, 1 / 7]], [[7 / 8, 1 / 8], [1 / 6, 5 / 6]]],
            {"alpha-ignored": TABLES, "denominator": _entry_is(2.5 / 6)},
        ),
        FIRST_PREDICTION,
        *binary_examples(),
        Example(
            "A feature with four values.",
            lambda m: m.fit(np.c_[[0, 1, 2, 3]], np.array([0, 1, 0, 1])).predict(np.c_[[3, 2, 1]]),
            [1, 0, 1],
        ),
        Example(
            "400 features. The point is one of class 1.",
            lambda m: m.fit(np.tile(np.c_[:16], 400), np.repeat([0, 1], 8)).predict(
                np.full((1, 400), 12)
            ),
            [1],
            {"underflow": [0]},
        ),
        *LABEL_EXAMPLES,
    ],
    mistakes={
        **SHARED_MISTAKES,
        "wrong-k": "The denominator has the wrong K. Each feature has its own number of values, "
        "counted over all classes.",
        "all-rows": "A table is based on all the points. Each row should use one class's points only.",
        "transposed": "A table has a row for each value. It needs a row for each class.",
        "short-row": "A class's row has no place for a value that the class never shows.",
    },
)

BAG_OF_WORDS = Exercise(
    "bag_of_words",
    hints=[
        "Build one row for each message, with one entry for each word of the vocabulary.",
        "Lists have a `count` method. Or fill a table of zeros, with a dict from word to column.",
    ],
    examples=[
        Example(
            "Two messages and three words.",
            lambda f: f([["win", "win", "cash"], ["lunch"]], ["win", "cash", "lunch"]),
            [[2, 1, 0], [0, 0, 1]],
            {
                "presence": [[1, 1, 0], [0, 0, 1]],
                "sorted": [[1, 0, 2], [0, 1, 0]],
                "transposed": [[2, 0], [1, 0], [0, 1]],
                "shares": [[2 / 3, 1 / 3, 0], [0, 0, 1]],
                "shared-row": ([[2, 1, 1], [2, 1, 1]], [[2, 1, 0], [2, 1, 1]]),
            },
        ),
        Example(
            "One word lies inside another.",
            lambda f: f([["winter", "win"]], ["win", "winter"]),
            [[1, 1]],
            {"substrings": [[2, 1]]},
        ),
        Example(
            "A word outside the vocabulary.",
            lambda f: f([["now", "win"]], ["cash", "win"]),
            [[0, 1]],
            {"unknown-word": (KeyError, ValueError, IndexError, [[1, 1]], [[0, 2]], [[0, 0]])},
        ),
        Example(
            "An empty message.",
            lambda f: f([[], ["win"]], ["cash", "win"]),
            [[0, 0], [0, 1]],
            {"drops-empty": [[0, 1]]},
        ),
        Example(
            "One word, 300 times.",
            lambda f: f([["win"] * 300], ["win"]),
            [[300]],
            {"wraps-round": (OverflowError, [[44]])},
        ),
    ],
    mistakes={
        "presence": "A repeated word counts once. Count every occurrence.",
        "sorted": "The columns are in alphabetical order. Keep the order of the vocabulary.",
        "transposed": "There is a row for each word. Each message should have a row.",
        "shares": "The rows are divided by their totals. Return the counts.",
        "shared-row": "Counts spill from one message into another. Each needs a fresh row.",
        "substrings": "A word is also found inside longer words. Compare whole words.",
        "unknown-word": "A word outside the vocabulary is not skipped.",
        "drops-empty": "An empty message has lost its row. It should get a row of zeros.",
        "wraps-round": "The counts are stored in 8 bits, which is too few for a long message.",
    },
)

WORDS = np.array([[3, 0, 1], [0, 0, 3], [0, 2, 0], [1, 1, 0], [0, 1, 0]])
DICE = [[2 / 8, 5 / 8, 1 / 8], [0.4, 0.1, 0.5]]
FAIR_AND_LOADED = np.array([[4, 4], [8, 0]])

MY_MULTINOMIAL_NB = Exercise(
    "MyMultinomialNB",
    hints=[
        "Add up the rows of each class. That gives a (C, d) table of word counts, to be smoothed "
        "as in exercise 1.",
        "The sum over j of count times log probability is a dot product. One matrix product gives "
        "it for every message and class; check that its shape is (m, C).",
        "Add the log priors, and turn the position of the best score into a label.",
    ],
    examples=[
        *prior_examples(WORDS, totals=[5 / 12, 7 / 12]),
        Example(
            "Three words, and the default alpha. Class 1 is the spam of the text.",
            lambda m: m.fit(WORDS, Y).read("word_probabilities_"),
            DICE,
            {
                "no-smoothing": [[0.2, 0.8, 0], [3 / 7, 0, 4 / 7]],
                "denominator": lambda got: np.isclose(got[1][0], [4 / 7, 4 / 8]).any(),
                "wrong-d": [[2 / 7, 5 / 7, 1 / 7], [4 / 9, 1 / 9, 5 / 9]],
                "per-message": lambda got: np.isclose(got[1][0], [4 / 5, 4 / 4]).any(),
                "averages": [[4 / 14, 7 / 14, 3 / 14], [5 / 13, 2 / 13, 6 / 13]],
                "presence": [[2 / 7, 4 / 7, 1 / 7], [2 / 6, 1 / 6, 3 / 6]],
                "columns": lambda got: np.allclose(np.sum(got, axis=0), 1),
                "stores-logs": lambda got: np.allclose(np.exp(got), DICE),
            },
        ),
        Example(
            "A pseudo-count of one half, and a word that no message uses.",
            lambda m: m.fit(np.array([[2, 0, 0], [0, 1, 0]]), np.array([0, 1]), alpha=0.5).read(
                "word_probabilities_"
            ),
            [[5 / 7, 1 / 7, 1 / 7], [0.2, 0.6, 0.2]],
            {
                "alpha-ignored": [[0.6, 0.2, 0.2], [0.25, 0.5, 0.25]],
                "denominator": [[0.5, 0.1, 0.1], [0.125, 0.375, 0.125]],
                "wrong-d": lambda got: np.isclose(got[0][0], 2.5 / 3),
            },
        ),
        FIRST_PREDICTION,
        Example(
            "Equal priors, and the dice (0.5, 0.5) and (0.9, 0.1).",
            lambda m: m.fit(FAIR_AND_LOADED, np.array([0, 1])).predict(np.array([[2, 1], [6, 1]])),
            [0, 1],
            {"adds-probabilities": [1, 1], "repeats-ignored": [0, 0]},
        ),
        Example(
            "Class 0 has three times the messages, so class 1 needs its word seven times.",
            lambda m: m.fit(np.array([[1, 1]] * 3 + [[2, 1]]), np.array([0, 0, 0, 1])).predict(
                np.array([[1, 0], [4, 0], [7, 0], [20, 0]])
            ),
            [0, 0, 1, 1],
            PRIOR_SIGNS,
        ),
        Example(
            "Equal priors, and the dice (0.1, 0.89, 0.01) and (0.08, 0.46, 0.46).",
            lambda m: m.fit(np.array([[9, 88, 0], [7, 45, 45]]), np.array([0, 1])).predict(
                np.array([[1, 0, 0]])
            ),
            [0],
            {"absent-words": [1]},
        ),
        Example(
            "A message with no known words goes to the larger class.",
            lambda m: m.fit(WORDS, 1 - Y).predict(np.array([[0, 0, 0]])),
            [1],
        ),
        Example(
            "A message of 5,000 words, in the proportions of class 1.",
            lambda m: m.fit(FAIR_AND_LOADED, np.array([0, 1])).predict(np.array([[4500, 500]])),
            [1],
            {"underflow": [0]},
        ),
        *LABEL_EXAMPLES,
    ],
    mistakes={
        **SHARED_MISTAKES,
        "totals": "The priors are shares of the words. They should be shares of the messages.",
        "wrong-d": "The denominator has the wrong number of alphas. It needs one for every column "
        "of X, used or not.",
        "per-message": "The counts are divided by the class's number of messages, not of words.",
        "presence": "`fit` counts the messages that hold a word. It should count every occurrence.",
        "columns": "The columns sum to 1. The die of one class lies along a row.",
        "averages": "The rows of a class are averaged before alpha is added. Add them up.",
        "absent-words": "Words that the message lacks change its score. A count of 0 adds nothing.",
        "repeats-ignored": "A repeated word enters the score once. Its log is multiplied by its count.",
    },
)

EXERCISES = [SMOOTHED_PROBABILITIES, MY_CATEGORICAL_NB, BAG_OF_WORDS, MY_MULTINOMIAL_NB]
