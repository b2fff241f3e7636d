"""The balances' coefficients read part by part and pair by pair. No partition changes them."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..design.terms import Coefficient, named
from ..errors import CodaError
from ..inference import Estimates
from ..models.model import Terms
from ..models.regression import Regression
from .moves import exponentiated, moved
from .outcome import Outcome
from .start import Start

_PAIRS_AT_ONCE = 500
_NOT_OF_PAIRS = ("kind", "std_error", "searched", "p_robust_scheffe")


def log_contrast(result: Regression) -> Estimates:
    """Ψβ: a coefficient for each log part. They add up to zero."""
    return result.main.estimates.combine(_log_contrast_weights(result))


def _log_contrast_weights(result: Regression) -> Floats:
    parts = len(result.parts)
    return result.design.slopes(result.factors[0], np.eye(parts) - 1 / parts, result.group)


def part_terms(result: Regression, kind: str) -> Terms:
    """The log-contrast or the pivot coefficients, in the form of `Result.terms`."""
    if not isinstance(kind, str) or kind not in ("log_contrast", "pivot"):
        raise CodaError(f"There are no '{kind}' coefficients. Use 'log_contrast' or 'pivot'.")
    names, weights = list(result.parts), _log_contrast_weights(result)
    if kind == "pivot":
        weights *= np.sqrt(len(names) / (len(names) - 1))
    scope = result.scope
    rows = [
        Coefficient(named(scope, x), "contrast", x, result.names(x), result.focus, scope)
        for x in names
    ]
    return result.judged(result.main.table(rows, weights), weights)


def pair_terms(result: Regression, factor: float, among: Any = slice(None)) -> Terms:
    """The effect of multiplying the ratio of each two parts, of all or of those `among`.

    `verdict` is for a pair chosen beforehand, and `verdict_explored` for one picked from them all.
    """
    start = Start.centre(result).with_covariates_held()
    steps = np.eye(len(result.parts))[among] * np.log(factor) / 2
    names = np.array(result.parts, dtype=object)[among]
    top, bottom = np.nonzero(~np.eye(len(names), dtype=bool))
    searched, pieces = result.nested.searched("move", result.focus), []
    # A few at a time, since the weights of every pair at once would take parts³ numbers.
    for rows in np.array_split(np.arange(len(top)), 1 + len(top) // _PAIRS_AT_ONCE):
        matrix = start.matrix(moved(result, start, steps[top[rows]] - steps[bottom[rows]]))
        weights = matrix[1:] - matrix[0]
        terms = result.main.columns(result.main.estimates.combine(weights), searched)
        terms["kind"] = ["contrast"] * len(rows)
        for name, explored in ("verdict", False), ("verdict_explored", True):
            terms[name] = result.judged(terms, weights, explored=explored)["verdict"]
        pieces.append(terms)
    kept = [name for name in pieces[0] if name not in _NOT_OF_PAIRS]
    columns = {name: np.concatenate([piece[name] for piece in pieces]) for name in kept}
    if Outcome.of(result).ratio:
        columns = exponentiated(columns)
    return {"numerator": names[top], "denominator": names[bottom], **columns}


def pair_measure(result: Regression) -> str:
    """What `pair_terms` estimates. A probit effect has no constant size as a probability."""
    scale = result.nested.family.scale
    if not scale.has_constant_effects:
        return f"difference in {scale.link}"
    return Outcome.of(result).measure
