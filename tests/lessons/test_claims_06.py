"""The figures and trends that lesson 06 claims."""

import numpy as np
import pytest
import sklearn
from packaging.version import Version
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

from bayeslab.plots.classes import find_regions
from bayeslab.plots.gallery import CLOSE, TRUTH, KernelVote
from bayeslab.worlds import BOX, WORLDS

RIGID = ["Naive Bayes", "LDA", "QDA"]


def test_the_new_flower(lesson):
    assert lesson.same_answers == 150
    assert lesson.posteriors[0][1] > 0.999
    assert lesson.posteriors[1][0] == 1
    setosa_widths = lesson.petals[lesson.kinds == 0, 1]
    assert 6 < (lesson.flower[0, 1] - setosa_widths.mean()) / setosa_widths.std() < 7
    assert lesson.species[lesson.lda.predict(lesson.flower)] == "setosa"


def test_sums_by_hand(lesson):
    def lead_of_a(x, sd):
        return norm.logpdf(x) - norm.logpdf(x, 3, sd)

    assert lead_of_a(np.arange(3), 1) == pytest.approx(4.5 - 3 * np.arange(3))
    right, left = brentq(lead_of_a, 0, 3, args=2), brentq(lead_of_a, -9, 0, args=2)
    assert lesson.says(f"zero at {right:.2f} and at −{-left:.2f}")
    assert lesson.says(f"that is {len(np.triu_indices(100)[0]):,} for each class")
    heights = norm.pdf(2, [0, 1, 4])
    assert lesson.says("heights {:.3f}, {:.3f} and {:.3f}".format(*heights))
    assert lesson.says(f"their mean, {heights.mean():.3f}")
    assert lesson.says(f"with probability {norm.cdf(-1.5):.3f}")


@pytest.mark.parametrize("solver", ["svd", "lsqr", "eigen"])
def test_divisor_of_each_lda_solver(lesson, solver):
    X, y = lesson.petals, lesson.kinds
    mine = lesson.MyLDA().fit(X, y)
    older = solver == "svd" and Version(sklearn.__version__) < Version("1.9.1")
    covariance = mine.covariance_ * (150 / 147 if older else 1)
    logs = np.column_stack([multivariate_normal(m, covariance).logpdf(X) for m in mine.means_])
    theirs = LinearDiscriminantAnalysis(solver=solver).fit(X, y).predict_proba(X)
    assert theirs == pytest.approx(softmax(logs, axis=1), abs=1e-8)


def test_divisor_of_qda(lesson):
    mine = lesson.MyQDA().fit(lesson.petals, lesson.kinds)
    factor = 50 / 49 if Version(sklearn.__version__) < Version("1.9.1") else 1
    assert np.array(lesson.qda.covariance_) == pytest.approx(factor * mine.covariances_)


def test_agreement_with_scikit_learn(lesson):
    assert lesson.agreement["MyLDA"] == 1
    assert lesson.agreement["MyQDA"] > 0.99
    assert lesson.own_logs == pytest.approx(lesson.their_logs)


def test_the_kernel_classifier_is_a_vote_that_tends_to_one_neighbour(lesson):
    X, y = lesson.X_moons[40:], lesson.y_moons[40:]
    queries, _ = WORLDS["Moons"].sample(500, seed=5)
    for bandwidth, twin in [(0.4, KernelVote(0.4)), (1e-3, KNeighborsClassifier(1))]:
        mine = lesson.MyKDEClassifier(bandwidth).fit(X, y)
        assert np.array_equal(mine.predict(queries), twin.fit(X, y).predict(queries))


def test_the_best_bandwidth_is_in_between(lesson):
    training, test = lesson.bandwidth_errors.to_numpy().T
    assert training.argmin() == 0
    assert test[0] > test.min() + 0.01
    assert test[-1] > test.min() + 0.1


def test_one_component_is_qda(lesson):
    models = lesson.MyMixtureClassifier(1), lesson.MyQDA()
    first, second = (m.fit(lesson.petals, lesson.kinds).predict(lesson.anywhere) for m in models)
    assert np.mean(first == second) > 0.999


def test_bayes_errors(lesson):
    exact = 2 / np.pi * np.arctan(0.3 / 1.9)
    assert lesson.bayes_errors["Cross"] == pytest.approx(exact, abs=5e-4)
    for name, error in lesson.bayes_errors.items():
        noise = np.sqrt(error * (1 - error) / 5000)
        assert lesson.test_errors.loc[name, TRUTH] == pytest.approx(error, abs=3 * noise)


def test_gallery(lesson):
    errors = lesson.test_errors
    excess = errors.drop(columns=TRUTH).sub(errors[TRUTH], axis=0)
    assert excess.drop(columns=RIGID).shape == (4, 3)
    assert excess.drop(columns=RIGID).max().max() < CLOSE
    assert excess.loc["Parallel", "LDA"] < 0.01
    assert 2.5 < errors.loc["Parallel", "Naive Bayes"] / errors.loc["Parallel", "LDA"] < 3.5
    assert excess.loc["Cross", "QDA"] < 0.01
    assert errors.loc["Cross", ["Naive Bayes", "LDA"]].between(0.45, 0.55).all()
    assert excess.loc[["Moons", "Islands"], RIGID].min().min() > 0.08


def test_the_cross_differs_only_in_its_correlation():
    first, second = WORLDS["Cross"].classes
    assert np.array_equal(first.centres, second.centres)
    assert first.covariance == pytest.approx(second.covariance * [[1, -1], [-1, 1]])


def test_learning_curves(lesson):
    parallel, moons = (lesson.curves[n] - lesson.bayes_errors[n] for n in ("Parallel", "Moons"))
    assert parallel.loc[10, "LDA"] + 0.04 < parallel.loc[10, ["QDA", "k-NN"]].min()
    assert parallel.loc[1000].max() < 0.02
    assert moons.loc[100:, ["LDA", "QDA"]].stack().between(0.1, 0.14).all()
    assert moons.loc[1000, "k-NN"] < 0.02


@pytest.mark.parametrize("name", WORLDS)
def test_a_coarse_first_pass_draws_the_same_regions(name):
    full, quick = (find_regions(WORLDS[name].predict, [0, 1], BOX, 90, coarse) for coarse in (1, 3))
    assert np.array_equal(full.winner, quick.winner)


def test_mahalanobis_distances_by_hand(lesson):
    steps = np.array([[1, 1], [1, -1]])
    along, across = np.diag(steps @ np.linalg.inv([[1, 0.8], [0.8, 1]]) @ steps.T)
    assert lesson.says(f"its squared distance is {along:.1f}")
    assert lesson.says(f"across the tilt, and costs {across:.0f}")
