"""The explaining columns, in a fixed basis, so that a change of partition needs no refit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ...arrays import Floats, row_blocks
from ...data.composition import Recipe
from ...data.covariates import Covariate
from ...design.terms import any_contrasts
from ...errors import CodaError, Remedy
from ...geometry.totals import Total
from ...text import listing

_COLLINEAR = 1e-7  # what may be left of a column beside its spread, as in R's lm


@dataclass(frozen=True, eq=False)
class Side:
    """A composition's rows, and the total that goes with its shares."""

    parts: tuple[str, ...]
    log_parts: Floats
    total: Total
    recipe: Recipe

    @cached_property
    def basis(self) -> Floats:
        """Parts × coordinates. Compositions of one size share it, which pairs their parts."""
        return any_contrasts(len(self.parts))

    @property
    def has_total(self) -> bool:
        return self.total.kind != "none"

    def columns(self, rows: Any = slice(None)) -> Floats:
        """The coordinates of some rows, then their total if there is one."""
        logs = self.log_parts[rows]
        if not self.has_total:
            return logs @ self.basis
        return np.column_stack([logs @ self.basis, self.total.values(logs, self.parts)])


@dataclass(frozen=True)
class Effect:
    """Columns that are tested together. `source` is their predictor or covariate."""

    name: str
    source: str
    kind: Literal["shares", "total", "covariate"]
    columns: slice


@dataclass(frozen=True, eq=False)
class Design:
    """The predictors' coordinates and totals, then the covariates."""

    rows: int
    predictors: Mapping[str, Side]
    covariates: Sequence[Covariate]

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        found: list[Effect] = []

        def add(name: str, source: str, kind: Any, width: int) -> None:
            start = found[-1].columns.stop if found else 0
            found.append(Effect(name, source, kind, slice(start, start + width)))

        for name, side in self.predictors.items():
            add(name, name, "shares", len(side.parts) - 1)
            if side.has_total:
                add(f"{name}:t", name, "total", 1)
        for covariate in self.covariates:
            add(covariate.name, covariate.name, "covariate", len(covariate.terms))
        return tuple(found)

    @property
    def width(self) -> int:
        return self.effects[-1].columns.stop

    def matrix(self, rows: Any = slice(None)) -> Floats:
        """Some rows of the design, without a constant."""
        return np.hstack([each.columns(rows) for each in self._sources])

    @property
    def _sources(self) -> list[Side | Covariate]:
        return [*self.predictors.values(), *self.covariates]

    def on(self, table: pd.DataFrame) -> "Design":
        """The same columns for new rows."""
        sides = {
            name: replace(side, log_parts=side.recipe.log_parts(table))
            for name, side in self.predictors.items()
        }
        return Design(len(table), sides, [covariate.on(table) for covariate in self.covariates])

    def means(self) -> Floats:
        """The mean of each column."""
        blocks = row_blocks(self.rows, self.width)
        return np.sum([self.matrix(rows).sum(axis=0) for rows in blocks], axis=0) / self.rows


def triangle_of(*blocks: Floats) -> Floats:
    """R of the QR decomposition of these rows, some of which may be the R of earlier ones."""
    return np.asarray(np.linalg.qr(np.vstack(blocks), mode="r"))


def dependent_columns(triangle: Floats, floors: Floats) -> list[int]:
    """The first columns that are collinear, from R of their QR decomposition; else nothing.

    A column that varies by less than a ten-millionth of its floor counts as constant.
    """
    spreads = np.maximum(np.linalg.norm(triangle, axis=0), floors)
    weak = np.flatnonzero(np.abs(triangle.diagonal()) <= _COLLINEAR * spreads)
    if not len(weak):
        return []
    first = int(weak[0])
    earlier = np.linalg.solve(triangle[:first, :first], triangle[:first, first])
    return [*np.flatnonzero(np.abs(earlier) * spreads[:first] > 1e-4 * spreads[first]), first]


def collinear_error(guilty: Sequence[Effect], design: Design) -> CodaError:
    """Names the effects that cannot be told apart."""
    words = {"shares": "the shares of '{}'", "total": "the total of '{}'", "covariate": "'{}'"}
    named = listing([words[effect.kind].format(effect.source) for effect in guilty], quote=False)
    if len(guilty) > 1:
        problem = f"{named} are collinear: one follows exactly from the others. Leave one out."
    elif guilty[0].kind == "shares":
        problem = f"{named} have a ratio that is the same in every row. Merge or drop those parts."
    else:
        problem = f"{named} is constant in the rows used. Leave it out."
    names = [covariate.name for covariate in design.covariates]
    remedies = [
        Remedy(f"Leave out {e.source}", {"covariates": [x for x in names if x != e.source]})
        for e in guilty
        if e.kind == "covariate"
    ]
    return CodaError(f"The model cannot be fitted, because {problem}", remedies)
