"""Whether a Cox model's hazard ratios stay the same throughout follow-up."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design.terms import Balances, CovariateTerm, Size, Term
from ..errors import Remedy
from ..estimators.cox.events import survival_of
from ..estimators.cox.proportionality import Drift, scaled_residuals
from ..models.hazards import cox_fit, robust_variance
from ..models.model import Model
from ..models.nested import NestedModels
from .groups import Groups

_PERIODS = 8


class Proportionality:
    """R's `cox.zph`. Unless inference is the textbook's, it allows for the design and size."""

    def __init__(self, nested: NestedModels) -> None:
        self.nested, self.fit = nested, cox_fit(nested, "The check of proportional hazards")
        variance = robust_variance(nested) if nested.errors.calibrated else None
        self._drift = Drift.of(self.fit, variance)
        # A model with drift has twice the parameters to overfit with.
        is_corrected = nested.errors.calibrated and variance is None
        self._inflation = self.fit.inflation**2 if is_corrected else 1.0

    @classmethod
    def of(cls, nested: NestedModels) -> "Proportionality":
        return nested.remember("proportionality", lambda: cls(nested))

    @cached_property
    def overall(self) -> tuple[float, int, float]:
        """χ², its degrees of freedom and p, for all terms at once."""
        return self._test(np.eye(self.fit.n_coefficients))

    @property
    def clearest(self) -> tuple[str, tuple[Remedy, ...]]:
        """The term that drifts most clearly, in words; and for a category, strata as the remedy."""
        tests = self._of_terms()
        term = min(tests, key=lambda each: (tests[each][2], -tests[each][0]))
        sample = self.fit.sample
        if isinstance(term, Balances | Size):
            kind = "balances" if isinstance(term, Balances) else "total"
            return f"the {kind}{sample.of_whom(term.composition)}", ()
        if term.aspects:
            return "the products", ()
        name, moderator = getattr(term, "name", ""), self.nested.design.moderator
        is_category = isinstance(term, CovariateTerm) and term.coding.levels
        if not is_category or survival_of(sample).strata is not None:
            return f"'{name}'", ()
        taken = {name, moderator.name if moderator else name}
        others = tuple(each.name for each in sample.covariates if each.name not in taken)
        changes = {"hazard_strata": name, "covariates": others}
        return f"'{name}'", (Remedy(f"Give each {name} its own baseline", changes),)

    def _of_terms(self) -> dict[Term, tuple[float, int, float]]:
        design = self.nested.design
        terms = design.terms[1:]
        columns = self._columns(np.vstack([design.placed(term, term.basis.T) for term in terms]))
        ends = np.cumsum([term.basis.shape[1] for term in terms])[:-1]
        return dict(zip(terms, map(self._test, np.hsplit(columns, ends)), strict=True))

    def table(self, model: Model) -> pd.DataFrame:
        """See `Result.proportional_hazards`."""
        each = [self._test(column[:, None]) for column in self._columns(model.weights).T]
        index = pd.Index(["overall", *model.terms["term"]], name="term")
        table = pd.DataFrame([self.overall, *each], index, ["statistic", "df", "p_value"])
        table.insert(0, "label", ["all terms", *model.terms["label"]])
        return table

    def by_period(self, weights: Floats) -> dict[str, Any]:
        """The coefficient that `weights` reads, in periods with about as many events each."""
        sets, sample = self.fit.hazards.sets, self.fit.sample
        residuals = scaled_residuals(self.fit, weights @ self.fit.problem.columns.to_features)
        times = sets.times[sets.of_events]
        cases = None if sample.frequencies is None else sample.frequencies[sets.events]
        groups = Groups(times, sample.case_weights_or_ones[sets.events], cases, most=_PERIODS)
        return {
            "time": groups.mean(times),
            "estimate": groups.mean(residuals),
            "std_error": groups.std_error(residuals),
        }

    def _columns(self, weights: Floats) -> Floats:
        """The column that each coefficient multiplies, as a combination of the fit's own."""
        return np.linalg.inv(weights @ self.fit.problem.columns.to_features).astype(float)

    def _test(self, directions: Floats) -> tuple[float, int, float]:
        statistic, df = self._drift.chi_square(directions), directions.shape[1]
        return statistic, df, float(special.chdtrc(df, statistic / self._inflation))
