"""One table as a holdout reads it. Each answer takes a pass over the rows, and so is kept."""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ...arrays import Ints, Mask
from ...data.withheld import withholding
from ...spec import Spec
from .ledger import Look
from .split import Split, kept_together, whole_groups
from .standing import Standing
from .witnesses import Witnesses, digests, witnesses

Value = TypeVar("Value")

_HELD, _EXPLORED = "set aside for confirmation", "used for exploring"
# They change how an analysis is worded, and none of its tests.
_WORDING = {"explored", "confidence", "labels", "units", "sbp"}


class TableRows:
    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self._own: dict[Split | None, tuple[Witnesses, ...]] = {}
        self._kept: dict[tuple[object, ...], Any] = {}
        self._exploring: tuple[Standing, pd.DataFrame] = Standing(), table
        self._confirming: tuple[Standing, pd.DataFrame] | None = None

    def _once(self, key: tuple[object, ...], compute: Callable[[], Value]) -> Value:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    def held(self, split: Split | None) -> Mask:
        """No row, if the table lacks the split's columns."""
        if split is None or not set(split.by) <= set(self.table.columns):
            return np.zeros(len(self.table), bool)
        return self._once(("held", split), lambda: split.held(self.table))

    def split_for(self, spec: Spec, share: float, present: Split | None) -> Split:
        """The `present` one if it will do, since any other shows rows that this one holds."""
        roles = ("together", spec.cluster, spec.random, spec.strata)
        by = self._once(roles, lambda: kept_together(self.table, spec))
        if present and self._once(("whole", present, by), lambda: self._keeps_whole(present, by)):
            if present.share == share:
                return present
            by = present.by
        return Split.of(self.table, share, by)

    def _keeps_whole(self, split: Split, by: tuple[str, ...]) -> bool:
        held = self.held(split)
        return bool(held.any()) and np.array_equal(whole_groups(held, self.table, by), held)

    def exploring(self, standing: Standing) -> pd.DataFrame:
        """The table to show: the same object for as long as the standing is the same."""
        if standing != self._exploring[0]:
            table, held = self.table, self.held(standing.split)
            if notes := standing.exploring_notes():
                table = withholding(table, held, _HELD, notes, [])
            self._exploring = standing, table
        return self._exploring[1]

    def confirming(self, standing: Standing) -> pd.DataFrame:
        """The table of the rows set aside, likewise."""
        if self._confirming is None or standing != self._confirming[0]:
            explored = ~self.held(standing.split)
            said = standing.confirming_notes(), standing.confirming_cautions()
            self._confirming = standing, withholding(self.table, explored, _EXPLORED, *said)
        return self._confirming[1]

    def witnesses(self, split: Split | None, spec: Spec) -> tuple[Witnesses, ...]:
        if split not in self._own:
            seen = None if split is None else ~self.held(split)
            self._own[split] = witnesses(self.table, seen, spec)
        return self._own[split]

    def is_subject_of(self, look: Look) -> bool:
        """Whether it was a look at these data."""
        return self._is_own(look) or any(self._places(each) for each in look.witnesses)

    def _is_own(self, look: Look) -> bool:
        return self._own.get(look.split) == look.witnesses

    def _places(self, some: Witnesses) -> list[Ints]:
        if not all(name in self.table.columns for name in some.columns):
            return []
        return self._once(("places", some), lambda: some.places(self._digests(some.columns)))

    def count_seen(self, split: Split, looks: frozenset[Look]) -> int:
        """How many of the held rows were in a look, or share a group with a row that was."""

        def count() -> int:
            seen = np.zeros(len(self.table), bool)
            for look in looks:
                seen |= self._seen_in(look)
            return int((whole_groups(seen, self.table, split.by) & self.held(split)).sum())

        return self._once(("seen", split, looks), count)

    def _seen_in(self, look: Look) -> Mask:
        held = self.held(look.split)
        if not self._is_own(look):
            places = (rows for some in look.witnesses for rows in self._places(some))
            # A row that was seen is now held: the rows were renumbered, and any may be among them.
            if any(held[rows].all() for rows in places):
                return np.ones(len(held), bool)
        return ~held

    def digest(self, spec: Spec) -> str:
        """Equal for analyses that test the same on the same values."""
        return self._once(("analysis", spec), lambda: self._digest(spec))

    def _digest(self, spec: Spec) -> str:
        arguments = {k: v for k, v in spec.arguments().items() if k not in _WORDING}
        partitions = [each.partition() for each in spec.compositions.values()]
        balances = [sorted(balance.key for balance in sbp.balances) for sbp in partitions]
        text = json.dumps([arguments, balances], sort_keys=True, default=str)
        values = np.sort(self._digests(tuple(sorted(spec.columns)))).astype(">u4")
        return sha256(text.encode() + values.tobytes()).hexdigest()[:16]

    def _digests(self, columns: tuple[str, ...]) -> Ints:
        return self._once(("digests", columns), lambda: digests(self.table[list(columns)]))
