"""A result as the little that rebuilds it. Columns that it does not use may name people."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import CodaError
from ..spec import AnalysisSpec

if TYPE_CHECKING:
    from ..export.analysis import Analysis

SpecKind = TypeVar("SpecKind", bound=AnalysisSpec, contravariant=True)


class _Fitter(Protocol[SpecKind]):
    table: pd.DataFrame

    def fit(self, spec: SpecKind) -> "Analysis": ...


def reduced(result: "Analysis") -> tuple[Any, ...]:
    """What `__reduce__` returns."""
    spec, table = result.spec, result.fitter.table
    explored = getattr(spec, "explored", ())
    used = {*spec.columns, *(explored if isinstance(explored, tuple) else ())}
    fitter = type(result.fitter)(table[[name for name in table.columns if name in used]])
    return rebuilt, (fitter, spec, _left_out(result))


def rebuilt(fitter: _Fitter[SpecKind], spec: SpecKind, left_out: Ints) -> "Analysis":
    """The fit to the same rows, also where a column that is gone had marked one as a total."""
    with suppress(CodaError):
        result = fitter.fit(spec)
        if np.array_equal(_left_out(result), left_out):
            return result
    others = np.setdiff1d(np.arange(len(fitter.table)), left_out)
    return fitter.fit(spec.replace(exclude=left_out, real_rows=others))


def _left_out(result: "Analysis") -> Ints:
    rows = [omission.rows for omission in result.accounting.omissions]
    return np.sort(np.concatenate([np.empty(0, np.intp), *rows]))
