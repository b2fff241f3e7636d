"""`fit_compositions`, and what it returns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import pandas as pd

from ..data.given import as_table
from ..interpret.compositions import scenarios
from ..interpret.compositions.answers import answers, readings
from ..interpret.compositions.summary import summarise
from ..interpret.summary import Summarised, Summary
from ..models.compositions.fits import CompositionsFits
from ..models.compositions.regression import CompositionsRegression
from ..models.compositions.spec import CompositionsSpec
from ..models.idle import refuse_idle
from ..models.model import frame_of
from .exporting import Exportable
from .pickling import reduced


class CompositionsResult(CompositionsRegression, Exportable, Summarised):
    """A fitted scalar or matrix model. It never changes: `refit` gives a new one.

    `sst`, `sse` and `press` are sums of squared Aitchison distances: from the centre, the fitted
    shares and the left-out predictions. `r2` is 1 − sse/sst and `q2` is 1 − press/sst.
    `r2_total` and `q2_total` are those of the response's total, or None without one.
    """

    def answers(self) -> pd.DataFrame:
        """Each of `tests` as a `question`, an `answer` and the `evidence` for it."""
        return frame_of(answers(self), "term")

    @property
    def readings(self) -> dict[str, str]:
        """Each coefficient of the scalar model as a relative elasticity, in a sentence."""
        return readings(self)

    def elasticities(self, at: Any = None) -> pd.DataFrame:
        """The % change in each response share for 1% more of a predictor's share or a covariate.

        That predictor's other shares shrink in proportion, and all totals stay fixed. Categories
        have no elasticity. `at` is one row, as a Series or a dict; by default, the data's centre.
        """
        return scenarios.elasticities(self, at)

    def what_if(self, shares: Mapping[str, Any], at: Any = None) -> pd.DataFrame:
        """The response's shares `before` and `after` some parts or covariates get these values.

        A predictor's part takes a share, as a fraction of 1. The rest is as in `elasticities`.
        """
        return scenarios.what_if(self, shares, at)

    def summary(self) -> Summary:
        """The coefficients, tests, fit and notes as text, which a notebook shows as tables."""
        return summarise(self)

    def to_statsmodels(self) -> Any:
        """The model as a statsmodels results object, with the same standard errors.

        The matrix model gives a dict of them, one for each coordinate of the response.
        """
        from ..export.compositions.handover import statsmodels_results

        return statsmodels_results(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self)

    def __copy__(self) -> Self:
        return self  # it never changes, and a copy made as a pickle is would lose columns

    def __deepcopy__(self, memo: object) -> Self:
        return self


class CompositionsFitter(CompositionsFits):
    """Fits analyses of one table, and remembers recent fits so as not to repeat them."""

    def fit(self, spec: CompositionsSpec) -> CompositionsResult:
        return CompositionsResult(self, spec)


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
    merge: Mapping[str, Sequence[Any]] | None = None,
    size: Any = None,
    response_size: Any = None,
    cluster: Any = None,
    weights: Any = None,
    labels: Mapping[Any, str] | None = None,
    units: Mapping[Any, str] | None = None,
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
    inference, missing_codes, real_rows, real_values, merge, cluster, weights, labels, units
        As in `fit`. With clusters, Q² leaves out one whole cluster at a time.
    size, response_size
        A column of row totals, which turns shares into amounts. `size` is one column for every
        composition, or a dict by predictor. `response_size` is the response's own.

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
