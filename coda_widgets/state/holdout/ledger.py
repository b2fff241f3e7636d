"""What has been seen of which tables. It only grows: no undo or reload can unsee a row."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from .split import Split, checked_share
from .witnesses import Witnesses


@dataclass(frozen=True)
class Look:
    """Results were shown for the rows that `split` does not hold; without one, for all.

    The `witnesses` are among those rows. `called` is the `holdout=` of the explorer's call.
    """

    witnesses: tuple[Witnesses, ...]
    split: Split | None
    called: float | None


@dataclass(frozen=True)
class Confirmation:
    """The `number`-th on its table, of the analysis with this digest, after exploring as in `look`.

    `seen` of the held rows had been explored by then.
    """

    look: Look
    analysis: str
    seen: int
    number: int


Entry = Look | Confirmation


class Ledger:
    """Entries, each once, the latest last."""

    def __init__(self) -> None:
        self._entries: dict[Entry, None] = {}

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(self._entries)

    def add(self, entry: Entry) -> None:
        self._entries.pop(entry, None)
        self._entries[entry] = None

    def learn(self, entries: Iterable[Entry]) -> None:
        """Take in what happened elsewhere, as earlier than all that is known."""
        self._entries = {e: None for e in entries if e not in self._entries} | self._entries


@dataclass(frozen=True)
class HoldoutRecord:
    """What is saved: the `share` in force and its `split`, the call's share, and the entries."""

    share: float | None = None
    split: Split | None = None
    called: float | None = None
    entries: tuple[Entry, ...] = ()

    def as_json(self) -> dict[str, Any]:
        confirmations = [asdict(e) for e in self.entries if isinstance(e, Confirmation)]
        return {
            "share": self.share,
            "split": self.split and asdict(self.split),
            "called_with": self.called,
            "times_confirmed": len(confirmations),
            "confirmations": confirmations,
            "looks": [asdict(entry) for entry in self.entries if isinstance(entry, Look)],
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        confirmations = [
            Confirmation(_look(e["look"]), str(e["analysis"]), int(e["seen"]), int(e["number"]))
            for e in saved.get("confirmations", ())
        ]
        return cls(
            checked_share(saved.get("share")),
            _split(saved.get("split")),
            checked_share(saved.get("called_with")),
            (*confirmations, *map(_look, saved.get("looks", ()))),
        )


def _look(saved: Mapping[str, Any]) -> Look:
    witnesses = tuple(
        Witnesses(tuple(map(str, each["columns"])), bytes.fromhex(each["digests"]).hex())
        for each in saved["witnesses"]
    )
    return Look(witnesses, _split(saved["split"]), checked_share(saved["called"]))


def _split(saved: Mapping[str, Any] | None) -> Split | None:
    if saved is None:
        return None
    return Split(float(saved["share"]), tuple(map(str, saved["by"])), int(saved["cut"]))


# Any explorer of a notebook may show rows that another has set aside.
KERNEL_LEDGER = Ledger()
