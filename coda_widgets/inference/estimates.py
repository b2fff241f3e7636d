"""Estimates with their uncertainty."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats

_SINGULAR = 1e-10


@dataclass(frozen=True, eq=False)
class Estimates:
    """Values whose covariance is root × rootᵀ.

    Keeping the root, not the covariance, keeps small errors exact beside huge ones.
    """

    values: Floats
    root: Floats

    def __getitem__(self, which: Any) -> "Estimates":
        return Estimates(self.values[which], self.root[which])

    def combine(self, weights: Floats) -> "Estimates":
        """One linear combination per row of `weights`, which may cover only the first values."""
        used = self[: weights.shape[1]]
        return Estimates(weights @ used.values, weights @ used.root)

    @property
    def std_error(self) -> Floats:
        return np.sqrt(np.einsum("ij,ij->i", self.root, self.root))

    @property
    def covariance(self) -> Floats:
        return self.root @ self.root.T

    def wald(self) -> float:
        """The χ² statistic for all the values being zero; NaN if their covariance is singular."""
        scale = self.std_error
        scaled = self.root / scale[:, None], self.values / scale
        solution, _, rank, _ = np.linalg.lstsq(*scaled, rcond=_SINGULAR)
        return float(solution @ solution) if rank == len(self.values) else np.nan


def invertible_root(covariance: Floats) -> Floats:
    """A root of a covariance, in which directions without variance keep a trace of it.

    Few clusters leave many such directions. With the trace, a combination can be read off its root.
    """
    spreads, axes = np.linalg.eigh(covariance)
    largest = max(float(spreads[-1]), 1e-200)
    return axes * np.sqrt(np.where(spreads > 1e-13 * largest, spreads, 1e-24 * largest))
