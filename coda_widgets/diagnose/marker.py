"""Any column of the table, as what colours or groups the rows used."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.columns import categories, column_kind, is_identifier, measurements, require_columns
from ..data.exclusions import without_excluded_text
from ..errors import CodaError
from ..models.described import DescribedSample

_MOST_VALUES_AS_LEVELS = 10
_ROLE = "grouping"


@dataclass(frozen=True, eq=False)
class Marker:
    """Its `values` are numbers with NaN, or categories with the code −1, where one is missing.

    Numbers with few distinct values are categories, and so are the quarters of dates.
    """

    name: str
    values: Floats | pd.Categorical

    @classmethod
    def of(cls, described: DescribedSample, name: str) -> Self:
        spec = described.spec
        key = ("marker", name, name in spec.categorical)
        return described.remember(key, lambda: cls(name, _read(described, name)))

    @property
    def is_number(self) -> bool:
        return not isinstance(self.values, pd.Categorical)

    @cached_property
    def groups(self) -> pd.Categorical:
        """The categories that some row has, or the quarters of a number."""
        if isinstance(self.values, pd.Categorical):
            return self.values
        return _quarters(self.values, _distinctly)


def _read(described: DescribedSample, name: str) -> Floats | pd.Categorical:
    spec, rows = described.spec, described.sample.positions
    require_columns(described.fitter.table, [name], _ROLE)
    table = without_excluded_text(described.fitter.table, spec.replace(covariates=[name]))
    if table[name].dtype.kind == "M":
        dates = table[name].iloc[rows].dt.tz_localize(None)
        found = _quarters((dates - pd.Timestamp(0)).dt.total_seconds().to_numpy(float), _as_dates)
    elif name not in spec.categorical and column_kind(table, name) == "number":
        values = measurements(table, name, _ROLE)[0][rows]
        values[np.isinf(values)] = np.nan
        if pd.Series(values).nunique() > _MOST_VALUES_AS_LEVELS:
            return values
        found = categories(pd.DataFrame({name: values}), name, _ROLE)
    elif is_identifier(table, name):
        raise CodaError(f"'{name}' has thousands of different values. Choose another column.")
    else:
        found = categories(table, name, _ROLE)[rows].remove_unused_categories()
    if not len(found.categories):
        raise CodaError(f"'{name}' is empty in every row used. Choose another column.")
    return found


def _quarters(values: Floats, write: Callable[[Floats], list[str]]) -> "pd.Categorical[Any]":
    """Cut at the quartiles, and named by each one's range. Equal values stay together."""
    known = ~np.isnan(values)
    if not known.any():
        return pd.Categorical(values)
    present = values[known]
    cuts = np.unique(np.quantile(present, [0.25, 0.5, 0.75], method="inverted_cdf"))
    if cuts[-1] == present.max():  # the many rows that share it would take in those below
        below = present[present < cuts[-1]]
        cuts = np.unique([*cuts[:-1], *([below.max()] if len(below) else [])])
    codes = np.where(known, np.searchsorted(cuts, values), -1)
    ends = [(each.min(), each.max()) for each in (values[codes == k] for k in range(len(cuts) + 1))]
    distinct = np.unique(ends)
    texts = dict(zip(distinct, write(distinct), strict=True))
    levels = [texts[low] if low == high else f"{texts[low]} to {texts[high]}" for low, high in ends]
    return pd.Categorical.from_codes(codes, dtype=pd.CategoricalDtype(levels, ordered=True))


def _distinctly(values: Floats) -> list[str]:
    """With the fewest digits that tell them all apart, and all those before the point."""

    def written(value: float, digits: int) -> str:
        digits = max(digits, len(f"{abs(value):.0f}"))
        text = np.format_float_positional(value, digits, fractional=False, trim="-")
        return text.replace("-", "−")

    return _first_distinct([written(each, digits) for each in values] for digits in range(3, 18))


def _as_dates(seconds: Floats) -> list[str]:
    moments = pd.to_datetime(seconds, unit="s")
    formats = ("%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S.%f")
    return _first_distinct(list(moments.strftime(each)) for each in formats)


def _first_distinct(attempts: Iterable[list[str]]) -> list[str]:
    return next(texts for texts in attempts if len(set(texts)) == len(texts))
