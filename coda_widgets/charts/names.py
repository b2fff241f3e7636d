"""Long names that begin alike, as a questionnaire's columns do, would be cut to the same text."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from ..design.terms import in_scope
from ..geometry.balance import Balance, side_label

_LONG = 20
_LEAST_SAVED = 6
_UNCUT_SIDE = 40


def abbreviated(labels: Iterable[str], parts: Sequence[str]) -> list[str]:
    """The labels, with "…" for the opening words that all of these long parts share."""
    if max(map(len, parts), default=0) <= _LONG:
        return list(labels)
    letters = zip(*(part[:-1] for part in parts), strict=False)
    shared = "".join(same[0] for same in takewhile(lambda each: len(set(each)) == 1, letters))
    words = re.match(r".*[\W_]", shared)
    if words is None or len(words[0]) < _LEAST_SAVED:
        return list(labels)
    return [label.replace(words[0], "…") for label in labels]


def with_sizes(balance: Balance) -> str:
    """Its label, in which a group that is cut short cannot be taken for its first part."""

    def side(parts: tuple[str, ...]) -> str:
        label = side_label(parts)
        is_cut = len(parts) > 1 and len(label) > _UNCUT_SIDE
        return f"{len(parts)} parts: {label}" if is_cut else label

    return balance.name or f"{side(balance.numerator)} / {side(balance.denominator)}"


def in_group(title: str, group_label: str, scope: str = "") -> str:
    """A chart of one group says so, lest it be taken for everyone's."""
    title = in_scope(title, scope)
    return f"{title}, where {group_label}" if group_label else title
