"""An analysis's holdout: the rows that it may show, and those that it keeps for confirmation."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from ...spec import Spec
from .ledger import Confirmation, Entry, HoldoutRecord, Ledger, Look
from .rows import TableRows
from .split import Split
from .standing import Standing


class Holdout:
    """`share` is in force, and `called` is what the explorer's call gave. A `ledger` is shared."""

    def __init__(self, ledger: Ledger) -> None:
        self.share: float | None = None
        self.called: float | None = None
        self._is_called_for = False
        self._has_unrecorded_look = False
        self._ledger = ledger
        self._split: Split | None = None
        self._rows: TableRows | None = None
        self._is_chosen = False  # by the user or their file, and not only by the call
        self._filed: tuple[Entry, ...] = ()

    def call_for(self, share: float | None) -> None:
        """The explorer's call names `holdout=`."""
        self.share = self.called = share
        self._is_called_for, self._is_chosen = True, share is None

    def resume(self, saved: HoldoutRecord | None) -> None:
        """Go on from a state file, unless the call has been given another share since."""
        follow = saved is not None and (not self._is_called_for or saved.called == self.called)
        self.take_in(saved, follow=follow)
        if saved and follow:
            self.called = saved.called

    @property
    def table(self) -> pd.DataFrame | None:
        """With all its rows."""
        return None if self._rows is None else self._rows.table

    def open(self, table: pd.DataFrame | None) -> None:
        """Go over to a table. Rows that an earlier run of this call set aside stay so."""
        self._rows = None if table is None else TableRows(table)
        if self._rows is None or not any(_look(entry).split for entry in self._ledger.entries):
            self._split = None
            return
        looks = self._looks()
        if self._split not in [look.split for look in looks]:
            self._split = None
        looks = [look for look in looks if look.called == self.called]
        if looks and not self._is_chosen and (split := looks[-1].split):
            self.share, self._split = split.share, split

    def choose(self, share: float | None, spec: Spec | None = None) -> None:
        """With a `spec`, a share that this table cannot spare is refused."""
        if share and spec and self._rows:
            self._rows.split_for(spec, share, self._split)
        self.share, self._is_chosen = share, True

    def take_in(self, saved: HoldoutRecord | None, *, follow: bool) -> None:
        """Learn what a file knows, and if so told set aside the rows that it does."""
        if saved is None:  # a file from before there were holdouts: its work used every row
            self._has_unrecorded_look = True
            return
        self._ledger.learn(saved.entries)
        self._filed = tuple(dict.fromkeys([*self._filed, *saved.entries]))
        if follow:
            self.share, self._split, self._is_chosen = saved.share, saved.split, True

    def learn(self, entries: Iterable[Entry]) -> None:
        self._ledger.learn(entries)

    def record(self) -> HoldoutRecord:
        """What to save. Of other tables it has only what a file had already."""
        rows = self._rows
        entries = (
            entry
            for entry in self._ledger.entries
            if entry in self._filed or (rows and rows.is_subject_of(_look(entry)))
        )
        return HoldoutRecord(self.share, self._split, self.called, tuple(entries))

    # Exploring.

    def exploring(self, spec: Spec) -> pd.DataFrame:
        """The table to show."""
        rows, share = self._open_rows, self.share
        if self._has_unrecorded_look and spec.response and spec.all_parts:
            self._ledger.learn([Look(rows.witnesses(None, spec), None, None)])
        self._has_unrecorded_look = False
        self._split = None if share is None else rows.split_for(spec, share, self._split)
        return rows.exploring(self.standing())

    def note_look(self, spec: Spec) -> None:
        """Results for the rows that are not set aside have been shown."""
        self._ledger.add(self._look_now(spec))

    def _look_now(self, spec: Spec) -> Look:
        return Look(self._open_rows.witnesses(self._split, spec), self._split, self.called)

    def standing(self) -> Standing:
        if self._rows is None:
            return Standing()
        done, split = self._confirmations(), self._split
        analyses = len({(each.analysis, each.look.split) for each in done})
        if split is None:
            return Standing(confirmations=len(done), analyses=analyses)
        rows = self._rows
        seen = rows.count_seen(split, frozenset(self._looks()))
        held = int(rows.held(split).sum())
        return Standing(split, len(rows.table), held, seen, len(done), analyses)

    def _looks(self) -> list[Look]:
        looks = (entry for entry in self._ledger.entries if isinstance(entry, Look))
        return [look for look in looks if self._open_rows.is_subject_of(look)]

    def _confirmations(self) -> list[Confirmation]:
        done = (entry for entry in self._ledger.entries if isinstance(entry, Confirmation))
        return [each for each in done if self._open_rows.is_subject_of(each.look)]

    @property
    def _open_rows(self) -> TableRows:
        assert self._rows is not None
        return self._rows

    # Confirming.

    def confirmation_of(self, spec: Spec) -> Confirmation | None:
        """The first time that this very analysis was confirmed on the rows now set aside."""
        if self._rows is None or self._split is None:
            return None
        done = [each for each in self._confirmations() if each.look.split == self._split]
        digest = self._rows.digest(spec) if done else None
        same = [each for each in done if each.analysis == digest]
        return min(same, key=lambda each: each.number, default=None)

    def next_confirmation(self, spec: Spec) -> Confirmation:
        """To repeat one shows nothing new, so it is as sound as it was the first time."""
        standing, first = self.standing(), self.confirmation_of(spec)
        seen = first.seen if first else standing.seen
        digest = self._open_rows.digest(spec)
        return Confirmation(self._look_now(spec), digest, seen, standing.confirmations + 1)

    def confirming(self, confirmation: Confirmation) -> pd.DataFrame:
        """The table of the held rows, which speaks as if this confirmation had been noted."""
        done = {*self._confirmations(), confirmation}
        standing = replace(
            self.standing(),
            seen=confirmation.seen,
            confirmations=len(done),
            analyses=len({(each.analysis, each.look.split) for each in done}),
        )
        return self._open_rows.confirming(standing)

    def note_confirmation(self, confirmation: Confirmation) -> None:
        self._ledger.add(confirmation)


def _look(entry: Entry) -> Look:
    return entry if isinstance(entry, Look) else entry.look
