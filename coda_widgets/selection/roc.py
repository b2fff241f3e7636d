"""ROC curves. Only rows that one model predicted are ranked against each other."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats

_POINTS = 101


def roc_points(ranks: Floats, events: Floats, others: Floats) -> tuple[Floats, Floats]:
    """From none to all: the `others` and the `events` that rank at or above each threshold."""
    level = np.unique(-ranks, return_inverse=True)[1] + 1
    return np.bincount(level, others).cumsum(), np.bincount(level, events).cumsum()


def mean_curve(curves: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """The rates of false and true positives over folds, weighted by their pairs as the AUC is."""
    rates = np.linspace(0, 1, _POINTS)
    found, pairs = np.zeros(_POINTS), 0.0
    for false, true in curves:
        found += np.interp(rates * false[-1], false, true) * false[-1]
        pairs += false[-1] * true[-1]
    return np.append(0, rates), np.append(0, found / pairs)
