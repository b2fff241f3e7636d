"""Rows that are the sum, the mean or another statistic of other rows.

Every match is weighed by how many so good a table of ordinary rows would hold by luck.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, Mask, row_blocks
from ..closed import spread_out
from .blocks import EDGE_ROWS, Blocks, Guesses, Spans
from .evidence import Cells, joint_luck
from .labels import Labels
from .statistics import luck_as_statistic

Kind = Literal["total", "sum", "mean", "statistic", "towering", "trailing"]

_FEWEST_ROWS = 4
_MOST_AMOUNTS, _MOST_OTHERS = 8, 6
_LONG = 1000  # rows, past which a table is first looked at in three places
_ALL_NAMES = 5000  # rows, up to which every name is read
_WINDOW = 80
_MEAN_ROWS = 100  # at each end, in which a mean without a name is looked for
_MOST_MARKED = 100
_ROUNDS = 20
# Matches to expect by luck, below which a row is doubted; or, if it is named so too, left out.
_DOUBTED, _DOUBTED_IF_NAMED, _CERTAIN_IF_NAMED = 1e-4, 0.02, 2e-3
_ALL = slice(None)


@dataclass(frozen=True)
class Summary:
    """A row that summarises `count` others. A "total" is the sum of all the data."""

    row: int
    kind: Kind
    certain: bool
    count: int = 0
    block: range = range(0)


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
    return _Search(table, amounts, others, real).run()


def certain_summaries(table: pd.DataFrame) -> list[tuple[Ints, str]]:
    """The rows that both their names and their numbers show to be summaries, with the reason."""
    found = find_summaries(table, _numeric_columns(table), [], ())
    rows = np.array(sorted(each.row for each in found if each.certain), np.intp)
    # Without a model, one row that happens to be the sum of all others is the fit's to judge.
    if not len(rows) or not Labels(table.iloc[rows]).summaries.any():
        return []
    return [(rows, reason_for(len(rows)))]


def reason_for(count: int) -> str:
    """Why summary rows are left out, in words that follow their number."""
    return "that sums up the others" if count == 1 else "that sum up other rows"


def _numeric_columns(table: pd.DataFrame) -> list[Floats]:
    names = [name for name, dtype in table.dtypes.items() if dtype.kind in "fiu"]
    return [table[name].to_numpy(np.float64, na_value=np.nan) for name in names[:30]]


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
    is_huge = times * usual < np.array([column[rows] for column in amounts]).T
    if (is_huge.mean(axis=1) > 0.5).any():
        return True
    if count <= _ALL_NAMES and Labels(table).summaries.any():
        return True
    around = np.arange(largest - _WINDOW, largest + _WINDOW).clip(0, count - 1)
    rows = np.unique(np.r_[:_WINDOW, around, count - _WINDOW : count])
    search = _Search(
        table.iloc[rows], [a[rows] for a in amounts], [o[rows] for o in others], (), is_excerpt=True
    )
    return bool(search.named.any() or search.run())


class _Search:
    """Finds summaries, sets them aside, and looks again: a grand total follows its subtotals."""

    def __init__(
        self,
        table: pd.DataFrame,
        amounts: Sequence[Floats],
        others: Sequence[Floats],
        real: Sequence[int],
        is_excerpt: bool = False,
    ) -> None:
        self.is_excerpt = is_excerpt
        self.table, self.labels = table, Labels(table)
        self.open = np.ones(len(table), bool)
        self.open[list(real)] = False
        self.named = self.labels.summaries & self.open
        self.marked = self.named | (self.labels.nameless & self.open)
        self.used = len(amounts) + len(others)
        columns = [*amounts, *others]
        if self.named.any():
            # Under rates or shares, a total shows only in the column that they are weighted by.
            for column in _numeric_columns(table)[: 2 * _MOST_AMOUNTS]:
                if not any(np.array_equal(column, known, equal_nan=True) for known in columns):
                    columns.append(column)
        self.cells = Cells(columns, len(amounts))
        self.is_data = np.ones(len(table), bool)
        self.found: list[Summary] = []

    def run(self) -> list[Summary]:
        for _ in range(_ROUNDS):
            if not self._add(self._sums_and_means()):
                break
            self._add(self._beside_summaries())
        self._add(self._named_statistics())
        self._add(self._towering())
        self._add(self._trailing())
        return self.found

    def _add(self, summaries: list[Summary]) -> bool:
        self.found += summaries
        rows = [each.row for each in summaries]
        self.open[rows] = self.is_data[rows] = False
        return bool(summaries)

    def _guesses(self) -> Iterator[Guesses]:
        blocks, rows = Blocks(self.cells, self.is_data), np.flatnonzero(self.open)
        count = len(self.cells)
        has_means = any(each.kind == "mean" and each.count < count / 2 for each in self.found)
        for chunk in row_blocks(len(rows)):
            some = rows[chunk]
            outer = some if has_means else some[(some < _MEAN_ROWS) | (some >= count - _MEAN_ROWS)]
            sums = [*blocks.to_the_ends(some), *blocks.adding_up_to(some)]
            means = [blocks.averaging_to(outer), *blocks.to_the_next_summary(some)]
            yield blocks.guesses([*sums, *means], self.named)
        marked = np.flatnonzero(self.marked & self.open)
        if len(marked):
            unmarked = Blocks(self.cells, self.is_data & ~self.marked)
            spans = [*blocks.between(marked, self.marked), Spans.of(marked, 0, count, 1.0)]
            yield unmarked.guesses(spans, self.named)
        if self.is_excerpt:  # whose groups and longer blocks are incomplete
            return
        large = self._largest_rows()
        if len(large):
            yield blocks.guesses(map(blocks.anywhere, large[:EDGE_ROWS].tolist()), self.named)
        # Totals of groups are marked, or stand out, or stand together at an end of the table.
        for suspects in (marked, large):
            if 0 < len(suspects) <= _MOST_MARKED:
                yield from blocks.groups(suspects, self.table)

    def _largest_rows(self) -> Ints:
        """The few rows, if any, that are twice as large as the next."""
        rows = np.flatnonzero(self.is_data)
        sizes = np.nansum(self.cells.values[rows, : self.cells.leading], axis=1)
        order = np.argsort(-sizes)[: min(len(rows) // 3, _MOST_MARKED) + 1]
        gaps = np.flatnonzero(sizes[order[:-1]] > 1.8 * sizes[order[1:]])
        large = rows[order[: gaps[-1] + 1]] if len(gaps) else rows[:0]
        return large[self.open[large]]

    def _sums_and_means(self) -> list[Summary]:
        best: dict[int, tuple[float, Summary]] = {}
        for guesses in self._guesses():
            for chance, summary in (
                *self._matches(guesses, "sum"),
                *self._matches(guesses, "mean"),
            ):
                if chance < best.get(summary.row, (np.inf,))[0]:
                    best[summary.row] = chance, summary
        if not best:
            return []
        ranked = sorted(best.values(), key=lambda match: match[0])
        # Subtotals support each other: many fair matches are as unlikely as one very good one.
        chances, ranks = np.array([chance for chance, _ in ranked]), np.arange(1, len(ranked) + 1)
        together = ranks * np.log(chances + 1e-300) - np.cumsum(np.log(ranks))
        convincing = together < np.log(_DOUBTED) * np.sqrt(ranks)
        convincing |= bool(self.found)
        convincing &= chances < 0.01 * (ranks + len(self.found))
        accepted = ranks[convincing].max(initial=0)
        return [
            summary
            for rank, (chance, summary) in enumerate(ranked)
            if rank < accepted or (self.named[summary.row] and chance < _DOUBTED_IF_NAMED)
        ]

    def _matches(self, guesses: Guesses, kind: Kind) -> Iterator[tuple[float, Summary]]:
        """The guesses that hold, each with the number of such matches to expect by luck."""
        cells, leading, spans = self.cells, self.cells.leading, guesses.spans
        counts, sums = guesses.moments[:, 0], guesses.moments[:, 1]
        divisor = np.maximum(counts, 1) if kind == "mean" else 1.0
        roundings = np.minimum(counts / 2, np.sqrt(counts)) / divisor
        expected, tolerance = sums / divisor, cells.tolerance(spans.rows, roundings, _ALL)
        values, named = cells.values[spans.rows], self.named[spans.rows]
        given, hit = ~np.isnan(values), np.abs(values - expected) <= tolerance
        if kind == "mean":
            # The centre of a mixture design is the mean of the parts, but not of the response.
            holds = (hit | ~given)[:, : self.used].all(axis=1)
        else:
            holds = 3 * hit[:, :leading].sum(axis=1) >= 2 * given[:, :leading].sum(axis=1)
        members = counts.max(axis=1)
        holds &= (hit.sum(axis=1) > 1) & (members > 1)
        held = np.flatnonzero(holds | (named & hit.any(axis=1) & (members > 0)))
        if not len(held):
            return
        rows, named, members = spans.rows[held], named[held], members[held]
        spread = np.abs(values[held])
        if kind == "mean":
            squares = guesses.moments[held, 2] / np.maximum(counts[held], 1)
            spread = 2.5 * np.sqrt(np.maximum(squares * (1 - 1e-9) - expected[held] ** 2, 0))
        luck = cells.luck(rows, expected[held], tolerance[held], spread)
        chances = joint_luck(luck, given[held]) * spans.tries[held]
        others = self.is_data.sum() - 1
        is_total = (members >= max(others - EDGE_ROWS, 0.7 * others, 4)) & (kind == "sum")
        is_total &= spans.tries[held] == 1
        # Any row might match a block by luck, but only the largest can be the sum of all.
        alike = np.where(self.marked[rows], self.marked.sum(), len(cells))
        chances *= np.where(is_total & ~named, 0.1, np.where(named, self.named.sum(), alike))
        for i in np.flatnonzero(chances < 1).tolist():
            if kind == "mean" and not self.marked[rows[i]] and cells.has_twin(rows[i]):
                continue
            block = range(spans.starts[held[i]], spans.stops[held[i]])
            certain = chances[i] < (_CERTAIN_IF_NAMED if named[i] else _DOUBTED * is_total[i])
            # A name must not make up for most of the numbers.
            certain &= holds[held[i]] or chances[i] < _DOUBTED
            its_kind = "total" if is_total[i] else kind
            yield chances[i], Summary(int(rows[i]), its_kind, bool(certain), int(members[i]), block)

    def _beside_summaries(self) -> list[Summary]:
        """Statistics of the same rows, next to a sum or mean."""
        found: dict[int, Summary] = {}
        for summary in self.found:
            block, row = summary.block, summary.row
            near = range(max(row - EDGE_ROWS, 0), min(row + EDGE_ROWS + 1, len(self.cells)))
            near_rows = np.array([each for each in near if each not in block], np.intp)
            near_rows = near_rows[self.open[near_rows]]
            if len(self.found) > _MOST_MARKED:
                near_rows = near_rows[self.marked[near_rows]]
            if len(block) > 2 and len(near_rows):
                members = np.arange(block.start, block.stop)
                for each in self._statistics(near_rows, members, summary.certain):
                    found[each.row] = each
        return list(found.values())

    def _named_statistics(self) -> list[Summary]:
        rows = np.flatnonzero(self.named & self.open)[:_MOST_MARKED]
        if not len(rows) or not len(plain := np.flatnonzero(~self.marked)):
            return []
        # A named row among the data may be South Dakota.
        return self._statistics(rows, np.arange(plain[0], plain[-1] + 1), False)

    def _statistics(self, rows: Ints, members: Ints, beside_certain: bool) -> list[Summary]:
        members = members[self.is_data[members]]
        if len(members) < 2:
            return []
        chances = luck_as_statistic(self.cells, rows, members)
        chances[np.isin(rows, members)] = np.inf  # one of them may well be their maximum
        named = self.named[rows]
        # A short table's small numbers prove little, but there a name beside a total does.
        limit = np.where(named, 1.1 if beside_certain else _CERTAIN_IF_NAMED, _DOUBTED / 10)
        return [
            Summary(row, "statistic", beside_certain or bool(self.named[row]), len(members))
            for row in rows[chances < limit].tolist()
        ]

    def _towering(self) -> list[Summary]:
        """Marked rows far above all others: totals of rows that are no longer all there."""
        rows = np.flatnonzero(self.marked & self.open)
        if not 0 < len(rows) <= EDGE_ROWS:
            return []
        amounts = self.cells.values[:, : self.cells.leading]
        largest = np.fmax.reduce(amounts[self.is_data & ~self.marked], axis=0, initial=0)
        times = np.where(self.named[rows], 1.5, 3)[:, None]
        above: Mask = (amounts[rows] > times * largest).all(axis=1)
        return [Summary(row, "towering", False) for row in rows[above].tolist()]

    def _trailing(self) -> list[Summary]:
        """The last few rows, if a summary of all the rows above has closed the table."""
        count = len(self.cells)
        for each in self.found:
            closes = each.count == self.is_data[: each.row].sum() > count - each.row
            if closes and each.row >= count - EDGE_ROWS:
                rows = each.row + np.flatnonzero(self.open[each.row :])
                return [Summary(row, "trailing", False) for row in rows.tolist()]
        return []
