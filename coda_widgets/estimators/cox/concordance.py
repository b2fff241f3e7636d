"""Harrell's concordance, in time n log n."""

import numpy as np

from ...arrays import Floats, Ints
from .risk_sets import RiskSets

_DIGITS = 11  # of a linear predictor: equal rows may differ beyond them


def concordance(sets: RiskSets, eta: Floats, weights: Floats | None = None) -> float:
    """How often a row that fails has a higher `eta` than one that outlasts it. Ties count half.

    Pairs lie within a stratum, and weigh as the product of their weights. NaN if there are none.
    """
    weights = np.ones(len(eta)) if weights is None else weights
    failing = weights[sets.events]
    failures = sets.event_totals(failing)
    if (pairs := failures @ (sets.totals(weights) - failures)) <= 1e-12 * failures @ failures:
        return np.nan
    ranks = np.unique(eta.round(_DIGITS), return_inverse=True)[1]
    if sets.strata[-1] > sets.strata[0]:
        # Later strata then rank higher, so that they are never counted.
        strata = np.append(sets.strata, sets.strata[-1] + 1)[sets.last]
        ranks = np.unique(strata.astype(np.int64) * len(eta) + ranks, return_inverse=True)[1]

    # Going back in time, a row joins at its exit and leaves at its entry; and an event is compared.
    joins = 3 * sets.last + 2
    joins[sets.events] -= 2
    moments, owners = [3 * sets.of_events + 1, joins], [sets.events, np.arange(len(eta))]
    changes = [np.zeros(len(failing)), weights * (sets.last < len(sets))]
    if sets.before is not None:
        moments.append(3 * sets.before + 2)
        owners.append(owners[-1])
        changes.append(-weights * (sets.before < len(sets)))
    order = np.argsort(-np.concatenate(moments))
    compared = np.pad(failing, (0, len(order) - len(failing)))[order]
    ranks = ranks[np.concatenate(owners)[order]]
    return float(_above_earlier(ranks, np.concatenate(changes)[order], compared) / pairs)


def _above_earlier(ranks: Ints, weights: Floats, compared: Floats) -> float:
    """The sum of `compared` times the `weights` that come earlier with a lower rank, or half tied.

    Each pair is counted at the first binary digit in which its ranks differ.
    """
    total = 0.0
    for digit in reversed(range(int(ranks.max()).bit_length())):
        is_high = (ranks >> digit & 1).astype(bool)
        total += _within_runs(ranks >> digit + 1, weights * ~is_high, compared * is_high)
        order = np.argsort(is_high, kind="stable")
        ranks, weights, compared = ranks.take(order), weights.take(order), compared.take(order)
    return total + _within_runs(ranks, weights, compared) / 2


def _within_runs(labels: Ints, weights: Floats, compared: Floats) -> float:
    """The sum of `compared` times the `weights` before it in its run of equal labels."""
    starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))
    earlier = np.cumsum(weights) - weights
    return float(compared @ earlier - np.add.reduceat(compared, starts) @ earlier[starts])
