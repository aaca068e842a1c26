"""Hints, examples and known mistakes for lesson 06: one Gaussian for each class."""

from dataclasses import replace

import numpy as np

from bayeslab.checking.exercise import Example, Exercise
from bayeslab.exercises.classifiers import on_a_line
from bayeslab.exercises.lesson06_common import (
    BASICS,
    HABITS,
    MISTAKES,
    PRIOR_SIGNS,
    X,
    Y,
)

LEANING = np.array([[2.0, 2], [-2, -2], [1, -1], [-1, 1]])
SQUARE = 1.5 * np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
STAR = 1e5 * np.vstack([np.eye(50), -np.eye(50)])
PIXELS = np.array([[0], [201], [100], [250]], dtype=np.uint8)
FLOOR = 2e-5  # the most that may be added to a variance

MEANS = Example(
    "A row of means for each class.",
    lambda m: m.fit(X, Y).read("means_"),
    [[2.0, 2.0], [8.0, 4.0]],
    {"all-rows": [[4.25, 2.75]] * 2},
)
MIDPOINT = Example(
    "Equal variances and priors, with means 1 and 11. The boundary is at 6.",
    lambda m: on_a_line(m, [0.0, 2.0], [10.0, 12.0]).predict(np.c_[[1.0, 5, 7, 13]]),
    [0, 0, 1, 1],
    {"lowest-score": [1, 1, 0, 0]},
)
PRIOR = Example(
    "Class 0 has three times the points, which moves the boundary from 1 to 1.55.",
    lambda m: on_a_line(m, [-1.0, 1.0] * 3, [1.0, 3.0]).predict(np.c_[[0.7, 1.1, 1.4, 1.7, 2.5]]),
    [0, 0, 0, 1, 1],
    PRIOR_SIGNS,
)
TILT = Example(
    "Two classes side by side, which both lean to the right. So does their boundary.",
    lambda m: m.fit(np.vstack([LEANING, LEANING + [3, 0]]), np.repeat([0, 1], 4)).predict(
        np.array([[2.0, 2], [1, -2], [1, 3], [0, 1.9]])
    ),
    [0, 1, 0, 0],
    {"no-tilt": [1, 0, 0, 0], "entrywise-inverse": [1, 0, 1, 1], "not-inverted": [1, 0, 1, 0]},
)
MANY_FEATURES = Example(
    "50 features with huge variances. The point is the mean of class 1.",
    lambda m: m.fit(np.vstack([STAR, STAR + 1e4]), np.repeat([0, 1], 100)).predict(
        np.full((1, 50), 1e4)
    ),
    [1],
    {"determinant-overflows": [0]},
)

GAUSSIAN_MISTAKES = {
    **MISTAKES,
    "weak-prior": "The prior has too little effect. Either it is added without its log, or the rest "
    "of the score is too large: check the factor 1/2.",
    "all-rows": "The estimate describes the whole data set. Each point belongs with its own class's mean.",
    "not-divided": "The products of the gaps are summed, but not divided by the number of points.",
    "diagonal": "The entries off the diagonal are zero, as in naive Bayes. Here features may vary together.",
    "transposed": "The matrix has a row for each point, where it needs one for each feature. "
    "`np.cov` takes each row as a feature unless told otherwise.",
    "large-floor": "A constant is added to the diagonal that is too large to count as a tiny floor.",
    "one-feature": "With one feature the covariance must still be a 1 × 1 matrix. `np.cov` returns a "
    "bare number there.",
    "integer-arithmetic": "Integer features spoil the estimate: they wrap round, or results are cut to "
    "whole numbers. Convert X to floats first.",
    "no-tilt": "The boundary ignores the tilt: `predict` does not use the entries off the diagonal.",
    "entrywise-inverse": "The covariance is inverted entry by entry. 1/Σ is not the matrix inverse.",
    "not-inverted": "The distance is not scaled by the inverse of the class's covariance.",
    "determinant-overflows": "The determinant overflows before its log is taken. "
    "Look up `np.linalg.slogdet`.",
}


def _adds_to_diagonal(got: object, expected: object) -> bool:
    extra = np.asarray(got) - np.asarray(expected)
    return bool(extra.min() > -1e-9 and np.allclose(extra, extra.max() * np.eye(2)))


OWN = [[[2.8, 1.6], [1.6, 2.0]], [[8 / 3, 2 / 3], [2 / 3, 14 / 3]]]
POOLED = [[2.75, 1.25], [1.25, 3.0]]
TOTAL = [[11.1875, 4.0625], [4.0625, 3.9375]]

MY_QDA = Exercise(
    "MyQDA",
    hints=[
        "`fit` is that of naive Bayes, with a matrix in place of the variances. Put a class's gaps "
        "from its mean in an array of shape (n_c, d). Which matrix product has shape (d, d)?",
        "If you use `np.cov`, read what `rowvar` and `bias` do, and check its shape for one feature.",
        "In `predict`, score one class at a time. `np.linalg.slogdet` gives the log determinant, and "
        "`np.linalg.solve` applies the inverse. You need one distance for each row, not an m × m table.",
    ],
    examples=[
        replace(BASICS[0], signs={**BASICS[0].signs, "shapes-clash": ValueError}),
        *BASICS[1:],
        MEANS,
        Example(
            "A covariance matrix for each class.",
            lambda m: m.fit(X, Y).read("covariances_"),
            OWN,
            {
                "n-minus-1": [[[3.5, 2], [2, 2.5]], [[4, 1], [1, 7]]],
                "not-divided": [[[14, 8], [8, 10]], [[8, 2], [2, 14]]],
                "divided-by-n": [[[1.75, 1], [1, 1.25]], [[1, 0.25], [0.25, 1.75]]],
                "not-centred": lambda got: np.allclose(got[0], [[6.8, 5.6], [5.6, 6]]),
                "diagonal": lambda got: np.allclose(got, np.multiply(OWN, np.eye(2))),
                "all-rows": [TOTAL, TOTAL],
                "pooled": [POOLED, POOLED],
                "transposed": lambda got: np.shape(got[0]) == (5, 5),
                "large-floor": lambda got: _adds_to_diagonal(got, OWN),
            },
            atol=FLOOR,
        ),
        Example(
            "A single feature.",
            lambda m: on_a_line(m, [0.0, 2.0], [10.0, 14.0]).read("covariances_"),
            [[[1.0]], [[4.0]]],
            {"one-feature": (ValueError, IndexError, lambda got: np.ndim(got) < 3)},
            atol=FLOOR,
        ),
        Example(
            "Features of type uint8.",
            lambda m: m.fit(PIXELS, np.array([0, 0, 1, 1])).read("covariances_"),
            [[[10100.25]], [[5625.0]]],
            {"integer-arithmetic": (TypeError, lambda got: True)},
        ),
        MIDPOINT,
        Example(
            "Equal means and priors. The narrow class wins out to 1.72 from the mean.",
            lambda m: on_a_line(m, [-1.0, 1.0], [-4.0, 4.0]).predict(
                np.c_[[0.5, 1.5, 2, 2.6, 3.85, 5]]
            ),
            [0, 0, 1, 1, 1, 1],
            {
                "no-determinant": [1, 1, 1, 1, 1, 1],
                "distance-doubled": [0, 1, 1, 1, 1, 1],
                "determinant-doubled": [0, 0, 0, 1, 1, 1],
                "distance-not-squared": [0, 0, 0, 0, 1, 1],
                "determinant-not-logged": [0, 0, 0, 0, 0, 1],
                "not-inverted": [0, 0, 0, 0, 0, 0],
            },
        ),
        PRIOR,
        TILT,
        Example(
            "Equal means. Class 0 has the larger variances, but its tilt gives it the smaller determinant.",
            lambda m: m.fit(np.vstack([LEANING, SQUARE]), np.repeat([0, 1], 4)).predict(
                np.array([[0.0, 0], [3, -3]])
            ),
            [0, 1],
            {"determinant-of-diagonal": [1, 1]},
        ),
        *HABITS,
        MANY_FEATURES,
    ],
    mistakes={
        **GAUSSIAN_MISTAKES,
        "shapes-clash": "`fit` stops with an error. Print the shapes in it: each covariance must be "
        "(d, d). A common cause is `np.cov`, which takes each row as a feature unless told otherwise.",
        "determinant-of-diagonal": "log det Σ is computed from the variances alone. That works only "
        "for a diagonal matrix. Look up `np.linalg.slogdet`.",
        "n-minus-1": "The divisor is n_c - 1 where the MLE has n_c. `np.cov` and pandas subtract 1 "
        "unless told otherwise.",
        "divided-by-n": "Each class's sum is divided by the size of the whole data set, not its own.",
        "not-centred": "The class's mean has not been subtracted before the products are formed.",
        "pooled": "All classes share one pooled covariance. In QDA each has its own.",
        "no-determinant": "The wide class wins even at the centre: log det Σ is missing from the score, "
        "or has the wrong sign.",
        "distance-doubled": "The narrow class loses too early. The squared distance outweighs log det Σ: "
        "both carry the same factor 1/2.",
        "determinant-doubled": "The narrow class wins too far out. log det Σ outweighs the squared "
        "distance: both carry the same factor 1/2.",
        "distance-not-squared": "The score uses the Mahalanobis distance, where it needs its square.",
        "determinant-not-logged": "The score uses the determinant, where it needs its log.",
    },
)

MY_LDA = Exercise(
    "MyLDA",
    hints=[
        "Either form of the pooled covariance will do. For the first, subtract from every row the "
        "mean of its own class. For the second, weight each class's covariance by its prior.",
        "`predict` needs only the linear part of the score: a vector of slopes and one constant for "
        "each class. `np.linalg.solve` applies the inverse of a matrix.",
    ],
    examples=[
        *BASICS,
        MEANS,
        Example(
            "One covariance matrix, pooled over both classes.",
            lambda m: m.fit(X, Y).read("covariance_"),
            POOLED,
            {
                "unbiased": (
                    [[11 / 3, 5 / 3], [5 / 3, 4]],
                    [[22 / 7, 10 / 7], [10 / 7, 24 / 7]],
                    [[3.6875, 1.625], [1.625, 4.1875]],
                ),
                "unweighted": (
                    [[2.73333, 1.13333], [1.13333, 3.33333]],
                    [[5.46667, 2.26667], [2.26667, 6.66667]],
                    [[3.75, 1.5], [1.5, 4.75]],
                ),
                "not-divided": [[22, 10], [10, 24]],
                "diagonal": [[2.75, 0], [0, 3]],
                "all-rows": (TOTAL, [[12.7857, 4.64286], [4.64286, 4.5]]),
                "one-class": tuple(OWN),
                "transposed": lambda got: np.shape(got) == (8, 8),
                "large-floor": lambda got: _adds_to_diagonal(got, POOLED),
            },
            atol=FLOOR,
        ),
        Example(
            "A single feature.",
            lambda m: on_a_line(m, [0.0, 2.0], [10.0, 14.0]).read("covariance_"),
            [[2.5]],
            {"one-feature": (ValueError, IndexError, lambda got: np.ndim(got) < 2)},
            atol=FLOOR,
        ),
        Example(
            "Features of type uint8.",
            lambda m: m.fit(PIXELS, np.array([0, 0, 1, 1])).read("covariance_"),
            [[7862.625]],
            {"integer-arithmetic": (TypeError, lambda got: True)},
            rtol=1e-7,
        ),
        replace(
            MIDPOINT, signs={**MIDPOINT.signs, "no-half": [0, 0, 0, 1], "no-constant": [1, 1, 1, 1]}
        ),
        replace(PRIOR, signs={**PRIOR_SIGNS, "strong-prior": ([0, 0, 0, 0, 1], [0, 0, 0, 0, 0])}),
        Example(
            "The same priors, with means 0 and 4. The boundary moves from 2 to 2.27.",
            lambda m: on_a_line(m, [-1.0, 1.0] * 3, [3.0, 5.0]).predict(np.c_[[2.2, 2.4, 4]]),
            [0, 1, 1],
            {"strong-prior": [0, 0, 1]},
        ),
        TILT,
        *HABITS,
        MANY_FEATURES,
    ],
    mistakes={
        **GAUSSIAN_MISTAKES,
        "unbiased": "The divisor is too small: n - 1, n - C or each n_c - 1, where the MLE has n. "
        "`np.cov` and pandas subtract 1 unless told otherwise.",
        "unweighted": "The classes' covariances count equally. Weight each by its share of the points.",
        "strong-prior": "The prior has too much effect. Add its log once, to -½ times the squared "
        "distance. The Mahalanobis distance from `cdist` is not yet squared.",
        "one-class": "This is one class's covariance. The pooled one takes in every class.",
        "not-inverted": "The score uses the covariance, where it needs its inverse.",
        "no-half": "The boundary is twice as far from the origin as it should be. In the score, "
        "μᵀΣ⁻¹μ has a factor 1/2 and μᵀΣ⁻¹x has none.",
        "no-constant": "The class with the larger mean wins everywhere: the term -½ μᵀΣ⁻¹μ is missing, "
        "or has the wrong sign.",
    },
)

EXERCISES = [MY_QDA, MY_LDA]
