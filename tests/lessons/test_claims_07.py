"""The figures and trends that lesson 07 claims."""

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve
from sklearn.naive_bayes import GaussianNB

from bayeslab.plots.generative import far_points_fit


def mean_errors(lesson, correlation):
    runs = lesson.runs[lesson.runs["correlation"] == correlation]
    table = runs.pivot_table("error", "n", "model")
    return table[["naive Bayes", "logistic regression", "logistic regression with a prior"]]


def test_sums_by_hand(lesson):
    w, b = lesson.naive_bayes_weights(np.array([0.5, 0.5]), np.array([[1], [3]]), np.ones(1))
    assert lesson.says(f"$w_1 = {w[0]:g}$ and $b = {b:g}$")
    assert lesson.says(f"the posterior is {expit(3 * w[0] + b):.2f}")
    assert lesson.says(f"a posterior of {expit(3 * logit(0.8)):.3f}")
    assert lesson.says(rf"1/65 \approx {expit(3 * logit(0.2)):.3f}")
    for stated in (0.8, 0.985):
        score = lesson.brier_score(np.array([1, 1, 1, 1, 0]), np.full(5, stated))
        assert lesson.says(f"saying {stated} scores {score:.3f}")


def test_both_routes_find_the_true_line(lesson):
    reference, descent, _ = lesson.estimates.to_numpy()
    assert descent == pytest.approx(reference, abs=0.005)
    assert np.allclose(lesson.estimates, [2, -4], rtol=0.1)


def test_far_points_move_only_the_generative_boundary(lesson):
    near, far = (
        np.array([-m.intercept_[0] / m.coef_[0, 0] for m in far_points_fit(at)[2].values()])
        for at in (3, 15)
    )
    naive_shift, logistic_shift = far - near
    assert naive_shift > 1.5 > 0.3 > abs(logistic_shift)


def test_learning_curves_where_the_assumption_holds(lesson):
    errors = mean_errors(lesson, 0.0)
    lead = errors["logistic regression"] - errors["naive Bayes"]
    assert abs(lead[10]) < 0.015
    assert (lead.loc[20:] > 0).all()
    assert np.allclose(errors.loc[1280], lesson.bayes_errors[0.0], atol=0.005)


def test_learning_curves_where_it_fails(lesson):
    errors, floor = mean_errors(lesson, 0.1), lesson.bayes_errors[0.1]
    naive, plain, with_prior = (errors[name] for name in errors)
    assert (naive < plain).loc[20:80].all()
    assert (naive > plain).loc[320:].all()
    assert np.allclose(naive.loc[320:], 0.15, atol=0.012)
    assert lesson.says(f"the Bayes error of {floor:.2f}")
    assert plain[1280] == pytest.approx(floor, abs=0.006)
    assert (plain - with_prior).loc[40:80].sum() > 0.5 * (plain - naive).loc[40:80].sum()


def test_samples_lack_the_tilt(lesson):
    real = lesson.petals[lesson.species == 1]
    sampled = lesson.sampled_petals[lesson.sampled_species == 1]
    assert np.corrcoef(real.T)[0, 1] > 0.7 > 0.3 > abs(np.corrcoef(sampled.T)[0, 1])


def test_the_odd_flower(lesson):
    for model in (lesson.naive, lesson.logistic):
        assert model.predict_proba(lesson.odd_flower)[0, 2] > 0.99
    assert lesson.evidence[-1] < lesson.evidence[:-1].min() - 15


def test_leaving_gaps_out_beats_filling_them(lesson):
    left_out, *filled = lesson.with_gaps.loc[0.2:].to_numpy().T
    assert (left_out > np.max(filled, axis=0) + 0.03).all()
    for model in (lesson.joint, lesson.conditional):
        assert model.predict([lesson.X_fit.mean(axis=0)]) == [1]


def test_copies_change_only_the_confidence(lesson):
    y, (once, copied, logistic) = lesson.outcome[4000:], lesson.forecasts.values()
    assert copied == pytest.approx(expit(5 * logit(once)))
    assert np.mean((logistic > 0.5) == y) == pytest.approx(np.mean((once > 0.5) == y), abs=0.003)
    for calibrated in (once, logistic):
        assert np.allclose(
            *calibration_curve(y, calibrated, n_bins=10, strategy="uniform"), atol=0.04
        )
        assert lesson.brier_score(y, copied) > lesson.brier_score(y, calibrated) + 0.03
    observed, stated = calibration_curve(y, copied, n_bins=10, strategy="uniform")
    assert (stated[-2], observed[-2]) == pytest.approx((0.85, 0.6), abs=0.03)


def test_tumours(lesson):
    accuracy, sure, wrong = lesson.verdicts["naive Bayes"].values()
    _, rival_sure, rival_wrong = lesson.verdicts["logistic regression"].values()
    assert lesson.says(f"of {len(lesson.tumours.data)} breast tumours")
    assert lesson.says(f"right {accuracy:.0%} of the time. For {sure} tumours")
    assert lesson.says(f"There are {wrong}.")
    assert rival_sure < sure
    assert rival_wrong == 0
    assert np.corrcoef(lesson.radius, lesson.perimeter)[0, 1] > 0.99


def test_few_points_in_many_features_have_no_mle(lesson):
    X, y = lesson.X[:20], lesson.y[:20]
    model = lesson.fit_all(X, y)["logistic regression"]
    margins = (2 * y - 1) * model.decision_function(X)
    assert margins.min() > 0
    assert np.logaddexp(0, -2 * margins).mean() < np.logaddexp(0, -margins).mean()


def test_copies_drown_out_unequal_priors(lesson):
    once, copied = (
        GaussianNB(priors=[0.9, 0.1]).fit(X[:4000], lesson.outcome[:4000]).predict(X[4000:])
        for X in (lesson.once, lesson.copied)
    )
    assert copied.mean() > once.mean() + 0.1
