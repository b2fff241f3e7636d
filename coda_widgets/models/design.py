"""Orthonormal columns for the nested models, built once and shared by every family.

The columns are the constant, the covariates, then the balances, each orthogonal to those before
it. So the null and composition-only models are leading columns, a total is one more, and the
optimiser meets a well-conditioned problem whatever the units or correlations of the data.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, row_blocks
from ..geometry.totals import Total
from .features import Features, any_contrasts

_COLLINEAR = 1e-7  # what may be left of a column beside its spread, as in R's lm
_SAFE_FOR_CHOLESKY = 1e-4


class CollinearError(Exception):
    """Some combination of features is constant. `weights` is each one's part in it."""

    def __init__(self, weights: Floats, is_total: bool) -> None:
        super().__init__()
        self.weights = weights
        self.is_total = is_total


@dataclass(frozen=True, eq=False)
class Columns:
    """One model's columns, each with mean square 1. They equal features × `to_features`."""

    leading: Floats
    last: Floats | None
    to_features: Floats
    whole: "Columns | None" = None  # if the constant was taken away, the columns with it

    def __len__(self) -> int:
        return len(self.leading)

    @property
    def width(self) -> int:
        return self.to_features.shape[1]

    def times(self, coefficients: Floats, rows: Any = slice(None)) -> Floats:
        """The linear combination of the columns, for some rows."""
        if self.last is None:
            return self.leading[rows] @ coefficients
        return self.leading[rows] @ coefficients[:-1] + self.last[rows] * coefficients[-1]

    def project(self, values: Floats, rows: Any = slice(None)) -> Floats:
        """The columns' inner products with a vector, or with each column of a matrix."""
        leading = self.leading[rows].T @ values
        if self.last is None:
            return leading
        return np.concatenate([leading, [self.last[rows] @ values]])

    def matrix(self, rows: Any = slice(None)) -> Floats:
        """Some rows as a new matrix."""
        leading = self.leading[rows]
        matrix = np.empty((len(leading), self.width), order="F")
        matrix[:, : leading.shape[1]] = leading
        if self.last is not None:
            matrix[:, -1] = self.last[rows]
        return matrix

    def scaled(self, factors: Floats, rows: Any = slice(None)) -> Floats:
        """Some rows as a new matrix, each times its factor."""
        matrix = np.empty((len(factors), self.width), order="F")
        np.multiply(self.leading[rows], factors[:, None], out=matrix[:, : self.leading.shape[1]])
        if self.last is not None:
            np.multiply(self.last[rows], factors, out=matrix[:, -1])
        return matrix

    def of_rows(self, rows: Ints) -> "Columns":
        last = None if self.last is None else self.last[rows]
        return Columns(np.asfortranarray(self.leading[rows]), last, self.to_features)

    def without_constant(self) -> "Columns":
        return Columns(self.leading[:, 1:], self.last, self.to_features[:, 1:], self)

    @property
    def with_constant(self) -> "Columns":
        return self if self.whole is None else self.whole


class Design:
    """The columns of the null and composition-only models, and those with a total added."""

    def __init__(self, features: Features) -> None:
        self.features = features
        rows, parts = features.log_parts.shape
        covariates = len(features.covariate_terms)
        # The log parts take the place of the balances until the rotation below frees one column.
        matrix = np.empty((rows, features.count - 1), order="F")
        for block in row_blocks(rows, features.count):
            matrix[block] = features.matrix(block, with_sum=False)[:, :-1]
        means = np.append(0, matrix[:, 1:].mean(axis=0))
        matrix -= means
        gram = matrix.T @ matrix / rows
        # A column that varies only by floating-point noise must not pass for a predictor.
        floor = np.where(means == 0, 1e-150, 1e-6 * np.abs(means))
        self.spreads = np.maximum(np.sqrt(np.diag(gram)), floor)
        self._part_spread = max(float(self.spreads[-parts:].max()), 1e-6)

        rotation = np.zeros((len(means), len(means) - 1))
        rotation[:-parts, : covariates + 1] = np.diag(1 / self.spreads[:-parts])
        rotation[-parts:, covariates + 1 :] = any_contrasts(parts) / self._part_spread
        triangle = _triangular_factor(matrix, gram, rotation)
        if (weak := np.flatnonzero(np.abs(np.diag(triangle)) < _COLLINEAR)).size:
            first = weak[0]
            earlier = np.linalg.solve(triangle[:first, :first], triangle[:first, first])
            raise self._collinear(rotation[:, : first + 1] @ np.append(earlier, -1), False)
        transform = rotation @ np.linalg.inv(triangle)
        for block in row_blocks(rows, features.count):
            matrix[block, :-1] = (transform.T @ matrix[block].T).T

        to_features = np.vstack([transform, np.zeros(transform.shape[1])])
        to_features[0] -= means @ transform
        self.nbytes = matrix.nbytes
        self.composition_only = Columns(matrix[:, :-1], None, to_features)
        self.null = Columns(matrix[:, : covariates + 1], None, to_features[:, : covariates + 1])

    def with_total(self, columns: Columns, total: Total) -> Columns:
        """`columns` and what the total adds to them."""
        rows = len(columns)
        last = total.values(self.features.log_parts, self.features.parts)
        weights = self.features.total_column(total)
        # Twice, because once leaves a remnant when the total is nearly one of the columns.
        for _ in range(2):
            explained = columns.project(last) / rows
            last -= columns.times(explained)
            weights = weights - columns.to_features @ explained
            spread = float(np.sqrt(last @ last / rows))
            if spread > _SAFE_FOR_CHOLESKY * self._part_spread:
                break
        if spread < _COLLINEAR * self._part_spread:
            raise self._collinear(weights[:-1], True)
        last /= spread
        return Columns(
            columns.leading, last, np.column_stack([columns.to_features, weights / spread])
        )

    def importance(self, weights: Floats) -> Floats:
        """How much each feature but the last matters in a combination of them, the most being 1."""
        sizes = np.abs(weights[: len(self.spreads)]) * self.spreads
        sizes[0] = 0
        return sizes / max(sizes.max(), 1e-300)

    def _collinear(self, weights: Floats, is_total: bool) -> CollinearError:
        return CollinearError(self.importance(weights), is_total)


def _triangular_factor(matrix: Floats, gram: Floats, rotation: Floats) -> Floats:
    """R of the QR decomposition of matrix × rotation / √rows."""
    try:
        triangle: Any = np.linalg.cholesky(rotation.T @ gram @ rotation).T
        if np.diag(triangle).min() > _SAFE_FOR_CHOLESKY:
            return triangle
    except np.linalg.LinAlgError:
        pass
    # Cholesky is several times faster, but sees only half the digits of nearly collinear columns.
    triangle = np.zeros((rotation.shape[1], rotation.shape[1]))
    for block in row_blocks(*matrix.shape):
        triangle = np.linalg.qr(np.vstack([triangle, matrix[block] @ rotation]), mode="r")
    return triangle / np.sqrt(len(matrix))
