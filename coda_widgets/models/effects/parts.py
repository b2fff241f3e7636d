"""The balances' coefficients read part by part and pair by pair. No partition changes them."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import CodaError
from ..inference import Estimates
from ..model import Terms
from .moves import exponentiated
from .outcome import Outcome

if TYPE_CHECKING:
    from ..result import Result


def log_contrast(result: "Result") -> Estimates:
    """Ψβ: a coefficient for each log part. They add up to zero."""
    parts = len(result.parts)
    weights = result.nested.features.balance_coefficients(np.eye(parts) - 1 / parts, result.total)
    return result.main.estimates.combine(weights)


def part_terms(result: "Result", kind: str) -> Terms:
    """The log-contrast or the pivot coefficients, in the form of `Result.terms`."""
    if kind not in ("log_contrast", "pivot"):
        raise CodaError(f"There are no '{kind}' coefficients. Use 'log_contrast' or 'pivot'.")
    names, estimates = list(result.parts), log_contrast(result)
    if kind == "pivot":
        estimates = estimates.combine(np.eye(len(names)) * np.sqrt(len(names) / (len(names) - 1)))
    labels = {"term": names, "kind": ["part"] * len(names), "key": names, "label": names}
    return labels | _columns(result, estimates)


def pair_terms(result: "Result", factor: float, among: Any = slice(None)) -> Terms:
    """The effect of multiplying the ratio of each two parts, of all or of those `among`."""
    estimates, names = log_contrast(result)[among], np.array(result.parts, dtype=object)[among]
    top, bottom = np.nonzero(~np.eye(len(names), dtype=bool))
    step = np.log(factor) / 2
    # Row by row, since the root of every pair at once would take parts³ numbers.
    errors = np.array([np.linalg.norm(estimates.root - row, axis=1) for row in estimates.root])
    differences = estimates.values[top] - estimates.values[bottom]
    columns = _columns(result, Estimates(step * differences, step * errors[top, bottom, None]))
    del columns["std_error"]
    if Outcome.of(result).ratio:
        columns = exponentiated(columns)
    return {"numerator": names[top], "denominator": names[bottom], **columns}


def pair_measure(result: "Result") -> str:
    """What `pair_terms` estimates. A probit effect has no constant size as a probability."""
    outcome = Outcome.of(result)
    return "difference in probit" if result.nested.family.link == "probit" else outcome.measure


def _columns(result: "Result", estimates: Estimates) -> Terms:
    return result.main.reference.columns(estimates, result.main.confidence, len(result.parts) - 1)
