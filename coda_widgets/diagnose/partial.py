"""Partial residuals: what one term contributes to the linear predictor, plus the residual."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats, row_blocks
from ..design.inputs import Inputs
from ..design.terms import named
from ..design.transforms import Logarithm
from ..errors import CodaError
from ..estimators.scales import Scale
from ..models.model import Model
from ..models.regression import Regression
from ..text import did_you_mean, listing
from .diagnosis import Diagnosis


@dataclass(frozen=True, eq=False)
class Partial:
    """One balance, total or numeric covariate of a model. `place` is its row in `terms`.

    With a moderator, `slope` is that of one group, and every row is drawn as if it were in it.
    """

    diagnosis: Diagnosis
    model: Model
    place: int
    slope: float

    @classmethod
    def of(cls, result: Regression, term: str | None) -> "Partial":
        """The term with this index, label or key; by default the first balance."""
        model, kinds = result.main, "balance, total or numeric covariate"
        kinds += " without a spline" if "spline" in result.spec.transforms.values() else ""
        place = find_term(model, term, continuous_terms(model), kinds)
        terms, composition = model.terms, model.terms["composition"][place]
        if result.moderator and composition is not None:
            scope = terms["scope"][place]
            terms = result.of(named(scope, composition)).slopes
        slope = terms["estimate"][terms["term"].index(model.terms["term"][place])]
        return cls(Diagnosis.of(result), model, place, slope)

    def __getitem__(self, column: str) -> Any:
        """The term's entry in a column of the coefficient table."""
        return self.model.terms[column][self.place]

    def values(self, rows: Any) -> Floats:
        """The term's value in some rows."""
        columns = self.model.design.matrix(Inputs.of(self.diagnosis.sample)[rows])
        return columns @ self.model.weights[self.place]

    def table(self) -> pd.DataFrame:
        """See `Result.partial_residuals`."""
        sample = self.diagnosis.sample
        values = np.concatenate([self.values(rows) for rows in row_blocks(len(sample))])
        component = self.component(values, float(np.average(values, weights=sample.case_weights)))
        total = component + self.residuals(slice(None))[0]
        columns = {"value": values, "component": component, "partial_residual": total}
        return pd.DataFrame(columns, index=sample.index)

    def component(self, values: Floats, centre: float) -> Floats:
        """The term's contribution to the linear predictor, measured from `centre`.

        In a curved model it takes in the term's own square, but no product with another.
        """
        terms, away = self.model.terms, values - centre
        estimates = dict(zip(terms["term"], terms["estimate"], strict=True))
        return self.slope * away + estimates.get(f"{self['term']}^2", 0.0) * away**2

    def residuals(self, rows: Any) -> tuple[Floats, Floats]:
        """Residuals on the scale of the linear predictor, and their weights in a mean."""
        diagnosis = self.diagnosis
        if not uses_latent_residuals(diagnosis):
            residual, weight = diagnosis.working
            return residual[rows], weight[rows]
        normal = diagnosis.cases.residual[: len(diagnosis.sample)][rows]
        return _latent(
            diagnosis.nested.family.scale, normal
        ), diagnosis.sample.case_weights_or_ones[rows]


def _latent(scale: Scale, normal: Floats) -> Floats:
    if scale.is_relative:  # the log of a cumulative hazard at the event has Gumbel's distribution
        return -np.log(np.maximum(-special.log_ndtr(normal), 1e-300)) - np.euler_gamma
    tail = np.maximum(special.ndtr(-np.abs(normal)), 1e-300)
    return -np.sign(normal) * scale.unseen.quantile(tail)


def uses_latent_residuals(diagnosis: Diagnosis) -> bool:
    """Working residuals of single outcomes are too wild to draw: see Liu and Zhang (2018)."""
    scale = diagnosis.nested.family.scale
    return scale.is_relative or (scale.latent is not None and diagnosis.sample.trials is None)


def continuous_terms(model: Model) -> list[int]:
    """The rows of `terms` that have partial residuals."""
    numbers = {each.name for each in model.nested.sample.covariates if each.levels is None}
    numbers |= {term.sources[0] for term in model.design.terms if isinstance(term, Logarithm)}
    rows = zip(model.terms["kind"], model.terms["key"], strict=True)
    return [
        place
        for place, (kind, key) in enumerate(rows)
        if kind in ("balance", "total") or (kind == "covariate" and key in numbers)
    ]


def find_term(model: Model, term: str | None, places: Sequence[int], kinds: str) -> int:
    """Which of these rows of `terms` has this index, key or label; by default the first."""
    terms = model.terms
    for column in ("term", "key", "label"):
        for place in places:
            if term is None or terms[column][place] == term:
                return place
    names = [terms["term"][place] for place in places]
    raise CodaError(
        f"There is no {kinds} '{term}'.{did_you_mean(term, names)} Choose among {listing(names)}."
    )
