"""The search for rows that summarise others.

Every match is weighed by how many so good a table of ordinary rows would hold by luck.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, Mask, row_blocks
from .blocks import EDGE_ROWS, Blocks, Guesses, Spans
from .evidence import Cells, joint_luck
from .labels import Labels
from .statistics import luck_as_statistic, resemble_statistics

Kind = Literal["total", "sum", "mean", "statistic", "towering", "trailing"]

_MOST_UNUSED = 16  # columns outside the model
_MEAN_ROWS = 100  # at each end, in which a mean without a name is looked for
_MOST_MARKED = 100
_ROUNDS = 20
_MOST_NAMELESS = 4  # rows of statistics that stand together at an end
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


class Search:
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
            for column in numeric_columns(table)[:_MOST_UNUSED]:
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
        self._add(self._statistics_at_ends())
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
        data = np.flatnonzero(self.is_data)
        sizes = np.nansum(self.cells.values[data, : self.cells.leading], axis=1)
        large = data[_standing_out(sizes)]
        if len(large := large[self.open[large]]):
            yield blocks.guesses(map(blocks.anywhere, large[:EDGE_ROWS].tolist()), self.named)
        # Totals of groups are marked, or stand out, or stand together at an end of the table.
        suspects = np.concatenate([marked[:_MOST_MARKED], large, data[_large_at_ends(sizes)]])
        if len(suspects := np.unique(suspects[self.open[suspects]])):
            yield from blocks.groups(suspects, self.table)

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
        named = [(chance, each) for chance, each in ranked if self.named[each.row]]
        unnamed = [(chance, each) for chance, each in ranked if not self.named[each.row]]
        known = sum(not each.certain for each in self.found)
        convincing = _convincing(np.array([chance for chance, _ in unnamed]), known)
        found = [each for chance, each in named if chance < _DOUBTED_IF_NAMED]
        return found + [each for _, each in unnamed[:convincing]]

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
        is_outer = (rows < 2) | (rows >= len(cells) - 2)
        alike = np.where(is_outer & (spans.tries[held] == 1), np.minimum(alike, 4), alike)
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

    def _statistics_at_ends(self) -> list[Summary]:
        """The first or last few rows, if they are statistics of the rest, whatever their names."""
        data, values = np.flatnonzero(self.is_data), self.cells.values[:, : self.used]
        if self.is_excerpt or len(data) < 3 * _MOST_NAMELESS:
            return []
        alike = (
            resemble_statistics(values[data[[0, -1]]], values[data[1:-1]])
            & self.open[data[[0, -1]]]
        )
        for inward in compress((data, data[::-1]), alike):
            for count in range(_MOST_NAMELESS, 0, -1):
                rows, members = inward[:count], inward[count:]
                is_replicate = (values[members] == values[rows[0]]).all(axis=1).any()
                if is_replicate or not self.open[rows].all():
                    continue
                if (luck_as_statistic(self.cells, rows, members, self.used) < _DOUBTED / 10).all():
                    return [Summary(row, "statistic", False, len(members)) for row in rows.tolist()]
        return []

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


def numeric_columns(table: pd.DataFrame) -> list[Floats]:
    names = [name for name, dtype in table.dtypes.items() if dtype.kind in "fiu"]
    return [table[name].to_numpy(np.float64, na_value=np.nan) for name in names[:30]]


def _standing_out(sizes: Floats) -> Ints:
    """The few rows, if any, that are about twice as large as the next."""
    order = np.argsort(-sizes)[: min(len(sizes) // 3, _MOST_MARKED) + 1]
    gaps = np.flatnonzero(sizes[order[:-1]] > 1.8 * sizes[order[1:]])
    return order[: gaps[-1] + 1] if len(gaps) else order[:0]


def _large_at_ends(sizes: Floats) -> Ints:
    """The rows near an end, if the outermost two there are well above the usual size."""
    is_large, count = sizes > 2 * np.median(sizes), len(sizes)
    reach = np.arange(min(count // 2, _MOST_MARKED))
    ends = [end for end in (reach, count - 1 - reach) if is_large[end[:2]].all()]
    return np.concatenate([reach[:0], *ends])


def _convincing(chances: Floats, known: int) -> int:
    """How many of the best matches to believe, if `known` others have been believed already.

    Subtotals support each other: many fair matches are as unlikely as one very good one.
    """
    ranks = np.arange(1, len(chances) + 1)
    together = ranks * np.log(chances + 1e-300) - np.cumsum(np.log(ranks))
    unlikely = (together < np.log(_DOUBTED) * np.sqrt(ranks)) | (known > 0)
    return int(ranks[unlikely & (chances < 0.002 * (ranks + known))].max(initial=0))
