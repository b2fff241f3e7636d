"""The change of amounts that each coefficient stands for, and the effect that goes with it."""

from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Floats
from ...errors import CodaError
from ...geometry.totals import log_sum
from ..inference import Estimates
from ..inference.methods import Overfitted
from ..inference.profile import Profile
from ..model import Terms
from .observed import observed
from .outcome import Outcome, from_first
from .start import Start

if TYPE_CHECKING:
    from ..result import Result

INTERVAL_COLUMNS = ("estimate", "ci_low", "ci_high", "scheffe_low", "scheffe_high")
_MIRRORED = dict(zip(INTERVAL_COLUMNS, [INTERVAL_COLUMNS[i] for i in (0, 2, 1, 4, 3)], strict=True))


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
    terms = result.terms
    rows = [row for row, kind in enumerate(terms["kind"]) if kind in ("balance", "total")]
    link = outcome.link(start.with_covariates_held(), log_parts)
    # Each change in the linear predictor is a multiple of its term's coefficient.
    multiples = np.log(factor) * _per_log_factor(result)
    bounds = {name: terms[name][rows] * multiples for name in INTERVAL_COLUMNS}
    if factor < 1:
        bounds = {name: bounds[mirror] for name, mirror in _MIRRORED.items()}
    if outcome.ratio:
        bounds = exponentiated(bounds)
    elif outcome.is_probability:
        bounds = _as_probabilities(outcome, link, bounds, [terms["kind"][row] for row in rows])
    texts = ("term", "kind", "key", "label")
    return {
        **{name: [terms[name][row] for row in rows] for name in texts},
        **bounds,
        **{name: terms[name][rows] for name in ("p_value", "p_scheffe", "p_robust")},
        **{name: [terms[name][row] for row in rows] for name in ("verdict", "doubt")},
        "outside": observed(result).outside(log_parts),
        "log_parts": log_parts,
    }


def _per_log_factor(result: "Result") -> Floats:
    """How far each balance, and then the total, moves when its ratio or every part grows by e."""
    moves = [balance.scale for balance in result.sbp.balances]
    if result.total.kind != "none":
        moves.append(1.0 if result.total.kind == "sum" else len(result.total.parts) ** 0.5)
    return np.array(moves)


def _as_probabilities(outcome: Outcome, link: Estimates, bounds: Terms, kinds: list[str]) -> Terms:
    """By the delta method where intervals are symmetric; else each bound's own difference."""
    main, mean = outcome.result.main, outcome.result.nested.family.mean
    if isinstance(main.method, Overfitted | Profile):
        return {
            name: mean(link.values[0] + x) - mean(link.values[:1]) for name, x in bounds.items()
        }
    columns = main.columns(from_first(outcome.mean(link)), kinds)
    return {name: np.clip(columns[name], -1, 1) for name in INTERVAL_COLUMNS}


def exponentiated(columns: Terms, names: Sequence[str] = INTERVAL_COLUMNS) -> Terms:
    """The columns, with the estimate and its intervals as ratios."""
    with np.errstate(over="ignore"):
        return columns | {name: np.exp(columns[name]) for name in names}
