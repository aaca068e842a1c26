"""Figures for handwritten digits."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from bayeslab.plots.sliders import explore
from bayeslab.plots.style import BLUE, GREY, RED, SKY, show

SIDE = 28


def first_look(X: np.ndarray, y: np.ndarray) -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4), width_ratios=[2.1, 1])
    _tiles(left, X[_first_of_each(y, 4)])
    left.set_title("Four of each digit")
    counts, edges = np.histogram(X, bins=16, range=(0, 1))
    right.bar(edges[:-1], counts / X.size, 1 / 16, align="edge", color=BLUE, edgecolor="white")
    right.set(xlabel="grey level", ylabel="share of pixels", title="Most of it is paper")
    show(
        figure,
        "Forty handwritten digits of varied slant and thickness, and a histogram of grey levels "
        "with a tall bar at 0 and a small one at 1.",
    )


def templates_and_samples(
    templates: np.ndarray, samples: np.ndarray, X: np.ndarray, y: np.ndarray
) -> None:
    figure, ax = plt.subplots(figsize=(9.5, 3.9))
    rows = np.array([templates, *samples, *X[_first_of_each(y, 1)]])
    _tiles(ax, rows, ["template", *["sample"] * len(samples), "real digit"])
    ax.set_title("The templates of Bernoulli naive Bayes, and samples from it")
    show(
        figure,
        "Ten blurred templates, one for each digit. Below them are speckled samples from the "
        "model, and real digits with smooth strokes.",
    )


def accuracy_bars(accuracy: pd.Series, data_name: str) -> None:
    figure, ax = plt.subplots(figsize=(8, 1.1 + 0.48 * len(accuracy)))
    ax.bar_label(ax.barh(accuracy.index, accuracy, 0.7, color=BLUE), fmt="%.3f", padding=4)
    ax.invert_yaxis()
    ax.set(xlim=(0, 1.08), title=f"Test accuracy on {data_name}")
    values = "; ".join(f"{name}: {value:.3f}" for name, value in accuracy.items())
    show(figure, f"Bars of test accuracy. {values}.")


def confusion_matrices(matrices: Mapping[str, np.ndarray]) -> None:
    figure, axes = plt.subplots(2, 2, figsize=(9.5, 9), layout="none")
    figure.subplots_adjust(left=0.06, right=0.99, bottom=0.06, top=0.9, hspace=0.27, wspace=0.15)
    for ax, (name, counts) in zip(axes.flat, matrices.items(), strict=True):
        percent = 100 * counts / counts.sum(axis=1, keepdims=True)
        sns.heatmap(percent, ax=ax, cmap="Blues", vmin=0, vmax=100, cbar=False, linewidths=0.5)
        for row, column in np.argwhere(percent >= 2.5):
            value = percent[row, column]
            colour = "white" if value > 55 else "black"
            ax.text(column + 0.5, row + 0.5, f"{value:.0f}", c=colour, ha="center", va="center")
        ax.tick_params(length=0, labelrotation=0)
        ax.set(xlabel="predicted digit", ylabel="true digit", title=name)
    figure.suptitle(
        "What becomes of each digit, in per cent of its row (small shares are not written)"
    )
    show(
        figure,
        "Four confusion matrices. The Gaussian model's has heavy columns at 8 and 9. Bernoulli's "
        "and the multinomial's are mostly diagonal, and that of 3-NN almost wholly so.",
    )


def errors_with_templates(
    X: np.ndarray, y: np.ndarray, scores: np.ndarray, templates: np.ndarray
) -> None:
    called = scores.argmax(axis=1)
    gaps = [row[guess] - row[truth] for row, guess, truth in zip(scores, called, y, strict=True)]
    figure, ax = plt.subplots(figsize=(10, 3.7))
    rows = np.array([X, templates[called], templates[y]])
    _tiles(ax, rows, ["what it saw", "template\nit chose", "true\ntemplate"])
    captions = [f"{a} as {b}\ngap {gap:.0f}" for a, b, gap in zip(y, called, gaps, strict=True)]
    ax.set_xticks(np.arange(len(X)) + 0.5, captions, fontsize=11)
    ax.xaxis.tick_top()
    ax.set_title("The most confident errors of Bernoulli naive Bayes")
    errors = ", ".join(f"{a} as {b}" for a, b in zip(y, called, strict=True))
    show(figure, f"Misread digits, each above the chosen and the true template: {errors}.")


def variance_maps(variances: np.ndarray, floor: float) -> None:
    figure, ax = plt.subplots(figsize=(9, 3.5))
    scale = LogNorm(floor, variances.max())
    image = _tiles(ax, variances.reshape(2, 5, -1), cmap="cividis", norm=scale)
    figure.colorbar(image, label="variance (log scale)", ticks=[1e-9, 1e-7, 1e-5, 1e-3, 1e-1])
    ax.set_title("The variance of each pixel, in the classes 0 to 9")
    show(
        figure,
        "Maps of pixel variance for each digit. A bright centre drops through a ragged edge, "
        "different for each class, to a margin whose variance is a billion times smaller.",
    )


def explore_floor(
    models: Mapping[float, GaussianNB], accuracy: pd.Series, x: np.ndarray, truth: int, rival: int
) -> None:
    """`models` and `accuracy` have an entry for each value of var_smoothing."""
    powers = np.log10(accuracy.index.to_numpy())

    def draw(var_smoothing: float) -> Figure:
        model = models[var_smoothing]
        terms = norm.logpdf(x, model.theta_, np.sqrt(model.var_))
        lead = terms[truth] - terms[rival]
        pulls = np.maximum([lead, -lead], 0)
        figure, (left, right) = plt.subplots(
            1, 2, figsize=(10, 3.1), width_ratios=[2.4, 1], layout="none"
        )
        figure.subplots_adjust(left=0.01, right=0.98, bottom=0.18, top=0.88, wspace=0.14)
        # A percentile, so that one extreme pixel does not bleach the rest.
        _tiles(left, np.array([[x, *pulls / np.percentile(np.abs(lead), 98)]]))
        totals = [
            f"for {c}: {p.sum():,.0f} in all" for c, p in zip((truth, rival), pulls, strict=True)
        ]
        left.set_xticks([0.5, 1.5, 2.5], ["the digit", *totals])
        called = model.predict([x])[0]
        left.set_title(f"With var_smoothing = {var_smoothing:g}, it is called {called}", y=1)
        right.plot(powers, accuracy, ".-", color=GREY, linewidth=1.5)
        right.plot(np.log10(var_smoothing), accuracy[var_smoothing], "D", color=RED, markersize=9)
        right.set(xlabel="log₁₀ var_smoothing", xticks=[-9, -5, -1], yticks=[0.6, 0.7, 0.8])
        right.set_title(f"Test accuracy {accuracy[var_smoothing]:.3f}", y=1)
        return figure

    explore(
        draw,
        f"A handwritten {truth}, the pixels that favour {truth}, and those that favour {rival}. With "
        "a tiny floor, blank pixels in the margin dominate. With a larger one, the strokes do.",
        var_smoothing=(list(models), min(models)),
    )


def restorations(torn: np.ndarray, restored: np.ndarray, whole: np.ndarray) -> None:
    """`torn` has nan where a pixel is lost."""
    figure, ax = plt.subplots(figsize=(10, 3.3))
    greys = plt.get_cmap("gray_r").with_extremes(bad=(SKY, 0.45))
    names = ["torn\n(blue is lost)", "restored", "original"]
    _tiles(ax, np.array([torn, restored, whole]), names, cmap=greys, vmin=0, vmax=1)
    ax.set_title("The chance of ink in the lost half, given the seen half")
    show(
        figure,
        "Ten digits whose lower halves are lost, their restorations, and the originals. Each "
        "restored half is blurred, like a template.",
    )


def _first_of_each(y: np.ndarray, count: int) -> np.ndarray:
    return np.array([np.flatnonzero(y == digit)[:count] for digit in range(10)]).T


def _tiles(ax: Axes, pictures: np.ndarray, names: Sequence[str] = (), **look: object) -> AxesImage:
    """Draw pictures of shape (rows, columns, 784) as one image: an axes for each is slow."""
    rows, columns = pictures.shape[:2]
    sheet = pictures.reshape(rows, columns, SIDE, SIDE).swapaxes(1, 2).reshape(rows * SIDE, -1)
    style: dict = look or {"cmap": "gray_r", "vmin": 0, "vmax": 1}
    image = ax.imshow(sheet, extent=(0, columns, rows, 0), interpolation="nearest", **style)
    ax.hlines(range(rows + 1), 0, columns, color="0.8", linewidth=1, clip_on=False)
    ax.vlines(range(columns + 1), 0, rows, color="0.8", linewidth=1, clip_on=False)
    ax.set_xticks([])
    ax.set_yticks(np.arange(len(names)) + 0.5, names)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return image
