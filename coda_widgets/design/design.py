"""A model as a list of terms. A nested model drops some, and a scenario rebuilds their columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, combinations_with_replacement, takewhile
from typing import Any

import numpy as np

from ..arrays import Floats, row_blocks
from ..data.sample import Sample
from ..geometry.totals import Total
from ..names import UNLABELLED, Names
from ..spec import AnalysisSpec
from .group_means import SCOPES
from .inputs import Inputs
from .products import Curve, Factor, Moderated, Moderator
from .terms import Balances, Coefficient, Intercept, Partitions, Size, Term, coordinates
from .transforms import covariate_term

_ORDER_OF_KINDS = {"intercept": 0, "balance": 1, "total": 1, "moderation": 2, "curve": 3}


@dataclass(frozen=True)
class Design:
    """The intercept comes first, and the terms that involve a total come last.

    So models with different totals begin with the same columns.
    """

    terms: tuple[Term, ...]

    @cached_property
    def places(self) -> dict[Term, slice]:
        """Where each term's columns stand."""
        widths = [len(term.sources) for term in self.terms]
        spans = zip(self.terms, accumulate(widths), widths, strict=True)
        return {term: slice(end - width, end) for term, end, width in spans}

    @cached_property
    def width(self) -> int:
        return self.places[self.terms[-1]].stop

    @cached_property
    def rank(self) -> int:
        """The number of coefficients."""
        return sum(term.basis.shape[1] for term in self.terms)

    @cached_property
    def aspects(self) -> frozenset[str]:
        return frozenset().union(*(term.aspects for term in self.terms))

    @cached_property
    def moderator(self) -> Moderator | None:
        return next((each.moderator for each in self.terms if isinstance(each, Moderated)), None)

    def without(self, *aspects: str) -> "Design":
        return Design(tuple(term for term in self.terms if term.aspects.isdisjoint(aspects)))

    def without_totals(self) -> "Design":
        return Design(tuple(term for term in self.terms if not _has_total(term)))

    def common_start(self, other: "Design") -> "Design":
        """The terms with which both designs begin."""
        alike = takewhile(
            lambda pair: pair[0] == pair[1], zip(self.terms, other.terms, strict=False)
        )
        return Design(tuple(term for term, _ in alike))

    @cached_property
    def factors(self) -> dict[str, Factor]:
        """The balances and totals, by the name of the test of each."""
        return {term.test: term for term in self.terms if isinstance(term, Factor)}

    @cached_property
    def scopes(self) -> tuple[str, ...]:
        """Between and within groups; or just the empty scope of a model that pools them."""
        return tuple(dict.fromkeys(factor.scope for factor in self.factors.values()))

    def factor(self, kind: type[Factor], composition: str, scope: str = "") -> Factor | None:
        """A composition's `Balances` or its `Size`, if the model has it."""
        own = (x for x in self.factors.values() if (x.composition, x.scope) == (composition, scope))
        return next((factor for factor in own if type(factor) is kind), None)

    def matrix(self, inputs: Inputs) -> Floats:
        """Rows × columns."""
        matrix = np.empty((len(inputs), self.width), order="F")
        for rows in row_blocks(*matrix.shape):
            some = inputs[rows]
            for term, place in self.places.items():
                matrix[rows, place] = term.columns(some)
        return matrix

    def placed(self, term: Term, weights: Floats) -> Floats:
        """Rows of weights over one term's columns, as rows over all columns."""
        rows = np.zeros((len(weights), self.width))
        rows[:, self.places[term]] = weights
        return rows

    def tested(self, aspect: str) -> Floats:
        """The weights that read off a fit all that a test sets to zero."""
        dropped = (term for term in self.terms if aspect in term.aspects)
        return np.vstack([self.placed(term, term.basis.T) for term in dropped])

    def slopes(self, factor: Factor, weights: Floats, group: Any = None) -> Floats:
        """What reads off the slopes that `weights` picks among a factor's columns, in one group."""
        rows = self.placed(factor, weights)
        if self.moderator is not None and group is not None:
            by_group = np.kron(self.moderator.columns_at(group), weights @ factor.basis)
            rows[:, self.places[Moderated(factor, self.moderator)]] = by_group
        return rows

    def read(
        self, partitions: Partitions, names: Names = UNLABELLED
    ) -> tuple[list[Coefficient], Floats]:
        """Every coefficient in the order of a table, and the weights that read them off a fit."""
        compositions = [None, *partitions]
        found = [(term, *term.read(partitions, names)) for term in self.terms]
        found.sort(
            key=lambda each: (
                _ORDER_OF_KINDS.get(each[1][0].kind, len(_ORDER_OF_KINDS)),
                compositions.index(each[1][0].composition),
                each[1][0].scope,
            )
        )
        rows = _told_apart(row for _, own, _ in found for row in own)
        return rows, np.vstack([self.placed(term, weights) for term, _, weights in found])


def make_design(sample: Sample, spec: AnalysisSpec, totals: Mapping[str, Total]) -> Design:
    """The largest model that `spec` asks for, with these totals."""
    scopes, compositions = SCOPES if spec.within else ("",), sample.compositions
    factors: list[Factor] = [
        Balances(name, each.parts, scope) for name, each in compositions.items() for scope in scopes
    ]
    factors += [
        Size(name, compositions[name].parts, total, scope)
        for name, total in totals.items()
        for scope in scopes
        if total.kind != "none"
    ]
    terms: list[Term] = [Intercept()]
    # A moderator may also give the hazard strata, which then take the place of its own effect.
    covariates = [x for x in sample.covariates if x.name != getattr(spec, "hazard_strata", None)]
    terms += [covariate_term(x, spec, sample.names, sample.frequencies) for x in covariates]
    terms += factors
    if spec.by is not None or spec.curved:
        inputs, weights = Inputs.of(sample), sample.case_weights
        centres = {x: np.average(coordinates(x, inputs), 0, weights) for x in factors}
    if spec.by is not None:
        moderator = _moderator(sample, spec.by)
        terms += [Moderated(factor, moderator, centres[factor]) for factor in factors]
    if spec.curved:
        pairs = combinations_with_replacement(factors, 2)
        terms += [Curve(one, other, (centres[one], centres[other])) for one, other in pairs]
    return Design(tuple(sorted(terms, key=_has_total)))


def _moderator(sample: Sample, name: str) -> Moderator:
    coding = next(each for each in sample.covariates if each.name == name)
    if coding.levels is not None:
        return Moderator(name, coding)
    mean = float(np.average(coding.values, weights=sample.case_weights))
    return Moderator(name, coding, mean, _low_and_high(coding.values, mean, sample.case_weights))


def _low_and_high(values: Floats, mean: float, weights: Floats | None) -> tuple[float, float]:
    """A standard deviation from the mean; or, where the data stop short of that, their end."""
    least, most = float(values.min()), float(values.max())
    if np.all((values == least) | (values == most)):
        return least, most
    spread = float(np.sqrt(np.average((values - mean) ** 2, weights=weights)))
    return max(mean - spread, least), min(mean + spread, most)


def _has_total(term: Term) -> bool:
    return any(aspect.rpartition(":")[2] == "total" for aspect in term.aspects)


def _told_apart(rows: Iterable[Coefficient]) -> list[Coefficient]:
    """A covariate may be called `t` or `y1`."""
    found: dict[str, Coefficient] = {}
    for row in rows:
        while row.term in found or (row.kind == "covariate" and row.term == "t"):
            row = row._replace(term=f"{row.term} (covariate)", key=f"{row.key} (covariate)")
        found[row.term] = row
    return list(found.values())
