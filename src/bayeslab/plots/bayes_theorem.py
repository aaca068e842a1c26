"""Figures for Bayes' theorem: a screening test, a packet of seeds, costs, and witnesses."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from scipy.special import softmax
from scipy.stats import bernoulli

from bayeslab.plots.sliders import explore
from bayeslab.plots.style import (
    BLUE,
    COLOURS,
    DASHES,
    GREEN,
    GREY,
    HATCHES,
    MARKERS,
    ORANGE,
    RED,
    show,
)

PEOPLE = 10_000


def screened_crowd() -> None:
    """Prevalence 0.01, sensitivity 0.99 and specificity 0.95, which fill whole rows and columns."""
    figure, (crowd, positives) = plt.subplots(1, 2, figsize=(9.5, 4.7), width_ratios=[1, 1.05])
    kinds = np.zeros((100, 100))
    kinds[1:, :5], kinds[0, :99] = 1, 2
    rows, columns = np.indices(kinds.shape)
    for kind, colour in enumerate(["#d0d0d0", BLUE, RED]):
        here = kinds == kind
        crowd.scatter(columns[here], -rows[here], s=8 if kind else 5, color=colour, lw=0)
    box = {"facecolor": "white", "edgecolor": "none", "pad": 3}
    for text, target, place in [
        ("100 sick: 99 positive", (58, -1), (58, -17)),
        ("495 healthy\nbut positive", (5, -48), (36, -48)),
    ]:
        crowd.annotate(
            text, target, place, ha="center", va="center", bbox=box, arrowprops={"arrowstyle": "->"}
        )
    crowd.text(56, -80, "9,405 healthy and negative", ha="center", bbox=box)
    crowd.set(title="10,000 people are screened", xlim=(-1, 100), ylim=(-100, 1))

    rows, columns = np.divmod(np.arange(594), 33)
    positives.scatter(columns[:99], -rows[:99], s=62, color=RED, marker="P", lw=0, label="99 sick")
    positives.scatter(columns[99:], -rows[99:], s=34, color=BLUE, lw=0, label="495 healthy")
    positives.set(title="594 test positive, and 1 in 6 of them is sick", ylim=(-19.6, 0.5))
    positives.legend(loc="lower center", ncols=2, borderaxespad=0, fontsize=12, markerscale=1.4)
    for ax in (crowd, positives):
        ax.set_axis_off()
    show(
        figure,
        "A square of 10,000 dots, in which a thin row is sick and a wider strip is healthy but "
        "tests positive. Beside it, the 594 positives alone: 99 sick and 495 healthy.",
    )


def explore_screening() -> None:
    def draw(prevalence: float, sensitivity: float, specificity: float) -> Figure:
        figure, ax = plt.subplots(figsize=(7.5, 2.8), layout="none")
        figure.subplots_adjust(left=0.22, right=0.97, bottom=0.22, top=0.86)
        groups = PEOPLE * bernoulli.pmf([1, 0], prevalence)
        alarms = groups * bernoulli.pmf([1, 0], [sensitivity, specificity])
        names = [f"of {groups[0]:,.0f} sick", f"of {groups[1]:,.0f} healthy"]
        bars = ax.barh(names, alarms, color=[RED, BLUE], hatch=HATCHES[1::-1], edgecolor="white")
        ax.bar_label(bars, [f"{count:,.0f}" for count in alarms], padding=4)
        ax.set(xlim=(0, 1.13 * alarms.max()), ylim=(1.6, -0.6), xlabel="people who test positive")
        ax.set_title(f"P(sick | positive) = {alarms[0] / alarms.sum():.3f}")
        return figure

    explore(
        draw,
        "Two bars count the sick and the healthy people who test positive. "
        "When the disease is rare, the healthy outnumber the sick.",
        prevalence=([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5], 0.01),
        sensitivity=([0.5, 0.7, 0.8, 0.9, 0.95, 0.99], 0.99),
        specificity=([0.5, 0.8, 0.9, 0.95, 0.99, 0.999], 0.95),
    )


def one_update(names: Sequence[str], prior: np.ndarray, likelihood: np.ndarray, seen: str) -> None:
    figure, axes = plt.subplots(1, 3, figsize=(9.5, 3.3))
    panels = {
        "prior": prior,
        f"likelihood of {seen}": likelihood,
        "posterior": softmax(np.log([prior, likelihood]).sum(axis=0)),
    }
    for ax, (title, heights) in zip(axes, panels.items(), strict=True):
        bars = ax.bar(names, heights, color=COLOURS, hatch=HATCHES[: len(names)], edgecolor="white")
        ax.bar_label(bars, fmt="%.2f", padding=2)
        ax.set(title=title, ylim=(0, 0.92), yticks=[])
        ax.spines["left"].set_visible(False)
    for ax, symbol in zip(axes[1:], "×∝", strict=True):
        ax.set_ylabel(symbol, rotation=0, fontsize=28, va="center", labelpad=16)
    leaders = [f"the {title} for {names[heights.argmax()]}" for title, heights in panels.items()]
    show(figure, f"Three bar charts. The tallest bars are {', '.join(leaders)}.")


def belief_path(names: Sequence[str], seen: Sequence[str], beliefs: np.ndarray) -> None:
    """`beliefs` has the prior as its first row, and one more row for each observation."""
    figure, ax = plt.subplots()
    for c, name in enumerate(names):
        ax.plot(beliefs[:, c], marker=MARKERS[c], markersize=8, label=name, clip_on=False)
    ax.set_xticks(range(len(beliefs)), ["prior", *seen])
    ax.set(ylim=(-0.04, 1.04), xlabel="flowers, in the order they open", ylabel="probability")
    ax.set_title("The posterior after each flower")
    ax.legend(loc="upper left", handlelength=3.5)
    show(
        figure,
        "The posterior of three seed mixes over eight flowers. Cottage fades and Coast leads, "
        "until a red flower sends Coast to zero and Meadow close to one.",
    )


def cost_lines(actions: Sequence[str], costs: np.ndarray, mark: float) -> None:
    """`costs` has a row for each action: its cost if healthy, then its cost if sick."""
    figure, ax = plt.subplots()
    grid = np.linspace(0, 1, 1001)
    lines = np.array([np.interp(grid, [0, 1], ends) for ends in costs])
    for a, (action, line) in enumerate(zip(actions, lines, strict=True)):
        ax.plot(grid, line, color=COLOURS[a], linestyle=DASHES[a], label=action)
        ax.fill_between(grid, line, where=line == lines.min(axis=0), color=COLOURS[a], alpha=0.25)
    ax.axvline(mark, color=GREY, linestyle=":", linewidth=1.5, label="after one positive result")
    ax.set(xlim=(0, 1), ylim=(0, 20), yticks=range(0, 21, 4))
    ax.set(xlabel="probability of being sick", ylabel="expected cost")
    ax.set_title("The best action is the lowest line")
    ax.legend(loc="upper right")
    show(
        figure,
        "Expected cost against the probability of being sick, as three straight lines. "
        "Sending home is lowest up to 0.04, scanning from there to 0.6, and treating beyond.",
    )


def belief_bars(names: Sequence[str], beliefs: Mapping[str, np.ndarray]) -> None:
    """One panel for each belief in three taxi companies: green, blue and yellow."""
    figure, axes = plt.subplots(1, len(beliefs), figsize=(10.5, 3.3), sharey=True)
    for ax, (title, heights) in zip(axes, beliefs.items(), strict=True):
        bars = ax.bar(
            names, heights, color=[GREEN, BLUE, ORANGE], hatch=HATCHES[:3], edgecolor="white"
        )
        ax.bar_label(bars, fmt="%.2f", padding=2)
        ax.set(title=title, ylim=(0, 1))
    axes[0].set_ylabel("probability")
    leaders = [f"{names[int(heights.argmax())]} ({title})" for title, heights in beliefs.items()]
    show(figure, f"Bar charts of the taxi's company. The most probable is {'; '.join(leaders)}.")
