"""Slopes of the matrix model that are tested together, and what is asked of its errors."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import Floats
from ...inference.methods import Assessment
from ...inference.sandwich import JointTest
from .solution import Test


@dataclass(frozen=True, eq=False)
class Block:
    """Orthonormal directions among the columns, by combinations with orthonormal residuals."""

    space: Floats  # directions × columns
    whitener: Floats  # the response's coordinates × combinations
    values: Floats | None  # directions × combinations; None if the residuals are degenerate
    free: Floats | None = None  # orthonormal columns over `values` that the hypothesis allows

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.space), self.whitener.shape[1]

    @property
    def dimensions(self) -> int:
        """The number of restrictions."""
        return self.shape[0] * self.shape[1] - (0 if self.free is None else self.free.shape[1])

    def restricted(self, cells: Floats) -> Floats:
        """Blocks of cells (… × directions × combinations) as rows of the restrictions."""
        flat = cells.reshape(-1, self.shape[0] * self.shape[1])
        return flat if self.free is None else flat - (flat @ self.free) @ self.free.T

    @cached_property
    def roots(self) -> Floats:
        """The eigenvalues of the hypothesis' sums of products over the residuals'."""
        if self.values is None:
            return np.full(1, np.nan)
        return np.square(np.linalg.svd(self.values, compute_uv=False))

    @property
    def pillai(self) -> float:
        return float((self.roots / (1 + self.roots)).sum())


class Cells(NamedTuple):
    """Slopes through some partitions: terms × responses."""

    values: Floats
    directions: Floats  # terms × orthonormal columns
    responses: Floats  # responses × the fit's coordinates

    def scales(self, error_factor: Floats) -> Floats:
        """Their errors, if rows were alike and independent, times the root of the residual df."""
        noise = np.linalg.norm(error_factor @ self.responses.T, axis=0)
        return np.outer(np.linalg.norm(self.directions, axis=1), noise)


class CellErrors(NamedTuple):
    std_error: Floats
    assessment: Assessment
    robust_error: Floats
    robust_df: Floats  # terms × 1


class MatrixErrors(Protocol):
    """The inference that suits how the rows were drawn."""

    def test(self, block: Block, calibrated: bool) -> Test: ...

    def p_robust(self, block: Block) -> float: ...

    def second_opinion(self, block: Block) -> JointTest: ...

    def cells(self, cells: Cells, confidence: float, calibrated: bool) -> CellErrors: ...

    def searched(
        self, cells: Cells, block: Block, confidence: float, calibrated: bool
    ) -> Assessment:
        """For cells that may have been picked from anywhere in a block."""


def as_test(statistic: float, df: float, df_resid: float, p_value: float, kind: str) -> Test:
    numbers = {"statistic": float(statistic), "df": df, "df_resid": df_resid}
    return numbers | {"p_value": float(p_value), "kind": kind}


def residual_sizes(residuals: Floats, error_factor: Floats) -> tuple[Floats, Floats]:
    """What whitens the residuals as far as they vary, and then each row's root mean square."""
    _, spreads, axes = np.linalg.svd(error_factor)
    varies = spreads >= 1e-7 * spreads[0]
    scale = np.sqrt(len(residuals) / varies.sum())
    whitener = axes[varies].T * (scale / np.maximum(spreads[varies], 1e-150))
    whitened = residuals @ whitener
    return whitener, np.sqrt(np.einsum("ij,ij->i", whitened, whitened))
