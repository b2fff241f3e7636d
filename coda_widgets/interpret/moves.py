"""The change of amounts that each coefficient stands for, and the effect that goes with it."""

from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import CodaError
from ..geometry.totals import log_sum
from ..inference import Estimates
from ..inference.methods import Overfitted
from ..inference.profile import Profile
from ..models.model import Terms
from ..models.regression import Regression
from .observed import observed
from .outcome import Outcome, from_first
from .start import Start

INTERVAL_COLUMNS = ("estimate", "ci_low", "ci_high", "scheffe_low", "scheffe_high")


def checked_factor(factor: Any) -> float:
    """A factor by which a ratio or the size is multiplied."""
    if not isinstance(factor, Real) or not 1e-6 <= float(factor) <= 1e6 or factor == 1:
        raise CodaError(
            f"The factor {factor!r:.40} is not valid. Give a number from 0.000001 to 1,000,000 "
            "other than 1, such as 2 for a doubling or 1.1 for 10% more."
        )
    return float(factor)


def natural_factor(result: Regression) -> float:
    """A doubling where nearly all ratios of parts differ that much between rows, or else +10%."""
    return min(map(_natural_factor, result.each_reading()))


def _natural_factor(result: Regression) -> float:
    covariance = observed(result).covariance
    variances = np.diag(covariance)
    pairs = (variances + variances[:, None] - 2 * covariance)[np.triu_indices(len(variances), 1)]
    return 2.0 if 2.5 * np.sqrt(np.quantile(pairs, 0.1)) >= np.log(2) else 1.1


def directions(result: Regression) -> Floats:
    """Terms × parts: the change in the log parts that multiplies a ratio, or every part, by e."""
    scales = np.array([balance.scale for balance in result.sbp.balances])
    rows = result.sbp.contrasts(result.parts).T * scales[:, None]
    return rows if result.total.kind == "none" else np.vstack([rows, np.ones(len(result.parts))])


def moved(result: Regression, start: Start, steps: Floats) -> Floats:
    """The log parts after each step along a balance, rescaled to the total that the start has.

    Without a total the sum is kept, so that the factors are those of the shares.
    """
    log_parts = start.log_parts + steps
    if result.total.kind in ("sum", "none"):
        drift = log_sum(log_parts) - log_sum(start.log_parts[None])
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
    held = start.with_covariates_held()
    names = [
        row for factor in result.factors for row in factor.read(result.partitions, result.names)[0]
    ]
    searched = [result.nested.searched("move", result.focus)] * balances
    searched += [result.nested.searched("total", result.focus)] * (len(names) - balances)
    terms = effects_of_moves(outcome, held, log_parts, searched, [row.kind for row in names])
    fields = ("term", "kind", "key", "label")
    return {**{name: [getattr(row, name) for row in names] for name in fields}, **terms}


def effects_of_moves(
    outcome: Outcome,
    start: Start,
    log_parts: Floats,
    searched: list[int],
    kinds: list[str],
    judge: bool = True,
) -> Terms:
    """The effect, in `outcome.measure`, of going from the start to each row of log parts."""
    terms = changes_to(start, log_parts, searched, kinds, judge)
    bounds = {name: terms[name] for name in INTERVAL_COLUMNS}
    if outcome.ratio:
        bounds = exponentiated(bounds)
    elif outcome.is_probability:
        bounds = _as_probabilities(outcome, outcome.link(start, log_parts), bounds, searched)
    claims = ("p_value", "p_scheffe", "p_robust", "searched", "verdict", "doubt")
    return {
        **bounds,
        **{name: terms[name] for name in claims if name in terms},
        "outside": start.extent.outside(log_parts),
        "log_parts": log_parts,
    }


def changes_to(
    start: Start, log_parts: Floats, searched: list[int], kinds: list[str], judge: bool = True
) -> dict[str, Any]:
    """How the linear predictor changes from the start to each row of log parts.

    `judge` adds verdicts, for which every other treatment of the zeros is fitted and read too.
    """
    result, matrix = start.result, start.matrix(log_parts)
    weights = matrix[1:] - matrix[0]
    names = {"kind": kinds, "composition": [result.focus] * len(kinds)}
    names["scope"] = [result.scope] * len(kinds)
    numbers = result.main.columns(result.main.estimates.combine(weights), searched)
    return result.judged(names | numbers, weights) if judge else names | numbers


def _as_probabilities(
    outcome: Outcome, link: Estimates, bounds: Terms, searched: list[int]
) -> dict[str, Any]:
    """By the delta method where intervals are symmetric; else each bound's own difference."""
    main, mean = outcome.result.main, outcome.result.nested.family.scale.mean
    if isinstance(main.method, Overfitted | Profile):
        return {
            name: mean(link.values[0] + x) - mean(link.values[:1]) for name, x in bounds.items()
        }
    columns = main.columns(from_first(outcome.mean(link)), searched)
    return {name: np.clip(columns[name], -1, 1) for name in INTERVAL_COLUMNS}


def exponentiated(columns: Terms) -> dict[str, Any]:
    """The columns, with the estimate and its intervals as ratios."""
    with np.errstate(over="ignore"):
        return {**columns, **{name: np.exp(columns[name]) for name in INTERVAL_COLUMNS}}
