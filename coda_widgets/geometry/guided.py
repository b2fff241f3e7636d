"""A partition guided by the response."""

import numpy as np

from ..arrays import Floats, Ints
from ..errors import CodaError
from .balance import Group
from .logs import centred
from .suggest import Splitter, best_ends, best_first, membership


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


def guided_splitter(scores: Floats, names: Group) -> Splitter:
    """Takes first the balance that points most nearly along `scores`, one for each part."""
    if scores.shape != (len(names),) or not np.isfinite(scores).all():
        raise CodaError(f"A guided partition needs a finite score for each of {len(names)} parts.")
    return lambda blocks: best_first(blocks, membership(blocks, names) @ scores, _widest_gap)


def _widest_gap(sums: Floats, sizes: Floats) -> tuple[Ints, Ints]:
    def gap(order: Ints, r: Floats, s: Floats) -> Floats:
        return (np.cumsum(sums[order])[:, None] / r - np.cumsum(sums[order[::-1]]) / s) ** 2

    return best_ends(sums / sizes, sizes, gap)
