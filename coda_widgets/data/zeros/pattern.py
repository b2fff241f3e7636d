"""Where the zeros are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class ZeroPattern:
    """The zeros of each part, and the combinations in which rows have them, commonest first."""

    parts: tuple[str, ...]
    rows: int
    counts: Ints  # for each part
    combinations: Mask  # combinations × parts
    frequencies: Ints  # for each combination, its rows

    @classmethod
    def of(cls, zero: Mask, parts: tuple[str, ...]) -> Self:
        """The pattern of a rows × parts mask."""
        holed = zero[zero.any(axis=1)]
        first, which = distinct_rows(holed)
        frequencies = np.bincount(which)
        order = np.argsort(-frequencies, kind="stable")
        return cls(parts, len(zero), holed.sum(axis=0), holed[first[order]], frequencies[order])

    @property
    def holed_rows(self) -> int:
        """The number of rows with a zero."""
        return int(self.frequencies.sum())


def distinct_rows(mask: Mask) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and which of those each row is."""
    packed = np.packbits(mask, axis=1)
    if packed.shape[1] <= 2:
        keys = packed @ np.array([1, 256], np.uint16)[: packed.shape[1]]  # these sort fastest
    else:
        keys = np.ascontiguousarray(packed).view(f"S{packed.shape[1]}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return first, which


def looks_like_counts(amounts: Floats) -> bool:
    """Whether all amounts are whole numbers."""
    return all(np.array_equal(column, np.round(column)) for column in amounts.T)
