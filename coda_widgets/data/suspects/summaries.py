"""Rows that are the sum, the mean or another statistic of other rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, spread_out
from .blocks import EDGE_ROWS
from .labels import Labels
from .search import Search, Summary, numeric_columns

_FEWEST_ROWS = 4
_MOST_AMOUNTS, _MOST_OTHERS = 8, 6
_LONG = 1000  # rows, past which a table is first looked at in three places
_MIDDLING = 5000  # rows, up to which every name is read, and a nameless mean is looked for
_WINDOW = 80


def find_summaries(
    table: pd.DataFrame, amounts: Sequence[Floats], others: Sequence[Floats], real: Sequence[int]
) -> list[Summary]:
    """The summary rows, judged on `amounts` and `others` over all rows. `real` rows are data."""
    if len(table) < _FEWEST_ROWS or not amounts:
        return []
    if len(amounts) > 2:  # those with the fewest zeros lead
        sampled = spread_out(len(table))
        amounts = sorted(amounts, key=lambda column: -np.count_nonzero(column[sampled] > 0))
    amounts, others = amounts[:_MOST_AMOUNTS], others[:_MOST_OTHERS]
    if len(table) > _LONG and not _shows_signs(table, amounts, others):
        return []
    return Search(table, amounts, others, real).run()


def certain_summaries(table: pd.DataFrame) -> list[tuple[Ints, str]]:
    """The rows that both their names and their numbers show to be summaries, with the reason."""
    found = find_summaries(table, numeric_columns(table), [], ())
    rows = np.array(sorted(each.row for each in found if each.certain), np.intp)
    # Without a model, one row that happens to be the sum of all others is the fit's to judge.
    if not len(rows) or not Labels(table.iloc[rows]).summaries.any():
        return []
    return [(rows, reason_for(len(rows)))]


def reason_for(count: int) -> str:
    """Why summary rows are left out, in words that follow their number."""
    return "that sums up the others" if count == 1 else "that sum up other rows"


def _shows_signs(table: pd.DataFrame, amounts: Sequence[Floats], others: Sequence[Floats]) -> bool:
    """Whether a long table is worth a search, judged at its ends and around its largest row."""
    count, first = len(table), amounts[0]
    largest = int(first.argmax())
    if np.isnan(first[largest]):
        largest = int(np.nan_to_num(first).argmax())
    sampled = spread_out(count)
    usual = np.array([np.abs(np.nan_to_num(column[sampled])).mean() for column in amounts])
    rows = np.r_[largest, :EDGE_ROWS, count - EDGE_ROWS : count]
    # The largest of many ordinary rows may be dozens of times the usual; one at an end hardly ever.
    times = np.r_[max(count / 200, _WINDOW), np.full(2 * EDGE_ROWS, 30)][:, None]
    outer = np.array([column[rows] for column in amounts]).T
    if ((outer > times * usual).mean(axis=1) > 0.5).any():
        return True
    if count <= _MIDDLING:
        means = np.array([np.nansum(each) / max(np.isfinite(each).sum(), 1) for each in amounts])
        has_mean = np.isclose(outer, means, rtol=0.1).all(axis=1).any()
        if has_mean or Labels(table).summaries.any():
            return True
    around = np.arange(largest - _WINDOW, largest + _WINDOW).clip(0, count - 1)
    rows = np.unique(np.r_[:_WINDOW, around, count - _WINDOW : count])
    search = Search(
        table.iloc[rows], [a[rows] for a in amounts], [o[rows] for o in others], (), is_excerpt=True
    )
    return bool(search.named.any() or search.run())
