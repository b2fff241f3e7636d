"""Which explorer of a cell's new run gets the work of which explorer of its last."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple
from uuid import uuid4
from weakref import WeakMethod

from .document import Document

_MOST_SEATS = 100
_THIS_KERNEL = uuid4().hex


class CellRun(NamedTuple):
    """The ids of a notebook's cell and of one run of it, where the host tells them."""

    cell: str | None
    run: str | None


@dataclass(eq=False)
class Seat:
    """An explorer's place in a run of its cell, and the `document` that it would leave behind.

    `glimpse` tells its table from another. `filed` says that a state file holds all its work.
    """

    document: Document
    glimpse: str
    position: int = 0
    filed: bool = False
    forerunners: list["Seat"] = field(default_factory=list)
    inherit: "WeakMethod[Callable[[list[Seat]], None]] | None" = None

    def likeness(self, other: "Seat") -> tuple[Any, ...]:
        mine, theirs = self.document.work.called_with, other.document.work.called_with
        same_call, same_table = mine == theirs, self.glimpse == other.glimpse
        shared = sum(mine[name] == theirs[name] for name in mine.keys() & theirs.keys())
        return same_call and same_table, same_table, shared, self.position == other.position

    def hand_over(self, forerunners: list["Seat"]) -> None:
        if forerunners != self.forerunners and self.inherit and (inherit := self.inherit()):
            inherit(forerunners)
            self.forerunners = forerunners


class Cell:
    """The explorers of a cell's latest run, and the seats that earlier runs left."""

    def __init__(self) -> None:
        self._run: str | None = None
        self._seats: list[Seat] = []
        self._left_in_kernel: list[Seat] = []
        self._left_in_tab: list[Seat] = []
        self._recalled = False
        self._drafts = 0

    def join(self, seat: Seat, run: str | None) -> None:
        if run != self._run:
            self._left_in_kernel, self._left_in_tab = self._all_seats(), []
            for left in self._left_in_kernel:
                left.forerunners = []
            self._run, self._seats = run, []
        seat.position = len(self._seats)
        self._seats.append(seat)
        self._share_out()

    def touch(self, seat: Seat) -> None:
        """Note that a seat's document has changed."""

    def _all_seats(self) -> list[Seat]:
        taken = [each for seat in self._seats for each in seat.forerunners]
        left = [each for each in self._left_in_kernel + self._left_in_tab if each not in taken]
        return [*self._seats, *left][:_MOST_SEATS]

    def _share_out(self) -> None:
        """Pair the most alike first. A later explorer may prove a better heir than an earlier."""
        shares: dict[Seat, list[Seat]] = {seat: [] for seat in self._seats}
        for left in (self._left_in_kernel, self._left_in_tab):
            pairs = sorted(product(shares, left), key=lambda p: p[0].likeness(p[1]), reverse=True)
            paired: set[Seat] = set()
            for new, old in pairs:
                if paired.isdisjoint((new, old)) and _same_function(new, old):
                    paired |= {new, old}
                    shares[new].append(old)
        for seat, forerunners in shares.items():
            seat.hand_over(forerunners)

    def draft(self) -> dict[str, Any]:
        """All that the cell holds, for the browser tab to keep across a restart."""
        seats = [[s.document.text(), s.glimpse, s.position, s.filed] for s in self._all_seats()]
        self._drafts += 1
        return {"kernel": _THIS_KERNEL, "number": self._drafts, "seats": json.dumps(seats)}

    def recall(self, draft: dict[str, Any]) -> None:
        """Take in the draft that another kernel left with the tab."""
        if draft["kernel"] != _THIS_KERNEL and not self._recalled:
            self._recalled = True
            seats = json.loads(draft["seats"])
            self._left_in_tab = [Seat(Document.parse(text), *rest) for text, *rest in seats]
            self._share_out()


class UnknownCell(Cell):
    """Where a host does not tell cells apart, an explorer follows the last with the same call."""

    def join(self, seat: Seat, run: str | None) -> None:
        call = seat.document.work.called_with
        same_call = [
            old
            for old in self._seats
            if _same_function(seat, old) and old.document.work.called_with == call
        ]
        same_call.sort(key=lambda old: old.glimpse != seat.glimpse)
        seat.hand_over(same_call[:1])
        seat.forerunners = []

    def touch(self, seat: Seat) -> None:
        self._seats = [seat, *(each for each in self._seats if each is not seat)][:_MOST_SEATS]


def _same_function(one: Seat, other: Seat) -> bool:
    return one.document.opened_by == other.document.opened_by


cells: dict[str | None, Cell] = {}


def cell_called(cell_id: str | None) -> Cell:
    return cells.setdefault(cell_id, Cell() if cell_id else UnknownCell())
