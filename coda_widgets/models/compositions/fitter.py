"""The way in: a table and a specification give a CompositionsResult."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from ...cache import LruCache
from ...data.composition import Composition
from ...data.tables import as_table
from ...errors import CodaError, Remedy
from ...geometry.totals import Total
from ..idle import refuse_idle
from .design import Design, Side
from .matrix import fit_matrix
from .pairing import scalar_obstacle
from .result import CompositionsResult
from .sample import CompositionsSample, make_sample
from .scalar import fit_scalar
from .solution import Solution
from .spec import CompositionsSpec

_CACHED_BYTES = 256e6
_MODEL_ARGUMENTS = {"model", "sbp", "sbps", "response_total", "totals", "confidence", "inference"}


class CompositionsFitter:
    """Fits analyses of one table, and remembers recent fits so as not to repeat them."""

    def __init__(self, table: pd.DataFrame, progress: Callable[[str], None] | None = None) -> None:
        self.progress = progress
        self.table = table
        self._samples: LruCache[CompositionsSample] = LruCache(4, _CACHED_BYTES, _sample_bytes)
        self._solutions: LruCache[tuple[CompositionsSample, Solution]] = LruCache(
            12, _CACHED_BYTES, lambda entry: _sample_bytes(entry[0]) + 2 * entry[1].residuals.nbytes
        )

    def fit(self, spec: CompositionsSpec) -> CompositionsResult:
        rows = [value for name, value in vars(spec).items() if name not in _MODEL_ARGUMENTS]
        key = (*rows, tuple(spec.predictors))

        def solve() -> tuple[CompositionsSample, Solution]:
            if self.progress:
                self.progress(f"Fitting the {spec.model} model to {len(self.table):,} rows…")
            sample = self._samples.get(key, lambda: make_sample(self.table, spec))
            if spec.model == "scalar" and (obstacle := scalar_obstacle(spec)):
                raise obstacle
            sides = {name: _side(each, spec, name) for name, each in sample.predictors.items()}
            design = Design(len(sample), sides, sample.covariates)
            fit = fit_scalar if spec.model == "scalar" else fit_matrix
            return sample, fit(_side(sample.response, spec, None), design)

        found = self._solutions.get((key, spec.model, spec.response_total, spec.totals), solve)
        return CompositionsResult(self, spec, *found)

    def __reduce__(self) -> tuple[Any, ...]:
        return CompositionsFitter, (self.table,)


def _sample_bytes(sample: CompositionsSample) -> int:
    return sum(each.log_parts.nbytes for each in (sample.response, *sample.predictors.values()))


def _side(composition: Composition, spec: CompositionsSpec, name: str | None) -> Side:
    choice = spec.side(name).total
    if choice == "auto":
        choice = None if composition.sizeless else "geometric"
    total = Total.of(choice, composition.parts)
    if composition.closed and total.kind != "none":
        whose = "The response" if name is None else f"'{name}'"
        fix = {"response_total": None} if name is None else {"totals": {**spec.totals, name: None}}
        raise CodaError(
            f"{whose} has no size to put in a total, because {composition.sizeless}. Use no "
            "total, or closed=False if the rows' sums really vary.",
            [Remedy("Use no total", fix)],
        )
    return Side(composition.parts, composition.log_parts, total, composition.recipe)


def fit_compositions(
    data: Any,
    response: Iterable[Any] | None = None,
    predictors: Mapping[Any, Iterable[Any]] | None = None,
    *,
    model: str = "scalar",
    sbp: Any = None,
    sbps: Mapping[Any, Any] | None = None,
    response_total: str | Sequence[Any] | None = None,
    totals: Mapping[Any, Any] | None = None,
    covariates: Iterable[Any] = (),
    categorical: Iterable[Any] = (),
    references: Mapping[Any, Any] | None = None,
    closed: bool | None = None,
    zeros: str | None = None,
    detection_limits: Mapping[Any, float] | None = None,
    exclude: Iterable[int] = (),
    confidence: float = 0.95,
    inference: str = "calibrated",
    missing_codes: Mapping[Any, Iterable[float]] | None = None,
    real_rows: Iterable[int] = (),
    real_values: Mapping[Any, Iterable[float]] | None = None,
) -> CompositionsResult:
    """Regress the shares of one composition on other compositions, by least squares.

    Rows with a missing value are left out. The table is never changed.

    Parameters
    ----------
    data
        A pandas, Polars or Arrow table, or the path of a file.
    response
        The columns of the composition to explain.
    predictors
        A name and the columns of each explaining composition: `{"jobs": ["farm", "other"]}`.
    model
        "scalar" has one coefficient a predictor, and pairs the parts of all compositions in the
        order given (after Wang, Shangguan, Wu and Guan 2013). "matrix" has one from every
        predictor balance to every response balance, and takes any parts, totals and covariates.
    sbp, sbps
        The partition of the response, and that of each predictor by name. They choose the matrix
        model's coefficients, but change no fit or test.
    response_total, totals
        The total of the response, to explain beside its shares, and that of each predictor by
        name: "geometric", "sum" or a list of parts. By default there are none.
    covariates, categorical, references, closed, zeros, detection_limits, exclude, confidence
        As in `fit`. They apply to every composition.
    inference, missing_codes, real_rows, real_values
        As in `fit`.

    Raises
    ------
    CodaError
        If the model cannot be fitted. The message names the columns or rows, and a remedy.
    """
    arguments = dict(locals())
    del arguments["data"]
    spec = CompositionsSpec(**arguments)
    table = as_table(data, spec.columns)
    refuse_idle(spec, table)
    return CompositionsFitter(table).fit(spec)
