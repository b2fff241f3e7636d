"""The change of amounts that each coefficient stands for, and the effect that goes with it."""

from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Floats
from ...errors import CodaError
from ...geometry.totals import log_sum
from ..model import Terms
from .observed import observed
from .outcome import Outcome, from_first
from .start import Start

if TYPE_CHECKING:
    from ..result import Result

INTERVAL_COLUMNS = ("estimate", "ci_low", "ci_high", "scheffe_low", "scheffe_high")


def checked_factor(factor: Any) -> float:
    """A factor by which a ratio or the size is multiplied."""
    if not isinstance(factor, Real) or not 1e-6 <= float(factor) <= 1e6 or factor == 1:
        raise CodaError(
            f"The factor {factor!r:.40} is not valid. Give a number from 0.000001 to 1,000,000 "
            "other than 1, such as 2 for a doubling or 1.1 for 10% more."
        )
    return float(factor)


def natural_factor(result: "Result") -> float:
    """A doubling where nearly all ratios of parts differ that much between rows, or else +10%."""
    covariance = observed(result).covariance
    variances = np.diag(covariance)
    pairs = (variances + variances[:, None] - 2 * covariance)[np.triu_indices(len(variances), 1)]
    return 2.0 if 2.5 * np.sqrt(np.quantile(pairs, 0.1)) >= np.log(2) else 1.1


def directions(result: "Result") -> Floats:
    """Terms × parts: the change in the log parts that multiplies a ratio, or every part, by e."""
    scales = np.array([balance.scale for balance in result.sbp.balances])
    rows = result.sbp.contrasts(result.parts).T * scales[:, None]
    return rows if result.total.kind == "none" else np.vstack([rows, np.ones(len(result.parts))])


def moved(result: "Result", start: Start, steps: Floats) -> Floats:
    """The log parts after each step along a balance, rescaled to the total that the start has.

    Without a total the sum is kept, so that the factors are those of the shares.
    """
    log_parts = start.log_parts + steps
    if result.total.kind in ("sum", "none"):
        drift = log_sum(log_parts) - log_sum(start.features.log_parts)
    else:
        weights = result.total.weights(result.parts)
        drift = steps @ weights / weights.sum()
    return log_parts - drift[:, None]


def term_effects(outcome: Outcome, factor: float, start: Start) -> Terms:
    """Each balance's and the total's effect in `outcome.measure`, with the amounts after it."""
    result, balances = outcome.result, len(outcome.result.sbp.balances)
    steps = directions(result) * np.log(factor)
    log_parts = start.log_parts + steps
    log_parts[:balances] = moved(result, start, steps[:balances])
    link = outcome.link(start, log_parts)
    change = from_first(link if outcome.ratio else outcome.mean(link))
    is_balance = np.arange(len(steps)) < balances
    columns = result.main.reference.columns(change, result.main.confidence, balances, is_balance)
    terms = result.terms
    rows = [row for row, kind in enumerate(terms["kind"]) if kind in ("balance", "total")]
    numbers = {name: columns[name] for name in INTERVAL_COLUMNS}
    if outcome.ratio:
        numbers = exponentiated(numbers)
    elif outcome.is_probability:
        numbers = {name: np.clip(values, -1, 1) for name, values in numbers.items()}
    return {
        **{name: [terms[name][row] for row in rows] for name in ("term", "kind", "key", "label")},
        **numbers,
        **{name: terms[name][rows] for name in ("p_value", "p_scheffe")},
        "outside": observed(result).outside(log_parts),
        "log_parts": log_parts,
    }


def exponentiated(columns: Terms, names: Sequence[str] = INTERVAL_COLUMNS) -> Terms:
    """The columns, with the estimate and its intervals as ratios."""
    with np.errstate(over="ignore"):
        return columns | {name: np.exp(columns[name]) for name in names}
