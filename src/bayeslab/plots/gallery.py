"""Classifiers at work on worlds whose true densities are known."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.stats import norm
from sklearn.metrics.pairwise import rbf_kernel

from bayeslab.plots.boundaries import bare_plane
from bayeslab.plots.classes import find_regions, scatter_classes
from bayeslab.plots.sliders import explore
from bayeslab.plots.style import COLOURS, DASHES, GREY, MARKERS, show
from bayeslab.worlds import BOX, WORLDS

TRUTH = "Bayes classifier"
CLOSE = 0.03  # an error within this of the Bayes error is marked in the gallery

Data = tuple[np.ndarray, np.ndarray]


class KernelVote:
    """Stands in for the kernel classifier in pictures. Labels 0 and 1, and nearby points only."""

    def __init__(self, bandwidth: float) -> None:
        self.gamma = 0.5 / bandwidth**2

    def fit(self, X: np.ndarray, y: np.ndarray) -> "KernelVote":
        self.points, self.votes = X, 2.0 * y - 1
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (rbf_kernel(X, self.points, gamma=self.gamma) @ self.votes > 0).astype(int)


def explore_bandwidth(train: Data, test: Data, bandwidths: Sequence[float]) -> pd.DataFrame:
    """Show the slider, and return the errors that it draws."""
    models = {h: KernelVote(h).fit(*train) for h in bandwidths}
    regions = {h: find_regions(m.predict, [0, 1], BOX, 200, coarse=3) for h, m in models.items()}
    errors = pd.DataFrame(
        [[_error(model.predict, data) for data in (train, test)] for model in models.values()],
        index=bandwidths,
        columns=["training", "test"],
    )

    # Building the axes takes longer than drawing them, so one figure serves every setting.
    figure = Figure(figsize=(9, 4.2))
    plane = figure.add_axes((0.01, 0.03, 0.42, 0.87))
    curves = figure.add_axes((0.54, 0.15, 0.44, 0.75))
    scatter_classes(plane, *train, size=20)
    bare_plane(plane)
    points = set(plane.collections)
    for c, name in enumerate(errors):
        curves.plot(np.log(bandwidths), errors[name], c=COLOURS[c + 2], ls=DASHES[c], label=name)
    (dots,) = curves.plot([], [], "ko")
    curves.set_xticks(np.log(bandwidths[::2]), [f"{h:g}" for h in bandwidths[::2]])
    curves.set_yticks([0, 0.1, 0.2], ["0%", "10%", "20%"])
    curves.set_xlabel("bandwidth")
    curves.legend(loc="upper left")

    def draw(bandwidth: float) -> Figure:
        figure.set_layout_engine("none")  # saving a figure brings the default layout back
        for shading in set(plane.collections) - points:
            shading.remove()
        regions[bandwidth].draw(plane, on_top=True)
        training, testing = errors.loc[bandwidth]
        dots.set_data([np.log(bandwidth)] * 2, [training, testing])
        plane.set_title(f"Bandwidth {bandwidth:g}", y=1)
        curves.set_title(f"Error: {training:.1%} training, {testing:.1%} test", y=1)
        return figure

    explore(
        draw,
        "The kernel classifier on two moons, beside its errors. A small bandwidth bends the "
        "boundary round single points, and a large one straightens it. Test error is lowest between.",
        bandwidth=(bandwidths, bandwidths[len(bandwidths) // 2]),
    )
    return errors


def overlap() -> None:
    figure, ax = plt.subplots(figsize=(7.5, 3.4))
    x = np.linspace(-3.5, 6.5, 501)
    joint = norm.pdf(x, [[0], [3]]) / 2
    for c, name in enumerate("AB"):
        ax.plot(x, joint[c], color=COLOURS[c], linestyle=DASHES[c])
        ax.text(3 * c, 0.205, f"class {name}", ha="center")
    lower = joint.min(axis=0)
    ax.fill_between(x, lower, facecolor="0.85", edgecolor=GREY, hatch="////", linewidth=0)
    ax.plot([1.5, 1.5], [0, 0.16], color="black", linestyle=":", linewidth=1.5)
    ax.text(1.5, 0.165, "boundary", ha="center")
    ax.set(xlabel="$x$", ylabel="prior × density", ylim=(0, 0.23))
    ax.set_title(f"The Bayes error is the hatched area: {lower.sum() * (x[1] - x[0]):.1%}")
    show(
        figure, "Two bell curves that cross at 1.5. The area under the lower of the two is hatched."
    )


def compare(models: Mapping[str, Any], n_train: int, n_test: int) -> pd.DataFrame:
    """Fit every model to every world and draw the result. Return the test errors."""
    columns = [TRUTH, *models]
    errors = pd.DataFrame(np.nan, index=list(WORLDS), columns=columns)
    figure, axes = plt.subplots(
        len(WORLDS), len(columns), figsize=(1.9 * len(columns) + 0.4, 8.6), layout="none"
    )
    figure.subplots_adjust(0.03, 0.05, 0.995, 0.895, wspace=0.05, hspace=0.05)
    for row, (name, world) in zip(axes, WORLDS.items(), strict=True):
        train, test = world.sample(n_train, seed=0), world.sample(n_test, seed=1)
        for model in models.values():
            model.fit(*train)
        for ax, title, model in zip(row, columns, [world, *models.values()], strict=True):
            errors.loc[name, title] = error = _error(model.predict, test)
            find_regions(model.predict, [0, 1], BOX, 180, coarse=3).draw(ax, 1.3, on_top=True)
            scatter_classes(ax, *train, size=13)
            bare_plane(ax)
            close = title != TRUTH and error - errors.loc[name, TRUTH] < CLOSE
            ink, paper = ("white", "black") if close else ("black", "white")
            tag = {"facecolor": paper, "edgecolor": GREY, "boxstyle": "round,pad=0.2", "lw": 0.6}
            ax.text(
                3.7, -3.7, f"{error:.1%}", ha="right", va="bottom", color=ink, bbox=tag, size=13
            )
        row[0].spines[:].set(color="black", linewidth=1.8)
        row[0].set_ylabel(name, size=15)
    for ax, title in zip(axes[0], columns, strict=True):
        ax.set_title(title, size=14, weight="bold" if title == TRUTH else "normal")
    figure.suptitle(
        f"The best possible boundary, and what {n_train} points teach each model", size=19
    )
    figure.supxlabel(
        f"Each tag is the error on {n_test:,} new points. "
        f"Black tags are within {100 * CLOSE:g} percentage points of the Bayes classifier.",
        size=13,
    )
    lowest = errors[list(models)].idxmin(axis=1)
    show(
        figure,
        f"A grid of decision boundaries, with a column for each of {', '.join(columns)}, and a row "
        "for each world. Gaussian models draw lines and conics; the others can follow any shape. "
        f"Lowest errors: {'; '.join(f'{model} on {name}' for name, model in lowest.items())}.",
    )
    return errors


def learning_curves(errors: Mapping[str, pd.DataFrame], floors: Mapping[str, float]) -> None:
    """For each world, a table with a row for each training size and a column for each model."""
    figure, axes = plt.subplots(1, len(errors), figsize=(10.5, 4), sharey=True)
    for ax, (name, table) in zip(axes, errors.items(), strict=True):
        for c, model in enumerate(table):
            ax.plot(table[model], color=COLOURS[c + 2], marker=MARKERS[c], label=model)
        ax.axhspan(0, floors[name], color="0.9", linewidth=0)
        ax.text(table.index[0], floors[name] / 2, "below the Bayes error", va="center", color=GREY)
        ax.set(xscale="log", xlabel="training points", title=name, ylim=(0, None))
        ax.set_xticks(table.index, map(str, table.index))
        ax.minorticks_off()
    axes[0].set(
        ylabel="mean test error", ylim=(0, 1.08 * max(t.max().max() for t in errors.values()))
    )
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes[0].legend()
    show(
        figure,
        "Test error against training size. On Parallel, LDA nears the Bayes error first. On Moons, "
        "LDA and QDA level off far above it, while nearest neighbours keeps falling towards it.",
    )


def _error(predict: Callable[[np.ndarray], Any], data: Data) -> float:
    return float(np.mean(np.asarray(predict(data[0])) != data[1]))
