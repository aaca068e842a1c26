"""The lessons' own classifiers on the full data sets, and the cost of lesson 08 on all of MNIST.

Run `bayeslab data`, then `python benchmarks/full_data.py`. It exits with 1 if a target is missed.
"""

import os
import platform
import sys
import time
from pathlib import Path

import numpy as np
import sklearn
from nbclient import NotebookClient
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from bayeslab.datasets import MNIST, SMS, DataUnavailable
from bayeslab_course.course import Course
from bayeslab_course.course.lesson import Lesson, Role

COURSE = Course(Path(__file__).resolve().parents[1])
TOLERANCE, MAX_SECONDS, MAX_BYTES = 0.002, 180, 3e9
BATCH = 250  # the lessons' classifiers build a table for all their queries at once


def read_lesson(number: str) -> Lesson:
    return Lesson.read(COURSE.source(COURSE.lesson(number)))


def solution(number: str, name: str) -> type:
    lesson, variables = read_lesson(number), {"__name__": "__main__"}
    for cell in [*lesson.cells(Role.SETUP), lesson.answers()[name]]:
        exec(cell.source, variables)
    return variables[name]


def predict_in_batches(model, X: np.ndarray) -> np.ndarray:
    return np.concatenate([model.predict(X[i : i + BATCH]) for i in range(0, len(X), BATCH)])


def digits() -> bool:
    pixels, y = MNIST.read()
    grey, ink = pixels / 255, pixels > 0  # BernoulliNB's default counts anything above 0 as ink
    train, test = slice(60_000), slice(60_000, None)
    rows = [
        ("03", "MyGaussianNB", {}, grey, GaussianNB, 0.5558),
        ("08", "MyBernoulliNB", {}, ink, BernoulliNB, 0.8413),
        ("04", "MyMultinomialNB", {}, grey, MultinomialNB, 0.8357),
        ("05", "MyKNN", {"n_neighbors": 3}, grey, KNeighborsClassifier, 0.9705),
    ]
    print("\nMNIST, standard split   target  lesson  scikit-learn  same predictions")
    met = True
    for number, name, parameters, X, estimator, target in rows:
        reference = estimator(**parameters).fit(grey[train], y[train])
        model = solution(number, name)(**parameters)
        model.fit(X[train], y[train])
        if estimator is GaussianNB:  # the lesson's class has no floor, and some pixels are constant
            model.variances_ += reference.var_smoothing * X[train].var(axis=0).max()
        ours, theirs = predict_in_batches(model, X[test]), reference.predict(grey[test])
        accuracy, expected = np.mean(ours == y[test]), np.mean(theirs == y[test])
        same = np.sum(ours == theirs)
        print(f"{name:<24}{target:.4f}  {accuracy:.4f}  {expected:<14.4f}{same:,} of {len(ours):,}")
        met &= max(abs(accuracy - target), abs(accuracy - expected)) <= TOLERANCE
    return met


def messages() -> bool:
    texts, y = SMS.read()
    model, same, accuracies = solution("04", "MyMultinomialNB")(), 0, []
    for train, test in StratifiedKFold(5).split(texts, y):
        vectoriser = CountVectorizer(dtype=np.int32).fit(texts[train])
        X = vectoriser.transform(texts)
        model.fit(X[train].toarray(), y[train])
        ours = predict_in_batches(model, X[test].toarray())
        same += np.sum(ours == MultinomialNB().fit(X[train], y[train]).predict(X[test]))
        accuracies.append(np.mean(ours == y[test]))
    print(
        f"\nSMS Spam Collection, 5 folds: MyMultinomialNB has accuracy {np.mean(accuracies):.4f},"
    )
    print(f"and agrees with MultinomialNB on {same:,} of {len(y):,} messages.")
    return same == len(y)


def lesson_cost() -> bool:
    """Run lesson 08 in a kernel of its own, which then reports its own peak memory."""
    notebook = read_lesson("08").notebook
    switch = next(cell for cell in notebook.cells if cell.id == "switch")
    switch.source = switch.source.replace("FULL_DATA = False", "FULL_DATA = True")
    notebook.cells[
        -1
    ].source += (
        "\nimport resource; print(len(X), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    start = time.perf_counter()
    NotebookClient(notebook, timeout=None).execute()
    seconds = time.perf_counter() - start
    count, peak = map(int, notebook.cells[-1].outputs[-1].text.split())
    peak *= 1 if sys.platform == "darwin" else 1024
    print(f"\nLesson 08 on {count:,} digits: {seconds:.0f} s, peak memory {peak / 1e9:.2f} GB.")
    return count == 70_000 and seconds < MAX_SECONDS and peak < MAX_BYTES


def main() -> int:
    print(f"{platform.platform()}, {os.cpu_count()} CPUs, scikit-learn {sklearn.__version__}")
    try:
        for wanted in (SMS, MNIST):
            wanted.read()
    except DataUnavailable as error:
        print(error, file=sys.stderr)
        return 1
    # The kernel goes first: on Linux, a child's peak starts from the size of its parent.
    met = all([lesson_cost(), digits(), messages()])
    print("\nAll targets are met." if met else "\nA target is missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
