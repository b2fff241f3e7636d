"""What either model is asked to solve: the response's coordinates, a design and a sample."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg import block_diag

from ...arrays import Floats, row_blocks
from ...data.sample import Sample
from ...design.design import Design, make_design
from ...design.inputs import Inputs
from ...design.terms import Balances, Size, Term, named
from ...errors import CodaError
from ...geometry.simplex import shares_of
from ...geometry.totals import Total
from ...text import counted
from .sampling import Sampling
from .spec import RESPONSE, CompositionsSpec


class Centred(NamedTuple):
    """The response's coordinates less their `means`, and each one's sum of `squares`."""

    values: Floats
    means: Floats
    squares: Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """`response` has the terms of the explained composition: its balances, and any total."""

    sample: Sample
    response: Design
    design: Design
    totals: Mapping[str, Total]

    @classmethod
    def of(cls, sample: Sample, spec: CompositionsSpec, totals: Mapping[str, Total]) -> Self:
        terms: list[Term] = [Balances(RESPONSE, spec.response)]
        if totals[RESPONSE].kind != "none":
            terms.append(Size(RESPONSE, spec.response, totals[RESPONSE]))
        explaining = {name: totals[name] for name in spec.predictors}
        return cls(sample, Design(tuple(terms)), make_design(sample, spec, explaining), totals)

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs.of(self.sample)

    @cached_property
    def sampling(self) -> Sampling:
        return Sampling(len(self.sample), self.sample.clusters, self.sample.survey_weights)

    @cached_property
    def tested(self) -> dict[str, Term]:
        """The term behind each test: each predictor's shares and total, then the covariates."""
        found: dict[str, Term] = {}
        for name in self.sample.compositions:
            for kind, test in (Balances, name), (Size, named(name, "t")):
                if term := self.design.factor(kind, name):
                    found[test] = term
        covariates = [term for term in self.design.terms[1:] if not term.aspects]
        names = (each.name for each in self.sample.covariates)
        return found | dict(zip(names, covariates, strict=True))

    @cached_property
    def places(self) -> dict[str, slice]:
        """Where each tested term's rows stand in a table of coefficients, after the intercept."""
        found, start = {}, 1
        for name, term in self.tested.items():
            found[name] = slice(start, start + term.basis.shape[1])
            start = found[name].stop
        return found

    def columns_of(self, name: str) -> slice:
        """Where a tested term stands in the design. A predictor's columns are its log parts."""
        return self.design.places[self.tested[name]]

    @property
    def has_total(self) -> bool:
        """Whether the response's last coordinate is its total."""
        return len(self.response.terms) > 1

    @property
    def shares(self) -> slice:
        """The response's coordinates that are those of its shares."""
        return slice(self.contrasts.shape[1])

    @property
    def contrasts(self) -> Floats:
        """The response's parts × those coordinates. Compositions of one size share them."""
        return self.response.terms[0].basis

    @cached_property
    def basis(self) -> Floats:
        """The response's columns × its coordinates."""
        return np.asarray(block_diag(*(term.basis for term in self.response.terms)))

    def observed(self, rows: Any = slice(None)) -> Floats:
        """The response's coordinates in some rows."""
        inputs = Inputs({RESPONSE: self.sample.response.log_parts[rows]}, {})
        values = np.empty((len(inputs), self.response.rank))
        for block in row_blocks(*values.shape):
            values[block] = self.response.matrix(inputs[block]) @ self.basis
        return values

    def shares_at(self, coordinates: Floats) -> Floats:
        """The response's shares, from values of its coordinates."""
        return shares_of(coordinates[..., self.shares] @ self.contrasts.T)

    @cached_property
    def x_means(self) -> Floats:
        """The weighted mean of each column of the design."""
        blocks = row_blocks(len(self.sample), self.design.width)
        sums = [
            self.sampling.weights_of(rows) @ self.design.matrix(self.inputs[rows])
            for rows in blocks
        ]
        return np.sum(sums, axis=0) / len(self.sample)

    def centred_response(self, least_rows: int) -> Centred:
        if (rows := len(self.sample)) < least_rows:
            raise CodaError(
                f"Too few rows: the model needs at least {least_rows}, but has "
                f"{counted(rows, 'row')}. Merge parts, use fewer predictors, or add rows."
            )
        values = self.observed()
        means = self.sampling.weights_of(slice(None)) @ values / rows
        values -= means
        squares, noise = self.sampling.products(values).diagonal(), 1e-20 * rows
        if squares[self.shares].sum() < noise:
            raise CodaError("The response's shares are the same in every row: nothing to explain.")
        if self.has_total and squares[-1] < noise:
            raise CodaError("The response's total is the same in every row. Use no response total.")
        return Centred(values, means, squares)
