"""Scores of held-out rows. Each is a ratio, whose two sides are summed over folds or clusters."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats


class Ratios(NamedTuple):
    """One ratio for each step of a path, in independent pieces."""

    tops: Floats  # pieces × steps
    bottoms: Floats  # by piece

    @classmethod
    def of_one(cls, tops: Any, bottom: Any) -> "Ratios":
        return cls(np.array([tops], float), np.array([bottom], float))

    @classmethod
    def joined(cls, several: Iterable["Ratios"]) -> "Ratios":
        return cls(*map(np.concatenate, zip(*several, strict=True)))

    @property
    def means(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.tops.sum(axis=0) / self.bottoms.sum()

    @property
    def errors(self) -> Floats:
        """The standard error of each mean, from how much the pieces differ."""
        count = len(self.bottoms)
        with np.errstate(invalid="ignore", over="ignore"):
            off = (self.tops - np.outer(self.bottoms, self.means)) / self.bottoms.sum()
            return np.sqrt((off**2).sum(axis=0) * count / (count - 1))
