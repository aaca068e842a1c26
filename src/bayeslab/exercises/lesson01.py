"""Hints, examples and known mistakes for lesson 01, Bayes' theorem."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.exercise import Example, Exercise

# Wide enough for a tiny constant that guards a division or a log.
_example = partial(Example, rtol=1e-5, atol=1e-6)


def _on_arrays(*arguments: list) -> Callable[[Answer], Result]:
    return lambda f: f(*map(np.array, arguments))


ROUNDED = "The result is rounded. Return it in full, and round only when you print."

CHANCE_IF_POSITIVE = Exercise(
    "chance_if_positive",
    hints=[
        "Two kinds of people test positive. What share of everybody is sick and positive? What "
        "share is healthy and positive?",
        "The specificity is the chance that a healthy person tests negative. You need the chance "
        "that they test positive.",
        "In the worked sum, one 0.99 is the sensitivity and the other is the share of people who "
        "are healthy. Write each number there in terms of the three arguments.",
    ],
    examples=[
        _example(
            "Of 100 people, 8 are sick and positive, and 27 are healthy and positive.",
            lambda f: f(0.1, 0.8, 0.7),
            8 / 35,
            {
                "likelihood": 0.8,
                "joint": 0.08,
                "evidence": 0.35,
                "no-prior": 0.727273,
                "specificity-as-false-alarms": 0.112676,
                "misses-as-false-alarms": 0.307692,
                "healthy-share": 0.210526,
                "two-parts": 0.25,
                "swapped": 0.28,
                "odds": 0.296296,
                "healthy": 0.771429,
                "brackets": (1.27, 0.91),
                "percentage": 22.8571,
                "fixed-numbers": (1 / 6, 0.08 / 0.0594),
                "rounded": lambda got: got in (0.23, 0.229, 0.2286),
            },
        ),
        _example(
            "A rare disease: 1 true alarm for every 111 false ones.",
            lambda f: f(0.001, 0.9, 0.9),
            1 / 112,
            {"rounded": lambda got: got == 0.00893},
        ),
        _example("A common disease, and a poor test.", lambda f: f(0.75, 0.4, 0.2), 0.6),
    ],
    mistakes={
        "likelihood": "This is P(positive | sick). The question is the reverse, P(sick | positive).",
        "joint": "This is the joint probability of sick and positive. Divide it by the evidence.",
        "evidence": "This is the evidence, P(positive). It is only the denominator.",
        "no-prior": "The prevalence is left out, as if half of all people were sick.",
        "specificity-as-false-alarms": "The specificity is used as the chance of a false alarm. It "
        "is the chance that a healthy person tests negative.",
        "misses-as-false-alarms": "The chance of a false alarm is taken from the sensitivity. It "
        "concerns healthy people, so it comes from the specificity.",
        "healthy-share": "The chance of a false alarm is not weighted by the share of people who "
        "are healthy.",
        "two-parts": "One quantity stands for both 0.99s of the worked sum. One of them is the "
        "sensitivity, and the other is the share of people who are healthy.",
        "swapped": "Sensitivity and specificity have changed places. Sensitivity concerns the sick.",
        "odds": "These are the odds of sick against healthy. The evidence counts all positives, "
        "the true ones too.",
        "healthy": "This is the probability of being healthy, given a positive result.",
        "brackets": "Only a part of the evidence divides. Put brackets round the whole sum.",
        "percentage": "This is a percentage. Return a probability, between 0 and 1.",
        "fixed-numbers": "A number from the lesson's own test is built in. Use the three arguments.",
        "rounded": ROUNDED,
    },
)

BAYES_UPDATE = Exercise(
    "bayes_update",
    hints=[
        "Follow the table above from left to right: first the products, then the posteriors.",
        "NumPy multiplies two arrays of the same shape entry by entry. Which single number then "
        "makes the products sum to 1?",
    ],
    examples=[
        _example(
            "Three hypotheses. The data favour the one with the smallest prior.",
            _on_arrays([0.5, 0.3, 0.2], [0.1, 0.4, 0.8]),
            [5 / 33, 12 / 33, 16 / 33],
            {
                "not-normalised": [0.05, 0.12, 0.16],
                "no-prior": [0.0769231, 0.307692, 0.615385],
                "wrong-evidence": (
                    [0.0384615, 0.0923077, 0.123077],
                    [0.115385, 0.276923, 0.369231],
                    [0.3125, 0.75, 1],
                    [0.454545, 1.090909, 1.454545],
                ),
                "moving-total": [0.151515, 0.278090, 0.271368],
                "added": [0.260870, 0.304348, 0.434783],
                "one-number": (2, 0.484848, 0.33, 1),
                "rounded": lambda got: got[0] in (0.15, 0.152, 0.1515),
            },
        ),
        _example(
            "Five hypotheses. The prior rules out one, and the data another.",
            _on_arrays([0.0, 0.5, 0.25, 0.125, 0.125], [0.9, 0.0, 0.2, 0.4, 0.8]),
            [0.0, 0.0, 0.25, 0.25, 0.5],
            {
                "dropped-zeros": lambda got: (
                    np.allclose(got[-3:], [0.25, 0.25, 0.5]) and len(got) < 5
                )
            },
        ),
        _example("Two hypotheses.", _on_arrays([0.2, 0.8], [0.9, 0.1]), [9 / 13, 4 / 13]),
    ],
    mistakes={
        "not-normalised": "These are the products of prior and likelihood. Divide them by the "
        "evidence, so that they sum to 1.",
        "no-prior": "The likelihoods are normalised alone. The prior has no effect.",
        "wrong-evidence": "The proportions are right, but they do not sum to 1. The evidence is "
        "the sum of the products.",
        "added": "Prior and likelihood are added. Bayes' theorem multiplies them.",
        "moving-total": "The total changes while you divide by it. Work out the evidence once, first.",
        "one-number": "This is a single number. Return a posterior for every hypothesis.",
        "dropped-zeros": "Impossible hypotheses are dropped. Keep them in place, with posterior 0.",
        "rounded": ROUNDED,
    },
)

WITH_ZEROS = [[0.5, 0.5, 0.0], [0.0, 0.2, 0.8], [0.25, 0.25, 0.5], [0.1, 0.5, 0.4]]

UPDATE_IN_SEQUENCE = Exercise(
    "update_in_sequence",
    hints=[
        "Keep one array for your current belief. It starts as the prior, and each observation "
        "replaces it with a posterior.",
        "The likelihoods of one outcome, under all hypotheses, are one column of the table.",
        "Normalise inside the loop. Avoid `*=` on the prior itself: that changes the caller's array.",
    ],
    examples=[
        _example(
            "Two hypotheses and three observations.",
            _on_arrays([0.8, 0.2], [[0.7, 0.3], [0.4, 0.6]], [0, 1, 1]),
            [7 / 11, 4 / 11],
            {
                "last-only": [0.666667, 0.333333],
                "first-only": [0.875, 0.125],
                "one-left-out": ([0.777778, 0.222222], [0.5, 0.5]),
                "prior-every-time": ([0.965517, 0.0344828], [0.991150, 0.00884956]),
                "no-prior": [0.304348, 0.695652],
                "not-normalised": [0.0504, 0.0288],
                "rows": [0.805755, 0.194245],
                "from-one": [0.859649, 0.140351],
                "added": [0.764706, 0.235294],
                "history": lambda got: np.shape(got) in [(3, 2), (4, 2)],
            },
        ),
        _example(
            "Outcome 0, twice. It is an observation like any other.",
            _on_arrays([0.5, 0.5], [[0.6, 0.4], [0.2, 0.8]], [0, 0]),
            [0.9, 0.1],
            {"zeros-as-nothing": [0.5, 0.5]},
        ),
        _example(
            "Four hypotheses and three outcomes, with zeros in the table.",
            _on_arrays([0.1, 0.4, 0.4, 0.1], WITH_ZEROS, [1, 0]),
            [5 / 11, 0.0, 5 / 11, 1 / 11],
            {"log-of-zero": lambda got: np.isnan(got).any()},
        ),
        _example(
            "No observations.",
            lambda f: f(np.array([0.1, 0.4, 0.4, 0.1]), np.array(WITH_ZEROS), np.zeros(0, int)),
            [0.1, 0.4, 0.4, 0.1],
            {"no-observations": (UnboundLocalError, IndexError, lambda got: got is None)},
        ),
        Example(
            "400 observations that favour neither hypothesis overall.",
            _on_arrays([0.8, 0.2], [[0.05, 0.1, 0.85], [0.1, 0.05, 0.85]], [0, 1] * 200),
            [0.8, 0.2],
            {"underflow": (ZeroDivisionError, lambda got: not np.sum(got) > 0.5)},
            rtol=1e-4,
        ),
    ],
    mistakes={
        "last-only": "Only the last observation counts. Each update must start from the previous "
        "posterior, not from the first prior.",
        "first-only": "Only the first observation counts. Is the return inside the loop?",
        "one-left-out": "An observation is left out. Either a repeated outcome counts only once, "
        "or the loop skips an entry.",
        "prior-every-time": "The prior is multiplied in at every step. It enters once, at the start.",
        "no-prior": "The prior has no effect. The belief must start from it.",
        "not-normalised": "This is the prior times all the likelihoods. It does not sum to 1.",
        "rows": "An outcome is used to pick a row of the table. Rows are hypotheses; outcomes are "
        "columns.",
        "from-one": "The wrong column is read. Outcomes are already column numbers, counted from 0.",
        "added": "The likelihoods of the observations are added. They multiply.",
        "history": "There is a posterior for every step. Return the last one only.",
        "log-of-zero": "A zero in the table turns into nan. If you take logs, note that 0 times "
        "the log of 0 is nan.",
        "zeros-as-nothing": "Observations that are all 0 are taken for none. Test their number, not "
        "their values.",
        "no-observations": "With no observations the loop never runs. The result is then the prior.",
        "underflow": "The product of many likelihoods rounds to 0. Normalise after every observation.",
    },
)

CHEAPEST_ACTIONS = Exercise(
    "cheapest_actions",
    hints=[
        "Start with one case and one action, as in the sum by hand: a row of `posteriors` and a "
        "row of `costs` give one expected cost.",
        "Fill a table of expected costs with shape (n, A), by two loops or one matrix product.",
        "You need the position of each row's lowest entry, not its value. Look up `np.argmin`, "
        "and what it does with ties.",
    ],
    examples=[
        Example(
            "A miss costs 9 and a false alarm 1, so action 1 is best above a probability of 0.1.",
            _on_arrays([[0.7, 0.3], [0.95, 0.05], [0.3, 0.7], [0.05, 0.95]], [[0, 9], [1, 0]]),
            [1, 0, 1, 1],
            {
                "most-probable": [0, 0, 1, 1],
                "transposed": [0, 0, 0, 1],
                "dearest": [0, 1, 0, 0],
                "no-posterior": [1, 1, 1, 1],
                "from-one": [2, 1, 2, 2],
                "costs": (
                    [0.7, 0.45, 0.3, 0.05],
                    [[2.7, 0.7], [0.45, 0.95], [6.3, 0.3], [8.55, 0.05]],
                ),
                "axis": ([1, 3], 7),
            },
        ),
        Example(
            "Three actions and two hypotheses. The middle action hedges.",
            _on_arrays([[0.1, 0.9], [0.5, 0.5], [0.9, 0.1]], [[0, 8], [3, 3], [7, 0]]),
            [2, 1, 0],
            {"no-reset": ([2, 2, 2], [2, 0, 0])},
        ),
        Example(
            "Three hypotheses, and gains. Action 2 has expected cost -1.5, and action 1 has -1.25.",
            _on_arrays([[0.5, 0.25, 0.25]], [[0, 1, 2], [-3, 0, 1], [0, -2, -4]]),
            [2],
            {"whole-numbers": [1], "gains": [0]},
        ),
        Example(
            "Large costs.", _on_arrays([[0.5, 0.5]], [[90000, 0], [0, 80000], [70000, 70000]]), [1]
        ),
        Example(
            "Actions 1 and 2 tie, at an expected cost of 0.75.",
            _on_arrays([[0.75, 0.25]], [[5, 5], [0, 3], [1, 0]]),
            [1],
            {"last-of-tie": [2]},
        ),
    ],
    mistakes={
        "most-probable": "The choice follows the most probable hypothesis. An unlikely one can "
        "still decide, if a mistake about it is costly.",
        "transposed": "The costs are read the wrong way round. A row is an action, and a column is "
        "a hypothesis.",
        "dearest": "The action with the highest expected cost is chosen. Take the lowest.",
        "no-posterior": "Every case gets the same action. Weight the costs by its own posterior.",
        "from-one": "The actions are numbered from 1. Row numbers start at 0.",
        "costs": "These are expected costs. Return the number of the action that has the lowest.",
        "axis": "The lowest cost is sought across cases. Compare the actions within each case.",
        "no-reset": "An earlier case seems to decide a later one. Start the search for the lowest "
        "cost afresh for each case.",
        "whole-numbers": "The second-best action wins. Are the expected costs cut to whole numbers, "
        "by an array of integers? Does the sum cover all the hypotheses?",
        "gains": "Gains are not counted as gains. A negative cost is lower than 0, and better.",
        "last-of-tie": "A tie goes to the last of the tied actions. It must go to the first.",
    },
)

EXERCISES = [CHANCE_IF_POSITIVE, BAYES_UPDATE, UPDATE_IN_SEQUENCE, CHEAPEST_ACTIONS]
