"""`select`, and what it returns."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..charts import selection as charts
from ..data.given import as_new_rows, as_table
from ..data.limits import MAX_PARTS_TO_SELECT, check_size
from ..data.recoding import recoded
from ..data.roles import offset_of
from ..errors import CodaError, invalid
from ..geometry.sbp import SBP
from ..interpret.prediction import require_scale
from ..models.idle import refuse_idle
from ..names import Names
from ..selection.choice import Choice, choose
from ..selection.study import Study
from ..selection.validation import MOST_PARTS, finished
from ..spec import Spec
from ..text import number

if TYPE_CHECKING:
    from altair import TopLevelMixin as Chart


class Selection:
    """The few parts that predict a response. It has no p-values: these rows did the choosing."""

    def __init__(self, choice: Choice, names: Names) -> None:
        self._names = names
        self._choice, self._study, self._found = choice, choice.study, choice.found

    @property
    def parts(self) -> tuple[str, ...]:
        """The chosen parts, in the order of `weights`. Empty if none help to predict."""
        return self._choice.parts

    @property
    def weights(self) -> pd.Series:
        """The coefficient of each chosen part's log, largest first. They add up to zero."""
        return self._choice.weights.copy()

    @property
    def sbp(self) -> SBP | None:
        """A partition whose first balance sets the positive parts against the negative."""
        return self._choice.sbp

    @property
    def stability(self) -> pd.Series:
        """For every part, how often it is among as many parts chosen from half of the rows."""
        return self._choice.stability.copy()

    @property
    def score(self) -> float:
        """The `metric` of the whole procedure, from an outer cross-validation."""
        return self._found.score

    @property
    def baseline(self) -> float:
        """The `metric` of the covariates and the total alone, in the same folds."""
        return self._found.baseline

    @property
    def metric(self) -> str:
        """ "R²", "AUC", "deviance" (for each row; lower is better) or "concordance"."""
        return self._study.loss.metric.name

    @property
    def family(self) -> str:
        return self._study.family.name

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self._study.sample)

    @property
    def penalty(self) -> float:
        """The multiple of Σ|weight| that is added to minus the mean log-likelihood."""
        return float(self._found.validated.path.penalties[self._choice.step])

    @property
    def path(self) -> pd.DataFrame:
        """The weights at each penalty, of the parts that have one anywhere."""
        path = self._found.validated.path
        used = np.flatnonzero(path.weights.any(axis=0))
        parts = pd.Index(self._study.preparation.parts, name="part")[used]
        return pd.DataFrame(path.weights[:, used], pd.Index(path.penalties, name="penalty"), parts)

    @property
    def notes(self) -> list[str]:
        """What was done to the rows and the parts."""
        return [str(self._study.sample.accounting), *self._choice.notes]

    def predict(self, new_rows: Any = None, scale: str = "response") -> pd.Series:
        """The mean, the probability or the relative hazard; on the "link" scale, their predictor.

        Zeros are replaced as the searched rows taught. By default it predicts for those rows.
        """
        require_scale(scale)
        study, validated = self._study, self._found.validated
        columns, offset, index = validated.columns, study.sample.offset, study.sample.index
        if new_rows is not None:
            table = recoded(as_new_rows(new_rows, study.spec.columns), study.spec)
            columns, index = study.columns_of(table), table.index
            offset = offset_of(table, study.spec)
        step = self._choice.step
        (eta,) = validated.path[step : step + 1].linear_predictor(*columns)
        eta = eta if offset is None else eta + offset
        values = study.family.scale.mean(eta) if scale == "response" else eta
        return pd.Series(values, index, name="estimate")

    def plot_path(self) -> "Chart":
        """The score of the folds that chose the penalty, against the number of parts."""
        return charts.path_plot(self._choice).chart()

    def plot_parts(self) -> "Chart":
        """The weight and stability of each chosen part, and of those that came closest."""
        if not self.parts:
            raise CodaError("No parts were chosen, so there are none to draw. Use plot_path().")
        return charts.parts_plot(self._choice, self._names).chart()

    def plot_roc(self) -> "Chart":
        """The cross-validated ROC curve of a logit."""
        if (plot := charts.roc_plot(self._choice)) is None:
            raise CodaError(f"The {self.family} family has no ROC curve. Use plot_path().")
        return plot.chart()

    def _table(self) -> pd.DataFrame:
        weights, stability = self._choice.weights, self._choice.stability[list(self.parts)]
        return pd.DataFrame(
            {"weight": weights.map(number), "stability": stability.map("{:.0%}".format)}
        ).set_axis(self._names.each(self.parts))

    def __repr__(self) -> str:
        table = [self._table().to_string()] if self.parts else []
        lines = [self._choice.verdict, self._choice.scores], self.notes
        head, notes = (self._names.in_message("\n".join(each)) for each in lines)
        return "\n\n".join([head, *table, notes])

    def _repr_html_(self) -> str:
        choice, table = self._choice, self._table().to_html() if self.parts else ""
        texts = choice.verdict, choice.scores, " ".join(self.notes)
        verdict, scores, notes = (escape(self._names.in_message(text)) for text in texts)
        return f"<p><strong>{verdict}</strong> {scores}</p>{table}<p><small>{notes}</small></p>"


def select(
    data: Any,
    parts: Iterable[Any],
    response: Any,
    *,
    covariates: Iterable[Any] = (),
    total: str | Sequence[Any] | None = "auto",
    zeros: str | None = None,
    seed: int = 0,
    prevalence: float | None = None,
    max_parts: int = MOST_PARTS,
    family: str = "auto",
    cluster: Any = None,
    time: Any = None,
    entry: Any = None,
    hazard_strata: Any = None,
    exposure: Any = None,
    trials: Any = None,
    weights: Any = None,
    frequencies: Any = None,
    event: Any = None,
    categorical: Iterable[Any] = (),
    transforms: Mapping[Any, str] | None = None,
    closed: bool | None = None,
    detection_limits: Mapping[Any, float] | None = None,
    size: Any = None,
    reads: Any = None,
    merge: Mapping[str, Sequence[Any]] | None = None,
    exclude: Iterable[int] = (),
    missing_codes: Mapping[Any, Iterable[float]] | None = None,
    real_rows: Iterable[int] = (),
    real_values: Mapping[Any, Iterable[float]] | None = None,
    labels: Mapping[Any, str] | None = None,
) -> Selection:
    """Find the few parts, among up to 20,000, whose log-contrast predicts a response.

    This is the lasso on log parts whose weights add up to zero (Lin, Shi, Feng and Li 2014). The
    total and the covariates are not penalised. Cross-validation chooses the penalty, and an outer
    cross-validation scores the whole procedure. Arguments not listed here are those of `fit`.

    Parameters
    ----------
    family
        "gaussian", "logit", "poisson" or "cox". "auto" chooses as `fit` does, but takes Poisson
        for a response with an exposure.
    zeros
        As in `fit`. The replacement is learnt anew in each fold.
    prevalence
        The share of rows in which a part must be present to be chosen, judged in each fold. The
        rarer parts are summed into one.
    max_parts
        The most parts that may be chosen.
    cluster
        The column that groups rows. A cluster's rows stay in one fold.
    seed
        Decides the folds and the resamples.

    Raises
    ------
    CodaError
        If the search cannot be made. The message names the columns or rows, and a remedy.
    """
    arguments = dict(locals())
    for own in ("data", "seed", "prevalence", "max_parts"):
        del arguments[own]
    _require_whole("seed", seed, 0)
    _require_whole("max_parts", max_parts, 2)
    spec = Spec(**arguments)
    if spec.is_named:
        raise CodaError("select searches one composition: give parts= as a list of columns.")
    check_size(0, len(spec.parts), most_parts=MAX_PARTS_TO_SELECT)
    table = as_table(data, spec.columns)
    refuse_idle(spec, table)
    choice = finished(choose(Study(table, spec, "", prevalence), seed, max_parts))
    return Selection(choice, spec.names(table))


def _require_whole(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise invalid(name, value, f"a whole number from {least} up")
