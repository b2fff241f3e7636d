"""Replacing zeros in a table, apart from any model."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ...errors import CodaError
from ...spec import CompositionSpec, Spec
from ...standard import column_names
from ...text import did_you_mean
from ..accounting import RowFilter
from ..closed import find_closure
from ..given import as_table
from ..parts import given_limits, read_parts
from ..recoding import recoded
from .advice import REPLACED
from .replacement import COUNT_METHODS, Replacement, require_method, zero_cells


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
    spec = Spec(parts=names, zeros=method, detection_limits=limits, closed=closed).compositions[""]
    require_method(str(spec.zeros))
    table = as_table(data, names)
    if hasattr(detection_limits, "items"):
        _refuse_idle_limits(spec)
    columns = read_parts(recoded(table, spec), spec)
    everything, complete = RowFilter(table), RowFilter(table)
    amounts, has_zeros = columns.matrix(everything)
    result = data.copy() if isinstance(data, pd.DataFrame) else table
    if not has_zeros:
        return result

    complete.leave_out_missing(columns.amounts)
    if not complete.kept.any():
        raise CodaError("Every row lacks a part. Leave out the parts that are mostly empty.")
    seen = complete.take(amounts)
    given = given_limits(spec)
    for name, limit, column in zip(names, given, seen.T, strict=True):
        if column.min() == 0 < column.max() < limit and spec.zeros not in COUNT_METHODS:
            raise CodaError(
                f"The detection limit of '{name}' is {limit:g}, but its largest measured value is "
                f"{column.max():g}. Give the limit in the column's unit, or leave it out."
            )
    replacement = Replacement.fit(
        seen,
        given,
        columns.limits(complete),
        complete,
        spec,
        closed=find_closure(list(seen.T)) is not None if closed is None else closed,
    )
    filled = dict.fromkeys(zero_cells(amounts, names), spec.zeros)
    replacement.fill(amounts, columns.limits(everything), everything.names)
    for name, column in zip(names, amounts.T, strict=True):
        if name in filled or replacement.closed:
            result.isetitem(table.columns.tolist().index(name), column)
    result.attrs[REPLACED] = result.attrs.get(REPLACED, {}) | filled
    return result


def _refuse_idle_limits(spec: CompositionSpec) -> None:
    for name in spec.detection_limits:
        if name not in spec.parts:
            hint = did_you_mean(name, spec.parts)
            raise CodaError(f"detection_limits names '{name}', which is not a part.{hint}")
        if spec.zeros in COUNT_METHODS:
            raise CodaError(
                f"detection_limits would do nothing with '{spec.zeros}', which is for counts. "
                "Leave them out, or use the method 'censored'."
            )


def _by_part(limits: Any, parts: tuple[str, ...]) -> Any:
    if limits is None or hasattr(limits, "items"):
        return limits
    if isinstance(limits, Real):
        return dict.fromkeys(parts, limits)
    if np.shape(limits) != (len(parts),):
        raise CodaError(f"Give detection_limits by part, or one for each of {len(parts)} parts.")
    return dict(zip(parts, limits, strict=True))
