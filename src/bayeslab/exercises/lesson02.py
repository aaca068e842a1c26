"""Hints, examples and known mistakes for lesson 02, maximum likelihood and MAP."""

from functools import partial

import numpy as np

from bayeslab.checking.exercise import Example, Exercise

# Wide enough for a tiny constant that guards a division or a log.
_example = partial(Example, rtol=1e-5, atol=1e-6)

ROUNDED = "The result is rounded. Return it in full, and round only when you print."

COIN_LOG_LIKELIHOOD = Exercise(
    "coin_log_likelihood",
    hints=[
        "The order of the flips does not matter. Start by counting the heads and the tails.",
        "Use the right-hand form of the formula, which has no powers. `np.log` works on the whole "
        "array of thetas at once.",
    ],
    examples=[
        _example(
            "Three heads and one tail, at three values of theta.",
            lambda f: f(np.array([1, 1, 0, 1]), np.array([0.2, 0.5, 0.9])),
            [-5.0514573, -2.7725887, -2.6186666],
            {
                "likelihood": [0.0064, 0.0625, 0.0729],
                "swapped": [-2.27887, -2.77259, -7.01312],
                "no-tails": [-4.82831, -2.07944, -0.316082],
                "all-flips-as-tails": [-5.72089, -4.85203, -9.52642],
                "log-of-difference": [-2.21888, -0.386294, 0.789279],
                "multiplied": [1.07741, 1.44136, 0.727805],
                "averaged": [-1.26286, -0.693147, -0.654667],
                "sign": [5.05146, 2.77259, 2.61867],
                "binomial": [-3.66516, -1.38629, -1.23237],
                "base": ([-7.28771, -4, -3.77794], [-2.19382, -1.20412, -1.13727]),
                "one-number": (-10.4427, -2.61867, -5.05146, 0.9),
            },
        ),
        _example("Heads only.", lambda f: f(np.array([1, 1]), np.array([0.25])), [-2.7725887]),
        _example(
            "Tails only.",
            lambda f: f(np.array([0, 0]), np.array([0.75])),
            [-2.7725887],
            {"missing-count": (ValueError, IndexError, KeyError)},
        ),
        _example(
            "3,000 flips.",
            lambda f: f(np.tile([1, 0], 1500), np.array([0.5])),
            [-2079.44154],
            {"underflow": lambda got: got[0] == -np.inf or -1500 < got[0] < -10},
        ),
    ],
    mistakes={
        "likelihood": "This is the likelihood. The exercise asks for its log.",
        "swapped": "Heads and tails have changed places. A 1 is a head, and has probability theta.",
        "no-tails": "Only the heads are counted. Each tail has probability 1 - theta.",
        "all-flips-as-tails": "The number of flips is used where the number of tails belongs.",
        "log-of-difference": "A tail adds 1 - log(theta), where it should add log(1 - theta).",
        "multiplied": "The two logs are multiplied. The log of a product is their sum.",
        "missing-count": "The counting seems to need both sides to occur. A count may be 0.",
        "averaged": "The flips' terms are averaged. The log of a product is their sum.",
        "sign": "The sign is reversed. The log of a probability is never positive.",
        "binomial": "A binomial coefficient is included. We want the probability of this one "
        "sequence, not of all sequences with as many heads.",
        "base": "The log has base 2 or 10. Use the natural log, `np.log`.",
        "one-number": "This is a single number. Return one value for each theta.",
        "underflow": "The product is formed before the log, and rounds to 0. Take logs first.",
    },
)

COIN_MAP = Exercise(
    "coin_map",
    hints=[
        "The MAP is the MLE of a longer run of flips: the real ones and the imaginary ones.",
        "In the sum by hand, Beta(11, 11) gave 10 imaginary heads and 10 imaginary tails. How many "
        "does Beta(alpha, beta) give?",
    ],
    examples=[
        _example(
            "Six heads and two tails, with the prior Beta(3, 5).",
            lambda f: f(6, 2, 3, 5),
            4 / 7,
            {
                "mle": 0.75,
                "posterior-mean": 0.5625,
                "prior-only": (1 / 3, 0.375),
                "swapped-prior": 0.714286,
                "chance-of-tails": 0.428571,
                "imaginary-counts": (0.533333, 0.5, 0.642857),
                "tails-as-total": 1.0,
                "towards-the-mean": 0.589286,
                "rounded": lambda got: got in (0.57, 0.571, 0.5714),
            },
        ),
        _example("A prior that is not whole.", lambda f: f(0, 3, 1.5, 2.5), 0.1),
        _example(
            "No flips: the prior's own peak.",
            lambda f: f(0, 0, 4, 2),
            0.75,
            {"no-flips": (ZeroDivisionError, np.nan)},
        ),
        _example(
            "A flat prior, and heads only.",
            lambda f: f(3, 0, 1, 1),
            1.0,
            {"flat-prior": (ZeroDivisionError, np.nan)},
        ),
        _example("Tails only, and no imaginary heads.", lambda f: f(0, 2, 1, 3), 0.0),
    ],
    mistakes={
        "mle": "This is the MLE. The prior has no effect.",
        "posterior-mean": "This is the posterior's mean. Its peak has alpha - 1 imaginary heads and "
        "beta - 1 imaginary tails.",
        "prior-only": "This comes from the prior alone. The flips have no effect.",
        "swapped-prior": "Alpha and beta have changed places. Alpha goes with the heads.",
        "chance-of-tails": "This is the estimate for tails, not for heads.",
        "imaginary-counts": "The imaginary flips do not add up. There are alpha - 1 heads and "
        "beta - 1 tails, and the total counts both.",
        "tails-as-total": "The number of tails is used as the number of flips.",
        "towards-the-mean": "The MLE is averaged with the prior's mean. The MAP uses its mode.",
        "no-flips": "With no flips the MLE is 0/0. The MAP still exists: avoid dividing by n alone.",
        "flat-prior": "A flat prior has no peak of its own. Add the counts first, and divide once.",
        "rounded": ROUNDED,
    },
)

CREDIBLE_INTERVAL = Exercise(
    "credible_interval",
    hints=[
        "First find the two parameters of the posterior. Section 4 has them.",
        "If the interval holds `level` of the area, how much lies to the left of its low end? And "
        "how much to the left of its high end?",
    ],
    examples=[
        Example(
            "Six heads and one tail, with the prior Beta(2, 3).",
            lambda f: f(6, 1, 2, 3),
            [0.3903, 0.8907],
            {
                "prior-only": [0.0676, 0.8059],
                "no-prior": ([0.5407, 0.9958], [0.4735, 0.9681]),
                "minus-one": [0.3999, 0.9251],
                "swapped": ([0.1093, 0.6097], [0.4822, 0.9398]),
                "whole-tails": [0.4356, 0.8649],
                "gaussian": [0.4104, 0.9229],
                "order": [0.8907, 0.3903],
                "areas": ([0.3903, 0.8649], [0.4356, 0.8907], [0.6675, 0.6848]),
                "cdf": [0.0, 0.9999],
                "hidden-name": AttributeError,
            },
            atol=1e-3,
        ),
        Example(
            "The same posterior, at level 0.5.",
            lambda f: f(6, 1, 2, 3, 0.5),
            [0.5795, 0.7636],
            {"fixed-level": [0.3903, 0.8907]},
            atol=1e-3,
        ),
        Example("No flips, and a flat prior.", lambda f: f(0, 0, 1, 1, 0.8), [0.1, 0.9], atol=1e-3),
        Example(
            "A prior that is not whole.", lambda f: f(4, 0, 0.5, 1.5), [0.3714, 0.9775], atol=1e-3
        ),
    ],
    mistakes={
        "prior-only": "This is the prior's interval. Add the flips to get the posterior.",
        "no-prior": "Alpha and beta have no effect. The posterior adds them to the counts.",
        "minus-one": "The posterior's parameters are each 1 too small. The -1 belongs to the "
        "formula for the peak only.",
        "swapped": "Two arguments have changed places. The first parameter of the posterior joins "
        "alpha and the heads.",
        "whole-tails": "Each end leaves out 1 - level. The two ends must share that area.",
        "gaussian": "This is the mean plus or minus a multiple of the standard deviation. A Beta "
        "can be lopsided, so use its own areas.",
        "areas": "The posterior is right, but it is cut at the wrong areas. Each end leaves out half "
        "of 1 - level.",
        "cdf": "`cdf` turns a point into an area. You need the reverse, `ppf`.",
        "hidden-name": "A method is not found. Write `stats.beta.ppf` in full: inside this function, "
        "`beta` alone is your argument, a number.",
        "order": "The ends are right, but the low one must come first.",
        "fixed-level": "The interval always holds 95%. Use the argument `level`.",
    },
)

GAUSSIAN_MLE = Exercise(
    "gaussian_mle",
    hints=[
        "The last formula above is all that you need. No search is required.",
        "The samples are an array, and `len` gives their number. Return one number, not an array.",
    ],
    examples=[
        _example(
            "Five samples, one of them far out.",
            lambda f: f(np.array([1.0, 2.0, 14.0, 2.0, 4.0])),
            4.6,
            {
                "middle": (2.0, 7.5),
                "sum": 23.0,
                "n-minus-1": 5.75,
                "whole-number": (4.0, 5.0),
                "spread": (23.04, 28.8, 4.8),
                "pair": lambda got: len(got) == 2 and got[0] == 4.6,
            },
        ),
        _example(
            "Integers of both signs.",
            lambda f: f(np.array([-5, 0, 3])),
            -2 / 3,
            {"integer-type": (0, -1), "rounded": lambda got: got in (-0.7, -0.67, -0.667, -0.6667)},
        ),
        _example("A single sample.", lambda f: f(np.array([2.5])), 2.5),
    ],
    mistakes={
        "middle": "This is a middle value, such as the median. The MLE gives every sample the same "
        "weight.",
        "sum": "This is the sum of the samples. It has not been divided by their number.",
        "n-minus-1": "The divisor is n-1 where the MLE has n.",
        "whole-number": "The result is cut to a whole number. Divide with / and do not round.",
        "integer-type": "Integer samples give a whole number. `statistics.mean` does this to NumPy's "
        "integers, and so does storing the result in their type.",
        "spread": "This measures the spread of the samples. The exercise asks for the mean.",
        "pair": "Two numbers are returned. The variance is known, so return the mean alone.",
        "rounded": ROUNDED,
    },
)

GAUSSIAN_MAP = Exercise(
    "gaussian_map",
    hints=[
        "Work out two precisions first: the prior's, and that of all the samples together.",
        "The arguments are variances already, so nothing needs squaring. Only the data's precision "
        "grows with n.",
        "Weight the prior's mean and the samples' mean by their precisions. What must you divide "
        "by, so that the weights sum to 1?",
    ],
    examples=[
        _example(
            "Three samples with mean 6. The data have precision 1/3, and the prior has 1/4.",
            lambda f: f(np.array([4.0, 9.0, 5.0]), 9.0, 1.0, 4.0),
            27 / 7,
            {
                "mle": 6.0,
                "no-prior-mean": 3.42857,
                "swapped-variances": 5.35484,
                "swapped-weights": 3.14286,
                "no-n": 2.53846,
                "n-in-one-place": (1.57143, 6.23077),
                "n-twice": 10.7143,
                "squared-again": (2.86047, 1.64516, 5.21053),
                "sds": 4.33333,
                "sample-variance": (4.6, 4.15789),
                "not-normalised": 2.25,
                "halfway": 3.5,
                "brackets": (0.895833, 9.33333),
                "rounded": lambda got: got in (3.86, 3.857, 3.8571),
            },
        ),
        _example("A single sample, and integers.", lambda f: f(np.array([-7]), 2, 3, 5), -29 / 7),
        _example(
            "400 samples, against a prior that is worth 100.",
            lambda f: f(np.tile([9.0, 11.0], 200), 1.0, -5.0, 0.01),
            7.0,
        ),
    ],
    mistakes={
        "mle": "This is the MLE. The prior has no effect.",
        "no-prior-mean": "The estimate is pulled towards 0, not towards `mu0`.",
        "swapped-variances": "The variances have changed places. `sigma_square` belongs to the "
        "samples, and `tau_square` to the prior.",
        "swapped-weights": "The prior has the data's weight, and the data have the prior's. The "
        "more precise of the two must count for more.",
        "no-n": "All the samples together count as one. Their precision grows with their number.",
        "n-in-one-place": "The number of samples appears above the line or below it, but not both.",
        "n-twice": "The sum of the samples is multiplied by n. It is their mean that has this weight.",
        "squared-again": "A variance is squared again. Both arguments are variances already.",
        "sds": "The weights use standard deviations. A precision is one over a variance.",
        "sample-variance": "The variance is estimated from the samples. It is known: use "
        "`sigma_square`.",
        "not-normalised": "The weighted sum is not divided by the total precision.",
        "brackets": "Only a part of the total precision divides. Put brackets round the whole sum.",
        "halfway": "The prior and the data get equal weights. Weight each by its precision.",
        "rounded": ROUNDED,
    },
)

EXERCISES = [COIN_LOG_LIKELIHOOD, COIN_MAP, CREDIBLE_INTERVAL, GAUSSIAN_MLE, GAUSSIAN_MAP]
