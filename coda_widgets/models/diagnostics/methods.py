"""A result's diagnostics and pictures of its data."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ...errors import CodaError
from ..cache import Recent
from ..model import Model
from ..nested import Nested
from ..study import Study
from . import findings, tables
from .description import Description
from .diagnosis import Diagnosis
from .influence import changes
from .partial import Partial

# A diagnosis holds several columns as long as the table, so a study keeps only its latest two.
_DIAGNOSES: WeakKeyDictionary[Study, Recent[Diagnosis]] = WeakKeyDictionary()
_DESCRIPTIONS: WeakKeyDictionary[Study, Description] = WeakKeyDictionary()


class Diagnostics:
    """The methods of `Result` that check the model and describe the rows used."""

    main: Model
    nested: Nested
    _study: Study

    @property
    def diagnosis(self) -> Diagnosis:
        """The residuals and influence behind the checks, shared by every partition of this fit."""
        recent = _DIAGNOSES.setdefault(self._study, Recent(2))
        return recent.get(self.nested, lambda: Diagnosis(self.nested))

    @property
    def description(self) -> Description:
        """The summaries behind the pictures of the data, shared by every fit to these rows."""
        if self._study not in _DESCRIPTIONS:
            _DESCRIPTIONS[self._study] = Description(self._study.sample)
        return _DESCRIPTIONS[self._study]

    def diagnostics(self) -> pd.DataFrame:
        """Every check that suits the family: whether it raises a `concern`, and its `finding`."""
        names = findings.applicable(self.diagnosis)
        found = [findings.finding(self.diagnosis, name) for name in names]
        return pd.DataFrame(
            [(f.title, f.concern, f.text, f.statistic, f.df, f.p_value) for f in found],
            index=pd.Index(names, name="check"),
            columns=["title", "concern", "finding", "statistic", "df", "p_value"],
        )

    def residuals(self, seed: int = 0) -> pd.DataFrame:
        """Each row's fitted value and residuals: response, pearson, deviance, working, quantile.

        Quantile residuals are standard normal if the model is right; for a discrete response they
        are random, and `seed` fixes them. An ordinal response is scored by its rank, from 1.
        """
        if not isinstance(seed, Integral) or seed < 0:
            raise CodaError(f"The seed must be a whole number from 0 up, not {seed!r}.")
        return tables.residuals(Diagnosis(self.nested, seed) if seed else self.diagnosis)

    def influence(self) -> pd.DataFrame:
        """Each row's `leverage`, `std_residual` and `cooks_distance`.

        `shift` is the most that leaving the row out moves any combination of the estimates, in
        model-based standard errors. `position` is what `refit(exclude=...)` takes.
        """
        return tables.influence(self.diagnosis)

    def dfbeta(self) -> pd.DataFrame:
        """Rows × terms: each estimate less what it would be without the row, to one Newton step."""
        values = changes(self.nested.main, self.main.weights)
        return pd.DataFrame(values, self._study.sample.index, self.main.terms["term"])

    def calibration(self) -> pd.DataFrame:
        """The mean `observed` response, with its interval, in tenths of the `predicted` one.

        An ordinal response has an `outcome` for each cut: lying above that level.
        """
        critical = self.main.reference.critical(self.main.confidence)
        return pd.DataFrame(tables.calibration(self.diagnosis, critical))

    def partial_residuals(self, term: str | None = None) -> pd.DataFrame:
        """Each row's `value` of a term, the term's `component`, and that plus the residual.

        `term` is a balance (by default y1), "t" or a numeric covariate, by index or label.
        """
        partial = Partial.of(self.diagnosis, self.main, _term(term))
        values = partial.values(slice(None))
        weights = self.description.weights
        component = partial.component(values, weights @ values / weights.sum())
        total = component + partial.residuals(slice(None))[0]
        columns = {"value": values, "component": component, "partial_residual": total}
        return pd.DataFrame(columns, index=self._study.sample.index)

    def overdispersion(self) -> pd.DataFrame:
        """Pearson's χ² of counts, its `ratio` to the df, and the zeros seen and expected."""
        return pd.DataFrame(
            [tables.overdispersion(self.diagnosis)], index=[self.nested.family.name]
        )

    def proportional_odds(self) -> pd.DataFrame:
        """Brant's test that slopes are the same at every cut: `overall`, then for each term.

        Beside the model's `estimate` stands the slope of a binary model at each cut.
        """
        return tables.proportional_odds(self.diagnosis, self.main)

    def variation(self) -> pd.DataFrame:
        """The variance of the log-ratio of each pair of parts, over the rows used."""
        parts = list(self.description.parts)
        return pd.DataFrame(self.description.variation, parts, parts, copy=True)

    def balance_summary(self) -> pd.DataFrame:
        """Each balance's mean, variance, share of the total variance, and quantiles."""
        sbp = self.main.sbp
        return pd.DataFrame(self.description.balances(sbp), pd.Index(sbp.ids, name="term"))

    def biplot(self) -> pd.DataFrame:
        """Each part's ray in the covariance biplot of the clr coordinates."""
        return pd.DataFrame(self.description.rays, list(self.description.parts), ["pc1", "pc2"])

    def plot_diagnostics(self, points: bool = True) -> Any:
        """Residuals, Q–Q, leverage and calibration. `points=False` shows groups, and no row."""
        return _charts().diagnostics(self, _flag("points", points))

    def plot_influence(self) -> Any:
        """Cook's distance of each row."""
        return _charts().influence(self)

    def plot_calibration(self) -> Any:
        """`calibration` as a chart."""
        return _charts().calibration(self)

    def plot_partial_residuals(self, term: str | None = None) -> Any:
        """`partial_residuals` as a chart, with the fitted line and the means of groups of rows."""
        return _charts().partial_residuals(self, _term(term))

    def plot_overdispersion(self) -> Any:
        """The variance seen and the variance expected, in groups along the fitted value."""
        return _charts().dispersion(self)

    def plot_proportional_odds(self, term: str | None = None) -> Any:
        """One term's slope at each cut of an ordinal response; by default y1's."""
        return _charts().slopes(self, _term(term))

    def plot_dendrogram(self) -> Any:
        """The CoDa-dendrogram: the partition, with each balance's variance, mean and box plot."""
        return _charts().dendrogram(self)

    def plot_variation(self) -> Any:
        """`variation` as a heat map, in the order of the partition."""
        return _charts().variation(self)

    def plot_biplot(self, points: bool = True) -> Any:
        """The clr biplot, coloured by the response. `points=False` shows the rays, and no row."""
        return _charts().biplot(self, _flag("points", points))

    def plot_ternary(
        self, corners: Sequence[Any] | None = None, centred: bool | None = None, points: bool = True
    ) -> Any:
        """The rows over the fitted surface, both coloured by the response.

        `corners` are three parts or lists of parts: by default, the partition's first three
        groups. `centred` moves the data's centre to the middle: by default, if a corner's share is
        tiny. `points=False` shows the surface, and no row.
        """
        centred = None if centred is None else _flag("centred", centred)
        return _charts().ternary(self, corners, centred, _flag("points", points))


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise CodaError(f"{name}={value!r:.60} is not valid: give True or False.")
    return bool(value)


def _term(term: Any) -> str | None:
    if term is not None and not pd.api.types.is_scalar(term):
        raise CodaError(f"term= takes the name of one term, such as 'y1', not {term!r:.60}.")
    return None if term is None else str(term)


def _charts() -> Any:
    # Charts sit above models, and a fit must not load them.
    from ...charts import checks

    return checks
