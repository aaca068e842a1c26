"""Hints, examples and known mistakes for lesson 06: kernel estimates and mixtures."""

import numpy as np

from bayeslab.checking.answer import Answer, Model, Result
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

DENSITY_MISTAKES = {
    **MISTAKES,
    "with-prior": "`log_densities` includes the log prior. Add that in `predict` only.",
    "density": "These are densities. The method must return their logs.",
    "transposed": "The table has a row for each class. It needs a row for each point.",
    "same-density": "Every class got the same density. Each needs its own, from its own rows alone.",
}


def _table_signs(table: list[list[float]], priors: list[float]) -> dict[str, object]:
    return {
        "with-prior": table + np.log(priors),
        "density": np.exp(table),
        "transposed": np.transpose(table),
        "same-density": lambda got: np.max(got) < 0 and np.allclose(*np.transpose(got)),
    }


def _in_space(model: Answer, **parameters: float) -> Model:
    points = np.array([[3.0, 0, 1], [0, 0, 0], [1, 2, 0], [0, 1, 1]])
    return model.fit(points, np.array([1, 0, 0, 0]), **parameters)


def _three_logs(model: Model) -> Result:
    return model.call("log_densities", np.array([[0.0, 1, 0], [3, 3, 3], [2, 0, 1]]))


WIDE_BUMPS = [[-6.1263857, -6.6637636], [-7.0822504, -6.7748747], [-6.348608, -6.108208]]
UNIT_BUMPS = [[-3.3974078, -8.2568156], [-10.6527862, -9.2568156], [-5.3974078, -3.2568156]]

MY_KDE_CLASSIFIER = Exercise(
    "MyKDEClassifier",
    hints=[
        "There is almost nothing to fit: keep each class's rows. The work is in `log_densities`.",
        "For one class, make a table of squared distances, with a row for each query and a column "
        "for each training point. SciPy's `cdist` can, and it converts integers to floats.",
        "Never take exp yourself: give the exponents to `logsumexp`. The factors in front of the exp "
        "are the same for all of a class's bumps, so their logs can be added afterwards.",
    ],
    examples=[
        *BASICS,
        Example(
            "Three features and bandwidth 3. Class 1 has a single point.",
            lambda m: _three_logs(_in_space(m, bandwidth=3.0)),
            WIDE_BUMPS,
            {
                **_table_signs(WIDE_BUMPS, [0.75, 0.25]),
                "fixed-bandwidth": UNIT_BUMPS,
                "bandwidth-as-variance": lambda got: (
                    np.isclose(got[0][1], -6.23807) or np.isclose(got[0][1], -7.88599)
                ),
                "no-half": lambda got: np.isclose(got[0][1], -7.27487),
                "no-brackets": lambda got: np.isclose(got[0][1], -55.55265),
                "distance-not-squared": lambda got: np.isclose(got[0][1], -6.23691),
                "not-averaged": np.add(WIDE_BUMPS, [1.098612, 0]),
                "normaliser": lambda got: np.ptp(np.subtract(got, WIDE_BUMPS)) < 1e-4,
                "mean-of-logs": lambda got: np.isclose(got[1][0], -7.12673),
            },
            rtol=1e-5,
        ),
        Example(
            "The default bandwidth.", lambda m: _three_logs(_in_space(m)), UNIT_BUMPS, rtol=1e-4
        ),
        Example(
            "A point 50 and 48 bandwidths from the two classes.",
            lambda m: on_a_line(m, [0.0], [2.0]).call("log_densities", np.array([[50.0]])),
            [[-1250.918939, -1152.918939]],
            {"underflow": (ValueError, lambda got: got[0][0] == -np.inf or got[0][0] > -750)},
            rtol=1e-4,
        ),
        Example(
            "One point is close to a class, and another is far from both.",
            lambda m: on_a_line(m, [0.0], [2.0]).call("log_densities", np.c_[[0.0, 50.0]]),
            [[-0.918939, -2.918939], [-1250.918939, -1152.918939]],
            {"underflow": lambda got: got[1][0] == -np.inf},
            rtol=1e-4,
        ),
        Example(
            "600 features and bandwidth 3. The point is the only one of class 0.",
            lambda m: m.fit(np.tile([[0.0], [1.0]], 600), np.array([0, 1]), bandwidth=3.0).call(
                "log_densities", np.zeros((1, 600))
            ),
            [[-1210.530493, -1243.863826]],
            {"normaliser-overflows": (OverflowError, lambda got: not np.isfinite(got).all())},
            rtol=1e-4,
        ),
        Example(
            "Features of type uint8.",
            lambda m: m.fit(
                np.array([[0], [200]], np.uint8), np.array([0, 1]), bandwidth=50.0
            ).call("log_densities", np.array([[50]], np.uint8)),
            [[-5.330962, -9.330962]],
            {"integer-arithmetic": lambda got: True},
            rtol=1e-4,
        ),
        Example(
            "Two classes that lie far apart.",
            lambda m: on_a_line(m, [0.0, 1.0], [5.0, 6.0]).predict(np.c_[[0.5, 5.5, 7.0]]),
            [0, 1, 1],
            {"lowest-score": [1, 0, 0]},
        ),
        Example(
            "Class 0 has three votes to one, which moves the boundary from 1 to 1.55.",
            lambda m: on_a_line(m, [0.0] * 3, [2.0]).predict(np.c_[[0.7, 1.1, 1.4, 1.7, 2.5]]),
            [0, 0, 0, 1, 1],
            {**PRIOR_SIGNS, "prior-twice": [0, 0, 0, 0, 1]},
        ),
        *HABITS,
    ],
    mistakes={
        **DENSITY_MISTAKES,
        "with-prior": "The log prior has crept in: it is added in `log_densities`, or a class's bumps "
        "are divided by n where they need n_c.",
        "fixed-bandwidth": "The bandwidth is always 1. Use `self.bandwidth`.",
        "bandwidth-as-variance": "The bandwidth is used as a variance. It is a standard deviation: the "
        "formula has h².",
        "no-half": "The bumps are too narrow: the exponent divides by h², where it needs 2h².",
        "no-brackets": "The exponent is multiplied by h², not divided. `a / 2 * b` means `(a / 2) * b`.",
        "distance-not-squared": "The exponent has the distance, where it needs its square.",
        "not-averaged": "A class's bumps must be averaged: divide their sum by that class's own size.",
        "normaliser": "All values are off by the same amount. Check the normaliser (2πh²)^(d/2): its "
        "sign in the log, the square on h, and one factor for each feature.",
        "mean-of-logs": "The logs of the bumps are averaged. You need the log of their average.",
        "underflow": "Far from the data, every bump rounds to 0 before the log is taken. "
        "Use logsumexp, row by row.",
        "normaliser-overflows": "With many features, the normaliser leaves the range of a float. "
        "The log of a power is a product.",
        "integer-arithmetic": "Differences and squares of uint8 values wrap round. Convert to floats first.",
        "prior-twice": "The larger class gets its advantage twice. Add the log prior once, to the log "
        "of the average bump.",
    },
)


def _two_sites(model: Answer, **parameters: int) -> Result:
    fitted = on_a_line(model, [-1.0, 0, 1, 98, 102], [1.0, 5, 103, 105], **parameters)
    return fitted.call("log_densities", np.c_[[0.0, 2, 101]])


TWO_COMPONENTS = [[-1.22703, -3.43023], [-4.22703, -2.43023], [-2.65338, -6.11208]]
ONE_COMPONENT = [[-5.14402, -5.40202], [-5.11155, -5.36089], [-5.58553, -5.28333]]

MY_MIXTURE_CLASSIFIER = Exercise(
    "MyMixtureClassifier",
    hints=[
        "Make a new `GaussianMixture` for each class, fit it to that class's rows, and keep them all.",
        "A mixture's `predict` and `predict_proba` are about its components, and `score` averages over "
        "the rows. Which method is left? `predict` of your own class is then as in exercise 3.",
    ],
    examples=[
        *BASICS,
        Example(
            "Each class has a cluster near 0 and another near 100.",
            _two_sites,
            TWO_COMPONENTS,
            {
                **_table_signs(TWO_COMPONENTS, [5 / 9, 4 / 9]),
                "fixed-components": ONE_COMPONENT,
                "covariance-type": [
                    [-1.77634, -3.87023],
                    [-2.77634, -2.27023],
                    [-2.4318, -3.87023],
                ],
                "averaged": lambda got: np.allclose(got, np.mean(TWO_COMPONENTS, axis=0), 1e-4),
                "components": lambda got: np.allclose(np.abs(np.subtract(got, 0.5)), 0.5),
                "no-weights": lambda got: np.allclose(
                    np.diff(np.subtract(got, TWO_COMPONENTS)[:, 0]), [0, 0.405465], atol=1e-4
                ),
            },
            rtol=5e-4,
        ),
        Example(
            "The same data, with one component for each class.",
            lambda m: _two_sites(m, n_components=1),
            ONE_COMPONENT,
            {"fixed-components": TWO_COMPONENTS},
            rtol=5e-4,
        ),
        Example(
            "Two features that vary together, and one component.",
            lambda m: m.fit(X, Y, n_components=1).call("log_densities", np.array([[4.0, 4.0]])),
            [[-3.44644, -6.19144]],
            {"covariance-type": ([[-4.41355, -6.09851]], [[-4.38001, -5.31898]])},
            rtol=5e-4,
        ),
        Example(
            "The point lies halfway between the two components of class 0.",
            lambda m: on_a_line(m, [-1.0, 1, 9, 11], [4.0, 6, 24, 26]).call(
                "log_densities", np.array([[5.0]])
            ),
            [[-13.41893, -1.61209]],
            {"best-component": [[-14.11208, -1.61209]]},
            rtol=5e-4,
        ),
        Example(
            "A point far from every component.",
            lambda m: on_a_line(m, [-1.0, 1], [1.0, 3], n_components=1).call(
                "log_densities", np.array([[50.0]])
            ),
            [[-1250.919, -1152.919]],
            {"underflow": lambda got: got[0][0] == -np.inf or got[0][0] > -750},
            rtol=5e-4,
        ),
        Example(
            "Two classes that lie far apart.",
            lambda m: on_a_line(m, [0.0, 2], [10.0, 12], n_components=1).predict(
                np.c_[[1.0, 11, 12]]
            ),
            [0, 1, 1],
            {"lowest-score": [1, 0, 0]},
        ),
        Example(
            "Class 0 has three times the points, which moves the boundary from 1 to 1.55.",
            lambda m: on_a_line(m, [-1.0, 1] * 3, [1.0, 3], n_components=1).predict(
                np.c_[[0.7, 1.1, 1.4, 1.7, 2.5]]
            ),
            [0, 0, 0, 1, 1],
            PRIOR_SIGNS,
        ),
        *HABITS,
    ],
    mistakes={
        **DENSITY_MISTAKES,
        "fixed-components": "The number of components does not follow `self.n_components`.",
        "covariance-type": "The components lack full covariances of their own. Leave `covariance_type` "
        "at its default.",
        "averaged": "There is one value for each class, averaged over the points: that is what `score` "
        "gives. You need one for each point.",
        "components": "These values say which component a point belongs to, not how dense the class is there.",
        "no-weights": "The components count equally. Each must be multiplied by its weight.",
        "best-component": "Only the best component counts. A mixture's density is the sum over all of them.",
    },
    # GaussianMixture runs KMeans to choose its start.
    allows=["GaussianMixture", "KMeans"],
)

EXERCISES = [MY_KDE_CLASSIFIER, MY_MIXTURE_CLASSIFIER]
