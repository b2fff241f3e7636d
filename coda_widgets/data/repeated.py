"""Sums and means over the rows that share a group."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints


class Grouping:
    """The groups of the column `name`. `codes` numbers them 0, 1, 2, …, and each has some rows."""

    def __init__(self, name: str, values: pd.Categorical) -> None:
        self.name, self.labels = name, values.categories
        self.codes: Ints = values.codes.astype(np.intp)
        self.sizes: Ints = np.bincount(self.codes)

    def __len__(self) -> int:
        return len(self.sizes)

    def sums(self, values: Floats) -> Floats:
        """Of a column, or of each column of a matrix."""
        if values.ndim == 1:
            return np.bincount(self.codes, values, len(self)).astype(float, copy=False)
        sums = np.empty((len(self), values.shape[1]), order="F")
        for total, column in zip(sums.T, values.T, strict=True):
            total[:] = self.sums(column)
        return sums

    def means(self, values: Floats) -> Floats:
        return (self.sums(values).T / self.sizes).T

    def varies_within(self, values: Floats) -> bool:
        """Whether any group has two different values."""
        one_of_each = np.empty(len(self))
        one_of_each[self.codes] = values
        return bool((one_of_each[self.codes] != values).any())

    @cached_property
    def order(self) -> Ints:
        """The rows, group by group. Those of one group keep their order."""
        return np.argsort(self.codes, kind="stable")

    @cached_property
    def starts(self) -> Ints:
        """Where each group begins in `order`, and then where the last one ends."""
        return np.append(0, np.cumsum(self.sizes))
