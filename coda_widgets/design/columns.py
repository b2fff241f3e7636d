"""Orthonormal columns for a design, built once and shared by every estimator.

Each column is orthogonal to those before it. So a smaller model is some leading columns with a few
more added, and the optimiser meets a well-conditioned problem whatever the units of the data.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, row_blocks
from .design import Design
from .inputs import Inputs
from .terms import Balances, Size

_COLLINEAR = 1e-7  # what may be left of a column beside its spread, as in R's lm
_SAFE_FOR_CHOLESKY = 1e-4
LEAST_LOG_SPREAD = 1e-2


class CollinearError(Exception):
    """Some combination of a design's columns is constant. `importance` is each one's part in it."""

    def __init__(self, design: Design, importance: Floats) -> None:
        super().__init__()
        self.design, self.importance = design, importance


@dataclass(frozen=True, eq=False)
class Columns:
    """One model's columns, each with mean square 1. They equal its design's × `to_features`."""

    leading: Floats  # shared with other models
    added: Floats
    to_features: Floats
    spreads: Floats  # of the design's columns
    whole: "Columns | None" = None  # if the constant was taken away, the columns with it

    def __len__(self) -> int:
        return len(self.leading)

    @property
    def width(self) -> int:
        return self.to_features.shape[1]

    def times(self, coefficients: Floats, rows: Any = slice(None)) -> Floats:
        """The linear combination of the columns, for some rows."""
        shared = self.leading.shape[1]
        combined = self.leading[rows] @ coefficients[:shared]
        if shared < self.width:
            combined += np.dot(self.added[rows], coefficients[shared:])
        return combined

    def project(self, values: Floats, rows: Any = slice(None)) -> Floats:
        """The columns' inner products with a vector, or with each column of a matrix."""
        leading = self.leading[rows].T @ values
        if len(leading) == self.width:
            return leading
        return np.concatenate([leading, self.added[rows].T @ values])

    def matrix(self, rows: Any = slice(None)) -> Floats:
        """Some rows as a new matrix."""
        return np.hstack([self.leading[rows], self.added[rows]])

    def scaled(self, factors: Floats, rows: Any = slice(None)) -> Floats:
        """Some rows as a new matrix, each times its factor."""
        matrix, shared = np.empty((len(factors), self.width), order="F"), self.leading.shape[1]
        np.multiply(self.leading[rows], factors[:, None], out=matrix[:, :shared])
        if shared < self.width:
            np.multiply(self.added[rows], factors[:, None], out=matrix[:, shared:])
        return matrix

    def of_rows(self, rows: Ints) -> "Columns":
        leading, added = (np.asfortranarray(each[rows]) for each in (self.leading, self.added))
        return Columns(leading, added, self.to_features, self.spreads)

    def first(self, design: Design) -> "Columns":
        """The columns of a design with which this one's begins."""
        to_features = self.to_features[: design.width, : design.rank]
        leading = self.leading[:, : design.rank]
        return Columns(leading, leading[:, :0], to_features, self.spreads[: design.width])

    def without_constant(self) -> "Columns":
        leading, to_features = self.leading[:, 1:], self.to_features[:, 1:]
        return Columns(leading, self.added, to_features, self.spreads, self)

    @property
    def with_constant(self) -> "Columns":
        return self if self.whole is None else self.whole

    def importance(self, weights: Floats) -> Floats:
        """How much each of the design's columns matters in a combination, the most being 1."""
        return _importance(weights, self.spreads)


def orthonormal_columns(design: Design, inputs: Inputs) -> Columns:
    """Raises `CollinearError` if the design's columns cannot be told apart."""
    matrix = design.matrix(inputs)
    means = np.append(0, matrix[:, 1:].mean(axis=0))
    matrix -= means
    gram = matrix.T @ matrix / len(matrix)
    spreads = _spreads(design, np.sqrt(np.diag(gram)), means)
    centring = np.eye(design.width)
    centring[0] -= means
    transform = _orthonormalise(matrix, gram, design, spreads, (design, centring, spreads))
    leading = matrix[:, : design.rank]
    return Columns(leading, leading[:, :0], centring @ transform, spreads)


def extended(columns: Columns, design: Design, inputs: Inputs) -> Columns:
    """The columns of `design`, given those of its first terms."""
    known = len(columns.to_features)
    rest = Design(tuple(term for term, place in design.places.items() if place.start >= known))
    matrix, rows = rest.matrix(inputs), len(columns)
    explained = np.zeros((columns.width, rest.width))
    # Twice if need be, because once leaves a remnant of a column that is nearly one of the others.
    for _ in range(2):
        more = columns.project(matrix) / rows
        for column, coefficients in zip(matrix.T, more.T, strict=True):
            column -= columns.times(coefficients)
        explained += more
        gram = matrix.T @ matrix / rows
        own = np.sqrt(np.diag(gram) + np.square(explained[1:]).sum(axis=0))
        if (np.sqrt(np.diag(gram)) > _SAFE_FOR_CHOLESKY * own).all():
            break
    own = _spreads(rest, own, explained[0])
    spreads = np.append(columns.spreads, own)
    residualising = np.vstack([-columns.to_features @ explained, np.eye(rest.width)])
    transform = _orthonormalise(matrix, gram, rest, own, (design, residualising, spreads))
    to_features = np.hstack(
        [np.pad(columns.to_features, [(0, rest.width), (0, 0)]), residualising @ transform]
    )
    return Columns(columns.leading, matrix[:, : rest.rank], to_features, spreads)


def _spreads(design: Design, spreads: Floats, means: Floats) -> Floats:
    """A column that varies only by floating-point noise must not pass for a predictor."""
    floored = np.maximum(spreads, np.where(means == 0, 1e-150, 1e-6 * np.abs(means)))
    for term, place in design.places.items():
        if isinstance(term, Balances | Size):
            floored[place] = max(floored[place].max(), LEAST_LOG_SPREAD)
    return floored


def _orthonormalise(
    matrix: Floats, gram: Floats, own: Design, spreads: Floats, whole: tuple[Design, Floats, Floats]
) -> Floats:
    """Overwrite the first columns of `matrix` with orthonormal ones, and return the transform.

    `whole` is the design to blame, what gives `matrix` from its columns, and their spreads.
    """
    rotation = np.hstack([own.placed(term, term.basis.T).T for term in own.terms])
    rotation /= spreads[:, None]
    triangle = _triangular_factor(matrix, gram, rotation)
    if (constant := constant_combination(triangle)) is not None:
        design, to_matrix, all_spreads = whole
        raise CollinearError(design, _importance(to_matrix @ rotation @ constant, all_spreads))
    transform = rotation @ np.linalg.inv(triangle)
    for block in row_blocks(*matrix.shape):
        matrix[block, : own.rank] = np.dot(transform.T, matrix[block].T).T
    return transform


def constant_combination(triangle: Floats) -> Floats | None:
    """The weights of the first collinear columns, from R of the QR of columns with spread 1."""
    if not (weak := np.flatnonzero(np.abs(np.diag(triangle)) < _COLLINEAR)).size:
        return None
    first, weights = weak[0], np.zeros(len(triangle))
    weights[:first] = np.linalg.solve(triangle[:first, :first], triangle[:first, first])
    weights[first] = -1
    return weights


def _importance(weights: Floats, spreads: Floats) -> Floats:
    sizes = np.abs(weights) * spreads
    sizes[0] = 0
    return sizes / max(sizes.max(), 1e-300)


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
