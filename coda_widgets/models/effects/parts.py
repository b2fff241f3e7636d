"""The balances' coefficients read part by part and pair by pair. No partition changes them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Floats
from ...errors import CodaError
from ..doubts import judge_terms
from ..inference import Estimates
from ..model import Terms
from .moves import exponentiated
from .outcome import Outcome

if TYPE_CHECKING:
    from ..result import Result

_PAIRS_AT_ONCE = 500


def log_contrast(result: "Result") -> Estimates:
    """Ψβ: a coefficient for each log part. They add up to zero."""
    return result.main.estimates.combine(_log_contrast_weights(result))


def _log_contrast_weights(result: "Result") -> Floats:
    parts = len(result.parts)
    return result.nested.features.balance_coefficients(np.eye(parts) - 1 / parts, result.total)


def part_terms(result: "Result", kind: str) -> Terms:
    """The log-contrast or the pivot coefficients, in the form of `Result.terms`."""
    if not isinstance(kind, str) or kind not in ("log_contrast", "pivot"):
        raise CodaError(f"There are no '{kind}' coefficients. Use 'log_contrast' or 'pivot'.")
    names, weights = list(result.parts), _log_contrast_weights(result)
    if kind == "pivot":
        weights *= np.sqrt(len(names) / (len(names) - 1))
    labels = {"term": names, "key": names, "label": names}
    return result.judged(labels | _contrasts(result, weights), weights)


def pair_terms(result: "Result", factor: float, among: Any = slice(None)) -> Terms:
    """The effect of multiplying the ratio of each two parts, of all or of those `among`.

    `verdict` is for a pair chosen beforehand, and `verdict_explored` for one picked from them all.
    """
    by_part = _log_contrast_weights(result)[among] * np.log(factor) / 2
    names = np.array(result.parts, dtype=object)[among]
    top, bottom = np.nonzero(~np.eye(len(names), dtype=bool))
    pieces = []
    # A few at a time, since the weights of every pair at once would take parts³ numbers.
    for rows in np.array_split(np.arange(len(top)), 1 + len(top) // _PAIRS_AT_ONCE):
        weights = by_part[top[rows]] - by_part[bottom[rows]]
        terms = _contrasts(result, weights)
        for name, explored in ("verdict", False), ("verdict_explored", True):
            terms[name] = judge_terms(result, result.main, weights, terms, explored)["verdict"]
        pieces.append(terms)
    kept = [name for name in pieces[0] if name not in ("kind", "std_error", "p_robust_scheffe")]
    columns = {name: np.concatenate([piece[name] for piece in pieces]) for name in kept}
    if Outcome.of(result).ratio:
        columns = exponentiated(columns)
    return {"numerator": names[top], "denominator": names[bottom], **columns}


def pair_measure(result: "Result") -> str:
    """What `pair_terms` estimates. A probit effect has no constant size as a probability."""
    outcome = Outcome.of(result)
    return "difference in probit" if result.nested.family.link == "probit" else outcome.measure


def _contrasts(result: "Result", weights: Floats) -> Terms:
    kinds = ["contrast"] * len(weights)
    return {"kind": kinds, **result.main.columns(result.main.estimates.combine(weights), kinds)}
