"""Covariates that act through their logarithm, or along a smooth curve."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..data.checks import refuse_rows
from ..data.covariates import Covariate
from ..data.row_names import RowNames
from ..errors import CodaError, Remedy
from ..names import UNLABELLED, Names
from ..spec import AnalysisSpec
from ..text import number
from .inputs import Inputs
from .terms import Coefficient, CovariateTerm, Partitions, PlainColumns, Term


@dataclass(frozen=True)
class Logarithm(PlainColumns):
    name: str

    @property
    def sources(self) -> tuple[str, ...]:
        return (f"ln({self.name})",)

    def columns(self, inputs: Inputs) -> Floats:
        values = inputs.covariates[self.name].values
        if (values <= 0).any():
            raise CodaError(f"The model takes the log of '{self.name}', so it must be positive.")
        return np.log(values)[:, None]

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        (term,) = self.sources
        return [Coefficient(term, "covariate", term, f"ln({names(self.name)})")], self.basis


@dataclass(frozen=True)
class Spline(PlainColumns):
    """A natural cubic spline. Each coefficient is its height at a knot, above that at the first.

    It spans the columns of R's `ns`, and like them runs straight beyond the outer knots.
    """

    name: str
    knots: tuple[float, ...]

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(f"{self.name}[knot {each}]" for each in range(1, len(self.knots)))

    def columns(self, inputs: Inputs) -> Floats:
        from formulaic.transforms.cubic_spline import natural_cubic_spline  # slow to import

        low, *inner, high = self.knots
        values = inputs.covariates[self.name].values
        basis = natural_cubic_spline(
            values, knots=inner, lower_bound=low, upper_bound=high, _state={}
        )
        return np.column_stack(list(basis.values())[1:])

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        name, lowest = names(self.name), names.amount(number(self.knots[0]), self.name)
        labels = (f"{name}: {number(x)} vs {lowest}" for x in self.knots[1:])
        rows = zip(self.sources, labels, strict=True)
        return [Coefficient(term, "covariate", term, label) for term, label in rows], self.basis


def covariate_term(
    covariate: Covariate, spec: AnalysisSpec, names: RowNames, counts: Floats | None
) -> Term:
    """The term that `spec.transforms` asks for. `counts` are the rows' frequencies."""
    name, transform = covariate.name, spec.transforms.get(covariate.name)
    if transform is None:
        return CovariateTerm(name, covariate)
    others = {other: kind for other, kind in spec.transforms.items() if other != name}
    plain = [Remedy(f"Use {name} as it is", {"transforms": others})]
    if covariate.levels is not None:
        raise CodaError(f"'{name}' holds categories, so it cannot take a {transform}.", plain)
    if transform == "log":
        problem = f"The covariate '{name}' has no logarithm, being zero or negative"
        refuse_rows(covariate.values <= 0, names, problem, "Use it as it is, or a spline.", plain)
        return Logarithm(name)
    if (knots := spline_knots(covariate.values, counts)) is None:
        raise CodaError(
            f"'{name}' has too few distinct values for a spline: two of its quartiles are equal. "
            "Use it as it is, or as categories.",
            plain,
        )
    return Spline(name, knots)


def spline_knots(values: Floats, counts: Floats | None) -> tuple[float, ...] | None:
    """None if two quartiles are equal, so that there can be no spline."""
    knots = _quartiles(values, counts)
    return knots if len(set(knots)) == len(knots) else None


def _quartiles(values: Floats, counts: Floats | None) -> tuple[float, ...]:
    """With the extremes. As R's `quantile` gives them for the table with its rows repeated."""
    if counts is None:
        return tuple(np.quantile(values, np.linspace(0, 1, 5)).tolist())
    order = np.argsort(values)
    ends = np.cumsum(counts[order])
    places = np.linspace(0, ends[-1] - 1, 5)
    below, above = (
        values[order][np.searchsorted(ends, whole(places), side="right")]
        for whole in (np.floor, np.ceil)
    )
    return tuple((below + (above - below) * (places % 1)).tolist())
