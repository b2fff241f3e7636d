"""A total of logs also rises as the shares grow more even, and then need not measure size."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, scattered
from ..data.sample import Sample
from ..errors import Caution, Remedy
from ..geometry.totals import Total, log_sum
from ..inference.verdicts import Doubt
from ..spec import AnalysisSpec
from ..text import p_phrase

_ROWS_TO_JUDGE = 5_000
# Shares of the variance that a total adds to the balances, which its sum does not account for.
_SOME_EVENNESS, _MOSTLY_EVENNESS = 0.05, 0.5


def rows_to_judge(rows: int) -> Ints:
    return scattered(rows, _ROWS_TO_JUDGE)


def may_be_evenness(logs: Floats, given: Floats, residuals: Floats) -> bool:
    """Whether the total is mostly evenness, or that part of it suits the response better.

    `given` are the columns of the model without the total, and `residuals` are that model's.
    """
    sizes = np.column_stack([logs.mean(axis=1), log_sum(logs)])
    return sizes_may_be_evenness(sizes, given, residuals)


def sizes_may_be_evenness(sizes: Floats, given: Floats, residuals: Floats) -> bool:
    """The same, from the columns of the mean log and of the log sum."""
    total, size = (sizes - given @ np.linalg.lstsq(given, sizes)[0]).T
    evenness = total - size * (size @ total) / max(size @ size, 1e-300)
    share = (evenness @ evenness) / max(total @ total, 1e-300)
    if not _SOME_EVENNESS < share < _MOSTLY_EVENNESS:
        return bool(share >= _MOSTLY_EVENNESS)
    return bool(np.square(evenness @ residuals).sum() > share * np.square(total @ residuals).sum())


def evenness_doubt(
    p_of_sum: float | None, level: float, as_sum: Mapping[str, Any], *, turns: bool = False
) -> Doubt | None:
    """The doubt of such a total, unless the sum agrees. With no `p_of_sum`, it has no fit."""
    if p_of_sum is None:
        finding = "the sum of the parts does not vary"
    elif p_of_sum >= level:
        finding = f"the sum of the parts gives {p_phrase(p_of_sum)}"
    elif turns:
        finding = "the sum of the parts points the other way"
    else:
        return None
    return Doubt(
        finding,
        "Here this total also measures how even the shares are, which is not size.",
        "If the parts share a unit, use their sum as the total.",
        (Remedy("Use the sum as total", as_sum),),
    )


def total_cautions(
    sample: Sample, totals: Mapping[str, Total], spec: AnalysisSpec
) -> list[Caution]:
    """One for each total of parts that are shares of a whole."""
    found = []
    for name, composition in sample.all_compositions.items():
        if not composition.nearly_closed or totals[name].kind == "none":
            continue
        measured = "how even the shares are"
        reason = str(composition.sizeless)
        if totals[name].kind == "sum":
            measured, reason = "what the shares leave out", reason.partition(", so a total")[0]
        text = f"This total{sample.of_whom(name)} may measure {measured}, and not size: {reason}."
        remedy = Remedy("Use no total", spec.for_composition(name, {"total": None}))
        found.append(Caution(text, (remedy,)))
    return found
