"""The figures and trends that lesson 02 claims."""

import numpy as np
from pytest import approx
from scipy import stats
from scipy.special import expit


def test_likelihood_table(lesson):
    thetas = np.array([0.5, 0.7, 0.9])
    heights = np.exp(lesson.coin_log_likelihood(lesson.ten, thetas))
    for theta, height in zip(thetas, heights, strict=True):
        assert lesson.says(rf"${theta}^7 \times {1 - theta:.1f}^3$ | {height:.5f} |")
    assert lesson.says(f"{heights[1] / heights[0]:.1f} times as well")


def test_underflow(lesson):
    assert lesson.heights[1000] > lesson.heights[2000] == 0
    assert 1e-324 == 0 < 1e-323
    peak = lesson.coin_log_likelihood(np.tile(lesson.ten, 200), np.array([0.7]))[0]
    assert lesson.says(f"is now −{-peak:.1f}")


def test_more_flips_sharpen_the_same_peak(lesson):
    curves = np.array(list(lesson.curves.values()))
    assert lesson.grid[curves.argmax(axis=1)] == approx(0.7)
    widths = (curves > curves.max(axis=1, keepdims=True) - 2).sum(axis=1)
    assert np.all(np.diff(widths) < 0)


def test_choosing_the_prior(lesson):
    assert stats.beta(12, 12).std() == approx(0.1)
    prior = stats.beta(11, 11)
    low, high = prior.interval(0.95)
    assert lesson.says(f"standard deviation {prior.std():.3f}")
    assert lesson.says(f"between {low:.2f} and {high:.2f}")


def test_map_of_the_coin(lesson):
    assert lesson.coin_map(7, 3, 11, 11) == approx(17 / 30)
    assert lesson.says(rf"\frac{{17}}{{30}} \approx {17 / 30:.3f}")
    assert lesson.coin_map(7, 3, 1, 1) == approx(0.7)


def test_the_peak_moves_with_the_scale(lesson):
    log_odds = np.linspace(-3, 3, 6001)
    density = np.gradient(stats.beta(8, 4).cdf(expit(log_odds)), log_odds)
    assert expit(log_odds[density.argmax()]) == approx(8 / 12, abs=1e-3)
    assert lesson.says(r"\theta = 8/12")


def test_interval_and_predictions(lesson):
    low, high = lesson.credible_interval(7, 3, 11, 11)
    assert lesson.says(f"runs from {low:.2f} to {high:.2f}")
    assert lesson.says(f"= {stats.beta(18, 14).mean():.4f}")
    assert stats.beta(4, 1).mean() == approx(4 / 5)
    assert lesson.says(f"deviation of {stats.binom(100, 17 / 30).std():.1f} heads")
    assert lesson.says(f"predictive gives {stats.betabinom(100, 18, 14).std():.1f}")


def test_reviews(lesson):
    assert lesson.says(rf"11/13 \approx {lesson.coin_map(3, 0, 9, 3):.2f}")
    assert lesson.says(rf"98/110 \approx {lesson.coin_map(90, 10, 9, 3):.2f}")
    assert lesson.says(f"{stats.beta(12, 3).mean():.2f} and {stats.beta(99, 13).mean():.2f}")


def test_three_readings(lesson):
    readings = np.array([3, 4.5, 7.5])
    for mean in (2.5, 5):
        assert lesson.says(rf"= {np.sum((readings - mean) ** 2):g}$ at $\mu = {mean}$")
    assert lesson.gaussian_mle(readings) == 5
    assert lesson.says(f"/ 1.75 = {lesson.gaussian_map(readings, 4, 0, 1):.2f}")
    assert lesson.says(rf"/ 0.76 \approx {lesson.gaussian_map(readings, 4, 0, 100):.2f}")
    assert lesson.says(f"so it has {lesson.gaussian_map(np.zeros(3), 4, 1, 100):.1%} of the weight")


def test_weight_of_the_prior(lesson):
    few, some, many = 1 - lesson.estimates["MAP"] / lesson.estimates["MLE"]
    assert lesson.says(f"{few:.0%} of the weight at $n = 3$, {some:.0%} at $n = 30$ and {many:.1%}")
    assert lesson.estimates["MLE"].to_numpy() == approx(5, abs=0.5)


def test_a_prior_helps_or_harms(lesson):
    right, wrong = lesson.errors[0.5], lesson.errors[5]
    assert right["MAP"][3] / right["MLE"][3] == approx(0.5, abs=0.06)
    assert wrong["MAP"][3] > 2 * wrong["MLE"][3]
    for table in (right, wrong):
        assert table["MAP"][300] == approx(table["MLE"][300], abs=0.04)
