"""Labelled points, and the regions that a classifier gives them."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter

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
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    across, up = np.meshgrid(*np.linspace(low, high, steps).T)
    classes = np.unique(y)
    labels = np.asarray(predict(np.column_stack([across.ravel(), up.ravel()])))
    region = np.searchsorted(classes, labels).reshape(across.shape)
    for index in np.unique(region):
        # A blur of about one grid step keeps the outline from showing the grid as stairs.
        inside = gaussian_filter((region == index).astype(float), sigma=blur)
        ax.contourf(across, up, inside, levels=[0.5, 2], colors=[COLOURS[index]], alpha=0.2)
        if inside.min() < 0.5 < inside.max():
            ax.contour(across, up, inside, levels=[0.5], colors=GREY, linewidths=1.1)
