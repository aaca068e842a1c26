"""Hints, examples and known mistakes for the classifier of lesson 05."""

import numpy as np

from bayeslab.checking.answer import Answer, Result
from bayeslab.checking.exercise import Example, Exercise

LINE = np.array([[0.0], [1.0], [2.0], [10.0], [11.0], [12.0]])
SIDES = np.array([0, 0, 0, 1, 1, 1])
ENDS = np.array([[0.2], [11.8]])


def _ranked(model: Answer, *neighbours: list[int], **parameters: int) -> Result:
    """Queries at 0, 100, ..., each with its own neighbours, whose labels are given nearest first."""
    X = [
        100.0 * query + 10 + rank
        for query, labels in enumerate(neighbours)
        for rank in range(len(labels))
    ]
    fitted = model.fit(np.c_[X], np.concatenate(neighbours), **parameters)
    return fitted.predict(100.0 * np.c_[: len(neighbours)])


def _one_query(model: Answer, X: list[list], y: list[int], query: list, k: int) -> Result:
    return model.fit(np.array(X), np.array(y), n_neighbors=k).predict(np.array([query]))


def _first_of_two(model: Answer) -> Result:
    first = model.fit(LINE, np.array([1, 0, 0, 1, 1, 0]), n_neighbors=3)
    model.fit(LINE, 1 - SIDES, n_neighbors=1)
    return first.predict(ENDS)


MY_KNN = Exercise(
    "MyKNN",
    hints=[
        "`fit` only has to store its arguments on `self`. In `predict`, solve the problem for one "
        "row first: distances, then the nearest points, then their labels, then the winner.",
        "`np.argsort` gives the positions that would sort the distances, and those positions also "
        "index the training labels. `np.argpartition` is a faster way to find the first k.",
        "`np.bincount` and `np.unique` both count labels in rising order. Which position does "
        "`argmax` return when two counts are equal?",
    ],
    examples=[
        Example(
            "Nearest first, the voters are 1 1 1 for one query and 1 1 0 for the other.",
            lambda m: m.fit(LINE, np.array([0, 1, 1, 1, 1, 1]), n_neighbors=3).predict(
                np.array([[11.2], [1.4]])
            ),
            [1, 1],
            {"positions-among-voters": [0, 1], "vote-count": [3, 2]},
        ),
        Example(
            "Two classes that lie far apart.",
            lambda m: m.fit(LINE, SIDES, n_neighbors=3).predict(np.array([[0.8], [8.0], [15.0]])),
            [0, 1, 1],
            {"farthest": [1, 0, 0], "far-voters": ([0, 0, 1], [0, 0, 0], [1, 1, 1])},
        ),
        Example(
            "Nearest first, the labels are 1 1 0 1 1 for one query and 0 0 1 0 0 for the other.",
            lambda m: _ranked(m, [1, 1, 0, 1, 1], [0, 0, 1, 0, 0], n_neighbors=3),
            [1, 0],
            {"not-the-majority": ([0, 0], [1, 1], [0, 1])},
        ),
        Example(
            "Three of five points vote. Nearest first: 0 1 1 0 0, then 1 0 0 1 1, then 1 1 0 0 0.",
            lambda m: _ranked(m, [0, 1, 1, 0, 0], [1, 0, 0, 1, 1], [1, 1, 0, 0, 0], n_neighbors=3),
            [1, 0, 1],
            {
                "too-few": ([0, 1, 1], [0, 0, 1]),
                "too-many": [0, 0, 0],
                "ignores-k": [0, 1, 0],
                "skips-nearest": [1, 0, 0],
            },
        ),
        Example(
            "One neighbour votes. Nearest first, the labels are 1 0 0 0 0.",
            lambda m: _ranked(m, [1, 0, 0, 0, 0], n_neighbors=1),
            [1],
            {"ignores-k": [0]},
        ),
        Example(
            "One very close neighbour is outvoted by two others.",
            lambda m: _one_query(m, [[0.1], [5.0], [6.0], [20.0]], [0, 1, 1, 0], [0.0], k=3),
            [1],
            {"weighted": [0]},
        ),
        Example(
            "The query is itself a training point.",
            lambda m: _one_query(m, [[1.0], [2.0], [4.0]], [1, 0, 0], [1.0], k=1),
            [1],
            {"skips-nearest": [0]},
        ),
        Example(
            "The distances are 4.2, 3.9 and 4.5.",
            lambda m: _one_query(m, [[4.0, 4], [4.6, 2.5], [1, 5.5]], [0, 1, 2], [1.0, 1], k=1),
            [1],
            {"not-euclidean": ([0], [2])},
        ),
        Example(
            "Features of unequal spread. The distances are 3, 10 and 200.",
            lambda m: _one_query(m, [[4.0, 50], [1, 60], [1, 250]], [0, 1, 1], [1.0, 50], k=1),
            [0],
            {"not-euclidean": [1]},
        ),
        Example(
            "Four classes. The five voters are 2 0 3 1 3.",
            lambda m: _ranked(m, [2, 0, 3, 1, 3, 0], n_neighbors=5),
            [3],
            {"averages-labels": ([1], [2], [1.8])},
        ),
        Example(
            "By default five neighbours vote. Nearest first, the labels are 0 0 1 1 1 0 0.",
            lambda m: _ranked(m, [0, 0, 1, 1, 1, 0, 0]),
            [1],
            {"default-k": (TypeError, [0])},
        ),
        Example(
            "Labels with gaps.",
            lambda m: m.fit(LINE, np.array([700, 700, 700, 3, 3, 3]), n_neighbors=3).predict(ENDS),
            [700, 3],
            {"positions": [1, 0], "labels-as-positions": (IndexError, [0, 0], [0, 3])},
        ),
        Example(
            "Three tied votes. The voters are 8 3 3 8, then 3 8 8 3, then 8 3 8 3.",
            lambda m: _ranked(m, [8, 3, 3, 8], [3, 8, 8, 3], [8, 3, 8, 3], n_neighbors=4),
            [3, 3, 3],
            {"tie": lambda got: len(got) == 3 and set(got) <= {3, 8}},
        ),
        Example(
            "Every training point votes.",
            lambda m: _ranked(m, [0, 1, 1], n_neighbors=3),
            [1],
            {"whole-set": (ValueError, IndexError)},
        ),
        Example(
            "Integer training points, and a query that is not whole.",
            lambda m: _one_query(m, [[0], [1], [5]], [0, 1, 0], [0.9], k=1),
            [1],
            {"cut-to-integers": [0]},
        ),
        Example(
            "An integer query, and training points that are not whole.",
            lambda m: _one_query(m, [[-0.9], [0.2], [5.0]], [0, 1, 0], [0], k=1),
            [1],
            {"cut-to-integers": [0]},
        ),
        Example(
            "A second fit on the same object.",
            lambda m: m.fit(ENDS[SIDES], SIDES, n_neighbors=3).fit(LINE, 3 - SIDES).predict(ENDS),
            [3, 2],
            {"keeps-state": (AttributeError, lambda got: True)},
        ),
        Example(
            "Two objects, with different labels and different k.",
            _first_of_two,
            [0, 1],
            {"keeps-state": lambda got: True},
        ),
    ],
    mistakes={
        "positions-among-voters": "`predict` returns the winner's position among the voters' "
        "distinct labels. Look up the label at that position.",
        "vote-count": "`predict` returns the winner's number of votes, not its label.",
        "farthest": "The class of the far points wins. The neighbours have the smallest distances.",
        "far-voters": "A query next to one class is given the other. Check the distances, term by "
        "term if you expanded the square, and that only the nearest points vote.",
        "not-the-majority": "The winner is not the most common label among the neighbours.",
        "too-few": "Too few neighbours count: the nearest alone, or k-1 of them.",
        "too-many": "One neighbour too many votes. A slice `[:k]` already holds k items.",
        "ignores-k": "The number of voters does not follow `self.n_neighbors`.",
        "skips-nearest": "The nearest point is left out. It votes too, even at distance 0.",
        "weighted": "Close neighbours count for more. Here each has exactly one vote.",
        "not-euclidean": "The distance is not the Euclidean one. Add the squared gaps of all the "
        "features, as they are given, without rescaling.",
        "averages-labels": "The labels are averaged or treated as 0 and 1. They are only names, and "
        "there can be many: count each one.",
        "default-k": "Without an argument, `n_neighbors` must be 5.",
        "positions": "`predict` returns positions among the distinct labels, not the labels.",
        "labels-as-positions": "The code assumes that the labels are 0, 1, 2, ... They can have gaps.",
        "tie": "A tied vote must go to the smallest label. `Counter.most_common`, dicts and sets "
        "do not see to that.",
        "whole-set": "It fails when k is the number of training points. Positions count from 0, in "
        "`np.argpartition` too.",
        "cut-to-integers": "Fractions are cut off: points or distances are stored as integers.",
        "keeps-state": "Another fit or object leaks into this one. `fit` must start afresh, and "
        "everything must be stored on `self`.",
    },
)

EXERCISES = [MY_KNN]
