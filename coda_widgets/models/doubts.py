"""Why a small p-value may still not be a "Yes": the variance, the zeros, or evenness."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.zeros.replacement import replacing_with
from ..design.inputs import Inputs
from ..design.terms import Size, named
from ..errors import CodaError, Remedy
from ..inference.verdicts import (
    NO_EVIDENCE,
    SECOND_OPINION,
    UNCLEAR,
    YES,
    Doubt,
    second_opinion_doubt,
    verdicts,
)
from ..text import p_phrase
from .evenness import evenness_doubt, rows_to_judge, sizes_may_be_evenness
from .model import Terms
from .nested import NestedModels
from .rivals import Rivals

OF_EXACT_FIT = Doubt(
    "the model fits exactly",
    "With no noise to compare with, mere rounding looks like an effect.",
    "Check whether the response was computed from the predictors.",
)


@dataclass(frozen=True)
class Verdict:
    """The `answer` to a test's question, and the `doubt` behind an "Unclear"."""

    answer: str
    doubt: Doubt | None = None

    @classmethod
    def of(cls, p_value: float, level: float, find_doubt: Callable[[], Doubt | None]) -> "Verdict":
        if np.isnan(p_value):
            return cls("Cannot be tested")
        if p_value >= level:
            return cls(NO_EVIDENCE)
        doubt = find_doubt()
        return cls(UNCLEAR if doubt else YES, doubt)


@dataclass(frozen=True, eq=False)
class Judge:
    """Gives the verdicts on the models whose `rivals` these are."""

    rivals: Rivals

    @property
    def _nested(self) -> NestedModels:
        return self.rivals.nested

    @property
    def _level(self) -> float:
        return 1 - self.rivals.spec.confidence

    def test(self, name: str) -> Verdict:
        """The verdict on one of the nested tests."""

        def find_doubt() -> Doubt | None:
            if not self._nested.errors.calibrated:
                return None
            if self._nested.fits_exactly:
                return OF_EXACT_FIT
            doubt = self._of_variance(name) or self._of_zeros(name)
            return doubt or self._of_size(name)

        return Verdict.of(self._nested.tests[name]["p_value"], self._level, find_doubt)

    def terms(self, model: str, weights: Floats, terms: Terms, explored: bool) -> dict[str, Any]:
        """The `verdict` on each of `terms`, and a clause with the `doubt` behind any "Unclear".

        `weights` reads the terms off the model. If they were `explored`, Scheffé's p-values count.
        """
        level, dimensions = self._level, np.asarray(terms["searched"] * explored)
        is_searched = dimensions.astype(bool)
        p_value = np.array(np.where(is_searched, terms["p_scheffe"], terms["p_value"]), float)
        second = np.array(
            np.where(is_searched, terms["p_robust_scheffe"], terms["p_robust"]), float
        )
        if not self._nested.errors.calibrated:
            return {"verdict": verdicts(p_value, p_value, level), "doubt": [""] * len(p_value)}
        found, doubts = verdicts(p_value, second, level), [""] * len(p_value)

        def doubt(row: int, text: str) -> None:
            found[row], doubts[row] = UNCLEAR, f"{p_phrase(p_value[row])}, but {text}"

        def rows_with(verdict: str) -> list[int]:
            return [row for row, each in enumerate(found) if each == verdict]

        for row in rows_with(UNCLEAR):
            doubt(row, f"{SECOND_OPINION} {p_phrase(second[row])}")
        for row in rows_with(YES) if self._nested.fits_exactly else ():
            doubt(row, OF_EXACT_FIT.finding)
        for how, rival in self.rivals.for_verdicts().items() if YES in found else ():
            rows = rows_with(YES)
            theirs = rival.terms(model, weights[rows], dimensions[rows], 1 - level)
            for row, estimate, p in zip(rows, theirs["estimate"], theirs["p_value"], strict=True):
                if p >= level:
                    doubt(row, f"{p_phrase(p)} {how}")
                elif estimate * terms["estimate"][row] < 0:
                    doubt(row, f"the effect turns round {how}")
        for row in rows_with(YES):
            if terms["kind"][row] != "total":
                continue
            test = named(terms["scope"][row], terms["composition"][row], "total")
            if of_size := self._of_size(test):
                doubt(row, of_size.finding)
        return {"verdict": found, "doubt": doubts}

    def _of_variance(self, name: str) -> Doubt | None:
        nested = self._nested
        if (p_robust := nested.tests[name]["p_robust"]) < self._level:
            return None
        joint = nested.calibration(nested.main_name).second_opinion(nested.design.tested(name))
        dispersion = nested.main.dispersion if nested.errors.kind == "model" else None
        return second_opinion_doubt(
            joint,
            p_robust,
            self._unit,
            dispersion,
            self._name_of_unit,
            nested.errors.sturdier,
            has_other_families="time" not in nested.family.needs,
        )

    @property
    def _unit(self) -> str:
        if self._nested.sample.clusters is not None:
            return "cluster"
        return "row" if self._nested.sample.groups is None else "group"

    def _name_of_unit(self, position: int) -> str:
        names, clusters = self._nested.sample.names, self._nested.main.scores.clusters
        if clusters is None:
            return str(names[[position]])
        return f"the {self._unit} with {names[clusters == position][:1]}"

    def _of_zeros(self, name: str) -> Doubt | None:
        nested, offer = self._nested, self.rivals.could_be_censored
        for how, rival in self.rivals.for_verdicts().items():
            if (p_value := rival.tests[name]["p_value"]) >= self._level:
                return zeros_doubt(f"{p_phrase(p_value)} {how}", offer)
            if len(tested := nested.design.tested(name)) == 1:
                both = nested.errors.estimates(nested.main), rival.estimates[nested.main_name]
                if np.prod([each.combine(tested).values for each in both]) < 0:
                    return zeros_doubt(f"the effect turns round {how}", offer)
        return None

    def _of_size(self, test: str) -> Doubt | None:
        if not isinstance(size := self._nested.design.factors.get(test), Size):
            return None
        key = ("evenness", test, self._level)
        return self._nested.remember(key, lambda: self._of_evenness(size))

    def _of_evenness(self, size: Size) -> Doubt | None:
        """A total of logs also rises as the shares grow more even. Then the sum must agree."""
        nested, spec = self._nested, self.rivals.spec
        if size.total.kind == "sum" or not _may_be_evenness(nested, size):
            return None
        as_sum = spec.for_composition(size.composition, {"total": "sum"})
        try:
            other = self.rivals.fits.nested(spec.replace(**as_sum))
        except CodaError:
            return evenness_doubt(None, self._level, as_sum)
        turns = _size_slope(nested, size.test) * _size_slope(other, size.test) < 0
        return evenness_doubt(other.tests[size.test]["p_value"], self._level, as_sum, turns=turns)


def zeros_doubt(finding: str, could_be_censored: bool) -> Doubt:
    """The doubt of an answer that changes with the values put in for zeros."""
    reason = "The answer turns on values that were never measured."
    if could_be_censored:
        remedy = Remedy(replacing_with("censored"), {"zeros": "censored"})
        advice = "Estimate the zeros from the other parts, or merge the parts that have them."
        return Doubt(finding, reason, advice, (remedy,))
    return Doubt(finding, reason, "Merge or leave out what has zeros, or measure it better.")


def _size_slope(nested: NestedModels, test: str) -> float:
    place = nested.design.places[nested.design.factors[test]]
    return float(nested.errors.estimates(nested.main).values[place][0])


def _may_be_evenness(nested: NestedModels, size: Size) -> bool:
    sizeless = nested.fits[nested.hierarchy.against[size.test]]
    rows: Any = rows_to_judge(len(sizeless.scores))
    inputs, own = Inputs.of(nested.sample)[rows], (size.composition, size.scope)
    sizes = [inputs.scoped_log_parts(*own).mean(axis=1), inputs.scoped_log_sums(*own)]
    given, residuals = sizeless.columns.matrix(rows), sizeless.derivatives(rows)[0]
    return sizes_may_be_evenness(np.column_stack(sizes), given, residuals)
