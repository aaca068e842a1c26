"""Hints, examples and known mistakes for lesson 03, Gaussian naive Bayes."""

import numpy as np

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.exercise import Example, Exercise
from bayeslab.exercises.classifiers import MISTAKES, class_examples, on_a_line, two_objects

CLASS_PRIORS = Exercise(
    "class_priors",
    hints=[
        "A prior is a count divided by the number of labels. First find the distinct labels.",
        "Look up the `return_counts` option of `np.unique`. In what order does it give the labels?",
    ],
    examples=[
        Example(
            "Three classes of different sizes.",
            lambda f: f(np.array([1, 0, 2, 2, 2, 0, 2, 2])),
            [0.25, 0.125, 0.625],
            {
                "counts": [2, 1, 5],
                "uniform": [1 / 3] * 3,
                "per-class": [2 / 3, 1 / 3, 5 / 3],
                "order": lambda got: sorted(got) == [0.125, 0.25, 0.625],
            },
        ),
        Example(
            "Labels with gaps.",
            lambda f: f(np.array([10, 2, 10, 10])),
            [0.25, 0.75],
            {
                "labels-as-positions": lambda got: len(got) != 2 or sum(got) == 0,
                "order": [0.75, 0.25],
            },
        ),
        Example(
            "Labels that are text.",
            lambda f: f(np.array(["b", "a", "b", "b", "b"])),
            [0.2, 0.8],
            {"labels-as-positions": TypeError},
        ),
    ],
    mistakes={
        "counts": "These are counts. Priors are shares, which sum to 1.",
        "uniform": "Every class got the same prior, but a class with more points should get more.",
        "per-class": "The counts are divided by the number of classes, not the number of points.",
        "order": "The shares are right, but not in the sorted order of their labels.",
        "labels-as-positions": MISTAKES["labels-as-positions"],
    },
)

NAIVE_LOG_DENSITY = Exercise(
    "naive_log_density",
    hints=[
        "Use the right-hand form of the formula: it has no exp in it.",
        "Subtracting an array of shape (d,) from one of shape (n, d) works row by row. Build the "
        "square bracket for all points and features at once, with shape (n, d).",
        "You need one number for each point. Along which axis do the features lie?",
    ],
    examples=[
        Example(
            "Three points and two features. The first point is the mean.",
            lambda f: f(
                np.array([[1.0, 2], [3, 2], [1, 8]]), np.array([1.0, 2]), np.array([4.0, 9])
            ),
            [-3.6296365, -4.1296365, -5.6296365],
            {
                "variance-as-sd": [-5.42140, -5.54640, -5.64362],
                "no-normaliser": [0, -0.5, -2],
                "no-two-pi": [-1.79176, -2.29176, -3.79176],
                "two-pi-once": [-2.71070, -3.21070, -4.71070],
                "no-half": lambda got: np.allclose(np.subtract(got, got[0]), [0, -1, -4]),
                "half-twice": [-3.62964, -3.87964, -4.62964],
                "times-variance": [-3.62964, -11.6296, -165.630],
                "no-root": [-7.25927, -7.75927, -9.25927],
                "mean-of-features": [-1.81482, -2.06482, -2.81482],
                "density": [0.0265258, 0.0160887, 0.00358987],
                "sign": ([3.62964, 4.12964, 5.62964], [-3.62964, -3.12964, -1.62964]),
                "not-summed": lambda got: np.shape(got) == (3, 2),
            },
            rtol=1e-5,
        ),
        Example(
            "A point 50 standard deviations from the mean.",
            lambda f: f(np.array([[50.0]]), np.array([0.0]), np.array([1.0])),
            [-1250.918939],
            {"underflow": lambda got: got[0] == -np.inf or -750 < got[0] < -10},
            rtol=1e-4,
        ),
        Example(
            "600 features, each at its mean.",
            lambda f: f(np.zeros((1, 600)), np.zeros(600), np.full(600, 9.0)),
            [-1210.530493],
            {"underflow": [-np.inf]},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "variance-as-sd": "The variances are used as standard deviations, and so get squared again.",
        "no-normaliser": "The term log(2πσ²) is missing, so a wide class pays nothing for its width.",
        "no-two-pi": "Every value is d/2 · log(2π) too high: the normaliser lacks its 2π.",
        "two-pi-once": "The factor 2π enters once, but each of the d features brings its own.",
        "no-half": "The squared distance counts double: the factor 1/2 is missing from it.",
        "half-twice": "The squared distance is halved twice, inside the bracket and outside it.",
        "times-variance": "The squared distance is multiplied by the variance. Note that `a / 2 * b` "
        "does not divide by b.",
        "no-root": "The normaliser counts double. It is a square root, so its log has a factor 1/2.",
        "mean-of-features": "The features' terms are averaged. A product of densities is a sum of logs.",
        "density": "This is the density. The exercise asks for its log.",
        "sign": "The sign is reversed: points far from the mean must get lower values.",
        "not-summed": "There is one value for each feature. Add them up, to get one for each point.",
        "underflow": "A product or an exp is formed before the log, and leaves the range of a float. "
        "Take logs first, then add.",
    },
)

PROBABILITIES_FROM_SCORES = Exercise(
    "probabilities_from_scores",
    hints=[
        "Each row is a problem of its own. Repeat the sum by hand above for a single row first.",
        "Shift each row by its own largest score before the exp. Reductions such as `max` and `sum` "
        "take `axis=` and `keepdims=True`, which keeps the shape (n, 1).",
    ],
    examples=[
        Example(
            "Two points and two classes.",
            lambda f: f(np.array([[-1.0, -2.0], [-5.0, -3.0]])),
            [[0.73105858, 0.26894142], [0.11920292, 0.88079708]],
            {
                "no-exp": [[1 / 3, 2 / 3], [5 / 8, 3 / 8]],
                "log-posterior": [[-0.313262, -1.313262], [-2.126928, -0.126928]],
                "columns": lambda got: np.allclose(np.sum(got, axis=0), 1),
                "whole-table": lambda got: np.isclose(np.sum(got), 1),
                "not-normalised": [[1, 0.367879], [0.135335, 1]],
                "keepdims": (
                    [[0.731059, 0.324027], [0.0989380, 0.880797]],
                    [[0.268941, 0.731059], [0.0179862, 0.982014]],
                    [[0.268941, 2.66939], [0.00492583, 0.982014]],
                ),
            },
        ),
        Example(
            "Scores too low for exp.",
            lambda f: f(np.array([[-1000.0, -1001.0]])),
            [[0.73105858, 0.26894142]],
            {"no-shift": lambda got: not np.isclose(got[0][0], 0.731, atol=0.1)},
        ),
        Example(
            "Two rows that lie far apart.",
            lambda f: f(np.array([[0.0, 0.0, 0.0], [-2000.0, -2000.0, -2000.0]])),
            [[1 / 3] * 3] * 2,
            {"keepdims": ValueError, "one-shift": lambda got: not np.isclose(np.sum(got), 2)},
        ),
        Example(
            "An impossible class, and a very unlikely one.",
            lambda f: f(np.array([[-np.inf, 5.0, -3000.0]])),
            [[0.0, 1.0, 0.0]],
            {"wrong-shift": lambda got: np.isnan(got).any()},
            atol=1e-8,
        ),
    ],
    mistakes={
        "no-exp": "The scores are divided by their sum, but they are logs: exponentiate them first.",
        "log-posterior": "These are log posteriors. One exp is missing.",
        "columns": "The columns sum to 1. The classes of one point lie along a row.",
        "whole-table": "The whole table sums to 1, where each row should.",
        "not-normalised": "The shift is right, but the rows have not been divided by their sums.",
        "keepdims": "A result of shape (n,) is lined up with the columns. Keep it as (n, 1).",
        "no-shift": "exp is applied to the raw scores and rounds to 0. Shift them first.",
        "one-shift": "One shift serves the whole table, so low rows still underflow. Shift each row.",
        "wrong-shift": "Only a row's largest score is a safe shift; any other can overflow.",
    },
)

X = np.array([[4.0, 0.0], [8.0, 6.0], [0.0, 1.0], [0.0, 2.0], [3.0, 6.0]])
Y = np.array([1, 1, 0, 0, 0])
LINE = np.array([[0.0], [2.0], [10.0], [12.0]])


def _on_a_line(
    model: Answer, zeros: list[float], ones: list[float], queries: list[float]
) -> Result:
    return on_a_line(model, zeros, ones).predict(np.c_[queries])


MY_GAUSSIAN_NB = Exercise(
    "MyGaussianNB",
    hints=[
        "Start with `fit`. A boolean mask such as `y == label` picks the rows of one class; you need "
        "their number, and a mean and a variance for each column.",
        "In `predict`, fill a table of scores with a row for each point and a column for each class. "
        "A column is that class's log prior plus the log density of exercise 2.",
        "`argmax` gives the position of the best class. Which attribute turns positions into labels?",
    ],
    examples=[
        *class_examples(X),
        Example(
            "A row of means for each class.",
            lambda m: m.fit(X, Y).read("means_"),
            [[1.0, 3.0], [6.0, 3.0]],
            {
                "all-rows": [[3, 3], [3, 3]],
                "no-axis": lambda got: np.allclose(np.array(got).T, [2, 4.5]),
            },
        ),
        Example(
            "A row of variances for each class.",
            lambda m: m.fit(X, Y).read("variances_"),
            [[2.0, 14 / 3], [4.0, 9.0]],
            {
                "n-minus-1": [[3, 7], [8, 18]],
                "sd": [[1.41421, 2.16025], [2, 3]],
                "all-rows": [[8.8, 6.4], [8.8, 6.4]],
                "no-axis": lambda got: np.allclose(np.array(got).T, [13 / 3, 8.75]),
                "pooled": [[2.8, 6.4], [2.8, 6.4]],
                "large-floor": lambda got: np.ptp(got - np.array([[2, 14 / 3], [4, 9]])) < 1e-9,
            },
            rtol=1e-5,
        ),
        Example(
            "Two classes that lie far apart.",
            lambda m: _on_a_line(m, [0.0, 2.0], [10.0, 12.0], [1.0, 11.0, 12.0]),
            [0, 1, 1],
            {"lowest-score": [1, 0, 0]},
        ),
        Example(
            "Equal means and priors. The narrow class wins out to 1.72 from the mean.",
            lambda m: _on_a_line(m, [-1.0, 1.0], [-4.0, 4.0], [0.5, 1.5, 2.0, 2.6]),
            [0, 0, 1, 1],
            {
                "no-normaliser": [1, 1, 1, 1],
                "no-half": [0, 1, 1, 1],
                "spread-in-score": [0, 0, 0, 1],
            },
        ),
        Example(
            "Class 0 has three times the points, which moves the boundary from 1 to 1.55.",
            lambda m: _on_a_line(m, [-1.0, 1.0] * 3, [1.0, 3.0], [1.1, 1.4, 1.7, 2.5]),
            [0, 0, 1, 1],
            {"no-prior": [1, 1, 1, 1], "prior-not-logged": [0, 1, 1, 1]},
        ),
        Example(
            "The same, with the feature given twice. The boundary moves back to 1.27.",
            lambda m: m.fit(
                np.c_[[-1.0, 1] * 3 + [1, 3]] * [1, 1], np.repeat([0, 1], [6, 2])
            ).predict(np.array([[1.1, 1.1], [1.4, 1.4]])),
            [0, 1],
            {"features-count-as-one": [0, 0]},
        ),
        Example(
            "Labels other than 0 and 1.",
            lambda m: m.fit(LINE, np.array([7, 7, 3, 3])).predict(np.array([[1.0], [11.0]])),
            [7, 3],
            {"positions": [1, 0], "labels-as-positions": (IndexError, [3, 3])},
        ),
        Example(
            "Labels that are text.",
            lambda m: m.fit(LINE, np.array(["b", "b", "a", "a"])).predict(
                np.array([[1.0], [11.0]])
            ),
            ["b", "a"],
            {"labels-as-positions": (ValueError, TypeError, IndexError)},
        ),
        Example(
            "Features that are integers.",
            lambda m: m.fit(np.array([[0], [1], [4], [7]]), np.array([0, 0, 1, 1])).read("means_"),
            [[0.5], [5.5]],
            {"integer-storage": [[0], [5]]},
        ),
        Example(
            "500 features. The point is the mean of class 1.",
            lambda m: m.fit(np.tile(5 * LINE, 500), np.array([0, 0, 1, 1])).predict(
                np.full((1, 500), 55.0)
            ),
            [1],
            {"underflow": [0]},
        ),
        Example(
            "A point far from both classes, but nearer to class 1.",
            lambda m: _on_a_line(m, [0.0, 2.0], [10.0, 12.0], [100.0]),
            [1],
            {"far-point": ([0], ValueError)},
        ),
        Example(
            "A second fit on the same object.",
            lambda m: (
                m.fit(LINE, np.array([1, 1, 0, 0])).fit(LINE, np.array([0, 0, 1, 1])).read("means_")
            ),
            [[1.0], [11.0]],
            {"keeps-state": (AttributeError, lambda got: True)},
        ),
        two_objects(LINE, np.array([[1.0], [11.0]])),
    ],
    mistakes={
        **MISTAKES,
        "all-rows": "Every class got the statistics of the whole data set. Select its own rows first.",
        "no-axis": "A class's features are averaged together. Each needs its own mean and variance: "
        "give an axis.",
        "n-minus-1": "The variances are n/(n-1) times too large: the divisor is n-1 where the MLE has n. "
        "pandas divides by n-1 unless told otherwise.",
        "sd": "`variances_` holds standard deviations, the square roots of the variances.",
        "pooled": "All classes share one pooled variance. Here each class has its own.",
        "large-floor": "A constant is added to the variances that is too large to count as a tiny floor.",
        "lowest-score": "The least likely class is chosen. Check argmax, the sign of the score, and that "
        "the log prior is added, not multiplied.",
        "no-normaliser": "The wide class wins even at the centre: the score lacks the term log(2πσ²).",
        "no-half": "The narrow class loses too early. The squared distance outweighs log(2πσ²): both "
        "carry the same factor 1/2.",
        "spread-in-score": "The narrow class wins too far out. The score uses σ or σ⁴ where it needs σ², "
        "or log(2πσ²) lacks its factor 1/2.",
        "prior-not-logged": "The prior has too little effect. It must enter the score as its log. "
        "The log density has a factor 1/2, and the log prior has none.",
        "features-count-as-one": "Two features weigh no more than one against the prior. Add up the "
        "terms of all the features, and add the log prior once.",
        "far-point": "Far from the means, even one feature's density rounds to 0. Compute its log "
        "directly, with no exp.",
        "integer-storage": "The means are cut to whole numbers: their array has the integer type of X.",
        "underflow": "With many features, a product of densities rounds to 0 for every class. Add logs.",
    },
)

EXERCISES = [CLASS_PRIORS, NAIVE_LOG_DENSITY, PROBABILITIES_FROM_SCORES, MY_GAUSSIAN_NB]
