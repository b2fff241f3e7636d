"""The pieces of a linear predictor. Each builds its columns, and reads its coefficients back.

No column depends on a partition. A partition is only a way to read the coefficients, so that an
edit of it refits nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats
from ..data.covariates import Covariate
from ..geometry.sbp import SBP
from ..geometry.totals import Total
from .inputs import Inputs

Partitions = Mapping[str, SBP]


class Coefficient(NamedTuple):
    """A row of a coefficient table. `key` stays the same while a partition edit renumbers it."""

    term: str
    kind: str  # intercept, balance, total, moderation, curve or covariate
    key: str
    label: str
    composition: str | None = None

    @property
    def search_kind(self) -> str:
        """What decides its Scheffé interval. No partition picks a total's product with a group."""
        of_total = self.term.startswith(f"{named(self.composition or '', 't')}:")
        return "total" if self.kind == "moderation" and of_total else self.kind


class Term(Protocol):
    """It is hashable, and equal terms give equal columns on one sample."""

    @property
    def aspects(self) -> frozenset[str]:
        """The names of the tests that drop it."""

    @property
    def sources(self) -> tuple[str, ...]:
        """What each column is called in a message."""

    @property
    def basis(self) -> Floats:
        """Columns × coefficients, orthonormal: the combinations of its columns that are fitted."""

    def columns(self, inputs: Inputs) -> Floats: ...

    def read(self, partitions: Partitions) -> tuple[list[Coefficient], Floats]:
        """Its coefficients, and the weights (coefficients × columns) that read them off a fit."""


def named(composition: str, name: str) -> str:
    """`food:y1`; or `y1` for a lone composition, whose name is empty."""
    return f"{composition}:{name}" if composition else name


def any_contrasts(parts: int) -> Floats:
    """An orthonormal basis of log-contrasts (Helmert's), for where the choice does not matter."""
    size = np.arange(1, parts)
    contrasts = np.triu(np.ones((parts, parts - 1)))
    contrasts[size, size - 1] = -size
    return contrasts / np.sqrt(size * (size + 1))


class PlainColumns:
    """The defaults of a term that no test drops, and whose columns are fitted as they are."""

    @property
    def aspects(self) -> frozenset[str]:
        return frozenset()

    @property
    def sources(self) -> tuple[str, ...]:
        raise NotImplementedError

    @cached_property
    def basis(self) -> Floats:
        return np.eye(len(self.sources))


@dataclass(frozen=True)
class Intercept(PlainColumns):
    @property
    def sources(self) -> tuple[str, ...]:
        return ("intercept",)

    def columns(self, inputs: Inputs) -> Floats:
        return np.ones((len(inputs), 1))

    def read(self, partitions: Partitions) -> tuple[list[Coefficient], Floats]:
        return [Coefficient("intercept", "intercept", "intercept", "intercept")], self.basis


@dataclass(frozen=True)
class CovariateTerm(PlainColumns):
    """A number as it is, or a category against its reference."""

    name: str
    coding: Covariate = field(compare=False)

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(self.coding.terms)

    def columns(self, inputs: Inputs) -> Floats:
        return inputs.covariates[self.name].columns(slice(None))

    def read(self, partitions: Partitions) -> tuple[list[Coefficient], Floats]:
        names = zip(self.coding.terms, self.coding.labels, strict=True)
        return [Coefficient(term, "covariate", term, label) for term, label in names], self.basis


@dataclass(frozen=True)
class Balances:
    """A composition's shares: its log parts, with coefficients that add up to zero."""

    composition: str
    parts: tuple[str, ...]

    @property
    def aspects(self) -> frozenset[str]:
        return frozenset({"global", named(self.composition, "composition")})

    @property
    def sources(self) -> tuple[str, ...]:
        return self.parts

    @cached_property
    def basis(self) -> Floats:
        return any_contrasts(len(self.parts))

    def columns(self, inputs: Inputs) -> Floats:
        return inputs.log_parts[self.composition]

    def read(self, partitions: Partitions) -> tuple[list[Coefficient], Floats]:
        sbp, name = partitions[self.composition], self.composition
        rows = [
            Coefficient(named(name, term), "balance", balance.key, label, name)
            for term, balance, label in zip(sbp.ids, sbp.balances, sbp.labels, strict=True)
        ]
        return rows, sbp.contrasts(self.parts).T


@dataclass(frozen=True)
class Size(PlainColumns):
    """A composition's total."""

    composition: str
    parts: tuple[str, ...]
    total: Total

    @property
    def aspects(self) -> frozenset[str]:
        return frozenset({"global", named(self.composition, "total")})

    @property
    def sources(self) -> tuple[str, ...]:
        return (f"{self.composition} total".strip(),)

    def columns(self, inputs: Inputs) -> Floats:
        return self.total.values(inputs.log_parts[self.composition], self.parts)[:, None]

    def read(self, partitions: Partitions) -> tuple[list[Coefficient], Floats]:
        term, label = named(self.composition, "t"), f"{self.composition} {self.total.label}".strip()
        return [Coefficient(term, "total", term, label, self.composition)], self.basis


def coordinates(term: Term, inputs: Inputs) -> Floats:
    """The values of the combinations that are fitted."""
    return term.columns(inputs) @ term.basis
