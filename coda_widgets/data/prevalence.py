"""Parts that are present in too few rows to say anything on their own."""

from collections.abc import Container
from numbers import Real

import numpy as np

from ..arrays import Floats, Mask
from ..errors import invalid


def rare_parts(amounts: Floats, prevalence: float) -> Mask:
    """The columns that are positive in less than this share of the rows in which they are known."""
    if isinstance(prevalence, bool) or not (isinstance(prevalence, Real) and 0 <= prevalence <= 1):
        raise invalid("prevalence", prevalence, "a share of the rows, such as 0.1")
    known = np.count_nonzero(~np.isnan(amounts), axis=0)
    return np.count_nonzero(amounts > 0, axis=0) / np.maximum(known, 1) < prevalence


def name_for_rare(taken: Container[str]) -> str:
    """What their sum is called."""
    name = "other"
    while name in taken:
        name += " (rare)"
    return name
