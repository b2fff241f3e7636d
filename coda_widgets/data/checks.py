"""Refusing a column for the values in some of its rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..errors import CodaError, Remedy
from ..text import name_rows
from .row_names import RowNames


def refuse_rows(
    bad: Mask,
    names: RowNames | pd.Index,
    problem: str,
    advice: str,
    remedies: Iterable[Remedy] = (),
) -> None:
    """Raise "<problem> in rows …. <advice>" if any row is bad."""
    if bad.any():
        where = name_rows(names[bad]) if isinstance(names, pd.Index) else names[bad]
        raise CodaError(f"{problem} in {where}. {advice}", remedies)


def require_finite(values: Floats, names: RowNames, subject: str) -> None:
    """`subject` opens the message, as in "The covariate 'age'"."""
    refuse_rows(np.isinf(values), names, f"{subject} is infinite", "Correct or empty those cells.")


def require_counts(
    values: Floats, names: RowNames, subject: str, advice: str, remedies: Iterable[Remedy] = ()
) -> None:
    """Refuse anything but 0, 1, 2, …"""
    refuse_rows(values < 0, names, f"{subject} is negative", advice, remedies)
    fractional = np.abs(values - np.round(values)) > 1e-8
    refuse_rows(fractional, names, f"{subject} is not a whole number", advice, remedies)
