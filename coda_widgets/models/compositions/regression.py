"""A fitted scalar or matrix model, read through its partitions."""

from contextlib import suppress
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...data.given import as_new_rows
from ...data.recoding import recoded
from ...design.inputs import Inputs
from ...errors import Caution, CodaError
from ..idle import refuse_idle
from ..model import as_table, frame_of
from ..rivals import RIVALS_OF_CENSORED, Variant, describe_variant, rival_variants
from . import advice
from .fits import CompositionsFits
from .grid import Grid, matrix_grid
from .matrix import MatrixSolution
from .pairing import scalar_obstacle
from .scalar import ScalarSolution
from .solution import Solution, Test
from .spec import RESPONSE, CompositionsSpec

_RIVALS: WeakKeyDictionary[Solution, dict[Variant, Solution | None]] = WeakKeyDictionary()


class CompositionsRegression:
    """It never changes: `refit` gives another.

    In `compositions`, `partitions` and `totals`, the response's name is empty.
    """

    def __init__(self, fitter: CompositionsFits, spec: CompositionsSpec) -> None:
        self.fitter, self.spec = fitter, spec
        self.names = spec.names(fitter.table)
        self.solution = fitter.solve(spec)
        self.problem = self.solution.problem
        self.sample, self.totals = self.problem.sample, self.problem.totals
        self.compositions = self.sample.all_compositions
        self.model, self.n, self.accounting = spec.model, len(self.sample), self.sample.accounting
        self.partitions = {name: each.partition() for name, each in spec.compositions.items()}
        self.sbp = self.partitions[RESPONSE]
        self.sbps = {name: self.partitions[name] for name in spec.predictors}
        fit = self.solution.fit
        self.sst, self.sse, self.press = fit["sst"], fit["sse"], fit["press"]
        self.r2, self.q2 = fit["r2"], fit["q2"]
        self.r2_total, self.q2_total = fit.get("r2_total"), fit.get("q2_total")

    def term_name(self, name: str) -> str:
        """What people call a predictor, a total or a covariate of `tests`."""
        return self.names(name) if name in self.spec.covariates else name

    @cached_property
    def grid(self) -> Grid | None:
        """The matrix model's coefficients as plain arrays, for where pandas is too slow."""
        return self.grid_of(self.solution)

    def grid_of(self, solution: Solution) -> Grid | None:
        """That of another solution, through the same partitions."""
        if not isinstance(solution, MatrixSolution):
            return None
        return matrix_grid(
            solution, self.partitions, self.spec.confidence, self.is_calibrated, self.names
        )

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
        predictors, columns = self.spec.predictors, np.arange(self.problem.design.width)
        rows = [row for name in predictors for row in columns[self.problem.columns_of(name)]]
        pairs = [(name, part) for name, parts in predictors.items() for part in parts]
        index = pd.MultiIndex.from_tuples(pairs, names=["predictor", "part"])
        return pd.DataFrame(self.to_clr[rows], index, list(self.spec.response))

    @cached_property
    def to_clr(self) -> Floats:
        """The slopes from the design's columns to the response's centred log-ratios."""
        return self.solution.coefficients[:, self.problem.shares] @ self.problem.contrasts.T

    @property
    def intercept(self) -> pd.Series:
        """The shares expected where predictors have equal shares, and all other terms are zero."""
        shares = self.problem.shares_at(self.solution.coefficients[0])
        return pd.Series(shares, list(self.spec.response), name="intercept")

    @property
    def tests(self) -> pd.DataFrame:
        """Whether each predictor's shares, each total and each covariate matter, given the rest.

        With a response total, `p_shares` and `p_total` test the two aspects of the response apart.
        """
        return frame_of(self.test_rows, "term")

    @cached_property
    def test_rows(self) -> dict[str, Test]:
        """`tests` as plain dicts."""
        return self.solution.tests(self.is_calibrated)

    @property
    def is_calibrated(self) -> bool:
        return self.spec.inference == "calibrated"

    @cached_property
    def rivals(self) -> dict[str, Solution]:
        """The solutions under other treatments of zeros, which a "Yes" must survive."""
        variants = (
            rival_variants(self.spec.zeros in RIVALS_OF_CENSORED) if self.accounting.imputed else []
        )
        found = {describe_variant(each): self._rival(each) for each in variants}
        return {how: solution for how, solution in found.items() if solution}

    def _rival(self, variant: Variant) -> Solution | None:
        known = _RIVALS.setdefault(self.solution, {})
        if variant not in known:
            try:
                known[variant] = self.fitter.rival(self.spec, variant)
            except CodaError:
                known[variant] = None
        return known[variant]

    @property
    def pairing(self) -> pd.DataFrame:
        """The parts that the scalar model pairs, a row for each part of the response."""
        if obstacle := scalar_obstacle(self.spec):
            raise obstacle
        index = pd.Index(self.spec.response, name="response part")
        return pd.DataFrame(dict(self.spec.predictors), index)

    def new_inputs(self, new_rows: Any) -> tuple[Inputs, pd.Index]:
        """A table, or one row as a dict or Series, prepared as the sample was; and its index."""
        table = recoded(as_new_rows(new_rows, self.spec.columns), self.spec)
        return Inputs.of_new_rows(self.sample, table), table.index

    @property
    def observed(self) -> pd.DataFrame:
        """The response's shares in the rows used, summing to 1."""
        return self.as_shares(self.problem.observed())

    @property
    def fitted(self) -> pd.DataFrame:
        """The fitted shares, summing to 1."""
        return self.as_shares(self.problem.observed() - self.solution.residuals)

    @property
    def loo_predicted(self) -> pd.DataFrame:
        """Each row's shares as predicted by a fit to all the other rows, or other clusters."""
        return self.as_shares(self.problem.observed() - self.solution.loo_residuals)

    @property
    def residuals(self) -> pd.DataFrame:
        """Observed ⊖ fitted, as shares: equal shares mean a perfect fit."""
        return self.as_shares(self.solution.residuals)

    @property
    def residual_distances(self) -> pd.Series:
        """The Aitchison distance of each row's observed shares from its fitted ones."""
        distances = np.linalg.norm(self.solution.residuals[:, self.problem.shares], axis=1)
        return pd.Series(distances, self.sample.index, name="distance")

    def predict(self, new_rows: Any = None, scale: str = "shares") -> pd.DataFrame:
        """The predicted "shares", "coordinates" (y1…, t) or, given a response total, "amounts".

        `new_rows` is a table, one row as a dict or Series, or None for the rows used. A row with a
        missing value gives NaN.
        """
        problem, index, parts = self.problem, self.sample.index, self.spec.response
        if scale not in ("shares", "coordinates", "amounts"):
            raise CodaError(
                f"There is no scale '{scale}'. Use 'shares', 'coordinates' or 'amounts'."
            )
        if scale == "amounts" and not problem.has_total:
            raise CodaError("Amounts need a size: fit the matrix model with a response_total.")
        inputs, index = (problem.inputs, index) if new_rows is None else self.new_inputs(new_rows)
        values = self.solution.predict(inputs)
        if scale == "shares":
            return self.as_shares(values, index)
        logs = values[:, self.problem.shares] @ problem.contrasts.T
        if scale == "amounts":
            amounts = np.exp(self.totals[RESPONSE].matched(logs, parts, values[:, -1]))
            return pd.DataFrame(amounts, index, list(parts), copy=False)
        values[:, self.problem.shares] = logs @ self.sbp.contrasts(parts)
        names = [*self.sbp.ids, "t"] if problem.has_total else list(self.sbp.ids)
        return pd.DataFrame(values, index, names, copy=False)

    @cached_property
    def _both(self) -> dict[str, Solution]:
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
        return frame_of(self.fits, "model")

    @property
    def balance_fit(self) -> pd.DataFrame:
        """R² and Q² of each of the response's balances."""
        r2, q2 = self.solution.fit_along(self.sbp.contrasts(self.spec.response))
        return pd.DataFrame(
            {"label": [x.shown(self.names).label for x in self.sbp.balances], "r2": r2, "q2": q2},
            list(self.sbp.ids),
        )

    @property
    def scalar_test(self) -> dict[str, Any] | None:
        """The test of the scalar model against the matrix model; None unless both apply."""
        matrix = self._both.get("matrix")
        if len(self._both) < 2 or not isinstance(matrix, MatrixSolution):
            return None
        return dict(matrix.scalar_test(self.is_calibrated))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """The choices and facts behind the numbers, a sentence each."""
        return advice.notes(self.solution, self.spec)

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        """Reasons to distrust the numbers, with their remedies."""
        return advice.cautions(self.solution, self.spec)

    def refit(self, **changes: Any) -> Self:
        """The analysis with some arguments changed. A change of partition refits nothing."""
        spec = self.spec.amend(**changes)
        refuse_idle(spec, self.fitter.table, among=changes)
        return type(self)(self.fitter, spec)

    def as_shares(self, coordinates: Floats, index: pd.Index | None = None) -> pd.DataFrame:
        """Values of the response's coordinates as shares; by default, of the rows used."""
        rows = self.sample.index if index is None else index
        shares = self.problem.shares_at(coordinates)
        return pd.DataFrame(shares, rows, list(self.spec.response), copy=False)
