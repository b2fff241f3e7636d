"""How much the conclusions depend on the values that were put in for zeros."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..errors import CodaError
from ..text import listing
from .inference import Estimates
from .model import Terms
from .nested import Nested, Table
from .study import Study

if TYPE_CHECKING:
    from .result import Result

# 1.5 times 65% of a detection limit is nearly the limit itself.
FACTORS = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0, 1.5)
_SHOWN = ["label", "estimate", "std_error", "p_value", "ci_low", "ci_high"]


class _Refit(NamedTuple):
    """What is kept of a refit: small, and enough to read it through any partition."""

    estimates: Estimates
    tests: Table


_REFITS: WeakKeyDictionary[Nested, dict[float, _Refit | None]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, repr=False)
class ZeroSensitivity:
    """The model refitted with every imputed value multiplied by each of some factors."""

    terms: dict[float, Terms]
    test_tables: dict[float, Table]
    failed: tuple[float, ...]  # the factors at which the model cannot be fitted
    level: float  # of significance

    @property
    def coefficients(self) -> pd.DataFrame:
        """The estimates, indexed by factor and term."""
        tables = {
            factor: pd.DataFrame({name: terms[name] for name in _SHOWN}, terms["term"])
            for factor, terms in self.terms.items()
        }
        return pd.concat(tables, names=["factor", "term"])

    @property
    def tests(self) -> pd.DataFrame:
        """The nested tests, indexed by factor and test."""
        tables = {
            factor: pd.DataFrame(list(tests.values()), list(tests))
            for factor, tests in self.test_tables.items()
        }
        return pd.concat(tables, names=["factor", "test"])

    @cached_property
    def fragile_terms(self) -> list[str]:
        """The balances and total whose significance, or significant sign, depends on the factor."""
        fitted = self.terms[1.0]
        findings = np.array(
            [np.sign(t["estimate"]) * (t["p_value"] < self.level) for t in self.terms.values()]
        )
        changes = np.ptp(findings, axis=0) > 0
        return [
            term
            for term, kind, changed in zip(fitted["term"], fitted["kind"], changes, strict=True)
            if changed and kind in ("balance", "total")
        ]

    @cached_property
    def fragile_tests(self) -> list[str]:
        """The tests that reject at some factors only."""
        tables = self.test_tables.values()
        return [
            name
            for name in self.test_tables[1.0]
            if len({tests[name]["p_value"] < self.level for tests in tables}) > 1
        ]

    @property
    def verdict(self) -> str:
        """What changes, in a sentence."""
        span = f"With imputed values {min(self.terms):g} to {max(self.terms):g} times as large"
        labels = dict(zip(self.terms[1.0]["term"], self.terms[1.0]["label"], strict=True))
        fragile = [f"the {name} test" for name in self.fragile_tests]
        fragile += [f"'{labels[term]}'" for term in self.fragile_terms]
        at = f"at the {self.level * 100:.3g}% level"
        text = (
            f"{span}, the conclusion {at} changes for {listing(fragile, most=4, quote=False)}."
            if fragile
            else f"{span}, no test, balance or total changes its conclusion {at}."
        )
        if self.failed:
            text += f" The model cannot be fitted at {listing(self.failed, quote=False)} times."
        return text

    def __repr__(self) -> str:
        return f"<ZeroSensitivity: {self.verdict}>"


def zero_sensitivity(result: "Result", factors: Iterable[Any] | None = None) -> ZeroSensitivity:
    """See `Result.zero_sensitivity`."""
    if not result.accounting.imputed:
        raise CodaError(
            "No value was imputed in this fit, so there is nothing to vary. Fit the data with "
            "their zeros, and pass zeros='multiplicative' or another method."
        )
    wanted = sorted({1.0, *map(float, FACTORS if factors is None else factors)})
    if not all(0 < factor < np.inf for factor in wanted):
        raise CodaError("The factors must be positive numbers, such as [0.1, 0.5, 1.5].")
    nested = result.nested
    known = _REFITS.setdefault(nested, {1.0: _Refit(result.main.estimates, nested.tests)})
    for factor in wanted:
        if factor not in known:
            known[factor] = _refit(result, factor)
    refits = {factor: refit for factor in wanted if (refit := known[factor])}
    return ZeroSensitivity(
        {factor: result.main.terms_of(refit.estimates) for factor, refit in refits.items()},
        {factor: refit.tests for factor, refit in refits.items()},
        tuple(factor for factor in wanted if factor not in refits),
        1 - result.spec.confidence,
    )


def _refit(result: "Result", factor: float) -> _Refit | None:
    def report(text: str) -> None:
        if result.fitter.progress:
            result.fitter.progress(f"Refitting with imputed values × {factor:g}…")

    composition = result.sample.composition.with_imputed_times(factor)
    study = Study(result.fitter.table, result.spec, replace(result.sample, composition=composition))
    try:
        nested = study.nested(result.spec, report)
    except CodaError:
        return None
    return _Refit(nested.errors.estimates(nested.main), nested.tests)
