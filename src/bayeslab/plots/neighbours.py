"""Figures for k-nearest neighbours."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Ellipse
from scipy.ndimage import gaussian_filter
from scipy.spatial import Voronoi
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from bayeslab.plots.classes import find_regions, scatter_classes
from bayeslab.plots.sliders import explore
from bayeslab.plots.style import BLUE, GREEN, GREY, MARKERS, ORANGE, PINK, RED, show

MOONS = ("class 0", "class 1")
EXTENT = (-1.8, 2.8, -1.3, 1.8)
K_LABEL = "number of neighbours, $k$"


def moons_posterior(points: np.ndarray, noise: float) -> np.ndarray:
    """The true P(y = 1 | x): each moon is an arc, blurred by Gaussian noise."""
    arcs, labels = make_moons(150, shuffle=False)
    weights = rbf_kernel(points, arcs, gamma=0.5 / noise**2)
    return weights @ labels / weights.sum(axis=1)


def neighbourhood(X: np.ndarray, y: np.ndarray, point: tuple[float, float], k: int) -> None:
    (distances,), (nearest,) = NearestNeighbors(n_neighbors=k).fit(X).kneighbors([point])
    radius, votes = distances[-1], np.bincount(y[nearest])
    figure, (whole, close) = plt.subplots(1, 2, figsize=(10, 4.4), width_ratios=[1.5, 1])
    for ax, size in ((whole, 30), (close, 110)):
        scatter_classes(ax, X, y, MOONS, size)
        ax.add_patch(Circle(point, radius, facecolor="0.93", edgecolor=GREY, lw=1.5))
        ax.scatter(*point, marker="*", s=90 + 2 * size, color="black", zorder=4, label="new point")
        ax.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    arcs, _ = make_moons(100, shuffle=False)
    for arc, colour in zip(np.split(arcs, 2), (BLUE, ORANGE), strict=True):
        whole.plot(*arc.T, "-", color=colour, lw=22, alpha=0.15, solid_capstyle="round", zorder=0)
    for neighbour in X[nearest]:
        close.plot(*np.transpose([point, neighbour]), color=GREY, linestyle="-", lw=1.2)
    window = np.array([-1.5, 1.5]) * radius
    close.set(xlim=point[0] + window, ylim=point[1] + window)
    close.set_title(f"The {k} nearest vote {votes[1]} to {votes[0]}")
    whole.set(xlim=EXTENT[:2], ylim=EXTENT[2:], title=f"Two moons, {len(X)} training points")
    whole.legend(loc="lower left", handletextpad=0.1)
    show(
        figure,
        f"Two interlocking crescents of points. A circle round the new point holds {votes[1]} "
        f"points of class 1 and {votes[0]} of class 0.",
    )


def voronoi(X_few: np.ndarray, y_few: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    """The cells of 1-NN, for a small training set and a larger one."""
    # Four distant points close the outer cells, and have no cell inside the picture.
    distant = 100 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    figure, axes = plt.subplots(1, 2, figsize=(10.5, 4.2))
    for ax, (points, labels, size) in zip(axes, [(X_few, y_few, 45), (X, y, 20)], strict=True):
        diagram = Voronoi(np.vstack([points, distant]))
        cells = [diagram.vertices[diagram.regions[r]] for r in diagram.point_region[: len(points)]]
        shades = [((BLUE, ORANGE)[label], 0.2) for label in labels]
        ax.add_collection(PolyCollection(cells, facecolors=shades, edgecolors="0.6", lw=0.6))
        edges = [
            diagram.vertices[ends]
            for pair, ends in zip(diagram.ridge_points, diagram.ridge_vertices, strict=True)
            if pair.max() < len(points) and labels[pair[0]] != labels[pair[1]]
        ]
        scatter_classes(ax, points, labels, MOONS, size)
        ax.add_collection(LineCollection(edges, colors="black", lw=1.6, label="boundary of 1-NN"))
        _frame(ax, f"{len(points)} training points, {len(points)} cells")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    show(
        figure,
        "Two Voronoi diagrams, with a polygon round each training point. The boundary follows the "
        "edges between cells of different classes, and has many more pieces with more points.",
    )


def maps_by_k(models: Mapping[int, Any], X: np.ndarray, y: np.ndarray) -> None:
    """The decision regions of a fitted classifier for each k."""
    box = [EXTENT[::2], EXTENT[1::2]]
    figure, axes = plt.subplots(1, len(models), figsize=(11, 3.2), squeeze=False)
    for ax, (k, model) in zip(axes[0], models.items(), strict=True):
        # The grid is small because the classifier may be written with plain loops.
        find_regions(model.predict, [0, 1], box, 90, coarse=3).draw(ax, blur=0.6, on_top=True)
        scatter_classes(ax, X, y, MOONS, 16)
        _frame(ax, f"Your classifier, k = {k}")
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    show(
        figure,
        f"Decision regions on the moons for k = {', '.join(map(str, models))}. The boundary goes "
        "round single points for small k, and becomes smoother and straighter as k grows.",
    )


def explore_k(X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray) -> None:
    choices = [1, 3, 5, 9, 15, 25, 49, 75, 101, 149]
    across, up, grid = _plane(130)
    search = NearestNeighbors(n_neighbors=max(choices), algorithm="brute").fit(X)
    on_grid, on_train, on_test = (
        y[search.kneighbors(points, return_distance=False)] for points in (grid, X, X_test)
    )
    shades = LinearSegmentedColormap.from_list("moons", ["#99C7E0", "white", "#F5D999"])

    def draw(k: int) -> Figure:
        figure, ax = plt.subplots(figsize=(7.5, 4.4), layout="none")
        figure.subplots_adjust(left=0.02, right=0.98, bottom=0.11, top=0.91)
        share = on_grid[:, :k].mean(axis=1).reshape(across.shape)
        ax.imshow(share, shades, vmin=0, vmax=1, extent=EXTENT, origin="lower")
        _boundary(ax, across, up, share, GREY, 1.3)
        scatter_classes(ax, X, y, MOONS)
        train, test = (
            np.mean((votes[:, :k].mean(axis=1) > 0.5) == labels)
            for votes, labels in ((on_train, y), (on_test, y_test))
        )
        ax.set_title(f"k = {k}: training accuracy {train:.2f}, test accuracy {test:.2f}")
        ax.set(xticks=[], yticks=[], xlabel="the paler the colour, the closer the vote")
        ax.spines[:].set_visible(False)
        ax.legend(loc="lower left", frameon=True, handletextpad=0.1)
        return figure

    explore(
        draw,
        "The moons, shaded by the share of the vote. The boundary is ragged, with islands, for "
        "small k, and straightens as k grows.",
        k=(choices, 15),
    )


def boundary_spread(
    draws: Sequence[tuple[np.ndarray, np.ndarray]], errors: pd.DataFrame, noise: float
) -> None:
    """`errors` has a row for each k, which holds its squared bias and its variance."""
    across, up, grid = _plane(60)
    ideal = moons_posterior(grid, noise).reshape(across.shape)
    figure, axes = plt.subplots(1, len(errors), figsize=(11, 3.6))
    for ax, (k, (bias, variance)) in zip(axes, errors.iterrows(), strict=True):
        for draw in draws:
            share = KNeighborsClassifier(k, algorithm="brute").fit(*draw).predict_proba(grid)[:, 1]
            _boundary(ax, across, up, share.reshape(across.shape), GREEN, 0.9)
        ax.contour(across, up, ideal, [0.5], colors="black", linestyles="--", linewidths=2.2)
        ax.set(aspect="equal", xticks=[], yticks=[], xlim=(-1.4, 2.4), ylim=(-1, 1.5))
        ax.set_title(f"k = {k}\nbias² {bias:.3f}, variance {variance:.3f}")
        ax.spines[:].set(visible=True, color="0.8")
    axes[0].plot([], [], "-", color=GREEN, lw=1, label=f"k-NN on {len(draws)} training sets")
    axes[0].plot([], [], "--", color="black", label="the Bayes classifier")
    figure.legend(loc="outside lower center", ncols=2)
    show(
        figure,
        "Boundaries from several training sets, over the ideal zigzag. For the smallest k they "
        "scatter widely; for the middle k they follow it; for the largest they are nearly straight.",
    )


def k_sweep(ks: np.ndarray, one_split: np.ndarray | None, averaged: np.ndarray) -> None:
    """Each array holds a row of training accuracies and a row of test accuracies."""
    figure, axes = plt.subplots(1, 2, figsize=(10, 4), sharey=True)
    panels = {"Our split": one_split, "The average over many data sets": averaged}
    for ax, (title, table) in zip(axes, panels.items(), strict=True):
        ax.set(title=title, xlabel=K_LABEL, xticks=[1, 11, 21, 31, 41, 49], xlim=(-1, 51))
        if table is None:
            ax.text(0.5, 0.5, "Your sweep will appear here.", ha="center", transform=ax.transAxes)
            continue
        ax.plot(ks, table[0], "--", color=GREY, label="training")
        ax.plot(ks, table[1], "o-", color=RED, markersize=4, label="test")
    axes[0].set_ylabel("accuracy")
    axes[1].legend()
    axes[1].set_ylim(0.83, 1.01)
    axes[1].text(1, 0.84, "← more variance", color=GREY)
    axes[1].text(49, 0.84, "more bias →", color=GREY, ha="right")
    show(
        figure,
        "Accuracy against k. Training accuracy starts at 1 and falls. Test accuracy zigzags on "
        "one split; on average it rises quickly to a broad top and then declines.",
    )


def validation_curve(ks: np.ndarray, accuracies: np.ndarray, best: int) -> None:
    """`accuracies` has a row for each fold and a column for each k."""
    mean, sd = accuracies.mean(axis=0), accuracies.std(axis=0)
    figure, ax = plt.subplots(figsize=(7.5, 3.8))
    label = "mean ± one standard deviation over folds"
    ax.errorbar(ks, mean, sd, fmt="o-", color=BLUE, ms=5, ecolor="0.7", elinewidth=1.3, label=label)
    ax.plot(best, mean[ks == best], "*", color="black", ms=16, zorder=4, label=f"best: k = {best}")
    ax.set(xlabel=K_LABEL, ylabel="accuracy on the held-out fold", xticks=ks[::2])
    ax.set_title("Cross-validation on the training set alone")
    ax.legend(loc="lower left")
    show(figure, f"Cross-validated accuracy against k. It has a flat top, highest at k = {best}.")


def scaled_neighbours(
    features: pd.DataFrame, y: np.ndarray, point: tuple[float, float], k: int
) -> None:
    X = features.to_numpy()
    figure, axes = plt.subplots(1, 2, figsize=(10, 4.4), sharey=True)
    panels = {"As measured": np.ones(2), "Standardised": X.std(axis=0)}
    for ax, (title, unit) in zip(axes, panels.items(), strict=True):
        search = NearestNeighbors(n_neighbors=k).fit(X / unit)
        (distances,), (nearest,) = search.kneighbors([point / unit])
        scatter_classes(ax, X, y, [f"variety {label}" for label in np.unique(y)])
        ax.scatter(*X[nearest].T, s=95, facecolors="none", edgecolors="black", label="voters")
        ax.scatter(*point, marker="*", s=200, color="black", zorder=4, label="new wine")
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim(), xlabel=features.columns[0])
        ax.add_patch(Ellipse(point, *2 * distances[-1] * unit, color="0.88", zorder=0))
        votes = " : ".join(map(str, np.bincount(y[nearest], minlength=y.max() + 1)))
        ax.set_title(f"{title}: the vote is {votes}")
    axes[0].set_ylabel(features.columns[1])
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    show(
        figure,
        "Wines by proline and flavanoids. As measured, the voters lie in a thin upright strip "
        "through all three varieties. Standardised, they gather round the new wine.",
    )


def curse(ratio: pd.Series, accuracies: pd.DataFrame) -> None:
    """Both are indexed by the number of features."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4))
    left.plot(ratio, "D-", color=PINK)
    left.set(ylim=(0, 1), ylabel="nearest distance / farthest", title="Distances become alike")
    for name, colour, marker in zip(accuracies, (BLUE, ORANGE), MARKERS, strict=False):
        right.plot(accuracies[name], color=colour, marker=marker, label=name)
    right.axhline(0.5, color=GREY, linestyle=":", lw=1.5, label="guessing")
    right.set(ylim=(0.45, 1), ylabel="test accuracy", title="Noise features lower the accuracy")
    right.legend()
    for ax in (left, right):
        ax.set(xscale="log", xlabel="number of features, $d$")
        ax.set_xticks(ratio.index, labels=ratio.index)
        ax.minorticks_off()
    show(
        figure,
        "As noise features are added, the nearest distance approaches the farthest, and the "
        "accuracy of k-NN falls below that of naive Bayes, towards guessing.",
    )


def _frame(ax: Axes, title: str) -> None:
    ax.set(xlim=EXTENT[:2], ylim=EXTENT[2:], xticks=[], yticks=[], aspect="equal", title=title)
    ax.spines[:].set(visible=True, color="0.8")


def _plane(steps: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    across, up = np.meshgrid(np.linspace(*EXTENT[:2], steps), np.linspace(*EXTENT[2:], steps))
    return across, up, np.column_stack([across.ravel(), up.ravel()])


def _boundary(
    ax: Axes, across: np.ndarray, up: np.ndarray, share: np.ndarray, colour: str, width: float
) -> None:
    # The slight blur keeps the outline from showing the grid as stairs.
    ax.contour(across, up, gaussian_filter(share, 0.6), [0.5], colors=colour, linewidths=width)
