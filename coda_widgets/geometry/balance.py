"""One step of a partition: a group of parts over another."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

from ..names import Names

Group = tuple[str, ...]

_SIDE_WIDTH = 40


@dataclass(frozen=True, eq=False)
class Balance:
    """`scale` times the log of the ratio of two groups' geometric means.

    A provisional balance is an automatic split of a group that the user has not split yet.
    The order of the parts within a side is kept for display, and ignored by comparisons.
    """

    numerator: Group
    denominator: Group
    name: str | None = None
    provisional: bool = False

    def __post_init__(self) -> None:
        for side in ("numerator", "denominator"):
            parts = getattr(self, side)
            object.__setattr__(
                self, side, (parts,) if isinstance(parts, str) else tuple(map(str, parts))
            )
        if self.name is not None:
            object.__setattr__(self, "name", str(self.name).strip() or None)

    @property
    def parts(self) -> Group:
        """The group that this balance splits, numerator first."""
        return self.numerator + self.denominator

    @property
    def scale(self) -> float:
        """√(rs/(r+s)), for r parts over s."""
        r, s = len(self.numerator), len(self.denominator)
        return math.sqrt(r * s / (r + s))

    @cached_property
    def label(self) -> str:
        """The name, or else the parts: `glass, paper / bio`."""
        return self.name or f"{side_label(self.numerator)} / {side_label(self.denominator)}"

    def shown(self, names: Names) -> "Balance":
        """With the parts as people call them. It is for text alone: its `key` is another."""
        if not names.labels:
            return self
        top, bottom = (tuple(names.each(side)) for side in (self.numerator, self.denominator))
        return replace(self, numerator=top, denominator=bottom)

    @cached_property
    def key(self) -> str:
        """An identity that survives flipping, renaming and renumbering."""
        sides = sorted("\0".join(sorted(side)) for side in (self.numerator, self.denominator))
        text = "\1".join(sides).encode(errors="surrogatepass")
        return "b" + blake2b(text, digest_size=6).hexdigest()

    @cached_property
    def _value(self) -> tuple[object, ...]:
        return frozenset(self.numerator), frozenset(self.denominator), self.name, self.provisional

    def __eq__(self, other: object) -> bool:
        return self._value == other._value if isinstance(other, Balance) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value)


def side_label(parts: Group) -> str:
    """A group's parts, or the first of many: `glass, paper + 7 more`."""
    if len(parts) <= 2 or (len(parts) <= 6 and len(", ".join(parts)) <= _SIDE_WIDTH):
        return ", ".join(parts)
    shown = 2 if len(parts) > 3 and len(parts[0] + parts[1]) <= _SIDE_WIDTH // 2 else 1
    return f"{', '.join(parts[:shown])} + {len(parts) - shown} more"
