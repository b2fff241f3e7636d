"""Tests and intervals in a few words."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..inference.verdicts import Doubt
from ..text import number, p_phrase


def statistic_text(test: Mapping[str, Any]) -> str:
    """`F(4, 209) = 46.2` or `χ²(2) = 18.3`, from a row of `Result.tests`."""
    if np.isnan(test["statistic"]):
        return "not testable"
    df = f"{test['df']:.0f}"
    name = f"χ²({df})" if np.isnan(test["df_resid"]) else f"F({df}, {test['df_resid']:.0f})"
    prefix = "Wald " if test["kind"].startswith("Wald") else ""
    return f"{prefix}{name} = {number(test['statistic'])}"


def correction(test: Mapping[str, Any]) -> str:
    """How a test's p-value departs from the textbook's, if it does."""
    return test["kind"].partition(", ")[2]


def evidence_text(test: Mapping[str, Any], with_second_opinion: bool) -> str:
    """`F(4, 209) = 46.2, p < 0.001; second opinion p = 0.002`."""
    method = f" [{correction(test)}]" if correction(test) else ""
    second = f"; second opinion {p_phrase(test['p_robust'])}" if with_second_opinion else ""
    return f"{statistic_text(test)}, {p_phrase(test['p_value'])}{method}{second}"


def doubt_text(test: Mapping[str, Any], doubt: Doubt) -> str:
    """The evidence for an "Unclear": both p-values, the reason, and a remedy."""
    return f"{evidence_text(test, not doubt.of_variance)}, but {doubt.finding}. {doubt}"


def interval(low: float, high: float) -> str:
    """`14.7 to 23.8`, or nothing if there is no interval."""
    return "" if np.isnan(low) else f"{number(low)} to {number(high)}"
