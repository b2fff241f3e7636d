"""Shares with a separate size column, turned into amounts."""

import numpy as np

from ..arrays import Floats
from ..errors import CodaError, Remedy
from ..spec import CompositionSpec
from .checks import refuse_rows, require_finite
from .closed import usual_whole
from .row_names import RowNames
from .zeros.pattern import looks_like_counts

_ROUNDING = 1.05


def whole_of(
    shares: Floats, spec: CompositionSpec, notes: list[str], *, closed: bool, nearly_closed: bool
) -> float:
    """What the shares are out of. They need not reach it, since parts may have been left out."""
    sums = shares.sum(axis=1)
    if closed:
        middle = float(np.median(sums))
        whole = usual_whole(middle, 1 / _ROUNDING, _ROUNDING) or middle
    elif (largest := np.quantile(sums, 0.95)) <= 100 * _ROUNDING:
        whole = 1.0 if largest <= _ROUNDING else 100.0
    elif nearly_closed:
        middle = float(np.median(sums))
        whole = usual_whole(middle, 0.85, _ROUNDING) or middle
    else:
        advice = "divide each row by its sum first"
        remedies = [Remedy("Use the parts as they are", {"size": None})]
        if looks_like_counts(shares):
            advice = "say that they are counts (zeros='czm'), which divides each row by its sum"
            remedies.insert(0, Remedy("Treat the parts as counts", {"zeros": "czm"}))
        raise CodaError(
            f"The size '{spec.size}' turns shares into amounts, but the parts are not shares: "
            f"their sums vary, and reach {sums.max():,.6g}. Leave out the size, or {advice}.",
            remedies,
        )
    notes.append(f"The parts are shares of {whole:,.10g}, turned into amounts by '{spec.size}'.")
    return whole


def log_sizes(sizes: Floats, names: RowNames, name: str) -> Floats:
    """The logarithm of a size column that is positive, as it must be."""
    subject = f"The size '{name}'"
    require_finite(sizes, names, subject)
    advice = "It must be positive: correct those cells, or empty them if unknown."
    refuse_rows(sizes <= 0, names, f"{subject} is zero or negative", advice)
    return np.log(sizes)
