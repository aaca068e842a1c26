"""Labelled points, and the regions that a classifier gives them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter, maximum_filter, minimum_filter

from bayeslab.plots.style import COLOURS, GREY, MARKERS


def scatter_classes(
    ax: Axes, X: np.ndarray, y: np.ndarray, names: Sequence[str] | None = None, size: float = 30
) -> None:
    """Draw the first two features, with a colour and a marker for each class."""
    for index, label in enumerate(np.unique(y)):
        points = X[y == label]
        ax.scatter(
            points[:, 0],
            points[:, 1],
            s=size,
            color=COLOURS[index],
            marker=MARKERS[index],
            edgecolors="white",
            linewidths=0.5,
            label=str(label) if names is None else names[index],
            zorder=3,
        )


def decision_regions(
    ax: Axes,
    predict: Callable[[np.ndarray], ArrayLike],
    X: np.ndarray,
    y: np.ndarray,
    steps: int = 150,
    blur: float = 1.0,
) -> None:
    """Shade the plane around `X` by predicted class, and outline the boundaries."""
    margin = 0.08 * np.ptp(X, axis=0)
    box = [X.min(axis=0) - margin, X.max(axis=0) + margin]
    find_regions(predict, np.unique(y), box, steps).draw(ax, blur)


@dataclass(frozen=True)
class Regions:
    """A grid, with the position of each point's predicted class among the sorted classes."""

    across: np.ndarray
    up: np.ndarray
    winner: np.ndarray

    def draw(self, ax: Axes, blur: float = 1.0, on_top: bool = False) -> None:
        """With `on_top`, the outline is black and runs over the points."""
        colour, layer = ("black", 3.5) if on_top else (GREY, 2)
        for index in np.unique(self.winner):
            # A blur of about one grid step keeps the outline from showing the grid as stairs.
            inside = gaussian_filter((self.winner == index).astype(float), sigma=blur)
            grid = self.across, self.up, inside
            ax.contourf(*grid, levels=[0.5, 2], colors=[COLOURS[index]], alpha=0.2)
            if inside.min() < 0.5 < inside.max():
                ax.contour(*grid, levels=[0.5], colors=colour, linewidths=1.1, zorder=layer)


def find_regions(
    predict: Callable[[np.ndarray], ArrayLike],
    classes: ArrayLike,
    box: ArrayLike,
    steps: int = 150,
    coarse: int = 1,
) -> Regions:
    """Predict on a grid between the lower left and upper right corners in `box`.

    With `coarse` above 1, try every `coarse`-th grid line first, and fill in the rest only near
    a boundary. That is several times faster, but can miss a region thinner than the first grid.
    """
    low, high = np.asarray(box)
    across, up = np.meshgrid(*np.linspace(low, high, steps).T)
    points = np.stack([across, up], axis=-1)

    def positions(chosen: np.ndarray) -> np.ndarray:
        found = np.searchsorted(classes, np.asarray(predict(chosen.reshape(-1, 2))))
        return found.reshape(chosen.shape[:-1])

    lines = np.linspace(0, steps - 1, -(-steps // coarse)).round().astype(int)
    nearest = np.abs(np.arange(steps)[:, None] - lines).argmin(axis=1)
    winner = positions(points[np.ix_(lines, lines)])[np.ix_(nearest, nearest)]
    if coarse > 1:
        reach = 2 * coarse + 1
        unsure = maximum_filter(winner, reach) != minimum_filter(winner, reach)
        if unsure.any():
            winner[unsure] = positions(points[unsure])
    return Regions(across, up, winner)
