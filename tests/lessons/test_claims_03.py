"""The figures and trends that lesson 03 claims."""

import numpy as np
from scipy.special import softmax
from scipy.stats import norm


def test_table_for_one_feature(lesson):
    summary = lesson.summary
    density = norm.pdf(4.8, summary["mean"], summary["sd"])
    product = summary["flowers"].to_numpy() / 120 * density
    for name, n, d, p in zip(summary.index, summary["flowers"], density, product, strict=True):
        assert lesson.says(f"| {name} | {n}/120 | {d:.3f} | {p:.3f} | {p / product.sum():.2f} |")


def test_correlations(lesson):
    petals = lesson.X_train[:, 2:]
    within = [np.corrcoef(petals[lesson.y_train == c].T)[0, 1] for c in range(3)]
    assert lesson.says(f"have correlation {np.corrcoef(petals.T)[0, 1]:.2f}")
    assert lesson.says(f"with correlation {within[1]:.2f}")
    assert max(within[0], within[2]) < 0.35


def test_shifted_scores(lesson):
    assert lesson.says(f"= {tuple(softmax(lesson.scores).round(3).tolist())}")


def test_our_flower(lesson):
    assert lesson.says(f"virginica a posterior of {lesson.flower_posterior[2]:.2f}")


def test_the_split_is_lucky(lesson):
    assert lesson.agreement == 150
    assert lesson.reference.score(lesson.X_test, lesson.y_test) == lesson.accuracies[42] == 1
    assert lesson.says(f"Cross-validation gives {lesson.cross_validated:.3f}")
    assert lesson.says(rf"\approx {0.95**30:.2f}")
    assert 0.15 < np.mean(np.array(lesson.accuracies) == 1) < 0.27
