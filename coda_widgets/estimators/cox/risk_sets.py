"""Who is at risk at each event time, and sums over them in time linear in the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...arrays import Floats, Ints, Mask
from .spans import Spans

# Times that differ by this share of their size are tied: the difference is rounding.
_SAME_TIME = 1e-9
_WIDEST_LOG_RANGE = 12.0


@dataclass(frozen=True, eq=False)
class RiskSets:
    """One set for each stratum and time with an event, in that order.

    A row is at risk in the sets after `before` and up to `last`, so from just after its entry.
    Where it has no such set, these hold the number of sets.
    """

    times: Floats  # by set
    strata: Ints  # by set
    last: Ints  # by row
    before: Ints | None  # by row; None without delayed entry
    events: Ints  # the rows that end in an event

    @classmethod
    def of(
        cls, time: Floats, happened: Mask, entry: Floats | None = None, strata: Ints | None = None
    ) -> Self:
        """Each entry must lie before its time. `strata` are codes from zero."""
        rows, events = len(time), np.flatnonzero(happened)
        times, moments = distinct_times(time if entry is None else np.append(time, entry))
        owners = np.zeros(len(times), np.intp)
        if strata is not None:
            keys = np.tile(strata, len(moments) // rows).astype(np.int64) * len(times) + moments
            distinct, moments = np.unique(keys, return_inverse=True)
            owners, times = distinct // len(times), times[distinct % len(times)]
        has_event = np.zeros(len(times), bool)
        has_event[moments[events]] = True
        set_strata = owners[has_event]
        latest = np.cumsum(has_event) - 1
        latest[np.append(set_strata, -1)[latest] != owners] = len(set_strata)
        last, before = latest[moments[:rows]], None
        if entry is not None:
            before = latest[moments[rows:]]
            # An event within rounding of its entry must still be in its own set.
            instant = events[before[events] == last[events]]
            is_first = np.append(-1, set_strata)[last[instant]] != set_strata[last[instant]]
            before[instant] = np.where(is_first, len(set_strata), last[instant] - 1)
            never = before == last
            before[never] = last[never] = len(set_strata)
        return cls(times[has_event], set_strata, last, before, events)

    def __len__(self) -> int:
        return len(self.times)

    @cached_property
    def of_events(self) -> Ints:
        """The set in which each of `events` happens."""
        return self.last[self.events]

    def totals(self, values: Floats) -> Floats:
        """For each set, the sum of a value over the rows at risk."""
        changes = np.bincount(self.last, values, len(self) + 1)
        if self.before is not None:
            changes -= np.bincount(self.before, values, len(self) + 1)
        return self._backwards.accumulate(changes[-2::-1].astype(float, copy=False))[::-1]

    def event_totals(self, values: Floats) -> Floats:
        """For each set, the sum over its events of a value that is given for each of `events`."""
        return np.bincount(self.of_events, values, len(self)).astype(float, copy=False)

    def running(self, values: Floats) -> Floats:
        """For each set, the sum of a value over its stratum's sets so far; then a zero."""
        return self._forwards.accumulate(np.append(values, 0.0))

    def while_at_risk(self, values: Floats) -> Floats:
        """For each row, the sum of a value over the sets that it is in."""
        running = self.running(values)
        found = running.take(self.last)
        return found if self.before is None else found - running.take(self.before)

    def for_range(self, log_range: float) -> "RiskSets | Spans":
        """What gives `totals` and `while_at_risk` for risks whose logs differ by up to this.

        Here, those who have not entered yet are subtracted, which is quick but can lose digits.
        """
        return self if self.before is None or log_range < _WIDEST_LOG_RANGE else self._spans

    @cached_property
    def _spans(self) -> Spans:
        assert self.before is not None
        rows = np.flatnonzero(self.last < len(self))
        before, last = self.before[rows], self.last[rows]
        openings = np.searchsorted(self.strata, self.strata[last])
        first = np.where(before < len(self), before + 1, openings)
        return Spans(len(self.last), len(self), rows, first, last)

    @cached_property
    def _forwards(self) -> "_Runs":
        return _Runs(self.strata)

    @cached_property
    def _backwards(self) -> "_Runs":
        return _Runs(self.strata[::-1])


class _Runs:
    """Running sums that start again in each run of equal labels.

    Differences of one long sum would lose a small stratum's digits beside a large one's.
    """

    def __init__(self, labels: Ints) -> None:
        starts = np.flatnonzero(np.diff(labels, prepend=-1))
        lengths = np.diff(starts, append=len(labels))
        # Long runs are summed one by one, and short ones all at once, a step at a time.
        is_long = lengths > np.sqrt(len(labels)) / 8
        ends = starts + lengths
        self._long = list(map(slice, starts[is_long], ends[is_long]))
        self._steps: list[Ints] = []
        places, ends = starts[~is_long] + 1, ends[~is_long]
        while (is_inside := places < ends).any():
            self._steps.append(places[is_inside])
            places, ends = places[is_inside] + 1, ends[is_inside]

    def accumulate(self, values: Floats) -> Floats:
        """In place."""
        for run in self._long:
            np.add.accumulate(values[run], out=values[run])
        for places in self._steps:
            values[places] += values[places - 1]
        return values


def distinct_times(times: Floats) -> tuple[Floats, Ints]:
    """The distinct times in order, and the position of each time among them."""
    order = np.argsort(times)
    ordered = times[order]
    is_new = np.append(True, np.diff(ordered) > _SAME_TIME * np.abs(ordered[1:]))
    positions = np.empty(len(times), np.intp)
    positions[order] = np.cumsum(is_new) - 1
    return ordered[is_new], positions
