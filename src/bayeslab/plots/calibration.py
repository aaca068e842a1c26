"""Reliability diagrams."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import PercentFormatter
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from bayeslab.plots.style import GREEN, GREY, RED, show

BINS = 10


def reliability_diagrams(y: np.ndarray, forecasts: Mapping[str, np.ndarray]) -> None:
    """A diagram for each named array of P(y = 1), above a histogram of those probabilities."""
    figure, axes = plt.subplots(
        2, len(forecasts), figsize=(11.5, 5.8), sharex=True, sharey="row", height_ratios=[3.3, 1]
    )
    for (top, bottom), (name, predicted) in zip(axes.T, forecasts.items(), strict=True):
        colour = GREEN if name.startswith("Naive") else RED
        observed, stated = calibration_curve(y, predicted, n_bins=BINS, strategy="uniform")
        top.plot([0, 1], [0, 1], ":", color=GREY, lw=1.6, label="calibrated")
        top.fill_between(stated, stated, observed, color=colour, alpha=0.15, lw=0)
        top.plot(stated, observed, "o-", color=colour, markersize=7)
        accuracy, brier = np.mean((predicted > 0.5) == y), brier_score_loss(y, predicted)
        top.text(0.03, 0.98, f"accuracy {accuracy:.3f}\nBrier score {brier:.3f}", va="top", size=13)
        top.set_title(name, fontsize=15)
        top.set(xlim=(0, 1), ylim=(0, 1))
        if abs(stated[-2] - observed[-2]) > 0.1:
            top.annotate(
                f"says {stated[-2]:.0%},\nhappens {observed[-2]:.0%}",
                (stated[-2], observed[-2] - 0.015),
                (0.76, 0.2),
                ha="center",
                size=13,
                arrowprops={"arrowstyle": "->", "color": GREY},
            )
        weights = np.full(len(y), 1 / len(y))
        bottom.hist(predicted, BINS, range=(0, 1), weights=weights, color=colour, edgecolor="white")
        bottom.set_xlabel("predicted probability of class 1")
    axes[0, 0].set_ylabel("share that really is class 1")
    axes[0, 0].legend(loc="lower right", fontsize=13)
    axes[1, 0].set_ylabel("test points")
    axes[1, 0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    show(
        figure,
        "Three reliability diagrams with equal accuracy. Naive Bayes on independent features and "
        "logistic regression on copies follow the diagonal. Naive Bayes on copies is much flatter, "
        "and most of its probabilities lie near 0 or 1.",
    )
