"""Which parts have been tried for each response, from which an analysis gets its `explored`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from ..spec import Spec

_clock = count(1)


@dataclass(frozen=True)
class Search:
    """`declared` is what the user gave as `explored`, and `cleared_at` when they last cleared it.

    Undo restores both. It cannot unsee a fit, so all copies share `seen_at`: for each response,
    when each part was last in a fit.
    """

    declared: bool | tuple[str, ...] = False
    cleared_at: Mapping[str, int] = field(default_factory=dict)
    seen_at: dict[str, dict[str, int]] = field(default_factory=dict, compare=False)

    def note(self, response: str | None, parts: Iterable[str]) -> None:
        """Remember that these parts were tried for this response."""
        if response is not None:
            self.seen_at.setdefault(response, {}).update(dict.fromkeys(parts, next(_clock)))

    def tried(self, response: str | None) -> tuple[str, ...]:
        """The parts that count as tried for a response, in the order of their first fit."""
        if response is None:
            return ()
        since = self.cleared_at.get(response, 0)
        return tuple(part for part, at in self.seen_at.get(response, {}).items() if at > since)

    def counted_in(self, spec: Spec) -> Spec:
        """`spec`, with `explored` listing every part that was tried if some are now out."""
        listed = self.declared if isinstance(self.declared, tuple) else ()
        everything = tuple(dict.fromkeys([*listed, *self.tried(spec.response), *spec.parts]))
        some_are_out = not set(everything) <= set(spec.parts)
        explored = everything if some_are_out or listed else self.declared
        return spec if explored == spec.explored else spec.replace(explored=explored)

    def declaring(self, spec: Spec) -> "Search":
        """After the user has set `explored` itself. False forgets the parts that are out."""
        if spec.explored or spec.response is None:
            return replace(self, declared=spec.explored)
        return replace(
            self, declared=False, cleared_at={**self.cleared_at, spec.response: next(_clock)}
        )

    def following(self, before: Spec, after: Spec) -> "Search":
        """After any other change. A whole specification may add to the search, but not clear it."""
        declared = self.declared
        if isinstance(declared, tuple) and before.response not in (None, after.response):
            self.note(before.response, declared)
            declared = False
        if after.explored != before.explored:
            if isinstance(after.explored, tuple) and not set(after.explored) <= set(after.parts):
                self.note(after.response, after.explored)
            else:
                if isinstance(declared, tuple):
                    self.note(after.response, declared)
                declared = after.explored
        return replace(self, declared=declared)
