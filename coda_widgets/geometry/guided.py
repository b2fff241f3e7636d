"""A partition guided by the response."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..errors import CodaError
from .balance import Balance
from .labelled import Labelled
from .sbp import SBP
from .simplex import centred
from .suggest import Blocks, best_ends, best_first, complete, membership, ranked
from .tree import part_names


def associations(log_parts: Floats, response: Floats) -> Floats:
    """Each part's clr covariance with the response. It needs no more rows than parts."""
    if np.shape(response) != log_parts.shape[:1]:
        raise CodaError(f"The response needs one number for each of the {len(log_parts):,} rows.")
    known = np.isfinite(response + log_parts.sum(axis=1))
    if not known.all():
        log_parts, response = log_parts[known], response[known]
    if len(response) < 2 or np.ptp(response) == 0:
        raise CodaError("The response does not vary, so it cannot guide a partition.")
    return centred((response - response.mean()) @ log_parts) / (len(response) - 1)


def guided_partition(scores: Any, parts: Iterable[object], within: SBP | None = None) -> SBP:
    """The partition whose y1 points most nearly along `scores`, then y2, and so on.

    The scores, one a part, are a fit's log-contrast or the parts' `associations`. The
    higher-scoring side is the numerator. With a log-contrast, y1 therefore has the largest
    coefficient that any balance can have.
    """
    names = part_names(parts)
    values = np.asarray(scores, dtype=float)
    if values.shape != (len(names),) or not np.isfinite(values).all():
        raise CodaError(f"A guided partition needs a finite score for each of {len(names)} parts.")

    def split(blocks: Blocks) -> list[Balance]:
        return best_first(blocks, membership(blocks, names) @ values, _widest_gap)

    sbp = complete(names, within, split)
    return ranked(sbp, values @ sbp.contrasts()) if within is None else sbp


def guided_balances(data: Any, response: Any, within: SBP | None) -> SBP:
    """See `SBP.guided`."""
    rows = Labelled.of_parts(data)
    scores = associations(np.log(np.atleast_2d(rows.values)), Labelled.of(response).values)
    return guided_partition(scores, rows.names, within)


def _widest_gap(sums: Floats, sizes: Floats) -> tuple[Ints, Ints]:
    def gap(order: Ints, r: Floats, s: Floats) -> Floats:
        return (np.cumsum(sums[order])[:, None] / r - np.cumsum(sums[order[::-1]]) / s) ** 2

    return best_ends(sums / sizes, sizes, gap)
