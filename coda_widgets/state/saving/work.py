"""What a user has made in an explorer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..search import Search
from .snapshot import Snapshot

MOST_EARLIER = 10

# What took a piece of work off the screen: a new run of its cell, a changed call, another table.
Cause = Literal["rerun", "call", "table"]


@dataclass(frozen=True)
class AnswerSheet:
    """A student's `tries` at each question, without verdicts: marking judges them again.

    `questions` and `checksums` say which exercise it is, and on which data. `student` is the seed
    of a simulation.
    """

    tries: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    questions: tuple[str, ...] = field(default=(), compare=False)
    checksums: Mapping[str, str] = field(default_factory=dict, compare=False)
    student: str | None = field(default=None, compare=False)

    def after(self, earlier: "AnswerSheet") -> "AnswerSheet":
        """The tries of both sheets, so that a prediction made first stays the one that counts."""
        tries = dict(self.tries)
        for question, before in earlier.tries.items():
            now = tries.get(question, ())
            if any(each not in now for each in before):
                tries[question] = [*before, *(each for each in now if each not in before)]
        return replace(self if self.questions else earlier, tries=tries)


@dataclass(frozen=True)
class Work:
    """`called_with` has the arguments of the call that it started from, as JSON.

    It is on offer for as long as it has an `offered_after`. `version` is that of its file, if any.
    """

    analysis: Snapshot
    pins: Mapping[str, Snapshot] = field(default_factory=dict)
    sheet: AnswerSheet = field(default_factory=AnswerSheet)
    search: Search | None = field(default=None, compare=False)
    called_with: Mapping[str, Any] = field(default_factory=dict, compare=False)
    pairs: Mapping[str, str | None] = field(default_factory=dict, compare=False)
    offered_after: Cause | None = field(default=None, compare=False)
    version: int | None = field(default=None, compare=False)

    def has_pins_beyond(self, other: "Work") -> bool:
        return any(other.pins.get(name) != pin for name, pin in self.pins.items())

    def adds_to(self, other: "Work") -> bool:
        """Whether going over to this from `other` would change anything."""
        return (
            self.analysis.spec != other.analysis.spec
            or self.has_pins_beyond(other)
            or other.sheet.after(self.sheet) != other.sheet
        )


def latest(works: Iterable[Work]) -> tuple[Work, ...]:
    """The first few distinct ones. Work that is on offer never makes way for work that is not."""
    distinct: list[Work] = []
    for work in works:
        if work not in distinct:
            if work.analysis.spec.arguments():
                distinct.append(work)
        elif work.offered_after and not distinct[distinct.index(work)].offered_after:
            distinct[distinct.index(work)] = work
    offered = [work for work in distinct if work.offered_after]
    others = [work for work in distinct if not work.offered_after]
    return (*offered[:MOST_EARLIER], *others[:MOST_EARLIER])
