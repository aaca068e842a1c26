"""Hints, examples and known mistakes for the four functions of lesson 05, k-nearest neighbours."""

import numpy as np

from bayeslab.checking.exercise import Example, Exercise

WRAPS_ROUND = "Small integers wrap round. Convert to float before you subtract or multiply."
CUT_TO_INTEGERS = "Fractions are cut off: floats are converted to integers, or stored among them."

VOTE_SHARES = Exercise(
    "vote_shares",
    hints=[
        "Work out one column at a time. For one label, which entries of `votes` count?",
        "Comparing an array with a label gives True and False, which count as 1 and 0. Along "
        "which axis do one point's neighbours lie?",
    ],
    examples=[
        Example(
            "Two points, five neighbours each, and three classes.",
            lambda f: f(np.array([[0, 1, 1, 2, 1], [2, 0, 2, 1, 0]]), np.array([0, 1, 2])),
            [[0.2, 0.6, 0.2], [0.4, 0.2, 0.4]],
            {
                "counts": [[1, 3, 1], [2, 1, 2]],
                "divisor": lambda got: (
                    np.ptp(np.divide(got, [[1, 3, 1], [2, 1, 2]])) < 1e-9 and got[0][0] > 0
                ),
                "winner": [1, 0],
                "transposed": [[0.2, 0.4], [0.6, 0.2], [0.2, 0.4]],
            },
        ),
        Example(
            "Classes 1 and 3 get no votes.",
            lambda f: f(np.array([[0, 2, 2, 2]]), np.array([0, 1, 2, 3])),
            [[0.25, 0.0, 0.75, 0.0]],
            {"absent-class": (ValueError, KeyError, lambda got: len(got[0]) < 4 or got[0][2] == 0)},
        ),
        Example(
            "Labels with gaps.",
            lambda f: f(np.array([[7, 3, 7, 7]]), np.array([3, 7])),
            [[0.25, 0.75]],
            {
                "labels-as-positions": (
                    IndexError,
                    ValueError,
                    [[0, 0]],
                    lambda got: len(got[0]) > 2,
                )
            },
        ),
    ],
    mistakes={
        "counts": "These are counts. Shares sum to 1 along each row.",
        "divisor": "The counts are right, but they are not divided by k, the number of neighbours.",
        "winner": "These are the winning labels. The exercise asks for every class's share.",
        "transposed": "The table is transposed. It needs a row for each point.",
        "absent-class": "A class with no votes has lost its column. Take the columns from `classes`.",
        "labels-as-positions": "The code assumes that the labels are 0, 1, 2, ... They can have gaps.",
    },
)

DISTANCES_TO_POINT = Exercise(
    "distances_to_point",
    hints=[
        "Subtracting an array of shape (d,) from one of shape (n, d) works row by row.",
        "Follow the formula from the inside out, and sum along the axis of the features. "
        "`astype` changes an array's type; at which step is it too late for that?",
    ],
    examples=[
        Example(
            "Three points in the plane.",
            lambda f: f(np.array([[4.0, 6.0], [1.0, 2.0], [6.0, -10.0]]), np.array([1.0, 2.0])),
            [5.0, 0.0, 13.0],
            {
                "squared": [25, 0, 169],
                "manhattan": [7, 0, 17],
                "summed-first": [7, 0, 7],
                "mean-of-features": [3.53553, 0, 9.19239],
                "no-axis": 13.9284,
                "sorted": [0, 5, 13],
            },
            rtol=1e-4,
            atol=1e-5,
        ),
        Example(
            "Four features, and integers mixed with floats.",
            lambda f: f(np.array([[1, 0, 1, 0]]), np.array([0.5, 0.5, 0.5, 0.5])),
            [1.0],
            {"cut-to-integers": ([1.41421], [0])},
            rtol=1e-4,
        ),
        Example(
            "Pixels, both arrays with dtype uint8.",
            lambda f: f(np.array([[0, 250]], np.uint8), np.array([150, 50], np.uint8)),
            [250.0],
            {"wraps-round": lambda got: len(got) == 1},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "squared": "These are squared distances. The square root is missing.",
        "manhattan": "The absolute gaps are added up. Square them, add, and take the root last.",
        "summed-first": "The gaps are added before they are squared, so opposite signs cancel.",
        "mean-of-features": "The squared gaps are averaged. The distance adds them up.",
        "no-axis": "All the rows are summed into one number. Give an axis.",
        "sorted": "The distances are sorted, so they no longer say which row is which.",
        "cut-to-integers": CUT_TO_INTEGERS,
        "wraps-round": WRAPS_ROUND,
    },
)

SQUARED_DISTANCES = Exercise(
    "squared_distances",
    hints=[
        "Build the three terms apart, and print their shapes. Which product of A and B has shape "
        "(m, n)?",
        "The squared lengths of A must change down the table, and those of B across it. "
        "Indexing with `[:, None]` turns shape (m,) into a column of shape (m, 1).",
    ],
    examples=[
        Example(
            "Two points against two others.",
            lambda f: f(np.array([[1.0, 2.0], [0.0, 1.0]]), np.array([[4.0, 6.0], [3.0, 1.0]])),
            [[25.0, 5.0], [41.0, 9.0]],
            {
                "root": [[5, 2.23607], [6.40312, 3]],
                "transposed": [[25, 41], [5, 9]],
                "cross-term": ([[41, 10], [47, 10]], [[89, 25], [65, 13]]),
                "lengths-misplaced": ([[25, 1], [45, 9]], [[25, 47], [-1, 9]], [[25, 43], [3, 9]]),
                "length-missing": ([[20, 0], [40, 8]], [[-27, -5], [-11, -1]]),
                "lengths-not-squared": [[-22.5528, -4.60165], [-3.7889, 2.16228]],
                "summed-first": [[77, 15], [89, 15]],
                "paired-rows": [25, 9],
            },
            rtol=1e-4,
        ),
        Example(
            "One point against three, with floats and integers mixed.",
            lambda f: f(np.array([[0.5, 0, 1]]), np.array([[1, 0, 1], [2, 2, 0], [0, 0, 4]])),
            [[0.25, 7.25, 9.25]],
            {"cut-to-integers": ([[1, 9, 9]], [[0, 7, 9]])},
            rtol=1e-4,
        ),
        Example(
            "Integers against floats.",
            lambda f: f(np.array([[1], [3]]), np.array([[0.5]])),
            [[0.25], [6.25]],
            {"cut-to-integers": ([[1], [9]], [[0], [6]])},
            rtol=1e-4,
        ),
        Example(
            "Pixels, both arrays with dtype uint8.",
            lambda f: f(np.array([[30, 250]], np.uint8), np.array([[180, 50]], np.uint8)),
            [[62500.0]],
            {"wraps-round": lambda got: np.shape(got) == (1, 1)},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "root": "These are distances. The exercise asks for their squares.",
        "transposed": "The table is transposed. Its rows belong to A, and its columns to B.",
        "cross-term": "The dot products enter with the wrong factor. It is -2.",
        "lengths-misplaced": "Squared lengths are added along the wrong axis. Those of A must form "
        "a column, and those of B a row.",
        "length-missing": "One of the two squared lengths is missing from the sum.",
        "lengths-not-squared": "The outer terms are lengths. They should be squared lengths.",
        "summed-first": "A point's features are added before they are squared. Square them first.",
        "paired-rows": "Each row of A meets only one row of B. It must meet them all.",
        "cut-to-integers": CUT_TO_INTEGERS,
        "wraps-round": WRAPS_ROUND,
    },
    bans=["cdist", "distance_matrix", "pairwise_distances", "euclidean_distances"],
)

STANDARDISE = Exercise(
    "standardise",
    hints=[
        "You need one mean and one standard deviation for each column, both from `X_fit`.",
        "Mend the zeros among the standard deviations before you divide. `np.where` or a boolean "
        "mask will do it.",
    ],
    examples=[
        Example(
            "The training means are 3 and 30, and the standard deviations 2 and 10.",
            lambda f: f(np.array([[1.0, 20], [5, 40]]), np.array([[7.0, 20], [4, 60]])),
            [[2.0, -1.0], [0.5, 3.0]],
            {
                "new-statistics": [[1, -1], [-1, 1]],
                "pooled-statistics": [[1.27017, -0.904534], [-0.115470, 1.50756]],
                "training-set": [[-1, -1], [1, 1]],
                "n-minus-1": [[1.41421, -0.707107], [0.353553, 2.12132]],
                "variance": [[1, -0.1], [0.25, 0.3]],
                "not-centred": [[3.5, 2], [2, 6]],
                "brackets": [[5.5, 17], [2.5, 57]],
                "no-axis": [[-0.620703, 0.22868], [-0.816714, 2.84217]],
                "min-max": [[1.5, 0], [0.75, 2]],
            },
            rtol=1e-4,
        ),
        Example(
            "Integers, with a standard deviation below 1.",
            lambda f: f(np.array([[0, 0], [1, 4]]), np.array([[2, 3]])),
            [[3.0, 0.5]],
            {"cut-to-integers": [[3, 0]], "floor-of-one": [[1.5, 0.5]]},
            rtol=1e-4,
        ),
        Example(
            "The first feature is constant in the training set.",
            lambda f: f(np.array([[4.0, 0], [4, 4]]), np.array([[7.0, 6]])),
            [[3.0, 2.0]],
            {"constant-feature": (ZeroDivisionError, lambda got: np.isclose(got[0][1], 2))},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "new-statistics": "The new points are rescaled by their own statistics. Use those of `X_fit`.",
        "pooled-statistics": "The statistics come from both sets together. Use `X_fit` alone.",
        "training-set": "This is the rescaled training set. Return the rescaled `X_new`.",
        "n-minus-1": "The standard deviations use the divisor n-1, where the MLE has n.",
        "variance": "The gaps are divided by the variance, not by its square root.",
        "not-centred": "The means have not been subtracted.",
        "brackets": "Only the mean is divided by the standard deviation. Subtract first.",
        "no-axis": "One mean and one standard deviation serve all the columns. Each needs its own.",
        "min-max": "This rescales by the minimum and the range, not the mean and standard deviation.",
        "cut-to-integers": CUT_TO_INTEGERS,
        "floor-of-one": "Every standard deviation below 1 is replaced by 1. Replace only the zeros.",
        "constant-feature": "A constant feature must have its mean subtracted and be divided by 1.",
    },
)

EXERCISES = [VOTE_SHARES, DISTANCES_TO_POINT, SQUARED_DISTANCES, STANDARDISE]
