"""Why a small p-value may still not be a "Yes": the variance, the zeros, or evenness."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, scattered
from ..data.zeros.replacement import replacing_with
from ..errors import CodaError, Remedy
from ..geometry.totals import log_sum
from ..text import p_phrase
from .inference.verdicts import (
    NO_EVIDENCE,
    SECOND_OPINION,
    UNCLEAR,
    YES,
    Doubt,
    second_opinion_doubt,
    verdicts,
)
from .model import Model, Terms
from .nested import Nested
from .sensitivity import RIVALS_OF_CENSORED, rival_fits

if TYPE_CHECKING:
    from .result import Result

_ROWS_TO_JUDGE_EVENNESS = 5_000
# Shares of the variance that a total adds to the balances, which its sum does not account for.
_SOME_EVENNESS, _MOSTLY_EVENNESS = 0.05, 0.5
_DOUBTS_OF_SIZE: WeakKeyDictionary[Nested, dict[float, Doubt | None]] = WeakKeyDictionary()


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


def judge_test(result: "Result", name: str) -> Verdict:
    """The verdict on one of the nested tests."""

    def find_doubt() -> Doubt | None:
        if not result.nested.errors.calibrated:
            return None
        doubt = _of_variance(result, name) or _of_zeros(result, name)
        return doubt or (_of_size(result) if name == "total" else None)

    return Verdict.of(result.nested.tests[name]["p_value"], 1 - result.spec.confidence, find_doubt)


def judge_terms(
    result: "Result", model: Model, weights: Floats, terms: Terms, explored: bool
) -> Terms:
    """The `verdict` on each of `terms`, and a clause with the `doubt` behind any "Unclear".

    `weights` reads the terms off the features. If they were `explored`, Scheffé's p-values count.
    """
    level, nested = 1 - result.spec.confidence, result.nested
    dimensions = np.array([nested.searched(kind) if explored else 0 for kind in terms["kind"]])
    p_value: Floats = np.where(dimensions, terms["p_scheffe"], terms["p_value"])
    second: Floats = np.where(dimensions, terms["p_robust_scheffe"], terms["p_robust"])
    if not nested.errors.calibrated:
        return {"verdict": verdicts(p_value, p_value, level), "doubt": [""] * len(p_value)}
    found, doubts = verdicts(p_value, second, level), [""] * len(p_value)

    def doubt(row: int, text: str) -> None:
        found[row], doubts[row] = UNCLEAR, f"{p_phrase(p_value[row])}, but {text}"

    for row in np.flatnonzero(np.equal(found, UNCLEAR)).tolist():
        doubt(row, f"{SECOND_OPINION} {p_phrase(second[row])}")
    for how, rival in rival_fits(result).items() if YES in found else ():
        rows = np.flatnonzero(np.equal(found, YES))
        theirs = rival.terms(model.name, weights[rows], dimensions[rows], result.spec.confidence)
        numbers = zip(rows.tolist(), theirs["estimate"], theirs["p_value"], strict=True)
        for row, estimate, p in numbers:
            if p >= level:
                doubt(row, f"{p_phrase(p)} {how}")
            elif estimate * terms["estimate"][row] < 0:
                doubt(row, f"the effect turns round {how}")
    for row, kind in enumerate(terms["kind"]):
        if kind == "total" and found[row] == YES and (of_size := _of_size(result)):
            doubt(row, of_size.finding)
    return {"verdict": found, "doubt": doubts}


def _of_variance(result: "Result", name: str) -> Doubt | None:
    nested = result.nested
    if (p_robust := nested.tests[name]["p_robust"]) < 1 - result.spec.confidence:
        return None
    joint = nested.calibration(nested.main_name).second_opinion(nested.tested(name))
    unit = "row" if result.sample.clusters is None else "cluster"
    dispersion = nested.main.dispersion if nested.errors.kind == "model" else None
    return second_opinion_doubt(joint, p_robust, unit, dispersion)


def _of_zeros(result: "Result", name: str) -> Doubt | None:
    level, nested = 1 - result.spec.confidence, result.nested
    for how, rival in rival_fits(result).items():
        if (p_value := rival.tests[name]["p_value"]) >= level:
            return zeros_doubt(f"{p_phrase(p_value)} {how}", result.spec.zeros)
        if len(tested := nested.tested(name)) == 1:
            both = result.main.estimates, rival.estimates[nested.main_name]
            if np.prod([each.combine(tested).values for each in both]) < 0:
                return zeros_doubt(f"the effect turns round {how}", result.spec.zeros)
    return None


def zeros_doubt(finding: str, method: str | None) -> Doubt:
    """The doubt of an answer that changes with the values put in for zeros."""
    reason = "The answer turns on values that were never measured."
    if method in RIVALS_OF_CENSORED:
        remedy = Remedy(replacing_with("censored"), {"zeros": "censored"})
        advice = "Estimate the zeros from the other parts, or merge the parts that have them."
        return Doubt(finding, reason, advice, (remedy,))
    return Doubt(finding, reason, "Merge or leave out what has zeros, or measure it better.")


def _of_size(result: "Result") -> Doubt | None:
    known, level = _DOUBTS_OF_SIZE.setdefault(result.nested, {}), 1 - result.spec.confidence
    if level not in known:
        known[level] = _of_evenness(result, level)
    return known[level]


def _of_evenness(result: "Result", level: float) -> Doubt | None:
    """A total of logs also rises as the shares grow more even. Then the sum must agree."""
    if result.total.kind not in ("geometric", "subset") or not _may_be_evenness(result.nested):
        return None
    try:
        other = result.fitter.fit(result.spec.replace(total="sum"))
    except CodaError:
        finding = "the sum of the parts does not vary"
    else:
        p_value = other.nested.tests["total"]["p_value"]
        signs = [
            each.main.estimates.combine(each.nested.tested("total")) for each in (result, other)
        ]
        is_opposite = signs[0].values[0] * signs[1].values[0] < 0
        if p_value < level and not is_opposite:
            return None
        finding = f"the sum of the parts gives {p_phrase(p_value)}"
        finding = "the sum of the parts points the other way" if p_value < level else finding
    return Doubt(
        finding,
        "Here this total also measures how even the shares are, which is not size.",
        "If the parts share a unit, use their sum as the total.",
        (Remedy("Use the sum as total", {"total": "sum"}),),
    )


def _may_be_evenness(nested: Nested) -> bool:
    """Whether the total is mostly evenness, or that part of it suits the response better."""
    shares = nested.fits["composition_only"]
    rows: Any = scattered(len(shares.scores), _ROWS_TO_JUDGE_EVENNESS)
    logs = nested.features.log_parts[rows]
    given = shares.problem.columns.with_constant.matrix(rows)
    sizes = np.column_stack([logs.mean(axis=1), log_sum(logs)])
    total, size = (sizes - given @ np.linalg.lstsq(given, sizes)[0]).T
    evenness = total - size * (size @ total) / max(size @ size, 1e-300)
    share = (evenness @ evenness) / max(total @ total, 1e-300)
    if not _SOME_EVENNESS < share < _MOSTLY_EVENNESS:
        return bool(share >= _MOSTLY_EVENNESS)
    residuals = shares.problem.terms(shares.point.parameters, rows).score
    return bool((evenness @ residuals) ** 2 > share * (total @ residuals) ** 2)
