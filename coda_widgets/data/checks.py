"""Refusing a column for the values in some of its rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..errors import CodaError, Remedy
from ..text import name_rows


def refuse_rows(
    bad: Mask, index: pd.Index, problem: str, advice: str, remedies: Iterable[Remedy] = ()
) -> None:
    """Raise "<problem> in rows …. <advice>" if any row is bad."""
    if bad.any():
        raise CodaError(f"{problem} in {name_rows(index[bad])}. {advice}", remedies)


def require_finite(values: Floats, index: pd.Index, subject: str) -> None:
    """`subject` opens the message, as in "The covariate 'age'"."""
    refuse_rows(np.isinf(values), index, f"{subject} is infinite", "Correct or empty those cells.")


def require_counts(
    values: Floats, index: pd.Index, subject: str, advice: str, remedies: Iterable[Remedy] = ()
) -> None:
    """Refuse anything but 0, 1, 2, …"""
    refuse_rows(values < 0, index, f"{subject} is negative", advice, remedies)
    fractional = np.abs(values - np.round(values)) > 1e-8
    refuse_rows(fractional, index, f"{subject} is not a whole number", advice, remedies)
