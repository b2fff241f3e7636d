"""How much the conclusions depend on the values that were put in for zeros."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import CodaError
from ..models.model import Terms
from ..models.nested import Table
from ..models.regression import Regression
from ..models.rivals import FACTORS, Refit
from ..text import capitalised, counted, listing

_SHOWN = ["label", "estimate", "std_error", "p_value", "ci_low", "ci_high"]


@dataclass(frozen=True, eq=False, repr=False)
class ZeroSensitivity:
    """The model refitted with every imputed value multiplied by each of some factors.

    `otherwise` lists, for other ways to treat the zeros, the conclusions that they change.
    """

    terms: dict[float, Terms]
    test_tables: dict[float, Table]
    failed: tuple[float, ...]  # the factors at which the model cannot be fitted
    level: float  # of significance
    varied: str  # in words
    otherwise: dict[str, list[str]]

    @property
    def coefficients(self) -> pd.DataFrame:
        """The estimates, indexed by factor and term."""
        tables = {
            factor: pd.DataFrame({name: terms[name] for name in _SHOWN}, list(terms["term"]))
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
        return _changed_terms(self.terms[1.0], self.terms.values(), self.level)

    @cached_property
    def fragile_tests(self) -> list[str]:
        """The tests that reject at some factors only."""
        return _changed_tests(self.test_tables[1.0], self.test_tables.values(), self.level)

    @property
    def is_steady(self) -> bool:
        """Whether nothing that was tried changes a conclusion."""
        changes = self.fragile_terms, self.fragile_tests, self.failed, *self.otherwise.values()
        return not any(changes)

    @property
    def verdict(self) -> str:
        """What was tried and what it changes, a sentence each."""
        fragile = _in_words(self.terms[1.0], self.fragile_tests, self.fragile_terms)
        at = f" at the {self.level * 100:.3g}% level"
        sentences = [_outcome(self.varied, fragile, at)]
        sentences += [_outcome(how, changed) for how, changed in self.otherwise.items()]
        if self.failed:
            factors = listing(self.failed, quote=False)
            sentences.append(f"The model cannot be fitted at {factors} times.")
        return " ".join(
            [*sentences, "None of this checks that the zeros stand for small amounts at all."]
        )

    def __repr__(self) -> str:
        return f"<ZeroSensitivity: {self.verdict}>"


def zero_sensitivity(result: Regression, factors: Any = None) -> ZeroSensitivity:
    """See `Result.zero_sensitivity`."""
    if not result.rivals.has_unmeasured_values:
        raise CodaError(
            "No value was imputed in this fit, so there is nothing to vary. Fit the data with "
            "their zeros, and pass zeros='censored' or another method."
        )
    wanted = _checked_factors(FACTORS if factors is None else factors)
    refits = {factor: refit for factor in wanted if (refit := result.rivals.refit(factor))}
    return ZeroSensitivity(
        {factor: _terms(result, refit) for factor, refit in refits.items()},
        {factor: refit.tests for factor, refit in refits.items()},
        tuple(factor for factor in wanted if factor not in refits),
        1 - result.spec.confidence,
        result.rivals.describe(max(refits), lowest=min(refits)),
        _otherwise(result),
    )


def _checked_factors(factors: Any) -> list[float]:
    with suppress(TypeError, ValueError):
        wanted = sorted({1.0, *map(float, factors if isinstance(factors, Iterable) else [factors])})
        if all(0 < factor < np.inf for factor in wanted):
            return wanted
    raise CodaError("The factors must be positive numbers, such as [0.1, 0.5, 1.5].")


def _otherwise(result: Regression) -> dict[str, list[str]]:
    if not result.accounting.imputed:
        return {}
    others: dict[str, tuple[Terms, Table]] = {}
    if result.rivals.could_be_censored and (refit := result.rivals.refit("censored")):
        others[result.rivals.describe("censored")] = _terms(result, refit), refit.tests
    with suppress(CodaError):
        complete = Regression(result.fitter, result.spec.replace(zeros="drop"))
        if complete.main.terms["term"] == result.main.terms["term"]:
            how = f"without the {counted(result.n - complete.n, 'row')} with a zero"
            others[how] = complete.main.terms, complete.nested.tests
    fitted, tests, level = result.main.terms, result.nested.tests, 1 - result.spec.confidence
    return {
        how: _in_words(
            fitted, _changed_tests(tests, [its_tests], level), _changed_terms(fitted, [its], level)
        )
        for how, (its, its_tests) in others.items()
    }


def _terms(result: Regression, refit: Refit) -> Terms:
    main = result.main
    names = {name: main.terms[name] for name in ("term", "kind", "key", "label")}
    alone = np.zeros(len(main.weights), np.intp)
    return names | refit.terms(main.name, main.weights, alone, main.confidence)


def _changed_terms(fitted: Terms, others: Iterable[Terms], level: float) -> list[str]:
    findings = [np.sign(each["estimate"]) * (each["p_value"] < level) for each in (fitted, *others)]
    changes = zip(fitted["term"], fitted["kind"], np.ptp(findings, axis=0) > 0, strict=True)
    return [term for term, kind, changed in changes if changed and kind in ("balance", "total")]


def _changed_tests(fitted: Table, others: Iterable[Table], level: float) -> list[str]:
    tables = [fitted, *others]
    return [name for name in fitted if len({each[name]["p_value"] < level for each in tables}) > 1]


def _in_words(fitted: Terms, tests: list[str], terms: list[str]) -> list[str]:
    labels = dict(zip(fitted["term"], fitted["label"], strict=True))
    return [*(f"the {name} test" for name in tests), *(f"'{labels[term]}'" for term in terms)]


def _outcome(how: str, changed: list[str], at: str = "") -> str:
    how = capitalised(how)
    if changed:
        return f"{how}, the conclusion{at} changes for {listing(changed, most=4, quote=False)}."
    return f"{how}, no test, balance or total changes its conclusion{at}."
