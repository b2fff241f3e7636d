"""What `fit` returns: each method checks its arguments, and hands on to the layers below."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from ..charts import checks, comparison, curves, pairwise, readings, survival
from ..charts.data.ternary import surface_plot
from ..charts.diagnostics.intercepts import intercepts_plot
from ..charts.substitutions import substitution_plot
from ..diagnose import check_data, findings, outliers, partial
from ..diagnose.diagnosis import Diagnosis
from ..diagnose.influence import changes
from ..diagnose.intercepts import Intercepts
from ..diagnose.proportional_hazards import Proportionality
from ..errors import CodaError
from ..interpret import comparing, meaning, parts, paths, scenarios, scopes
from ..interpret.answers import answers
from ..interpret.moves import checked_factor
from ..interpret.optimum import SHARE, OptimumSearch
from ..interpret.outcome import Outcome
from ..interpret.prediction import predict
from ..interpret.sensitivity import ZeroSensitivity, zero_sensitivity
from ..interpret.start import Start, typical_row
from ..interpret.substitutions import substitutions
from ..interpret.summary import Summarised, Summary, summarise
from ..interpret.survival import survival_table
from ..models.hazards import cox_fit
from ..models.model import as_table, frame_of
from ..models.regression import Regression
from .describing import SampleDescription
from .descriptive import Descriptive, flag, joined
from .exporting import Exportable
from .optimum import Optimum
from .pickling import reduced

if TYPE_CHECKING:
    from altair import TopLevelMixin as Chart

    from ..export.printed import PrintedTable


class Result(Regression, Descriptive, Exportable, Summarised):
    """A fitted analysis. It never changes: `with_sbp` and `refit` give a new one.

    With several compositions, tables cover them all, and `of("food")` speaks of one alone, as the
    charts of a single composition need. With a moderator, `at("male")` speaks of one group.
    With `within=True`, a scenario changes a row within its group; after `of("between")` it changes
    the whole group.

    Wherever there is a `start`, it is None for the centre of the data (see `typical_row`), the
    label or identifier of a row, or a row as a dict or Series, whose gaps are filled from the
    centre. For an ordinal response, `level` picks the outcome "this level or above"; the default
    halves the rows. Charts are Altair's, and a notebook displays them without a network.
    """

    # The fit

    @property
    def coefficients(self) -> pd.DataFrame:
        """The main model's estimates, with ordinary and Scheffé intervals."""
        return self.main.coefficients

    @property
    def thresholds(self) -> pd.DataFrame | None:
        """The cut points of an ordinal response; None for any other."""
        return self.main.thresholds

    @property
    def tests(self) -> pd.DataFrame:
        """The main model against null (`global`), and against each model that lacks some terms."""
        return frame_of(self.nested.tests, "test")

    @property
    def comparison(self) -> pd.DataFrame:
        """The fit of each nested model."""
        return frame_of(self.nested.comparison, "model")

    @property
    def coordinates(self) -> pd.DataFrame:
        """The balances and the total of each row used."""
        return joined([each.coordinate_table() for each in self.each_reading()], axis=1)

    def predict(self, new_rows: Any = None, scale: str = "response") -> pd.DataFrame:
        """The expected response, or with `scale="link"` the linear predictor, with its interval.

        `new_rows` is a table, one row as a dict or Series, or None for the rows used. The columns
        are `estimate`, `ci_low` and `ci_high`; for an ordinal response each holds the probability
        of every level. A row with a missing value gives NaN.
        """
        return predict(self, new_rows, scale)

    def zero_sensitivity(self, factors: Any = None) -> ZeroSensitivity:
        """The estimates and tests with every imputed value 0.01 to 1.5 times as large."""
        return zero_sensitivity(self, factors)

    def summary(self) -> Summary:
        """The coefficients, tests, fit and notes as text, which a notebook shows as tables."""
        return summarise(self)

    # What it means

    def answers(self) -> pd.DataFrame:
        """Each of `tests` as a `question`, a short `answer` and the `evidence` for it.

        The answer is "Yes", "No clear evidence", or "Unclear" if a second opinion disagrees.
        """
        return frame_of(answers(self), "test")

    def typical_row(self) -> dict[str, Any]:
        """The centre of the data, as a row for `predict`.

        Parts and the exposure are at their geometric means, numeric covariates at their means and
        categories at their commonest level, or a moderator at its reference level. Closed parts
        are rescaled to their constant sum.
        """
        return typical_row(self)

    def effects(self, factor: float = 2, start: Any = None, level: Any = None) -> pd.DataFrame:
        """What goes with multiplying each balance's ratio, or every part, by `factor`.

        `attrs["measure"]` says what the estimates are: differences in the mean, odds ratios, rate
        ratios or, for a probit link, differences in probability at `start`. `outside` marks a
        change that takes `start` out of the observed data. With a moderator and no `start`, the
        other groups follow in rows such as "y1 where sex is male".
        """
        return meaning.effects_table(self, factor, start, level)

    def meaning(
        self,
        factor: float | None = None,
        start: Any = None,
        level: Any = None,
        scheffe: bool = False,
    ) -> pd.DataFrame:
        """`effects`, with a `sentence` and a `verdict` for each balance and the total.

        The factor is by default a doubling, or 10% more where the ratios of parts vary little.
        `scheffe` words them as for `explored=True`, with the intervals that allow for a search.
        `attrs["preamble"]` is what to say before them.
        """
        return meaning.meaning_table(self.as_explored(scheffe), factor, start, level)

    def by_group(self) -> pd.DataFrame:
        """The slope of each balance and total in each group of the moderator.

        For a number, the groups are its mean, and a low and a high value.
        """
        if self.moderator is None:
            raise CodaError("This model has no groups. Name a moderator with by=.")
        found = {
            group.group: group._of_each_reading(lambda each: as_table(each.slopes, "term"))
            for group in self.each_group()
        }
        return pd.concat(found, names=[self.moderator.name])

    def between_within(self) -> pd.DataFrame:
        """Each balance's and total's slope `between` and `within` groups, and the `difference`.

        The difference, between less within, is what epidemiology calls the contextual effect.
        """
        return scopes.between_within_table(self)

    def variances(self) -> pd.DataFrame:
        """The `variance` and `sd` of the random intercepts, and of a gaussian model's residuals."""
        return Intercepts(self.nested).variances()

    def random_intercepts(self) -> pd.DataFrame:
        """Each group's likeliest intercept. Its interval takes the other estimates as exact."""
        return Intercepts(self.nested).table(self.spec.confidence)

    def per_part(self, kind: str = "log_contrast") -> pd.DataFrame:
        """A coefficient for each part, the same under every partition.

        "log_contrast" weights the log parts, and adds up to zero. "pivot" is the coefficient that
        the balance of the part against all the others would have.
        """
        table = self._of_each_reading(lambda each: as_table(parts.part_terms(each, kind), "part"))
        return self._naming_group(table.drop(columns=["label", "verdict"]), moves=False)

    def pairwise(self, factor: float = 2) -> pd.DataFrame:
        """For every two parts, what goes with multiplying their ratio by `factor`.

        It is the effect that their balance has in any partition that pairs them; in a curved
        model, from the centre of the data.
        `attrs["measure"]` says what the estimates are.
        """
        factor = checked_factor(factor)

        def pairs(each: Result) -> pd.DataFrame:
            return pd.DataFrame(parts.pair_terms(each, factor)).assign(scope=each.scope)

        table = self._of_each_reading(pairs)
        table = table.drop(columns=["verdict", "verdict_explored"])
        table.attrs["measure"] = parts.pair_measure(self)
        table = table.set_index(["numerator", "denominator"])
        scopes = table.pop("scope")
        if self.spec.within:
            table = table.set_index(scopes, append=True)
        return self._naming_group(table, moves=False)

    def compare(self, other: "Result | Mapping[str, Result]") -> pd.DataFrame:
        """The coefficients beside those of another result, or of a dict of named results.

        Balances are matched by their parts, and turned to point the way that they do here.
        """
        return comparing.coefficient_table(comparing.named(self, other))

    def compare_totals(self, subset: Sequence[str] | None = None) -> pd.DataFrame:
        """The coefficients under the geometric, sum and subset totals, and under none.

        `subset` is by default the result's own, or else the first part. `attrs["notes"]` names the
        balances that another total reverses or collapses.
        """
        return comparing.coefficient_table(comparing.with_each_total(self, subset))

    def compare_fit(self, other: "Result | Mapping[str, Result] | None" = None) -> pd.DataFrame:
        """The fit beside that of other results or, by default, under each of the four totals.

        Where rows or response differ, AIC and BIC are left out and `not_comparable` says why.
        """
        if other is None:
            return comparing.fit_table(comparing.with_each_total(self))
        return comparing.fit_table(comparing.named(self, other))

    def what_if(
        self,
        start: Any = None,
        *,
        amounts: Mapping[str, float] | None = None,
        move: float | None = None,
        source: str | None = None,
        target: str | None = None,
        scale: float = 1.0,
    ) -> pd.DataFrame:
        """The expected response at `start` and in a scenario, and their difference, with intervals.

        The scenario sets parts to new `amounts` (closed parts make room in proportion), then moves
        the amount `move` from `source` to `target`, then multiplies every part by `scale`. A source
        or target that is left out means all the other parts of its composition, in proportion.

        An ordinal response has a row for each level's probability. `outside` marks extrapolation,
        `attrs["outside"]` explains it, and `attrs["amounts"]` holds the scenario.
        """
        change = scenarios.Change(amounts, move, source, target, scale)
        return self._naming_group(scenarios.what_if(self, start, change), start)

    def survival(
        self, start: Any = None, *, times: Any = None, since: float | None = None, **scenario: Any
    ) -> pd.DataFrame:
        """The chance of being free of the event at `times`: at `start`, in a scenario, and between.

        The scenario's arguments are those of `what_if`. `times` defaults to the event times, or a
        hundred of them. With `since`, the curves are of those still free of the event at that time.
        The hazard stratum is that of `start`, or the commonest: `attrs["stratum"]` names it.
        """
        table = survival_table(self, start, scenarios.Change.of(scenario), times, since)
        return self._naming_group(table, start)

    def reallocation(
        self,
        parts: Any = None,
        source: str | None = None,
        moves: Sequence[float] | None = None,
        start: Any = None,
        level: Any = None,
    ) -> pd.DataFrame:
        """The outcome as an amount is `moved` into each of `parts` (by default, each part).

        It comes from `source`, or from all the other parts in proportion; a negative amount goes
        the other way. `moves` defaults to a grid over the usual variation, short of any zero.
        """
        table = paths.all_reallocations(self, parts, source, moves, start, level)
        return self._naming_group(table, start)

    def substitutions(
        self, amounts: Any = None, parts: Any = None, start: Any = None, level: Any = None
    ) -> pd.DataFrame:
        """The effect of moving each of `amounts` from every part to every other, or among `parts`.

        The index is (source, target, amount), and `attrs["measure"]` says what the estimates are,
        as in `effects`. A move that would use up a part has NaN; `outside` marks extrapolation.
        By default the amount is a round one that every part can spare.
        """
        return self._naming_group(substitutions(self, amounts, parts, start, level), start)

    def substitution_table(
        self, amounts: Any = None, parts: Any = None, start: Any = None, level: Any = None
    ) -> "PrintedTable":
        """`substitutions` as a paper prints them, to show or to `export`."""
        from ..export.printed import PrintedTable
        from ..export.regression.substitution_table import substitution_table

        return PrintedTable.of(substitution_table(self, amounts, parts, start, level), self)

    def optimum(
        self, goal: str = "min", share: float = SHARE, start: Any = None, level: Any = None
    ) -> Optimum:
        """The composition with the lowest or, for `goal="max"`, the highest expected outcome.

        It is never extrapolated: it is the best of all averages of at least a `share` of the rows.
        Covariates and other compositions stay as they are in `start`.
        """
        return Optimum(OptimumSearch.of(self, goal, share, start, level))

    def effect_curves(
        self, terms: Any = None, start: Any = None, level: Any = None
    ) -> pd.DataFrame:
        """The outcome as each of `terms` (by default, all balances and the total) changes alone.

        `factor` multiplies the balance's ratio, or every part, from `start`.
        """
        return self._naming_group(paths.all_effect_curves(self, terms, start, level), start, False)

    # Checks of the model, and descriptions of the rows

    def diagnostics(self) -> pd.DataFrame:
        """Every check that suits the family: whether it raises a `concern`, and its `finding`."""
        return findings.as_table(Diagnosis.of(self))

    def residuals(self, seed: int = 0) -> pd.DataFrame:
        """Each row's fitted value and residuals: response, pearson, deviance, working, quantile.

        Quantile residuals are standard normal if the model is right; for a discrete response they
        are random, and `seed` fixes them. An ordinal response is scored by its rank, from 1.
        """
        if not isinstance(seed, Integral) or seed < 0:
            raise CodaError(f"The seed must be a whole number from 0 up, not {seed!r}.")
        return check_data.residuals(Diagnosis(self.nested, seed) if seed else Diagnosis.of(self))

    def influence(self) -> pd.DataFrame:
        """Each row's `leverage`, `std_residual` and `cooks_distance`.

        `shift` is the most that leaving the row out moves any combination of the estimates, in
        model-based standard errors. `position` is what `refit(exclude=...)` takes.
        """
        return check_data.influence(Diagnosis.of(self))

    def robustness_weights(self) -> pd.Series:
        """Each row's weight in MM regression: near 1 if it fits, and 0 if it is far off."""
        return outliers.weight_table(self.nested)

    def dfbeta(self) -> pd.DataFrame:
        """Rows × terms: each estimate less what it would be without the row, to one Newton step."""
        values = changes(self.nested.main, self.main.weights)
        return pd.DataFrame(values, self.sample.index, list(self.main.terms["term"]))

    def calibration(self) -> pd.DataFrame:
        """The mean `observed` response, with its interval, in tenths of the `predicted` one.

        An ordinal response has an `outcome` for each cut: lying above that level.
        """
        critical = self.main.reference.critical(self.main.confidence)
        return pd.DataFrame(check_data.calibration(Diagnosis.of(self), critical))

    def partial_residuals(self, term: str | None = None) -> pd.DataFrame:
        """Each row's `value` of a term, the term's `component`, and that plus the residual.

        `term` is a balance (by default y1), "t" or a numeric covariate, by index or label.
        """
        return partial.Partial.of(self, _term(term)).table()

    def overdispersion(self) -> pd.DataFrame:
        """Pearson's χ² of counts, its `ratio` to the df, and the zeros seen and expected.

        The verdicts rest on `tempered_ratio`, in which rows that expect few events count little.
        """
        return pd.DataFrame([check_data.overdispersion(Diagnosis.of(self))], index=[self.family])

    def proportional_odds(self) -> pd.DataFrame:
        """Brant's test that slopes are the same at every cut: `overall`, then for each term.

        Beside the model's `estimate` stands the slope of a binary model at each cut.
        """
        return check_data.proportional_odds(Diagnosis.of(self), self.main)

    def proportional_hazards(self) -> pd.DataFrame:
        """The score test that hazard ratios do not change over time: `overall`, then by term."""
        return Proportionality.of(self.nested).table(self.main)

    @property
    def concordance(self) -> float:
        """Harrell's C of a Cox model: how often the row at higher risk has the event first."""
        return cox_fit(self.nested, "Concordance").concordance

    def describe(self, by: Any = None) -> SampleDescription:
        """What `cw.describe` gives, Table 1 included, for the rows of this fit."""
        described = SampleDescription(self.fitter, self.spec, by)
        return described if self._focus is None else described.of(self._focus)

    # Charts

    def plot_coefficients(
        self, view: str = "balances", scheffe: bool = False, factor: float = 2
    ) -> "Chart":
        """Estimates with ordinary and Scheffé intervals, of which `scheffe` stresses the latter.

        `view` is "balances", "effects" (per `factor`), "log_contrast", "pivot" or "classical".
        """
        plot = readings.reading_plot(self.as_explored(scheffe), view, checked_factor(factor))
        return plot.chart()

    def plot_pairwise(self, factor: float = 2) -> "Chart":
        """`pairwise` as a heat map, of at most 30 parts: those at both ends of the log-contrast.

        One star marks a clear effect for a pair chosen beforehand; two, for one picked from it.
        """
        return pairwise.pairwise_plot(self.of(self.focus), checked_factor(factor)).chart()

    def plot_totals(self, subset: Sequence[str] | None = None) -> "Chart":
        """`compare_totals` on one axis."""
        analyses = comparing.with_each_total(self, subset)
        return comparison.comparison_plot(analyses, "Coefficients under each total").chart()

    def plot_comparison(self, other: "Result | Mapping[str, Result]") -> "Chart":
        """`compare` on one axis. The analyses must share their response and link."""
        analyses = comparing.named(self, other)
        if not all(comparing.same_scale(self, each) for each in analyses.values()):
            raise CodaError(
                "These coefficients are in different units, because the responses or links differ, "
                "so they cannot share an axis. Use plot_coefficients() on each, or compare()."
            )
        return comparison.comparison_plot(analyses, "Coefficients").chart()

    def plot_reallocation(
        self, parts: Any = None, source: Any = None, start: Any = None, level: Any = None
    ) -> "Chart":
        """`reallocation`, dashed beyond the data. Of many parts, by default the 12 strongest."""
        own = scenarios.owner_of(self, [parts, source])
        outcome, origin = Outcome.of(own, level), Start.of(own, start)
        return curves.reallocation_plot(outcome, origin, parts, source).chart()

    def plot_substitutions(
        self, amounts: Any = None, parts: Any = None, start: Any = None, level: Any = None
    ) -> "Chart":
        """`substitutions` as a grid of curves. Of many parts, by default the 6 strongest."""
        own = scenarios.owner_of(self, [parts])
        return substitution_plot(
            Outcome.of(own, level), Start.of(own, start), parts, amounts
        ).chart()

    def plot_effect_curves(
        self, terms: Any = None, start: Any = None, level: Any = None
    ) -> "Chart":
        """`effect_curves`, dashed beyond the data. Of many, by default the first 11 and t."""
        own = paths.owner_of_terms(self, terms)
        outcome, origin = Outcome.of(own, level), Start.of(own, start)
        return curves.effect_curves_plot(outcome, origin, terms).chart()

    def plot_survival(
        self, start: Any = None, *, since: float | None = None, **scenario: Any
    ) -> "Chart":
        """`survival` as curves with their intervals."""
        table = self.survival(start, since=since, **scenario)
        return survival.table_plot(self, table).chart()

    def plot_diagnostics(self, points: bool = True) -> "Chart":
        """Residuals, Q–Q, leverage and calibration. `points=False` shows groups, and no row."""
        return checks.diagnostics(self, flag("points", points))

    def plot_influence(self) -> "Chart":
        """Cook's distance of each row."""
        return checks.influence(self)

    def plot_robustness_weights(self) -> "Chart":
        """Each row's weight in MM regression."""
        return checks.weights(self)

    def plot_calibration(self) -> "Chart":
        """`calibration` as a chart."""
        return checks.calibration(self)

    def plot_partial_residuals(self, term: str | None = None) -> "Chart":
        """`partial_residuals` as a chart, with the fitted line and the means of groups of rows."""
        return checks.partial_residuals(self, _term(term))

    def plot_overdispersion(self) -> "Chart":
        """The variance seen and the variance expected, in groups along the fitted value."""
        return checks.dispersion(self)

    def plot_proportional_odds(self, term: str | None = None) -> "Chart":
        """One term's slope at each cut of an ordinal response; by default y1's."""
        return checks.slopes(self, _term(term))

    def plot_proportional_hazards(self, term: str | None = None) -> "Chart":
        """One term's log hazard ratio in each period of follow-up; by default y1's."""
        return survival.term_drift_plot(self, _term(term)).chart()

    def plot_random_intercepts(self) -> "Chart":
        """`random_intercepts` in order of size."""
        return intercepts_plot(self).chart()

    def plot_ternary(
        self,
        corners: Sequence[Any] | None = None,
        centred: bool | None = None,
        points: bool = True,
        *,
        colour: Any = None,
    ) -> "Chart":
        """The rows over the fitted surface, both coloured by the response; or by `colour` alone.

        `corners` are three parts or lists of parts: by default, the partition's first three
        groups. `centred` moves the data's centre to the middle: by default, if a corner's share is
        tiny. `points=False` shows the surface, and no row.
        """
        if flag("points", points):
            return super().plot_ternary(corners, centred, colour=colour)
        return surface_plot(self, *self._triangle(corners, centred)).chart()

    # Handing it on

    def to_statsmodels(self) -> Any:
        """The main model as a statsmodels results object, with the same standard errors."""
        from ..export.regression.handover import statsmodels_results

        return statsmodels_results(self.whole())

    def __reduce__(self) -> tuple[Any, ...]:
        return *reduced(self), {"_focus": self._focus, "_group": self._group, "_scope": self._scope}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes, and a copy made as a pickle is would lose columns

    def _naming_group(
        self, table: pd.DataFrame, start: Any = None, moves: bool = True
    ) -> pd.DataFrame:
        """A column `where` names the moderator's group, and `scope` what a scenario `moves`."""
        if moves and self.scope:
            table["scope"] = self.scope
        if self.moderator is not None:
            table["where"] = Start.of(self, start).group_label
        return table

    def _of_each_reading(self, table: Callable[["Result"], pd.DataFrame]) -> pd.DataFrame:
        return joined([table(each) for each in self.each_reading()])


def _term(term: Any) -> str | None:
    if term is not None and not pd.api.types.is_scalar(term):
        raise CodaError(f"term= takes the name of one term, such as 'y1', not {term!r:.60}.")
    return None if term is None else str(term)
