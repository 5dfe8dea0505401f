"""Rodríguez-Moreno et al.'s experiment on one pair of words: CSP, a classifier, and each person left out."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from signbox.words import csp
from signbox_tools.data.words import WordClip

# The nearest that scikit-learn has to the paper's Weka classifiers, given the number of training clips.
CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    "BAGG": lambda _: BaggingClassifier(n_estimators=10, random_state=0),
    "BAGG25": lambda _: BaggingClassifier(n_estimators=25, random_state=0),
    "J48": lambda _: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
    "RF": lambda _: RandomForestClassifier(random_state=0),
    "1NN": lambda _: KNeighborsClassifier(1, algorithm="brute"),
    "3NN": lambda clips: KNeighborsClassifier(min(3, clips), algorithm="brute"),
    "5NN": lambda clips: KNeighborsClassifier(min(5, clips), algorithm="brute"),
    "NB": lambda _: GaussianNB(),
    "SVM": lambda _: SVC(kernel="linear"),
    "MLP": lambda _: MLPClassifier((60,), solver="lbfgs", random_state=0),
}


class Trials:
    """Clips as the paper's signals: the leading hand, stretched to the longest clip's length."""

    def __init__(self, clips: Sequence[WordClip], axes: int) -> None:
        takes = [clip.take for clip in clips if clip.take]
        length = max(len(take.times) for take in takes)
        self.signals = np.array([csp.signals(take, length, axes) for take in takes])
        self.words = np.array([clip.word for clip in clips if clip.take])
        self.signers = np.array([clip.signer for clip in clips if clip.take])

    def of_pair(self, pair: tuple[str, str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows = np.isin(self.words, pair)
        return self.signals[rows], self.words[rows] == pair[0], self.signers[rows]


def pair_scores(
    signals: np.ndarray, is_first: np.ndarray, signers: np.ndarray, q: int, classifiers: Sequence[str]
) -> dict[str, tuple[int, int]]:
    """For each classifier, how many clips it got right, and of how many."""
    covariances = csp.covariances(signals)
    right, total = dict.fromkeys(classifiers, 0), 0
    for signer in np.unique(signers):
        known = signers != signer
        if len(set(is_first[known])) < 2:
            continue
        means = (covariances[known & (is_first == side)].mean(axis=0) for side in (True, False))
        features = csp.features(csp.filters(next(means), next(means), q), signals)
        features = (features - features[known].min(axis=0)) / (np.ptp(features[known], axis=0) + 1e-12)  # as Weka does
        total += int((~known).sum())
        for name in classifiers:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = CLASSIFIERS[name](int(known.sum())).fit(features[known], is_first[known])
            right[name] += int((model.predict(features[~known]) == is_first[~known]).sum())
    return {name: (count, total) for name, count in right.items()}
