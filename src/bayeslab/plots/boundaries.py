"""Figures on how a class density shapes a decision boundary."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from scipy.stats import multivariate_normal, norm

from bayeslab.plots.classes import find_regions, scatter_classes
from bayeslab.plots.sliders import explore
from bayeslab.plots.style import COLOURS, DASHES, GREY, MARKERS, show
from bayeslab.worlds import BOX, tilted

PETAL_BOX = ((0.4, -0.2), (7.3, 2.8))


def petal_maps(
    models: Mapping[str, Any],
    X: np.ndarray,
    y: np.ndarray,
    names: Sequence[str],
    mark: np.ndarray,
) -> None:
    figure, axes = plt.subplots(1, len(models), figsize=(10.5, 4.3), sharey=True)
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        find_regions(model.predict, np.unique(y), PETAL_BOX, 360, coarse=4).draw(ax, blur=1.5)
        scatter_classes(ax, X, y, names)
        ax.scatter(*mark.T, marker="*", s=220, color="black", zorder=4, label="new flower")
        ax.set(title=f"{title} says {names[model.predict(mark)[0]]}", xlabel="petal length (cm)")
    axes[0].set_ylabel("petal width (cm)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    show(
        figure,
        "Two maps of the petal plane. Naive Bayes draws smooth curves, close around setosa. Five "
        "nearest neighbours draws upright, kinked lines. The new flower falls on different sides.",
    )


def crossing_scores() -> None:
    figure, axes = plt.subplots(1, 2, figsize=(10.5, 3.8), sharey=True)
    x = np.linspace(-5.5, 6.5, 2400)
    titles = ("Equal variances: one crossing", "Unequal variances: two crossings")
    for ax, sd, title in zip(axes, (1, 2), titles, strict=True):
        scores = np.log(0.5) + norm.logpdf(x, [[0], [3]], [[1], [sd]])
        for c, name in enumerate("AB"):
            ax.plot(x, scores[c], color=COLOURS[c], linestyle=DASHES[c], label=f"class {name}")
        crossings = np.flatnonzero(np.diff(scores.argmax(axis=0)))
        edges = [0, *crossings, len(x) - 1]
        for start, stop in zip(edges, edges[1:], strict=False):
            middle = (start + stop) // 2
            c = int(scores[:, middle].argmax())
            ax.axvspan(x[start], x[stop], color=COLOURS[c], alpha=0.15, linewidth=0)
            ax.text(x[middle], -0.4, f"{'AB'[c]} wins", ha="center")
        ax.scatter(x[crossings], scores[0, crossings], color="black", zorder=3)
        ax.set(xlim=(x[0], x[-1]), ylim=(-12, 0.8), xlabel="$x$", title=title)
    axes[0].set_ylabel("score")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    show(
        figure,
        "The scores of two classes are parabolas. With equal variances they cross once. When class "
        "B is wider they cross twice, and B wins on both sides of A.",
    )


def explore_shapes() -> None:
    """Two Gaussian classes with equal priors. The sliders turn and scale the second."""
    plane = np.stack(np.meshgrid(np.linspace(-8, 8, 160), np.linspace(-4.5, 4.5, 90)), axis=-1)
    means = np.array([[-1.5, 0.5], [1.5, -0.5]])

    def draw(turn_B: int, scale_B: float) -> Figure:
        figure, ax = plt.subplots(figsize=(7.5, 4.6), layout="none")
        figure.subplots_adjust(left=0.02, right=0.98, bottom=0.02, top=0.92)
        covariances = [tilted(1.3, 0.65, 45), scale_B**2 * tilted(1.3, 0.65, 45 + turn_B)]
        a, b = (multivariate_normal(*pair) for pair in zip(means, covariances, strict=True))
        grid = plane[..., 0], plane[..., 1], b.logpdf(plane) - a.logpdf(plane)
        ax.contourf(*grid, levels=[-1e9, 0, 1e9], colors=COLOURS[:2], alpha=0.2)
        ax.contour(*grid, levels=[0], colors="black", linewidths=1.8)
        for c, name in enumerate("AB"):
            for sds in (1, 2):
                _ellipse(ax, means[c], covariances[c], sds, c)
            ax.text(means[c, 0], means[c, 1], name, ha="center", va="center", weight="bold")
        ax.set(xlim=(-8, 8), ylim=(-4.5, 4.5), xticks=[], yticks=[], aspect="equal", frame_on=False)
        ax.set_title(f"The boundary is {_conic(*covariances)}")
        return figure

    explore(
        draw,
        "Two Gaussian classes and the boundary between them. It is straight when their covariances "
        "are equal, and otherwise an ellipse, a parabola or a hyperbola.",
        turn_B=(range(0, 91, 15), 45),
        scale_B=([0.5, 0.7, 1.0, 1.4, 2.0], 1.0),
    )


def three_gaussians(
    models: Sequence[Any], X: np.ndarray, y: np.ndarray, names: Sequence[str], mark: np.ndarray
) -> None:
    """`models` are scikit-learn's naive Bayes, LDA and QDA, fitted with stored covariances."""
    naive, lda, qda = models
    figure, axes = plt.subplots(1, 3, figsize=(11, 4.6))
    panels = [
        ("Naive Bayes\nown ellipses, upright", naive, [np.diag(row) for row in naive.var_]),
        ("LDA\none shared ellipse, tilted", lda, [lda.covariance_] * len(lda.classes_)),
        ("QDA\nown ellipses, tilted", qda, qda.covariance_),
    ]
    for ax, (title, model, covariances) in zip(axes, panels, strict=True):
        find_regions(model.predict, model.classes_, PETAL_BOX, 360, coarse=4).draw(ax, blur=1.5)
        scatter_classes(ax, X, y, names, size=20)
        ax.scatter(*mark.T, marker="*", s=160, color="black", zorder=5, label="new flower")
        for c, covariance in enumerate(covariances):
            _ellipse(ax, X[y == c].mean(axis=0), covariance, 2, c)
        ax.set(title=title, xlabel="petal length (cm)", ylabel="petal width (cm)")
        ax.set(xlim=np.transpose(PETAL_BOX)[0], ylim=np.transpose(PETAL_BOX)[1])
        ax.label_outer()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    show(
        figure,
        "Three maps of the petal plane, with an ellipse for each species. Naive Bayes has upright "
        "ellipses and QDA tilted ones; both draw curves. LDA has three equal ellipses and two lines.",
    )


def bumps(points: Sequence[float], bandwidths: Sequence[float]) -> None:
    figure, axes = plt.subplots(1, len(bandwidths), figsize=(10.5, 3.2), sharey=True)
    x = np.linspace(min(points) - 4, max(points) + 4, 500)
    for ax, h in zip(axes, bandwidths, strict=True):
        each = norm.pdf(x[:, None], points, h) / len(points)
        ax.fill_between(x, each.sum(axis=1), color=COLOURS[0], alpha=0.15, linewidth=0)
        (total,) = ax.plot(x, each.sum(axis=1), color=COLOURS[0], linestyle="-")
        thin = ax.plot(x, each, color=GREY, linestyle="--", linewidth=1.1)
        ax.scatter(points, np.zeros(len(points)), color="black", zorder=3, clip_on=False)
        ax.set(title=f"$h$ = {h:g}", xlabel="$x$", xticks=range(-4, 9, 2))
    axes[0].set(ylabel="density", ylim=(0, None))
    axes[-1].legend([thin[0], total], [f"each bump ÷ {len(points)}", "their sum"])
    show(
        figure,
        "Kernel density estimates from three points. A narrow bandwidth gives three spikes, a "
        "middling one two hills, and a wide one a single hill.",
    )


def components(points: np.ndarray, mixtures: Sequence[Any]) -> None:
    """One class's points, under each of some fitted `GaussianMixture` objects."""
    figure, axes = plt.subplots(1, len(mixtures), figsize=(10.5, 3.1))
    for ax, mixture in zip(axes, mixtures, strict=True):
        ax.scatter(*points.T, s=14, color=GREY, marker=MARKERS[0], alpha=0.7, linewidths=0)
        for mean, covariance in zip(mixture.means_, mixture.covariances_, strict=True):
            _ellipse(ax, mean, covariance, 2, 0, fill=True)
            ax.scatter(*mean, marker="+", s=110, color="black", zorder=5)
        ax.set(xlim=(-5, 3), ylim=(-2.5, 3.3), xticks=[], yticks=[], aspect="equal", frame_on=False)
        ax.set_title(f"$M$ = {mixture.n_components}")
    show(
        figure,
        "An arch of points. One Gaussian covers the empty space under the arch as well. Two follow "
        "its sides, and three follow it closely.",
    )


def bare_plane(ax: Axes) -> None:
    """Frame the box in which the invented worlds lie."""
    (left, bottom), (right, top) = BOX
    ax.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], aspect="equal")
    ax.spines[:].set(visible=True, color="0.75")


def _ellipse(
    ax: Axes, mean: np.ndarray, covariance: np.ndarray, sds: float, c: int, fill: bool = False
) -> None:
    variances, directions = np.linalg.eigh(covariance)
    width, height = 2 * sds * np.sqrt(variances)
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    patch = Ellipse(tuple(mean), width, height, angle=angle, linewidth=1.8, zorder=4)
    patch.set(edgecolor=COLOURS[c], facecolor=(COLOURS[c], 0.12 if fill else 0))
    ax.add_patch(patch)


def _conic(first: np.ndarray, second: np.ndarray) -> str:
    if np.allclose(first, second):
        return "a straight line"
    lowest, highest = np.linalg.eigvalsh(first - second)
    if np.isclose(lowest * highest, 0):
        return "a parabola"
    return "an ellipse" if lowest * highest > 0 else "a hyperbola"
