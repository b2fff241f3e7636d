"""The columns of coefficient and test tables: brief on a screen, and in full for print."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ..table import (
    AS_GIVEN,
    COUNT,
    ESTIMATE,
    P_VALUE,
    Column,
    Layout,
    by_field,
    decimals,
    digits,
    laid_out,
)
from ..text import level_text
from .evidence import correction, interval, statistic_text

BRIEF_ESTIMATES: Layout = {
    "estimate": ("Estimate", digits(5)),
    "std_error": ("Std. error", digits(4)),
    "interval": ("{level} interval", AS_GIVEN),
    "p_value": ("p", P_VALUE),
    "p_robust": ("Robust p", P_VALUE),
    "scheffe_interval": ("Scheffé", AS_GIVEN),
}
# The columns of Table 2 in Coenders et al. (2017) come first.
FULL_ESTIMATES: Layout = {
    "estimate": ("Estimate", ESTIMATE),
    "std_error": ("Std. error", ESTIMATE),
    "statistic": ("Estimate / Std. error", decimals(3)),
    "p_value": ("p-value", P_VALUE),
    "ci_low": ("Lower {level}", ESTIMATE),
    "ci_high": ("Upper {level}", ESTIMATE),
    "p_scheffe": ("Scheffé p-value", P_VALUE),
    "p_robust": ("Robust p-value", P_VALUE),
    "verdict": ("Clear effect?", None),
}
BRIEF_TESTS: Layout = {
    "answer": ("Answer", None),
    "pillai": ("Pillai", digits(3)),
    "statistic_text": ("Test", AS_GIVEN),
    "p_value": ("p", P_VALUE),
    "p_robust": ("Robust p", P_VALUE),
    "p_shares": ("p, shares", P_VALUE),
    "p_total": ("p, total", P_VALUE),
    "correction": ("p by", AS_GIVEN),
}
FULL_TESTS: Layout = {
    "test": ("Test", None),
    "statistic": ("Statistic", decimals(3)),
    "df": ("d.f.", COUNT),
    "df_resid": ("Residual d.f.", COUNT),
    "p_value": ("p-value", P_VALUE),
    "p_robust": ("Robust p-value", P_VALUE),
    "p_shares": ("p-value, shares", P_VALUE),
    "p_total": ("p-value, total", P_VALUE),
    "answer": ("Answer", None),
}
_TEST_NAMES = {"LR": "Likelihood-ratio χ²", "F": "F", "Pillai": "Pillai F"}
_INTERVALS = {"interval": "ci", "scheffe_interval": "scheffe"}


def estimate_columns(
    terms: Mapping[str, Any], confidence: float, calibrated: bool, layout: Layout
) -> list[Column]:
    """`terms` has the fields of `Result.coefficients`, and perhaps a `verdict`."""
    fields = dict(terms)
    for name, ends in _INTERVALS.items():
        if name in layout and f"{ends}_low" in terms:
            fields[name] = list(map(interval, terms[f"{ends}_low"], terms[f"{ends}_high"]))
    level = level_text(confidence)
    headed = {name: (head.format(level=level), style) for name, (head, style) in layout.items()}
    return _columns(fields, calibrated, headed)


def nested_test_columns(
    tests: Iterable[Mapping[str, Any]], answers: Iterable[str], calibrated: bool, layout: Layout
) -> list[Column]:
    """`tests` are rows of `Result.tests`."""
    fields = by_field(
        {
            **test,
            "answer": answer,
            "test": _test_name(test),
            "statistic_text": statistic_text(test),
            "correction": correction(test),
        }
        for test, answer in zip(tests, answers, strict=True)
    )
    return _columns(fields, calibrated, layout)


def _columns(fields: Mapping[str, Any], calibrated: bool, layout: Layout) -> list[Column]:
    """The textbook's tables have no second opinion."""
    shown = {name: look for name, look in layout.items() if calibrated or name != "p_robust"}
    return laid_out(fields, shown)


def _test_name(test: Mapping[str, Any]) -> str:
    statistic, comma, method = test["kind"].partition(",")
    wald = "Wald χ²" if math.isnan(test["df_resid"]) else "Wald F"
    return _TEST_NAMES.get(statistic, wald) + comma + method
