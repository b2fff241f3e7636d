"""What `fit` returns."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.accounting import Accounting
from ..data.sample import Sample
from ..errors import Caution, CodaError
from ..geometry.edits import with_parts
from ..geometry.sbp import SBP
from ..geometry.totals import Total
from ..spec import Spec, column_names
from . import advice
from .diagnostics.methods import Diagnostics
from .doubts import Verdict, judge_terms, judge_test
from .effects.methods import Interpretation
from .exportable import Exportable
from .idle import refuse_idle
from .model import Model, Terms
from .nested import Nested
from .prediction import predict
from .sensitivity import ZeroSensitivity, zero_sensitivity
from .study import Study
from .summary import Summary, summarise

if TYPE_CHECKING:
    from .fitter import Fitter


class Result(Diagnostics, Interpretation, Exportable):
    """A fitted analysis. It never changes: `with_sbp` and `refit` give a new one.

    `family` and `total` are those in use, also where `spec` left the choice to "auto".
    """

    export_kind = "regression"

    def __init__(
        self, fitter: "Fitter", spec: Spec, sbp: SBP, study: Study, nested: Nested
    ) -> None:
        self.fitter = fitter
        self.spec = spec
        self.sbp = sbp
        self.nested = nested
        self._study = study
        self.sample: Sample = study.sample
        self.accounting: Accounting = study.sample.accounting
        self.parts: tuple[str, ...] = study.sample.composition.parts
        self.family: str = nested.family.name
        self.total: Total = nested.total
        self.models = {name: Model(name, nested, sbp, spec.confidence) for name in nested.fits}
        self.main: Model = self.models[nested.main_name]

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self.sample)

    @cached_property
    def terms(self) -> Terms:
        """`coefficients` as plain lists and arrays, with each term's `verdict` and any `doubt`."""
        return self.judged(self.main.terms, self.main.weights)

    def judged(self, terms: Terms, weights: Floats, model: Model | None = None) -> Terms:
        """`terms`, which `weights` reads off the features, with a verdict on each."""
        explored = bool(self.spec.explored)
        return terms | judge_terms(self, model or self.main, weights, terms, explored)

    def verdict(self, test: str) -> Verdict:
        """The answer to one of `tests`, and the doubt behind an "Unclear"."""
        return judge_test(self, test)

    def as_explored(self, scheffe: Any = True) -> "Result":
        """If `scheffe`, the same fit with its balances taken as found by exploring."""
        if not isinstance(scheffe, bool | np.bool_):
            raise CodaError("scheffe= takes True or False.")
        return self.refit(explored=True) if scheffe and not self.spec.explored else self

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
        """The main model against null (`global`), and without the `total` or the `composition`."""
        tests = self.nested.tests
        return pd.DataFrame(list(tests.values()), index=pd.Index(list(tests), name="test"))

    @property
    def comparison(self) -> pd.DataFrame:
        """The fit of each nested model."""
        models = self.nested.comparison
        return pd.DataFrame(list(models.values()), index=pd.Index(list(models), name="model"))

    @property
    def coordinates(self) -> pd.DataFrame:
        """The balances and the total of each row used."""
        log_parts = self.sample.composition.log_parts
        balances = log_parts @ self.sbp.contrasts(self.parts)
        table = pd.DataFrame(balances, self.sample.index, list(self.sbp.ids), copy=False)
        if self.total.kind != "none":
            table["t"] = self.total.values(log_parts, self.parts)
        return table

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """The choices and facts behind the numbers, a sentence each."""
        return advice.notes(self._study, self.nested, self.spec)

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        """Reasons to distrust the intervals or tests, with their remedies."""
        return advice.cautions(self.nested)

    def predict(self, new_rows: Any = None, scale: str = "response") -> pd.DataFrame:
        """The expected response, or with `scale="link"` the linear predictor, with its interval.

        `new_rows` is a table, one row as a dict or Series, or None for the rows used. The columns
        are `estimate`, `ci_low` and `ci_high`; for an ordinal response each holds the probability
        of every level. A row with a missing value gives NaN.
        """
        return predict(self.main, self.sample, self.spec, new_rows, scale)

    def with_sbp(self, sbp: Any) -> "Result":
        """The same fit read through another partition of the same parts. Nothing is refitted."""
        spec = self.spec.replace(sbp=sbp)
        return Result(self.fitter, spec, spec.partition(), self._study, self.nested)

    def refit(self, **changes: Any) -> "Result":
        """The analysis with some of `fit`'s arguments changed, reusing the fits that still hold."""
        if "parts" in changes and "sbp" not in changes and self.spec.sbp is not None:
            changes["sbp"] = with_parts(self.spec.sbp, column_names(changes["parts"]))
        spec = self.spec.replace(**changes)
        refuse_idle(spec, self.fitter.table, among=changes)
        return self.fitter.fit(spec)

    def zero_sensitivity(self, factors: Any = None) -> ZeroSensitivity:
        """The estimates and tests with every imputed value 0.01 to 1.5 times as large."""
        return zero_sensitivity(self, factors)

    def summary(self) -> Summary:
        """The coefficients, tests, fit and notes as text, which a notebook shows as tables."""
        return summarise(self)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary().html
