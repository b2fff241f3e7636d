"""Which parts have been tried for each response, from which an analysis gets its `explored`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from ..spec import Spec

Declaration = bool | tuple[str, ...]

_clock = count(1)


@dataclass(frozen=True)
class Search:
    """`declared` is what the user gave as `explored`, and `cleared_at` when they forgot a part.

    Undo restores both. It cannot unsee a fit, so all copies share `seen_at`: for each response,
    when each part was last in a fit. They also share the responses for which parts were `scanned`,
    by the finder or by the user's own account.
    """

    declared: Declaration = False
    cleared_at: Mapping[tuple[str, str], int] = field(default_factory=dict)
    seen_at: dict[str, dict[str, int]] = field(default_factory=dict, compare=False)
    scanned: set[str | None] = field(default_factory=set, compare=False)

    @classmethod
    def of(cls, declared: Declaration, seen: Mapping[str, Mapping[str, bool]]) -> "Search":
        """The search whose `seen()` this is."""
        return cls()._joined(declared, seen)

    def seen(self) -> dict[str, dict[str, bool]]:
        """For each response, every part that has been in a fit, and whether it still counts."""
        return {
            response: {part: self._counts(response, part) for part in parts}
            for response, parts in self.seen_at.items()
        }

    def resuming(self, other: "Search") -> "Search":
        """After going over to other work: as it was there, with what has only been tried here."""
        self.scanned.update(other.scanned)
        return self._joined(other.declared, other.seen())

    def _joined(self, declared: Declaration, seen: Mapping[str, Mapping[str, bool]]) -> "Search":
        cleared_at = dict(self.cleared_at)
        for response, parts in seen.items():
            self.note(response, parts)
            cleared_at |= {(response, p): next(_clock) for p, counts in parts.items() if not counts}
        return replace(self, declared=declared, cleared_at=cleared_at)

    def _counts(self, response: str, part: str) -> bool:
        return self.seen_at[response][part] > self.cleared_at.get((response, part), 0)

    def note(self, response: str | None, parts: Iterable[str]) -> None:
        """Remember that these parts were tried for this response."""
        if response is not None:
            self.seen_at.setdefault(response, {}).update(dict.fromkeys(parts, next(_clock)))

    def note_scan(self, response: str | None, parts: Iterable[str]) -> None:
        """Remember that these parts were surely searched for this response."""
        self.note(response, parts)
        self.scanned.add(response)

    def is_on_record(self, response: str | None) -> bool:
        """Whether there surely was a search, and not only parts taken out for some other reason."""
        return response in self.scanned or isinstance(self.declared, tuple)

    def tried(self, response: str | None) -> tuple[str, ...]:
        """The parts that count as tried for a response, in the order of their first fit."""
        if response is None:
            return ()
        return tuple(p for p in self.seen_at.get(response, ()) if self._counts(response, p))

    def counted_in(self, spec: Spec) -> Spec:
        """`spec`, with `explored` listing every part that was tried if some are now out."""
        listed = self.declared if isinstance(self.declared, tuple) else ()
        everything = tuple(dict.fromkeys([*listed, *self.tried(spec.response), *spec.all_parts]))
        some_are_out = not set(everything) <= set(spec.all_parts)
        explored = everything if some_are_out or listed else self.declared
        return spec if explored == spec.explored else spec.replace(explored=explored)

    def declaring(self, spec: Spec) -> "Search":
        """After the user has set `explored` itself. False forgets the parts that are out."""
        if spec.explored or spec.response is None:
            return replace(self, declared=spec.explored)
        out = [part for part in self.tried(spec.response) if part not in spec.all_parts]
        return self._joined(False, {spec.response: dict.fromkeys(out, False)})

    def copy(self) -> "Search":
        """A search that no longer hears of this one's fits."""
        return replace(Search.of(self.declared, self.seen()), scanned=set(self.scanned))

    def following(self, before: Spec, after: Spec) -> "Search":
        """After any other change. A whole specification may add to the search, but not clear it."""
        declared = self.declared
        if isinstance(declared, tuple) and before.response not in (None, after.response):
            self.note_scan(before.response, declared)
            declared = False
        if after.explored != before.explored:
            if isinstance(after.explored, tuple) and not set(after.explored) <= set(
                after.all_parts
            ):
                self.note(after.response, after.explored)
            else:
                if isinstance(declared, tuple):
                    self.note(after.response, declared)
                declared = after.explored
        return replace(self, declared=declared)
