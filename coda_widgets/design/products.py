"""Terms that multiply a composition's coordinates: by a moderator, or by each other."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.covariates import Covariate
from ..names import UNLABELLED, Names
from ..text import exact, number
from .inputs import Inputs
from .terms import Balances, Coefficient, Partitions, PlainColumns, Size, coordinates, in_scope

Factor = Balances | Size


@dataclass(frozen=True)
class Moderator:
    """A category against its reference level, or a number measured from its `mean`."""

    name: str
    coding: Covariate = field(compare=False)
    mean: float = 0.0
    ends: tuple[float, ...] = ()  # a low and a high value, both within the data

    @property
    def groups(self) -> tuple[Any, ...]:
        """Its levels, the reference first; or its mean, then a low and a high value."""
        return self.coding.levels or (self.mean, *self.ends)

    @property
    def ordered_groups(self) -> tuple[Any, ...]:
        """As a chart lists them: a number's from low to high."""
        return self.coding.levels or tuple(sorted(self.groups))

    def has_group(self, group: Any) -> bool:
        levels = self.coding.levels
        return isinstance(group, float) if levels is None else group in levels

    def text(self, group: Any) -> str:
        """A level; or a value, with the digits that tell the groups apart."""
        if self.coding.levels:
            return str(group)
        if float(group).is_integer():
            return exact(group)
        digits = np.log10(abs(self.mean) / np.ptp(self.ends) + 1)
        return number(group, max(3, int(digits) + 2))

    def columns(self, inputs: Inputs) -> Floats:
        return inputs.covariates[self.name].columns(slice(None)) - self.mean

    def columns_at(self, group: Any) -> Floats:
        """Its columns in a row with this level or value."""
        if self.coding.levels is None:
            return np.array([group - self.mean])
        return np.array([float(level == group) for level in self.coding.levels[1:]])


@dataclass(frozen=True)
class Moderated(PlainColumns):
    """How a factor's slopes differ with the moderator: all of them for each of its columns.

    The factor is measured from its mean, `centre`. The moderator's own coefficient is then its
    effect at the centre of the data, and does not change with the units of the parts.
    """

    factor: Factor
    moderator: Moderator
    centre: Floats | float = field(default=0.0, compare=False)

    @property
    def aspects(self) -> frozenset[str]:
        return self.factor.aspects | {"moderation"}

    @property
    def sources(self) -> tuple[str, ...]:
        count, what = self.factor.basis.shape[1], _in_words(self.factor)
        return tuple(
            f"{what} × {term}" for term in self.moderator.coding.terms for _ in range(count)
        )

    def columns(self, inputs: Inputs) -> Floats:
        centred = coordinates(self.factor, inputs) - self.centre
        return _products(self.moderator.columns(inputs), centred)

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        own, rotation = _rotation(self.factor, partitions, names)
        coding = self.moderator.coding
        rows = [
            Coefficient(
                f"{row.term}:{term}",
                "moderation",
                f"{row.key}:{term}",
                f"{row.label} × {label}",
                row.composition,
                row.scope,
            )
            for term, label in zip(coding.terms, coding.labels(names), strict=True)
            for row in own
        ]
        return rows, np.kron(np.eye(len(coding.terms)), rotation).astype(float)


@dataclass(frozen=True)
class Curve(PlainColumns):
    """The products of two factors' coordinates, each measured from its mean in `centres`."""

    first: Factor
    second: Factor
    centres: tuple[Floats, Floats] = field(compare=False)

    @property
    def aspects(self) -> frozenset[str]:
        return self.first.aspects | self.second.aspects | {"curvature"}

    @property
    def sources(self) -> tuple[str, ...]:
        return (f"{_in_words(self.first)} × {_in_words(self.second)}",) * len(self._pairs[0])

    @property
    def _pairs(self) -> tuple[Any, ...]:
        """The positions of the two coordinates in each column. A square is taken once."""
        is_taken = np.ones((len(self.centres[0]), len(self.centres[1])), dtype=bool)
        return np.nonzero(np.triu(is_taken) if self.first == self.second else is_taken)

    def columns(self, inputs: Inputs) -> Floats:
        left, right = self._pairs
        first = coordinates(self.first, inputs) - self.centres[0]
        second = coordinates(self.second, inputs) - self.centres[1]
        return first[:, left] * second[:, right]

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        (firsts, turn_first), (seconds, turn_second) = (
            _rotation(each, partitions, names) for each in (self.first, self.second)
        )
        left, right = self._pairs
        weights = turn_first[np.ix_(left, left)] * turn_second[np.ix_(right, right)]
        if self.first == self.second:
            # The product of two different coordinates arises in either order.
            mirrored = turn_first[np.ix_(left, right)] * turn_second[np.ix_(right, left)]
            weights += mirrored * (left != right)[:, None]
        rows = [_product(firsts[i], seconds[j]) for i, j in zip(left, right, strict=True)]
        return rows, weights


def _product(first: Coefficient, second: Coefficient) -> Coefficient:
    if first == second:
        term, label = f"{first.term}^2", f"({first.label})²"
    else:
        term, label = f"{first.term}:{second.term}", f"({first.label}) × ({second.label})"
    key = f"{first.key}:{second.key}"
    return Coefficient(term, "curve", key, label, first.composition, first.scope)


def _rotation(
    factor: Factor, partitions: Partitions, names: Names
) -> tuple[list[Coefficient], Floats]:
    """A factor's coefficients, and the rotation from its fitted coordinates to them."""
    rows, weights = factor.read(partitions, names)
    return rows, weights @ factor.basis


def _products(outer: Floats, inner: Floats) -> Floats:
    return (outer[:, :, None] * inner[:, None, :]).reshape(len(outer), -1)


def _in_words(factor: Factor) -> str:
    words = f"{factor.composition} {'total' if isinstance(factor, Size) else 'shares'}".strip()
    return in_scope(words, factor.scope)
