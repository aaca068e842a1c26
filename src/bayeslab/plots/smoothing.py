"""Figures for counts, smoothing, the spam filter and languages."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import dirichlet
from sklearn.naive_bayes import CategoricalNB

from bayeslab.plots.sliders import explore
from bayeslab.plots.style import BLUE, COLOURS, GREY, HATCHES, ORANGE, RED, show

FIRST_CLASS: dict = {"color": BLUE, "edgecolor": "white"}
SECOND_CLASS: dict = {"color": ORANGE, "edgecolor": "white", "hatch": "//"}


def value_shares(weather: pd.DataFrame, play: pd.Series, mark: Sequence[str]) -> None:
    figure, axes = plt.subplots(
        1, weather.shape[1], figsize=(10, 3.7), sharey=True, width_ratios=weather.nunique()
    )
    for ax, feature, marked in zip(axes, weather, mark, strict=True):
        counts = pd.crosstab(play, weather[feature])
        places = np.arange(counts.shape[1])
        for label, shift, look in [("Yes", -0.21, FIRST_CLASS), ("No", 0.21, SECOND_CLASS)]:
            row, total = counts.loc[label], counts.loc[label].sum()
            bars = ax.bar(places + shift, row / total, 0.42, label=label, **look)
            ax.bar_label(bars, [f"{count}/{total}" for count in row], fontsize=11)
        place = counts.columns.get_loc(marked)
        ax.axvspan(place - 0.5, place + 0.5, color="0.91", zorder=0)
        ax.set_xticks(places, counts.columns, fontsize=11)
        ax.get_xticklabels()[place].set_fontweight("bold")
        ax.set(xlabel=feature, ylim=(0, 0.95))
    axes[0].set_ylabel("share of the class's days")
    axes[0].legend(title="tennis?", loc="upper left")
    figure.suptitle("The probability of each value within each class, with today's weather shaded")
    show(
        figure,
        "Bar charts of each weather value's share among days with and without tennis. Sunny, high "
        "humidity and strong wind are more common without tennis. No day without tennis was overcast.",
    )


def explore_alpha(weather: pd.DataFrame, play: pd.Series, day: Sequence[str]) -> None:
    counts = pd.crosstab(play, weather["Outlook"]).loc["No"]
    codes = np.column_stack(
        [np.unique(column, return_inverse=True)[1] for column in np.vstack([weather, day]).T]
    )
    alphas = [0, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000]
    # Both libraries need a positive alpha; this one is 0 to the eye.
    usable = {alpha: max(alpha, 1e-9) for alpha in alphas}
    posteriors = {
        alpha: CategoricalNB(alpha=a).fit(codes[:-1], play).predict_proba(codes[-1:])[0]
        for alpha, a in usable.items()
    }

    def draw(alpha: float) -> Figure:
        figure, (left, right) = plt.subplots(
            1, 2, figsize=(8.5, 3.5), width_ratios=[3, 2], layout="none"
        )
        figure.subplots_adjust(left=0.02, right=0.98, bottom=0.11, top=0.82, wspace=0.15)
        table = dirichlet.mean(counts.to_numpy() + usable[alpha])
        names = [f"{value} (seen {count})" for value, count in counts.items()]
        left.bar_label(left.bar(names, table, **SECOND_CLASS), fmt="%.3f")
        left.set_title(f"p(Outlook | No)\nwith α = {alpha:g}", y=1)
        looks = zip(["No", "Yes"], posteriors[alpha], [SECOND_CLASS, FIRST_CLASS], strict=True)
        for label, posterior, look in looks:
            right.bar_label(right.bar(label, posterior, **look), fmt="%.3f")
        right.set_title(f"Posterior for\n{', '.join(day)}", y=1)
        for ax, top in [(left, 0.7), (right, 1.12)]:
            ax.set(ylim=(0, top), yticks=[])
            ax.spines["left"].set_visible(False)
        return figure

    explore(
        draw,
        "The smoothed probabilities of each outlook without tennis, and the posterior for an "
        "overcast day. As alpha grows, the first become equal and the second nears the prior.",
        alpha=(alphas, 1),
    )


def verdict_curve(alphas: np.ndarray, p_spam: Sequence[float]) -> None:
    figure, ax = plt.subplots(figsize=(7.5, 3.7))
    ax.axhline(0.5, color=GREY, linestyle=":", linewidth=1.5)
    ax.semilogx(alphas, p_spam, color=BLUE, linestyle="-")
    at_one = np.interp(1, alphas, p_spam)
    ax.scatter(1, at_one, color="black", zorder=3)
    ax.text(1.3, at_one + 0.02, f"α = 1 gives {at_one:.2f}")
    ax.text(alphas[0], 0.53, "called spam", color=GREY)
    ax.text(alphas[0], 0.43, "called ham", color=GREY)
    ax.text(alphas[-1], 0.43, "the prior, 1/2", color=GREY, ha="right")
    ax.set(xlabel="pseudo-count α", ylabel="P(spam | x)", ylim=(0, 1))
    ax.set_title('The posterior for "Win cash today"')
    show(
        figure,
        "The posterior of spam against alpha. It rises from 0, passes one half, "
        f"is {at_one:.2f} at alpha 1, and sinks back towards one half.",
    )


def telling_words(weights: pd.Series, data_name: str, count: int = 10) -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(8.5, 4.2))
    ham, spam = weights.nsmallest(count), weights.nlargest(count)
    for ax, top, look, name in [
        (left, ham, FIRST_CLASS, "ham"),
        (right, spam, SECOND_CLASS, "spam"),
    ]:
        ax.bar_label(ax.barh(top.index, top, **look), fmt="%+.1f", padding=3, fontsize=11)
        ax.set(xlabel=f"weight: evidence for {name}")
        ax.set_xlim(sorted([0, np.sign(top.iloc[0]) * 1.2 * weights.abs().max()]))
        ax.invert_yaxis()
    left.yaxis.tick_right()
    left.spines[["left", "right"]].set_visible(False)
    figure.suptitle(f"The strongest word weights in the {data_name}")
    show(
        figure,
        f"Bars of word weights. For ham: {', '.join(ham.index)}. For spam: {', '.join(spam.index)}.",
    )


def running_odds(prior_log_odds: float, weights: pd.Series) -> None:
    """`weights` has an entry for each word of a message, in order."""
    steps = np.array([prior_log_odds, *weights])
    totals, places = steps.cumsum(), np.arange(len(steps))
    figure, ax = plt.subplots(figsize=(8.5, 4))
    ax.use_sticky_edges = False
    for chosen, look, name in [(steps < 0, FIRST_CLASS, "ham"), (steps >= 0, SECOND_CLASS, "spam")]:
        if chosen.any():
            starts = (totals - steps)[chosen]
            ax.bar(places[chosen], steps[chosen], bottom=starts, label=f"towards {name}", **look)
    ax.hlines(totals, places - 0.4, places + 0.4, color="black", label="total so far")
    ax.axhline(0, color=GREY, linestyle=":", linewidth=1.5)
    ax.set_xticks(places, ["(prior)", *weights.index], rotation=90 if len(steps) > 14 else 0)
    verdict = f"P(spam | x) = {1 / (1 + np.exp(-totals[-1])):.2f}"
    ax.set(ylabel="log odds of spam", title=f"One message, word by word: {verdict}")
    ax.legend()
    show(figure, f"The log odds step up or down with each word, and end at {verdict}.")


def error_curves(errors: pd.DataFrame, baseline: float, data_name: str) -> None:
    figure, ax = plt.subplots(figsize=(7.5, 4))
    ax.axhline(baseline, color=GREY, linestyle=":", linewidth=1.5, label='always "ham"')
    ax.semilogx(errors["all"], "o-", color=BLUE, label="all errors")
    ax.semilogx(errors["confident"], "s--", color=RED, label="errors with posterior above 0.99")
    ax.set(xlabel="pseudo-count α", ylabel="share of messages")
    ax.set_title(f"Cross-validated errors on the {data_name}")
    ax.legend(loc="upper left", bbox_to_anchor=(0, 0.92))
    show(
        figure,
        "Error rates against alpha. The error is flat up to alpha 1, then climbs to that of always "
        "answering ham. Confident errors are more common at a tiny alpha than at 1.",
    )


def language_bars(posteriors: pd.DataFrame) -> None:
    """`posteriors` has a row for each phrase and a column for each language."""
    figure, ax = plt.subplots(figsize=(8.5, 1.4 + 0.5 * len(posteriors)))
    places, starts = np.arange(len(posteriors)), posteriors.cumsum(axis=1) - posteriors
    for c, language in enumerate(posteriors):
        shares = posteriors[language]
        look: dict = {"color": COLOURS[c % len(COLOURS)], "hatch": HATCHES[c % len(HATCHES)]}
        bars = ax.barh(
            places, shares, left=starts[language], edgecolor="white", label=language, **look
        )
        ax.bar_label(
            bars,
            [f"{share:.2f}" if share >= 0.1 else "" for share in shares],
            label_type="center",
            fontsize=11,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 1.5},
        )
    ax.set_yticks(places, [f'"{phrase}"' for phrase in posteriors.index])
    ax.invert_yaxis()
    ax.set(xlim=(0, 1), xlabel="posterior probability", title="The language, from letters alone")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    winners = (f"{row.idxmax()} for '{phrase}'" for phrase, row in posteriors.iterrows())
    show(figure, f"Stacked bars of posteriors. The most probable language is {', '.join(winners)}.")
