"""How much the conclusions depend on the values that were put in for zeros."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..data.sample import Sample
from ..errors import CodaError
from ..text import counted, listing
from .inference import Estimates
from .inference.methods import Method
from .model import Terms
from .nested import Nested, Table
from .study import Study

if TYPE_CHECKING:
    from .result import Result

# 1.5 times 65% of a detection limit is nearly the limit itself.
FACTORS = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0, 1.5)
_FACTORS_FOR_VERDICTS = (1.5, 0.1, 0.01)
RIVALS_OF_CENSORED = ("multiplicative", "lrem")  # the other methods for detection limits
_SHOWN = ["label", "estimate", "std_error", "p_value", "ci_low", "ci_high"]

Variant = float | str  # a factor for the imputed values, or another way to treat zeros


@dataclass(frozen=True, eq=False)
class Refit:
    """What is kept of a refit: small, and enough to read it through any partition."""

    estimates: dict[str, Estimates]
    methods: dict[str, Method]
    tests: Table

    @classmethod
    def of(cls, nested: Nested) -> "Refit":
        names = {nested.main_name, "classical"} & nested.fits.keys()
        return cls(
            {name: nested.errors.estimates(nested.fits[name]) for name in names},
            {name: nested.calibration(name).method for name in names},
            nested.tests,
        )

    def terms(self, model: str, weights: Floats, dimensions: Ints, confidence: float) -> Terms:
        """What each row of `weights` reads, as picked from a space of its `dimensions`."""
        estimates, numbers = self.estimates[model].combine(weights), np.empty((3, len(weights)))
        for count in set(dimensions.tolist()):
            rows = dimensions == count
            numbers[:, rows] = self.methods[model].assess(estimates[rows], confidence, count)
        columns = dict(zip(("p_value", "ci_low", "ci_high"), numbers, strict=True))
        return {"estimate": estimates.values, "std_error": estimates.std_error, **columns}


_REFITS: WeakKeyDictionary[Nested, dict[Variant, Refit | None]] = WeakKeyDictionary()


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


def has_unmeasured_values(result: "Result") -> bool:
    """Whether zeros were replaced, or the response has some that lie below a limit."""
    return bool(result.accounting.imputed or result.sample.response_below_limit)


def rival_variants(method: str | None) -> list[Variant]:
    """The other treatments of zeros that a "Yes" must survive."""
    first = ["censored"] if method in RIVALS_OF_CENSORED else []
    return [*first, *_FACTORS_FOR_VERDICTS]


def describe_variant(variant: Variant) -> str:
    if isinstance(variant, str):
        return "with the zeros estimated from the other parts"
    return f"with imputed values {variant:g} times as large"


def rival_fits(result: "Result") -> dict[str, Refit]:
    """The refits that a "Yes" must survive, each under the words that say how it differs."""
    variants: list[Variant] = [max(FACTORS)] if result.sample.response_below_limit else []
    if result.accounting.imputed:
        variants = rival_variants(result.spec.zeros)
    refits = {_describe(result, each): _refit(result, each) for each in variants}
    return {how: refit for how, refit in refits.items() if refit}


def zero_sensitivity(result: "Result", factors: Any = None) -> ZeroSensitivity:
    """See `Result.zero_sensitivity`."""
    if not has_unmeasured_values(result):
        raise CodaError(
            "No value was imputed in this fit, so there is nothing to vary. Fit the data with "
            "their zeros, and pass zeros='censored' or another method."
        )
    wanted = _checked_factors(FACTORS if factors is None else factors)
    refits = {factor: refit for factor in wanted if (refit := _refit(result, factor))}
    return ZeroSensitivity(
        {factor: _terms(result, refit) for factor, refit in refits.items()},
        {factor: refit.tests for factor, refit in refits.items()},
        tuple(factor for factor in wanted if factor not in refits),
        1 - result.spec.confidence,
        _describe(result, max(refits), lowest=min(refits)),
        _otherwise(result),
    )


def _checked_factors(factors: Any) -> list[float]:
    with suppress(TypeError, ValueError):
        wanted = sorted({1.0, *map(float, factors if isinstance(factors, Iterable) else [factors])})
        if all(0 < factor < np.inf for factor in wanted):
            return wanted
    raise CodaError("The factors must be positive numbers, such as [0.1, 0.5, 1.5].")


def _otherwise(result: "Result") -> dict[str, list[str]]:
    if not result.accounting.imputed:
        return {}
    others: dict[str, tuple[Terms, Table]] = {}
    if result.spec.zeros in RIVALS_OF_CENSORED and (refit := _refit(result, "censored")):
        others[_describe(result, "censored")] = _terms(result, refit), refit.tests
    with suppress(CodaError):
        complete = result.fitter.fit(result.spec.replace(zeros="drop"))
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


def _terms(result: "Result", refit: Refit) -> Terms:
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
    how = how[0].upper() + how[1:]
    if changed:
        return f"{how}, the conclusion{at} changes for {listing(changed, most=4, quote=False)}."
    return f"{how}, no test, balance or total changes its conclusion{at}."


def _describe(result: "Result", variant: Variant, lowest: float | None = None) -> str:
    if isinstance(variant, str):
        return describe_variant(variant)
    clauses = []
    if result.accounting.imputed:
        span = f"{variant:g}" if lowest is None else f"{lowest:g} to {variant:g}"
        clauses.append(f"imputed values {span} times as large")
    if (below := result.sample.response_below_limit) and variant > 1:
        zeros = counted(len(below.rows), "zero")
        clauses.append(f"the response's {zeros} raised towards {below.limit:.6g}")
    return f"with {' and '.join(clauses) or 'the values as they are'}"


def _refit(result: "Result", variant: Variant) -> Refit | None:
    """None if the model cannot be fitted that way."""

    def report(text: str) -> None:
        if result.fitter.progress:
            result.fitter.progress(f"Refitting {_describe(result, variant)}…")

    known = _REFITS.setdefault(result.nested, {})
    if variant == 1:
        return Refit.of(result.nested)
    if variant not in known:
        table, spec = result.fitter.table, result.spec
        try:
            if isinstance(variant, str):
                study = Study(table, spec.replace(zeros=variant))
            else:
                study = Study(table, spec, _scaled(result.sample, variant))
            known[variant] = Refit.of(study.nested(spec, report))
        except CodaError:
            known[variant] = None
    return known[variant]


def _scaled(sample: Sample, factor: float) -> Sample:
    """A response's zeros cannot fall. They rise with factors above 1, to their limit at 1.5."""
    response = sample.response
    if (below := sample.response_below_limit) and factor > 1:
        response = response.copy()
        response[below.rows] = below.limit * min(2 * (factor - 1), 1)
    composition = sample.composition.with_imputed_times(factor)
    return replace(sample, composition=composition, response=response)
