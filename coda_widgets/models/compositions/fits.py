"""The solutions found so far for one table, so that a change of partition refits nothing."""

from dataclasses import replace
from functools import partial

import pandas as pd

from ...cache import LruCache
from ...data.sample import sample_key
from ...design.columns import CollinearError
from ..failures import collinear_error
from ..rivals import Variant
from ..sample_fits import Progress, SampleFits, TableFits
from .matrix import fit_matrix
from .pairing import scalar_obstacle
from .problem import Problem
from .roles import check_roles
from .scalar import fit_scalar
from .solution import Solution
from .spec import RESPONSE, CompositionsSpec

_CACHED_BYTES = 256e6


class CompositionsFits(TableFits):
    """The samples drawn from one table, and their recent solutions."""

    def __init__(self, table: pd.DataFrame, progress: Progress | None = None) -> None:
        super().__init__(table, progress)
        self._solutions: LruCache[Solution] = LruCache(12, _CACHED_BYTES, _bytes)

    def solve(self, spec: CompositionsSpec) -> Solution:
        def solve() -> Solution:
            check_roles(spec)
            fits = self.of_sample(spec)
            self.report(f"Fitting the {spec.model} model to {len(fits.sample):,} rows…")
            return _solve(fits, spec)

        key = sample_key(spec), spec.model, spec.response_total, spec.totals
        return self._solutions.get(key, solve)

    def rival(self, spec: CompositionsSpec, variant: Variant) -> Solution:
        """The same model with another method for zeros, or a factor on the imputed values."""
        if isinstance(variant, str):
            return self.solve(spec.replace(zeros=variant))
        sample = self.solve(spec).problem.sample
        scaled = {
            name: x.with_imputed_times(variant) for name, x in sample.all_compositions.items()
        }
        sample = replace(sample, response=scaled.pop(RESPONSE), compositions=scaled)
        return _solve(SampleFits(self.table, sample), spec)


def _solve(fits: SampleFits, spec: CompositionsSpec) -> Solution:
    if spec.model == "scalar" and (obstacle := scalar_obstacle(spec)):
        raise obstacle
    problem = Problem.of(fits.sample, spec, fits.totals(spec))
    if spec.model == "scalar":
        return fit_scalar(problem)
    try:
        return fit_matrix(problem, partial(fits.columns, problem.design, problem.design))
    except CollinearError as failure:
        raise collinear_error(failure, spec) from None


def _bytes(solution: Solution) -> int:
    """Roughly: the log parts and columns that it keeps alive, and two sets of residuals."""
    rows, coordinates = solution.residuals.shape
    return 8 * rows * (3 * coordinates + 2 * solution.problem.design.width)
