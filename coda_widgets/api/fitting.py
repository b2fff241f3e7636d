"""The way in: a table and a specification give a Result."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..data.given import as_table
from ..models.idle import refuse_idle
from ..models.sample_fits import TableFits
from ..spec import Spec
from .result import Result


class Fitter(TableFits):
    """Fits analyses of one table, and remembers recent fits so as not to repeat them."""

    def fit(self, spec: Spec) -> Result:
        return Result(self, spec)


def fit(
    data: Any,
    parts: Iterable[Any] | Mapping[str, Iterable[Any]] | None = None,
    response: Any = None,
    *,
    sbp: Any = None,
    total: str | Sequence[Any] | Mapping[str, Any] | None = "auto",
    family: str = "auto",
    estimator: str = "ml",
    covariates: Iterable[Any] = (),
    by: Any = None,
    curved: bool = False,
    transforms: Mapping[Any, str] | None = None,
    exposure: Any = None,
    levels: Sequence[Any] | None = None,
    cov_type: str = "model",
    closed: bool | Mapping[str, bool | None] | None = None,
    zeros: str | Mapping[str, str | None] | None = None,
    detection_limits: Mapping[Any, float] | None = None,
    size: Any = None,
    reads: Any = None,
    merge: Mapping[str, Sequence[Any]] | None = None,
    exclude: Iterable[int] = (),
    event: Any = None,
    references: Mapping[Any, Any] | None = None,
    categorical: Iterable[Any] = (),
    trials: Any = None,
    cluster: Any = None,
    weights: Any = None,
    strata: Any = None,
    subpopulation: Any = None,
    frequencies: Any = None,
    time: Any = None,
    entry: Any = None,
    hazard_strata: Any = None,
    random: Any = None,
    within: bool = False,
    confidence: float = 0.95,
    inference: str = "calibrated",
    explored: bool | Iterable[Any] = False,
    missing_codes: Mapping[Any, Iterable[float]] | None = None,
    real_rows: Iterable[int] = (),
    real_values: Mapping[Any, Iterable[float]] | None = None,
    labels: Mapping[Any, str] | None = None,
    units: Mapping[Any, str] | None = None,
) -> Result:
    """Regress a response on the balances and the total of a composition.

    The model is that of Coenders, Martín-Fernández and Ferrer-Rosell (2017), fitted with its
    nested models on the rows that have no missing value. The table is never changed.

    Parameters
    ----------
    data
        A pandas, Polars or Arrow table, or the path of a file.
    parts
        The columns of the composition. By default, those of `sbp`. For several compositions, a
        dict: `{"food": [...], "drink": [...]}`. Each of `sbp`, `total`, `closed`, `zeros` and
        `size` may then be a dict too; one value applies to all.
    response
        The column to explain.
    sbp
        An `SBP`, or the nested pairs of one. By default, a balanced partition.
    total
        "geometric", "sum", a list of parts, or None. "auto" is geometric, or None for data that
        are closed or nearly so.
    family
        "gaussian", "logit", "probit", "poisson", "negbin", "gamma", "ordered_logit" or
        "ordered_probit"; or "fractional", for a proportion out of 1 or 100. "auto" chooses from the
        response, and says why in `notes`.
    estimator
        "ml" for maximum likelihood, "mm" for a gaussian fit that outliers cannot sway, or "firth"
        for a logit that survives separation.
    covariates
        Columns that stay in every model. Text is coded against its first level.
    by
        A category or a number on which the effects of the balances and the total depend.
    curved
        Whether to add the squares and products of the balances and the total.
    transforms
        For numeric covariates, "log" or "spline": `{"age": "spline"}`.
    exposure
        A column whose log is the offset of a log-link family.
    levels
        The levels of an ordinal response, lowest first.
    cov_type
        "model", or "HC0", "HC1" or "HC3" for robust errors. A proportion has HC3 by default.
    closed
        Whether rows add up to a constant. By default this is read from the data.
    zeros
        "censored", "multiplicative", "lrem", "gbm" or "czm" to replace zeros as `replace_zeros`
        does, or "drop" to leave out their rows. By default zeros stop the fit.
    detection_limits
        For each part, the limit below which it is recorded as zero.
    size
        A column of row totals, which turns shares into amounts. With zeros="czm" or "gbm", each
        row's counts become shares first.
    reads
        All the columns of counts that the `size` is the load of, whether they are parts or not. By
        default they are the table's taxa, or else the parts.
    merge
        New parts, each the sum of some columns: `{"binder": ["cement", "slag"]}`.
    exclude
        The positions of rows to leave out, counted from 0.
    event
        The level of a binary response whose probability is modelled. By default, the later.
    references
        The reference level of categorical covariates: `{"region": "north"}`.
    categorical
        Covariates whose numbers are codes for categories.
    trials
        The column of trials out of which the response counts successes.
    cluster
        The column that groups rows, for clustered errors.
    weights, frequencies
        The column of survey weights, or of how many cases each row stands for.
    strata
        The column of a survey's strata. Clusters are then numbered within them.
    subpopulation
        The rows to analyse, while the others keep the survey's design whole: a column of yes and
        no, or one level of a column, as in `{"sex": "female"}`.
    time, entry, hazard_strata
        For Cox regression, the columns of the time at exit, the time at entry, and the groups that
        have baseline hazards of their own. The response says whether the event happened.
    random
        The column whose groups, such as persons measured several times, get a random intercept.
    within
        Whether to split each balance and the total into its mean in those groups, and the rest.
    confidence
        The level of all intervals.
    inference
        "calibrated" replaces the textbook's p-values and intervals where the design makes them
        inaccurate, and says "Yes" only if a robust second opinion agrees. "textbook" gives R's.
    explored
        True if the balances were found by exploring, or the list of every part that was tried.
        Claims then rest on Scheffé's bounds, and the tests allow for the parts left out.
    missing_codes
        The numbers that stand for a missing value in each column: `{"pH": [-9999]}`. An empty
        list says that the column has none, however its values look.
    real_rows, real_values
        Answers to the questions that stop a fit: the positions of rows that look like totals or
        limits but are data, and by column the codes or detection limits that are meant as given.
    labels, units
        What sentences, charts and reports call each column, and its unit: `{"sleep": "Sleep"}`
        and `{"sleep": "min/day"}`. Those of an SPSS, Stata or SAS file are used unless replaced.

    Raises
    ------
    CodaError
        If the model cannot be fitted. The message names the columns or rows, and a remedy.
    """
    arguments = dict(locals())
    del arguments["data"]
    spec = Spec(**arguments)
    table = as_table(data, spec.columns)
    refuse_idle(spec, table)
    return Fitter(table).fit(spec)
