"""Hints, examples and known mistakes for lesson 07, generative and discriminative models."""

import numpy as np

from bayeslab.checking.exercise import Example, Exercise

PAIR_ORDER = "The pair is in the wrong order. The array comes first, and the single number second."

NAIVE_BAYES_WEIGHTS = Exercise(
    "naive_bayes_weights",
    hints=[
        "Work with one feature. Expand each square into three terms, and subtract: the terms in "
        "x² cancel.",
        "What is left has one part with x in it and one without. The parts without x, from all "
        "the features, join the log of the prior odds to make a single number.",
    ],
    examples=[
        Example(
            "Two features, and class 1 four times as common as class 0.",
            lambda f: f(np.array([0.2, 0.8]), np.array([[1.0, 2], [3, -1]]), np.array([4, 0.25])),
            [[0.5, -12.0], 6.3862944],
            {
                "classes-swapped": lambda got: np.allclose(got[0], [-0.5, 12]),
                "pair-order": lambda got: np.ndim(got[0]) == 0 and len(got[1]) == 2,
                "wrong-spread": lambda got: (
                    np.round(got[0], 4).tolist() in ([0.125, -48], [1, -6], [2, -3])
                ),
                "weight-factor": lambda got: np.round(got[0], 4).tolist() in ([0.25, -6], [1, -24]),
                "no-prior": [[0.5, -12], 5],
                "prior-term": ([[0.5, -12], 9], [[0.5, -12], 3.61371], [[0.5, -12], 4.77686]),
                "no-half": [[0.5, -12], 11.3863],
                "square-of-gap": ([[0.5, -12], -17.1137], [[0.5, -12], 19.8863]),
                "intercept-sign": [[0.5, -12], -3.61371],
                "not-summed": lambda got: len(got[0]) == len(got[1]) == 2,
            },
            rtol=1e-4,
        ),
        Example(
            "The sum by hand, with one feature.",
            lambda f: f(np.array([0.5, 0.5]), np.array([[1.0], [3.0]]), np.array([1.0])),
            [[2.0], -4.0],
            rtol=1e-4,
        ),
        Example(
            "Three features, the last of them useless.",
            lambda f: f(
                np.array([0.5, 0.5]), np.array([[0.0, 2, 5], [2, 0, 5]]), np.array([1.0, 2, 3])
            ),
            [[2.0, -1.0, 0.0], -1.0],
            rtol=1e-4,
            atol=1e-8,
        ),
    ],
    mistakes={
        "classes-swapped": "The weights have the wrong sign. The log odds are class 1 minus class 0.",
        "pair-order": PAIR_ORDER,
        "wrong-spread": "Each weight must be divided by its feature's variance, just as it is given.",
        "weight-factor": "The weights are off by a factor of 2. Expanding a square gives a 2, which "
        "cancels the one below the line.",
        "no-prior": "The intercept leaves out the priors.",
        "prior-term": "The priors enter wrongly. They add log(π₁/π₀) to the intercept.",
        "no-half": "The means count double in the intercept: there the factor 1/2 does not cancel.",
        "square-of-gap": "The intercept uses the square of a difference, not a difference of squares.",
        "intercept-sign": "The means enter the intercept with the wrong sign.",
        "not-summed": "The intercept has one value for each feature. It must be a single number.",
    },
)

LOGISTIC_GRADIENT = Exercise(
    "logistic_gradient",
    hints=[
        "Make three arrays of shape (n,) in turn: the log odds, the probabilities and the errors.",
        "The derivative for one weight pairs the errors with one column of X. A matrix product "
        "does all the columns at once; check that the result has shape (d,).",
    ],
    examples=[
        Example(
            "All the parameters are 0, so every probability is 1/2.",
            lambda f: f(
                np.array([[1.0, 2], [3, 0], [0, -1]]), np.array([1, 0, 0]), np.zeros(2), 0.0
            ),
            [[1 / 3, -0.5], 1 / 6],
            {
                "sign": [[-1 / 3, 0.5], -1 / 6],
                "not-averaged": lambda got: (
                    np.allclose(np.divide(got[0], got[0][0]), [1, -1.5])
                    and np.round([got[0][0], got[1]], 3).tolist()
                    in ([1, 0.5], [1, 0.167], [0.333, 0.5], [0.5, 0.167], [0.5, 0.25])
                ),
                "no-sigmoid": ([[-1 / 3, -2 / 3], -1 / 3], [[1, -1 / 3], 2 / 3]),
                "pair-order": [1 / 6, [1 / 3, -0.5]],
                "one-slope": lambda got: np.ndim(got[0]) == np.ndim(got[1]) == 0 and len(got) == 2,
                "extra-slope": [[1 / 12, -1 / 8], 1 / 24],
            },
            rtol=1e-4,
        ),
        Example(
            "One point of class 0, with log odds 1.",
            lambda f: f(np.array([[2.0]]), np.array([0]), np.array([1.0]), -1.0),
            [[1.4621172], 0.7310586],
            {"no-intercept": [[1.76159], 0.880797], "mirrored-sigmoid": [[0.537883], 0.268941]},
            rtol=1e-4,
        ),
        Example(
            "Log odds of 2000 and -2000.",
            lambda f: f(np.array([[2000.0], [-2000.0]]), np.array([0, 0]), np.array([1.0]), 0.0),
            [[1000.0], 0.5],
            {"overflow": (OverflowError, lambda got: np.isnan(got[1]))},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "sign": "The sign is reversed. This is the gradient of the log-likelihood, not of the loss.",
        "not-averaged": "Both derivatives are means: each sum must be divided by n, the number of points.",
        "no-sigmoid": "The errors use log odds or hard predictions. They need the probabilities.",
        "pair-order": PAIR_ORDER,
        "one-slope": "dL/dw is a single number. Each weight has its own derivative: average over the "
        "points, but not over the features.",
        "extra-slope": "There is an extra factor p(1-p). It has already cancelled in the formula.",
        "no-intercept": "The log odds leave out the intercept b.",
        "mirrored-sigmoid": "The sigmoid is mirrored. Large log odds must give a probability near 1.",
        "overflow": "An exp overflows for large log odds. `expit` is safe for both signs.",
    },
)

PRIORS = np.array([0.25, 0.75])
MEANS = np.array([[0.0, 1.0], [2.0, 4.0]])
VARIANCES = np.array([[1.0, 4.0], [4.0, 9.0]])
MODEL = (PRIORS, MEANS, VARIANCES)
WIDE_MODEL = (PRIORS, np.zeros((2, 600)), np.full((2, 600), 9.0))

PRIOR_NOT_LOGGED = "The priors are added as they are. A score holds the log of the prior."
VARIANCE_AS_SD = "The variances are used as standard deviations. `stats.norm` wants their roots."
UNDERFLOW = "A density is formed outside log space, and rounds to 0. Add logs, and use logsumexp."

LOG_EVIDENCE = Exercise(
    "log_evidence",
    hints=[
        "First build the table of scores from lesson 03, with a row for each point and a column "
        "for each class.",
        "Features combine by adding logs. Classes combine by adding probabilities, which for "
        "logs is logsumexp. Along which axis do the classes lie?",
    ],
    examples=[
        Example(
            "Three points, two classes and two features.",
            lambda f: f(np.array([[1.0, 2], [0, 0], [3, 5]]), *MODEL),
            [-3.700668, -3.793466, -4.096075],
            {
                "best-class": [-4.26454, -4.04232, -4.09787],
                "scores-added": [-8.80686, -9.34853, -14.5152],
                "no-prior": ([-2.79134, -2.56602, -3.8048], [-3.48448, -3.25916, -4.49795]),
                "prior-per-feature": [-4.32709, -4.81469, -4.38496],
                "prior-not-logged": [-2.36048, -2.26168, -3.05692],
                "variance-as-sd": [-4.71242, -4.3988, -5.72573],
                "two-pi": ([-1.86279, -1.95559, -2.2582], [-2.78173, -2.87453, -3.17714]),
                "density": [0.024707, 0.0225174, 0.0166379],
                "scores": lambda got: np.shape(got) == (3, 2),
            },
            rtol=1e-4,
        ),
        Example(
            "An ordinary point and a far outlier.",
            lambda f: f(np.array([[1.0, 2], [202, 4]]), *MODEL),
            [-3.700668, -5003.917],
            {"underflow": lambda got: got[1] == -np.inf or got[1] > -800},
            rtol=1e-4,
        ),
        Example(
            "600 features, each at its mean.",
            lambda f: f(np.zeros((1, 600)), *WIDE_MODEL),
            [-1210.530493],
            {"underflow": [-np.inf], "single-row": (IndexError, lambda got: np.ndim(got) == 0)},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "best-class": "This is the highest score. The evidence adds up all the classes.",
        "scores-added": "The scores are added, which multiplies the classes' probabilities. Use logsumexp.",
        "no-prior": "The classes are not weighted by their priors.",
        "prior-not-logged": PRIOR_NOT_LOGGED,
        "variance-as-sd": VARIANCE_AS_SD,
        "prior-per-feature": "The log prior is added once for each feature. A score holds it only once.",
        "single-row": "With a single row, an axis goes missing. `np.squeeze` drops it, and so does "
        "`multivariate_normal` in SciPy. `np.atleast_1d` puts it back.",
        "two-pi": "Each feature brings its own factor 2π, and here it does not cancel.",
        "density": "This is the evidence itself. The exercise asks for its log.",
        "scores": "There is a value for each class. Combine them into one for each point.",
        "underflow": UNDERFLOW,
    },
)

POSTERIOR_WITH_MISSING = Exercise(
    "posterior_with_missing",
    hints=[
        "Start with the posteriors for complete rows: scores first, then normalise as in lesson 03.",
        "`np.isnan` finds the gaps; `== np.nan` never does. A missing feature must add exactly 0 "
        "to every class's score, so its log(2πσ²) has to go too.",
    ],
    examples=[
        Example(
            "Nothing is missing.",
            lambda f: f(np.array([[1.0, 2.0]]), *MODEL),
            [[0.4309987, 0.5690013]],
            {
                "no-prior": [[0.694413, 0.305587]],
                "prior-not-logged": [[0.579528, 0.420472]],
                "variance-as-sd": [[0.65097, 0.34903]],
                "log-posterior": [[-0.84165, -0.563873]],
                "not-normalised": lambda got: (
                    np.min(got) > 0 and np.isclose(got[0][0] / got[0][1], 0.757465, rtol=1e-4)
                ),
                "mean-of-features": [[0.334435, 0.665565]],
            },
            rtol=1e-4,
        ),
        Example(
            "Each row lacks a different feature.",
            lambda f: f(np.array([[1.0, np.nan], [np.nan, 2.0]]), *MODEL),
            [[0.3142197, 0.6857803], [0.3552766, 0.6447234]],
            {
                "nan-spreads": lambda got: np.isnan(got).all(),
                "filled": (
                    [[0.596015, 0.403985], [0.645021, 0.354979]],
                    [[0.273574, 0.726426], [0.269625, 0.730375]],
                    [[0.370225, 0.629775], [0.430999, 0.569001]],
                    [[0.430999, 0.569001], [0.430999, 0.569001]],
                ),
                "normaliser-kept": [[0.407333, 0.592667], [0.524286, 0.475714]],
                "whole-table": lambda got: np.isclose(np.sum(got), 1),
                "whole-column": [[0.25, 0.75], [0.25, 0.75]],
            },
            rtol=1e-4,
        ),
        Example(
            "A measurement of 0, beside a gap.",
            lambda f: f(np.array([[0.0, np.nan]]), *MODEL),
            [[0.5236161, 0.4763839]],
            {"zero-as-missing": [[0.25, 0.75]]},
            rtol=1e-4,
        ),
        Example(
            "Nothing was measured.",
            lambda f: f(np.array([[np.nan, np.nan]]), *MODEL),
            [[0.25, 0.75]],
            {"empty-row": (ValueError, lambda got: True)},
            rtol=1e-4,
        ),
        Example(
            "A far outlier beside an ordinary point.",
            lambda f: f(np.array([[300.0, np.nan], [1.0, 2.0]]), *MODEL),
            [[0.0, 1.0], [0.4309987, 0.5690013]],
            {"underflow": (ZeroDivisionError, lambda got: not got[0][1] > 0.99)},
            rtol=1e-4,
            atol=1e-6,
        ),
        Example(
            "600 features, on which the classes agree.",
            lambda f: f(np.zeros((1, 600)), *WIDE_MODEL),
            [[0.25, 0.75]],
            {"underflow": (ZeroDivisionError, lambda got: not got[0][1] > 0.6)},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "no-prior": "The scores leave out the log prior.",
        "prior-not-logged": PRIOR_NOT_LOGGED,
        "variance-as-sd": VARIANCE_AS_SD,
        "log-posterior": "These are log posteriors. One exp is missing.",
        "not-normalised": "The classes are in the right ratio, but the rows do not sum to 1.",
        "mean-of-features": "The features' terms are averaged. They must be added.",
        "nan-spreads": "A nan gets into the sum and spoils the row. Find the gaps with `np.isnan`.",
        "filled": "The gaps are filled with a number, which then counts as evidence. Leave them out.",
        "normaliser-kept": "A missing feature still pays its log(2πσ²), which favours narrow classes. "
        "Drop its whole term.",
        "whole-column": "Too much is dropped. A gap removes only that one feature, in that one row.",
        "whole-table": "The whole table sums to 1. Normalise each row on its own: check the `axis`.",
        "zero-as-missing": "A measured 0 is treated as a gap. Only nan is missing.",
        "empty-row": "A row with nothing measured must get the priors.",
        "underflow": UNDERFLOW,
    },
)

BRIER_SCORE = Exercise(
    "brier_score",
    hints=[
        "Try it by hand: you say 0.9 and the label is 1. What is that point's error?",
        "Use the probabilities as they are, with no rounding. Square before you average.",
    ],
    examples=[
        Example(
            "Four forecasts. The last one is on the wrong side of 0.5.",
            lambda f: f(np.array([1, 0, 0, 0]), np.array([0.9, 0.2, 0.0, 0.8])),
            0.1725,
            {
                "not-averaged": 0.69,
                "absolute": 0.275,
                "rounded": 0.25,
                "root": 0.415331,
                "squared-last": 0.050625,
                "other-class": 0.6225,
                "both-classes": 0.345,
            },
        ),
        Example(
            "One class only, and forecasts of complete certainty.",
            lambda f: f(np.array([1, 1, 1]), np.array([1.0, 0.0, 0.5])),
            1.25 / 3,
        ),
    ],
    mistakes={
        "not-averaged": "The squared errors are summed. The score is their mean.",
        "absolute": "This is the mean absolute error. Square the errors.",
        "root": "This is the square root of the Brier score.",
        "rounded": "The probabilities are rounded to 0 or 1, which gives the error rate.",
        "squared-last": "The errors are averaged before they are squared, so opposite signs cancel.",
        "other-class": "The probabilities are read as those of class 0. They belong to class 1.",
        "both-classes": "The score is doubled. Count each point's error once, for class 1 only.",
    },
    bans=["brier_score_loss"],
)

EXERCISES = [
    NAIVE_BAYES_WEIGHTS,
    LOGISTIC_GRADIENT,
    LOG_EVIDENCE,
    POSTERIOR_WITH_MISSING,
    BRIER_SCORE,
]
