"""What `fit_compositions` returns."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ...api.exportable import Exportable
from ...arrays import Floats
from ...data.composition import Composition
from ...data.recoding import recoded
from ...data.tables import as_new_rows
from ...errors import Caution, CodaError
from ...interpret.summary import Summary
from ..idle import refuse_idle
from ..model import as_table
from ..rivals import RIVALS_OF_CENSORED, Variant, describe_variant, rival_variants
from . import advice, effects
from .answers import answers, judge_test, qualified
from .design import Side
from .matrix import MatrixSolution, fit_matrix
from .pairing import scalar_obstacle
from .sample import CompositionsSample
from .scalar import ScalarSolution, fit_scalar
from .spec import CompositionsSpec
from .terms import Grid, matrix_grid

if TYPE_CHECKING:
    from .fitter import CompositionsFitter

_RIVALS: WeakKeyDictionary[Any, dict[Variant, Any]] = WeakKeyDictionary()


class CompositionsResult(Exportable):
    """A fitted scalar or matrix model. It never changes: `refit` gives a new one.

    `sst`, `sse` and `press` are sums of squared Aitchison distances: from the centre, the fitted
    shares and the leave-one-out predictions. `r2` is 1 − sse/sst and `q2` is 1 − press/sst.
    `r2_total` and `q2_total` are those of the response's total, or None without one.
    """

    export_kind = "compositions"

    def __init__(
        self,
        fitter: "CompositionsFitter",
        spec: CompositionsSpec,
        sample: CompositionsSample,
        solution: Any,
    ) -> None:
        self.fitter, self.spec, self.sample = fitter, spec, sample
        self.solution: ScalarSolution | MatrixSolution = solution
        self.model, self.n, self.accounting = spec.model, len(sample), sample.accounting
        self.sbp = spec.compositions[""].partition()
        self.sbps = {name: spec.compositions[name].partition() for name in spec.predictors}
        fit = self.solution.fit
        self.sst, self.sse, self.press = fit["sst"], fit["sse"], fit["press"]
        self.r2, self.q2 = fit["r2"], fit["q2"]
        self.r2_total, self.q2_total = fit.get("r2_total"), fit.get("q2_total")

    @cached_property
    def grid(self) -> Grid | None:
        """The matrix model's coefficients as plain arrays, for where pandas is too slow."""
        if isinstance(self.solution, ScalarSolution):
            return None
        return matrix_grid(self.solution, self.sbp, self.sbps, self.spec.confidence)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Scalar model: a row a predictor. Matrix model: a row for each (response, term)."""
        if isinstance(self.solution, ScalarSolution):
            terms = self.solution.terms(self.spec.confidence, self.is_calibrated)
            return as_table({k: v for k, v in terms.items() if "scheffe" not in k}, "term")
        assert self.grid is not None
        return self.grid.table()

    @property
    def slopes(self) -> pd.DataFrame:
        """The estimates from each term (rows) to each of the response's balances (columns)."""
        if self.grid is None:
            raise CodaError("The scalar model has one slope a predictor: see `coefficients`.")
        return self.grid.estimates()

    @property
    def clr_slopes(self) -> pd.DataFrame:
        """The slopes from each predictor part's centred log-ratio to each response part's."""
        blocks = effects.clr_slopes(self.solution).values()
        return self._by_part(np.vstack([np.empty((0, len(self.spec.response))), *blocks]))

    @property
    def intercept(self) -> pd.Series:
        """The shares expected where predictors have equal shares, and all other terms are zero."""
        shares = effects.shares(self.solution, self.solution.intercept)
        return pd.Series(shares, list(self.spec.response), name="intercept")

    @property
    def tests(self) -> pd.DataFrame:
        """Whether each predictor's shares, each total and each covariate matter, given the rest.

        With a response total, `p_shares` and `p_total` test the two aspects of the response apart.
        """
        return _table(self.test_rows, "term")

    @cached_property
    def test_rows(self) -> dict[str, dict[str, Any]]:
        """`tests` as plain dicts."""
        return self.solution.tests(self.is_calibrated)

    @property
    def is_calibrated(self) -> bool:
        return self.spec.inference == "calibrated"

    def answers(self) -> pd.DataFrame:
        """Each of `tests` as a `question`, an `answer` and the `evidence` for it."""
        return _table(answers(self), "term")

    @cached_property
    def rivals(self) -> dict[str, Any]:
        """The solutions under other treatments of zeros, which a "Yes" must survive."""
        variants = (
            rival_variants(self.spec.zeros in RIVALS_OF_CENSORED) if self.accounting.imputed else []
        )
        found = {describe_variant(each): self._rival(each) for each in variants}
        return {how: solution for how, solution in found.items() if solution}

    def _rival(self, variant: Variant) -> Any:
        known = _RIVALS.setdefault(self.solution, {})
        if variant not in known:
            try:
                known[variant] = self._solve_with(variant)
            except CodaError:
                known[variant] = None
        return known[variant]

    def _solve_with(self, variant: Variant) -> Any:
        if isinstance(variant, str):
            return self.fitter.fit(self.spec.replace(zeros=variant)).solution

        def scaled(side: Side, composition: Composition) -> Side:
            return replace(side, log_parts=composition.with_imputed_times(variant).log_parts)

        design, sample = self.solution.design, self.sample
        sides = {name: scaled(x, sample.predictors[name]) for name, x in design.predictors.items()}
        solve = fit_scalar if self.model == "scalar" else fit_matrix
        response = scaled(self.solution.response, sample.response)
        return solve(response, replace(design, predictors=sides))

    @property
    def pairing(self) -> pd.DataFrame:
        """The parts that the scalar model pairs, a row for each part of the response."""
        if obstacle := scalar_obstacle(self.spec):
            raise obstacle
        index = pd.Index(self.spec.response, name="response part")
        return pd.DataFrame(dict(self.spec.predictors), index)

    @property
    def readings(self) -> dict[str, str]:
        """Each coefficient of the scalar model as a relative elasticity, in a sentence."""
        if not isinstance(self.solution, ScalarSolution):
            return {}
        spec, betas = self.spec, self.solution.estimates.values
        ending = ", other predictors being equal." if len(betas) > 1 else "."
        return {
            name: qualified(
                effects.reading(name, beta, parts, spec.response) + ending,
                judge_test(self, name),
                self.test_rows[name]["p_value"],
            )
            for (name, parts), beta in zip(spec.predictors.items(), betas, strict=True)
        }

    def elasticities(self, at: Any = None) -> pd.DataFrame:
        """The % change in each response share (columns) for 1% more of a predictor's share (rows).

        That predictor's other shares shrink in proportion, and all totals stay fixed. `at` is one
        row, as a Series or a dict; by default, the centre of the data.
        """
        return self._by_part(effects.elasticities(self.solution, self._row(at)))

    def what_if(self, shares: Mapping[str, float], at: Any = None) -> pd.DataFrame:
        """The response's shares `before` and `after` some predictor parts get these shares.

        Shares are fractions of 1. The rest is as in `elasticities`.
        """
        if not hasattr(shares, "keys"):
            raise CodaError("what_if takes a dict of predictors' parts and their new shares.")
        before = self._row(at)
        rows = np.array([before, effects.with_shares(self.solution, before, shares)])
        predicted = self.solution.intercept + rows @ self.solution.slopes
        return self._shares(predicted, pd.Index(["before", "after"]))

    def _row(self, at: Any) -> Floats:
        if at is None:
            return self.solution.x_means
        if len(table := as_new_rows(at, self.spec.columns)) != 1:
            raise CodaError(f"`at` takes one row, but has {len(table):,}.")
        return self.solution.design.on(table).matrix()[0]

    @property
    def observed(self) -> pd.DataFrame:
        """The response's shares in the rows used, summing to 1."""
        return self._shares(self.solution.response.columns())

    @property
    def fitted(self) -> pd.DataFrame:
        """The fitted shares, summing to 1."""
        return self._shares(self.solution.response.columns() - self.solution.residuals)

    @property
    def loo_predicted(self) -> pd.DataFrame:
        """Each row's shares as predicted by a fit to all the other rows."""
        return self._shares(self.solution.response.columns() - self.solution.loo_residuals)

    @property
    def residuals(self) -> pd.DataFrame:
        """Observed ⊖ fitted, as shares: equal shares mean a perfect fit."""
        return self._shares(self.solution.residuals)

    @property
    def residual_distances(self) -> pd.Series:
        """The Aitchison distance of each row's observed shares from its fitted ones."""
        distances = np.linalg.norm(self.solution.residuals[:, self.solution.shares], axis=1)
        return pd.Series(distances, self.sample.index, name="distance")

    def predict(self, new_rows: Any = None, scale: str = "shares") -> pd.DataFrame:
        """The predicted "shares", "coordinates" (y1…, t) or, given a response total, "amounts".

        `new_rows` is a table, one row as a dict or Series, or None for the rows used. A row with a
        missing value gives NaN.
        """
        design, index, response = self.solution.design, self.sample.index, self.solution.response
        if scale not in ("shares", "coordinates", "amounts"):
            raise CodaError(
                f"There is no scale '{scale}'. Use 'shares', 'coordinates' or 'amounts'."
            )
        if scale == "amounts" and not response.has_total:
            raise CodaError("Amounts need a size: fit the matrix model with a response_total.")
        if new_rows is not None:
            table = recoded(as_new_rows(new_rows, self.spec.columns), self.spec.side())
            design, index = design.on(table), table.index
        values = self.solution.predict(design)
        if scale == "shares":
            return self._shares(values, index)
        logs = values[:, self.solution.shares] @ response.basis.T
        if scale == "amounts":
            amounts = effects.amounts(response, logs, values[:, -1])
            return pd.DataFrame(amounts, index, list(response.parts), copy=False)
        values[:, self.solution.shares] = logs @ self.sbp.contrasts(response.parts)
        return pd.DataFrame(values, index, [*self.sbp.ids, *["t"] * response.has_total], copy=False)

    @cached_property
    def _both(self) -> dict[str, Any]:
        """The solutions of the scalar and the matrix model, as far as they can be had."""
        if not scalar_obstacle(self.spec):
            other = "matrix" if self.model == "scalar" else "scalar"
            with suppress(CodaError):
                both = {self.model: self.solution, other: self.refit(model=other).solution}
                return {name: both[name] for name in ("scalar", "matrix")}
        return {self.model: self.solution}

    @property
    def fits(self) -> dict[str, dict[str, Any]]:
        """`comparison` as plain dicts."""
        return {
            name: {"n_params": each.n_params}
            | {k: each.fit[k] for k in ("sse", "press", "r2", "q2")}
            for name, each in self._both.items()
        }

    @property
    def comparison(self) -> pd.DataFrame:
        """The fit of this model, beside that of the other where both apply."""
        return _table(self.fits, "model")

    @property
    def balance_fit(self) -> pd.DataFrame:
        """R² and Q² of each of the response's balances."""
        r2, q2 = self.solution.fit_along(self.sbp.contrasts(self.spec.response))
        return pd.DataFrame({"label": self.sbp.labels, "r2": r2, "q2": q2}, list(self.sbp.ids))

    @property
    def scalar_test(self) -> dict[str, Any] | None:
        """The test of the scalar model against the matrix model; None unless both apply."""
        return dict(self._both["matrix"].scalar_test) if len(self._both) == 2 else None

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """The choices and facts behind the numbers, a sentence each."""
        return advice.notes(self)

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        """Reasons to distrust the numbers, with their remedies."""
        return advice.cautions(self)

    def refit(self, **changes: Any) -> "CompositionsResult":
        """The analysis with some arguments changed. A change of partition refits nothing."""
        spec = self.spec.amend(**changes)
        refuse_idle(spec, self.fitter.table, among=changes)
        return self.fitter.fit(spec)

    def summary(self) -> Summary:
        """The coefficients, tests, fit and notes as text, which a notebook shows as tables."""
        return advice.summarise(self)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().html

    def _shares(self, columns: Floats, index: pd.Index | None = None) -> pd.DataFrame:
        shares = effects.shares(self.solution, columns)
        rows = self.sample.index if index is None else index
        return pd.DataFrame(shares, rows, list(self.spec.response), copy=False)

    def _by_part(self, values: Floats) -> pd.DataFrame:
        pairs = [(name, part) for name, parts in self.spec.predictors.items() for part in parts]
        index = pd.MultiIndex.from_tuples(pairs, names=["predictor", "part"])
        return pd.DataFrame(values, index, list(self.spec.response))


def _table(rows: dict[str, dict[str, Any]], name: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name=name))
