"""The sets of rows of which another row might be the sum or the mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, Mask
from .evidence import Cells

EDGE_ROWS = 10
_LONGEST_MEAN = 60
_MOST_GROUPS = 200
_MOST_GROUPINGS = 30


class Spans(NamedTuple):
    """Each of `rows` with the block from `starts` up to `stops`, one of `tries` open to it."""

    rows: Ints
    starts: Ints
    stops: Ints
    tries: Floats

    @classmethod
    def of(cls, rows: Ints, starts: Any, stops: Any, tries: Any) -> "Spans":
        """A single number stands for every row."""
        zeros = np.zeros_like(rows)
        return cls(rows, starts + zeros, stops + zeros, tries + zeros)


@dataclass(frozen=True, eq=False)
class Guesses:
    """Rows with their blocks or groups, and each one's count, sum and sum of squares by column."""

    spans: Spans
    moments: Floats


class Blocks:
    """Running sums over the rows that count as data, from which any block's sum follows at once."""

    def __init__(self, cells: Cells, is_data: Mask) -> None:
        self.cells, self.is_data = cells, is_data
        given = ~np.isnan(cells.values) & is_data[:, None]
        values = np.where(given, cells.values, 0)
        self._own = np.stack([given, values, values**2], axis=1)
        self._running = np.zeros((len(cells) + 1, *self._own.shape[1:]))
        np.cumsum(self._own, axis=0, out=self._running[1:])
        # Two columns lead the search, since a total may be out of date in one.
        self._guides = range(min(cells.leading, 2))

    def guesses(self, several: Iterable[Spans], named: Mask) -> Guesses:
        """The blocks that match in a leading column, and all those of `named` rows."""
        spans = Spans(*map(np.concatenate, zip(*several, strict=True)))
        guides = slice(len(self._guides))
        counts, sums = self._moments(spans, np.s_[:, :2, guides]).transpose(1, 0, 2)
        values = self.cells.values[spans.rows, guides]
        slack = self.cells.tolerance(spans.rows, 0.5, guides)
        close = np.abs(sums - values) <= slack * counts
        close |= np.abs(sums - values * counts) <= slack * counts
        chosen = (close & (counts > 1)).any(axis=1) | named[spans.rows]
        spans = Spans(*(field[chosen] for field in spans))
        return Guesses(spans, self._moments(spans, np.s_[:]))

    def _moments(self, spans: Spans, wanted: Any) -> Floats:
        running, own = self._running[wanted], self._own[wanted]
        inside = (spans.starts <= spans.rows) & (spans.rows < spans.stops)
        whole = running.take(spans.stops, axis=0) - running.take(spans.starts, axis=0)
        return whole - inside[:, None, None] * own.take(spans.rows, axis=0)

    def to_the_ends(self, rows: Ints) -> Iterator[Spans]:
        """All other rows; and for a row near an end of the table, all those on its other side."""
        count = len(self.cells)
        yield Spans.of(rows, 0, count, 1.0)
        last, first = rows[rows >= count - EDGE_ROWS], rows[rows < EDGE_ROWS]
        yield Spans.of(last, 0, last, 1.0)
        yield Spans.of(first, first + 1, count, 1.0)

    def to_the_next_summary(self, rows: Ints) -> Iterator[Spans]:
        """The rows above, and those below, as far as a known summary or the end of the table."""
        bounds = np.concatenate([[-1], np.flatnonzero(~self.is_data), [len(self.cells)]])
        following = bounds.searchsorted(rows)
        yield Spans.of(rows, bounds[following - 1] + 1, rows, 2.0)
        yield Spans.of(rows, rows + 1, bounds[following], 2.0)

    def adding_up_to(self, rows: Ints) -> Iterator[Spans]:
        """As many rows right above, or right below, as come closest to the row's value."""
        for guide in self._guides:
            running, values = self._running[:, 1, guide], self.cells.values[rows, guide]
            targets = np.concatenate([running[rows] - values, running[rows + 1] + values])
            ends, both = _nearest(running, targets), np.tile(rows, 2)
            starts = np.concatenate([ends[: len(rows)], rows + 1])
            stops = np.concatenate([rows, ends[len(rows) :]])
            lengths = stops - starts
            slack = self.cells.tolerance(both, np.sqrt(np.abs(lengths)), guide)
            close = (lengths > 0) & (np.abs(running[ends] - targets) <= slack)
            yield Spans.of(both[close], starts[close], stops[close], 2.0 * lengths[close])

    def averaging_to(self, rows: Ints) -> Spans:
        """Any short block right above or below whose mean is near the row's value."""
        longest = min(_LONGEST_MEAN, len(self.cells))
        reach = np.concatenate([np.arange(-longest, -1), np.arange(2, longest + 1)])
        near = rows[:, None] + (reach > 0)
        far = near + reach
        counts, sums = (
            running.take(far, mode="clip") - running[near] for running in self._running[:, :2, 0].T
        )
        distance = np.abs(sums - counts * self.cells.values[rows, :1])
        close = distance <= np.abs(counts) * self.cells.tolerance(rows, 0.5, 0)[:, None]
        close &= (far >= 0) & (far <= len(self.cells))
        starts, stops = np.sort([near[close], far[close]], axis=0)
        return Spans.of(rows[close.nonzero()[0]], starts, stops, float(longest))

    def between(self, rows: Ints, marked: Mask) -> Iterator[Spans]:
        """The stretch of unmarked rows before each row, and the one after it."""
        starts, stops = (
            np.flatnonzero(np.diff(~marked, prepend=False, append=False)).reshape(-1, 2).T
        )
        following = starts.searchsorted(rows)
        for stretch in (following - 1, following):
            exists = (stretch >= 0) & (stretch < len(starts))
            yield Spans.of(rows[exists], starts[stretch[exists]], stops[stretch[exists]], 1.0)

    def anywhere(self, row: int) -> Spans:
        """Any block that adds up to the row's value."""
        running = self._running[:, 1, 0]
        targets = running + self.cells.values[row, 0]
        stops = _nearest(running, targets)
        lengths = stops - np.arange(len(stops))
        slack = self.cells.tolerance(np.array([row]), np.sqrt(np.abs(lengths)), 0)
        starts = np.flatnonzero((lengths > 1) & (np.abs(running[stops] - targets) <= slack))
        return Spans.of(
            np.full(len(starts), row), starts, stops[starts], len(stops) * lengths[starts]
        )

    def groups(self, rows: Ints, table: pd.DataFrame) -> Iterator[Guesses]:
        """The rows that share a level of some column, without the row itself."""
        for codes, levels in _groupings(table):
            moments = np.zeros((levels + 1, *self._own.shape[1:]))  # the last is for no level
            np.add.at(moments, codes, self._own)
            each, level = np.repeat(rows, levels), np.tile(np.arange(levels), len(rows))
            own = (codes[each] == level)[:, None, None] * self._own[each]
            yield Guesses(Spans.of(each, 0, 0, 4.0 * levels), moments[level] - own)


def _groupings(table: pd.DataFrame) -> Iterator[tuple[Ints, int]]:
    most = min(_MOST_GROUPS, len(table) * 2 // 3)
    for _, column in islice(table.items(), _MOST_GROUPINGS):
        try:
            codes, levels = pd.factorize(column)
        except (TypeError, NotImplementedError):  # lists, which group nothing
            continue
        if 1 < len(levels) <= most:
            yield codes, len(levels)


def _nearest(running: Floats, targets: Floats) -> Ints:
    # A negative cell makes running sums fall, which a binary search cannot follow.
    rising = np.maximum.accumulate(running)
    above = np.clip(rising.searchsorted(targets), 1, len(rising) - 1)
    return above - (targets - rising[above - 1] < rising[above] - targets)
