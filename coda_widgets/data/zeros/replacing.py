"""Replacing zeros in a table, apart from any model."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ...errors import CodaError
from ...spec import Spec, column_names
from ..accounting import RowFilter
from ..closed import find_closure
from ..parts import given_limits, read_parts
from ..tables import as_table
from .advice import REPLACED
from .replacement import Replacement, require_method, zero_cells


def replace_zeros(
    data: Any,
    parts: Iterable[Any],
    method: str = "censored",
    detection_limits: Mapping[Any, float] | Iterable[float] | float | None = None,
    *,
    closed: bool | None = None,
) -> pd.DataFrame:
    """A new DataFrame in which the zeros of `parts` have positive stand-ins.

    No row or column is removed, and missing values stay missing. The seen amounts stay as they
    are, unless rows add up to a constant: then they shrink so that each row keeps its sum.

    Parameters
    ----------
    method
        For values below a detection limit: "censored" (estimated from the row's other parts),
        "lrem" (the same idea, with the numbers of R's zCompositions) or "multiplicative" (65% of
        the limit; the one for tables with no more rows than parts). For counts: "gbm" (Bayesian)
        or "czm" (about a third of a count).
    detection_limits
        A limit by part, one for each part in order, or one for all. A cell such as `<0.05` states
        its own. By default, each part's smallest value on record.
    closed
        Whether rows add up to a constant. By default this is read from the data.
    """
    names = column_names(parts)
    limits = _by_part(detection_limits, names)
    spec = Spec(parts=names, zeros=method, detection_limits=limits, closed=closed)
    require_method(str(spec.zeros))
    table = as_table(data, names)
    columns = read_parts(table, spec)
    everything, complete = RowFilter(table.index), RowFilter(table.index)
    amounts, has_zeros = columns.matrix(everything)
    result = data.copy() if isinstance(data, pd.DataFrame) else table
    if not has_zeros:
        return result

    complete.leave_out_missing(columns.amounts)
    if not complete.kept.any():
        raise CodaError("Every row lacks a part. Leave out the parts that are mostly empty.")
    seen = complete.take(amounts)
    replacement = Replacement.fit(
        seen,
        given_limits(table, spec),
        columns.limits(complete),
        complete,
        spec,
        closed=find_closure(list(seen.T)) is not None if closed is None else closed,
    )
    filled = dict.fromkeys(zero_cells(amounts, names), spec.zeros)
    replacement.fill(amounts, columns.limits(everything), table.index)
    for name, column in zip(names, amounts.T, strict=True):
        if name in filled or replacement.closed:
            result.isetitem(table.columns.tolist().index(name), column)
    result.attrs[REPLACED] = result.attrs.get(REPLACED, {}) | filled
    return result


def _by_part(limits: Any, parts: tuple[str, ...]) -> Any:
    if limits is None or hasattr(limits, "items"):
        return limits
    if isinstance(limits, Real):
        return dict.fromkeys(parts, limits)
    if np.shape(limits) != (len(parts),):
        raise CodaError(f"Give detection_limits by part, or one for each of {len(parts)} parts.")
    return dict(zip(parts, limits, strict=True))
