"""The pieces of a linear predictor. Each builds its columns, and reads its coefficients back.

No column depends on a partition. A partition is only a way to read the coefficients, so that an
edit of it refits nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg import helmert

from ..arrays import Floats
from ..data.covariates import Covariate
from ..geometry.sbp import SBP
from ..geometry.totals import Total
from ..names import UNLABELLED, Names
from .group_means import BETWEEN
from .inputs import Inputs

Partitions = Mapping[str, SBP]


class Coefficient(NamedTuple):
    """A row of a coefficient table. `key` stays the same while a partition edit renumbers it."""

    term: str
    kind: str  # intercept, balance, total, moderation, curve or covariate
    key: str
    label: str
    composition: str | None = None
    scope: str = ""  # "between" or "within" groups, if the model tells those apart

    @property
    def search_kind(self) -> str:
        """What decides its Scheffé interval. No partition picks a total's product with a group."""
        of_total = self.term.startswith(f"{named(self.scope, self.composition or '', 't')}:")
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

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        """Its coefficients, and the weights (coefficients × columns) that read them off a fit."""


def named(*names: str) -> str:
    """`food:y1` or `within:food:y1`; or `y1` for a lone composition, whose name is empty."""
    return ":".join([*filter(None, names[:-1]), names[-1]])


def in_scope(label: str, scope: str) -> str:
    """`a / b, within groups`."""
    return f"{label}, {scope} groups" if scope else label


def scoped_key(key: str, scope: str) -> str:
    """Within groups a coefficient has its plain key, as the one that a page selects."""
    return named(scope, key) if scope == BETWEEN else key


def plain_key(key: str, scope: str) -> str:
    return key.removeprefix(scoped_key("", scope))


def any_contrasts(parts: int) -> Floats:
    """An orthonormal basis of log-contrasts (Helmert's), for where the choice does not matter."""
    return np.ascontiguousarray(helmert(parts).T)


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

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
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

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        rows = zip(self.coding.terms, self.coding.labels(names), strict=True)
        return [Coefficient(term, "covariate", term, label) for term, label in rows], self.basis


@dataclass(frozen=True)
class Balances:
    """A composition's shares: its log parts, with coefficients that add up to zero."""

    composition: str
    parts: tuple[str, ...]
    scope: str = ""

    @property
    def test(self) -> str:
        return named(self.scope, self.composition, "composition")

    @property
    def aspects(self) -> frozenset[str]:
        return frozenset({"global", self.test})

    @property
    def sources(self) -> tuple[str, ...]:
        return self.parts

    @cached_property
    def basis(self) -> Floats:
        return any_contrasts(len(self.parts))

    def columns(self, inputs: Inputs) -> Floats:
        return inputs.scoped_log_parts(self.composition, self.scope)

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        sbp = partitions[self.composition]
        rows = [
            _coefficient(self, term, "balance", balance.key, balance.shown(names).label)
            for term, balance in zip(sbp.ids, sbp.balances, strict=True)
        ]
        return rows, sbp.contrasts(self.parts).T


@dataclass(frozen=True)
class Size(PlainColumns):
    """A composition's total."""

    composition: str
    parts: tuple[str, ...]
    total: Total
    scope: str = ""

    @property
    def test(self) -> str:
        return named(self.scope, self.composition, "total")

    @property
    def aspects(self) -> frozenset[str]:
        return frozenset({"global", self.test})

    @property
    def sources(self) -> tuple[str, ...]:
        return (f"{self.composition} total".strip(),)

    def columns(self, inputs: Inputs) -> Floats:
        if self.total.kind == "sum":
            return inputs.scoped_log_sums(self.composition, self.scope)[:, None]
        log_parts = inputs.scoped_log_parts(self.composition, self.scope)
        return self.total.values(log_parts, self.parts)[:, None]

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        key = named(self.composition, "t")
        label = f"{self.composition} {self.total.shown(names).label}".strip()
        return [_coefficient(self, "t", "total", key, label)], self.basis


def _coefficient(
    factor: Balances | Size, name: str, kind: str, key: str, label: str
) -> Coefficient:
    composition, scope = factor.composition, factor.scope
    term, key = named(scope, composition, name), scoped_key(key, scope)
    return Coefficient(term, kind, key, in_scope(label, scope), composition, scope)


def coordinates(term: Term, inputs: Inputs) -> Floats:
    """The values of the combinations that are fitted."""
    return term.columns(inputs) @ term.basis
