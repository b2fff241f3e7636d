"""A partition laid out as a tree, numerators first."""

from dataclasses import dataclass

from ...geometry.sbp import SBP


@dataclass(frozen=True)
class Split:
    """A balance's parts in the tree's order: the numerator from `start`, then the denominator."""

    start: int
    middle: int
    stop: int


def tree_order(sbp: SBP) -> tuple[list[str], list[Split]]:
    """The parts in an order that keeps every group together, and where each balance lies in it."""
    start = dict.fromkeys(sbp.parts, 0)
    for balance in sbp.balances:
        for part in balance.denominator:
            start[part] += len(balance.numerator)
    splits = []
    for balance in sbp.balances:
        first = min(map(start.__getitem__, balance.numerator))
        splits.append(Split(first, first + len(balance.numerator), first + len(balance.parts)))
    return sorted(start, key=start.__getitem__), splits
