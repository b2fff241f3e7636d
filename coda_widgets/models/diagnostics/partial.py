"""Partial residuals: what one term contributes to the linear predictor, plus the residual."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ...arrays import Floats
from ...errors import CodaError
from ...text import did_you_mean, listing
from ..model import Model
from .diagnosis import Diagnosis
from .groups import case_weights


@dataclass(frozen=True, eq=False)
class Partial:
    """One balance, total or numeric covariate of a model. `place` is its row in `terms`."""

    diagnosis: Diagnosis
    model: Model
    place: int

    @classmethod
    def of(cls, diagnosis: Diagnosis, model: Model, term: str | None) -> "Partial":
        """The term with this index, label or key; by default the first balance."""
        kinds = "balance, total or numeric covariate"
        return cls(diagnosis, model, find_term(model, term, continuous_terms(model), kinds))

    def __getitem__(self, column: str) -> Any:
        """The term's entry in a column of the coefficient table."""
        return self.model.terms[column][self.place]

    def values(self, rows: Any) -> Floats:
        """The term's value in some rows."""
        nested = self.model.nested
        features = nested.features
        if self["kind"] == "balance":
            contrasts = self.model.sbp.contrasts(features.parts)
            return features.log_parts[rows] @ contrasts[:, self.model.sbp.ids.index(self["term"])]
        if self["kind"] == "total":
            return nested.total.values(features.log_parts[rows], features.parts)
        return next(c.values[rows] for c in features.covariates if c.name == self["label"])

    def component(self, values: Floats, centre: float) -> Floats:
        """The term's contribution to the linear predictor, measured from `centre`."""
        return self["estimate"] * (values - centre)

    def residuals(self, rows: Any) -> tuple[Floats, Floats]:
        """Residuals on the scale of the linear predictor, and their weights in a mean."""
        diagnosis = self.diagnosis
        if not uses_latent_residuals(diagnosis):
            residual, weight = diagnosis.working
            return residual[rows], weight[rows]
        normal = diagnosis.cases.residual[: len(diagnosis.sample)][rows]
        tail = np.maximum(special.ndtr(-np.abs(normal)), 1e-300)
        latent = -np.sign(normal) * diagnosis.nested.family.latent.quantile(tail)
        return latent, case_weights(diagnosis.sample)[rows]


def uses_latent_residuals(diagnosis: Diagnosis) -> bool:
    """Working residuals of single outcomes are too wild to draw: see Liu and Zhang (2018)."""
    is_outcome = diagnosis.nested.family.kind in ("binary", "ordinal")
    return is_outcome and diagnosis.sample.trials is None


def continuous_terms(model: Model) -> list[int]:
    """The rows of `terms` that have partial residuals."""
    numeric = {each.name for each in model.nested.features.covariates if each.levels is None}
    rows = zip(model.terms["kind"], model.terms["label"], strict=True)
    return [
        place
        for place, (kind, label) in enumerate(rows)
        if kind in ("balance", "total") or (kind == "covariate" and label in numeric)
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
