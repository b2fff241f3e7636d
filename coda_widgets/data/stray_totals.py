"""A spreadsheet's "Total" row or column, taken for data by mistake."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import Caution, CodaError, Remedy
from ..spec import Spec
from ..text import name_rows
from .accounting import RowFilter
from .closed import find_closure, spread_out
from .parts import without_parts

_TOTALS = (
    *("total", "totals", "subtotal", "grand total", "totale", "totales", "total general", "totaal"),
    *("totalt", "sum", "summe", "suma", "somme", "soma", "gesamt", "gesamtergebnis", "insgesamt"),
    *("razem", "итого", "всего", "合計", "合计", "总计"),
)
_MEANS = ("mean", "average", "mitjana", "promedio", "moyenne", "mittelwert")
_STATISTICS = (
    *("sd", "std", "stdev", "std dev", "standard deviation", "se", "sem", "cv", "variance"),
    *("min", "max", "minimum", "maximum", "median", "range", "n", "count"),
)
_SPELLINGS = frozenset(
    case(word)
    for word in (*_TOTALS, *_MEANS)
    for case in (str.lower, str.upper, str.title, str.capitalize)
)
_FEWEST_ROWS = 5
_ROUNDING = 0.002


def is_total_label(cell: object) -> bool:
    """Whether a cell announces a row of totals or means."""
    return isinstance(cell, str) and _bare(cell) in (*_TOTALS, *_MEANS)


def is_statistic_label(cell: str) -> bool:
    """Whether a cell may announce a row of some other summary."""
    return _bare(cell) in _STATISTICS


def _bare(label: str) -> str:
    return label.partition("(")[0].replace(".", "").strip(" :*").casefold()


def is_called_total(column: str) -> bool:
    """Whether a column's name has a word for a total in it."""
    return not set(_TOTALS).isdisjoint(re.split(r"[\W_]+", column.lower()))


def leave_out_total_rows(
    table: pd.DataFrame, amounts: Mapping[str, Floats], rows: RowFilter
) -> None:
    """Leave out a row that is the sum of all others, and a last row that alone is so labelled."""
    if len(table) < _FEWEST_ROWS:
        return
    found = _summing_row(list(amounts.values()))
    if found is None and any(map(_closes_with_total, _labels(table))):
        found = len(table) - 1
    if found is not None:
        stray = np.arange(len(table)) == found
        rows.leave_out(stray, f"that sums up the others ({name_rows(table.index[stray])})")


def subtotal_cautions(table: pd.DataFrame, rows: RowFilter, spec: Spec) -> list[Caution]:
    """Doubt the rows in use that are called a total. They may be data: Total is also a company."""
    for labels in _labels(table):
        # For a short column, `isin` costs more than the whole fit.
        if len(labels) < 2000 and _SPELLINGS.isdisjoint(map(str, labels.tolist())):
            continue
        if labels.name in (spec.response, *spec.covariates):
            continue
        if (called := np.asarray(labels.isin(_SPELLINGS)) & rows.kept).any():
            exclude = (*spec.exclude, *np.flatnonzero(called).tolist())
            text = (
                f"The label '{labels[called].tolist()[0]}' in {name_rows(table.index[called])} "
                "suggests a summary of other rows, which does not belong in the model."
            )
            return [Caution(text, (Remedy("Leave out the totals", {"exclude": exclude}),))]
    return []


def check_total_column(amounts: Floats, spec: Spec) -> list[Caution]:
    """Refuse a part that is the sum of the others, and doubt one that is called a total."""
    if len(spec.parts) < 3 or len(amounts) < _FEWEST_ROWS:
        return []
    cells = amounts[spread_out(len(amounts))]
    sums = cells.sum(axis=1)
    largest = int(cells.sum(axis=0).argmax())
    if np.mean(np.abs(2 * cells[:, largest] - sums) <= _ROUNDING * sums / 2) >= 0.95:
        name = spec.parts[largest]
        raise CodaError(
            f"'{name}' is the sum of the other parts, so it is their total and not a part. Take it "
            "out of the parts: the model has a total of its own.",
            [without_parts(spec, [name])],
        )
    for position, name in enumerate(spec.parts):
        if not is_called_total(name):
            continue
        remedy, others = without_parts(spec, [name]), np.delete(cells, position, axis=1)
        if find_closure(list(others.T)):
            raise CodaError(
                f"The parts other than '{name}' add up to a constant, so they are shares and "
                f"'{name}' is their size. Take it out of the parts and pass it as size=.",
                [Remedy(f"Use {name} as the size", {**remedy.changes, "size": name}), remedy],
            )
        if np.mean(cells[:, position] >= 0.97 * others.sum(axis=1)) >= 0.95:
            text = (
                f"'{name}' is as large as the other parts together. If it is their total, it "
                "counts them twice and does not belong among the parts."
            )
            return [Caution(text, (remedy,))]
    return []


def _summing_row(columns: list[Floats]) -> int | None:
    row = None
    for values in columns:
        total = values.sum(where=values >= 0)
        if row is None and 0 < total < np.inf:
            row = int((values == np.fmax.reduce(values)).argmax())
        if row is not None and not abs(2 * values[row] - total) <= _ROUNDING * total:
            return None
    return row


def _labels(table: pd.DataFrame) -> list[Any]:
    """Where a spreadsheet names its rows: the index and the first column, if they hold text."""
    index = [] if isinstance(table.index, pd.MultiIndex) else [table.index]
    candidates: list[Any] = [*index, table[table.columns[0]]]
    return [labels for labels in candidates if labels.dtype.kind in "OU"]


def _closes_with_total(labels: Any) -> bool:
    last = labels.array[-1]
    return is_total_label(last) and (labels == last).sum() == 1
