"""Whether each column has one role in an analysis with a composition as response."""

from collections import Counter

from ...errors import CodaError
from ...text import listing
from .spec import RESPONSE, CompositionsSpec


def check_roles(spec: CompositionsSpec) -> None:
    if len(spec.response) < 2:
        raise CodaError("Choose the response: the two or more columns whose shares to explain.")
    if not (spec.predictors or spec.covariates):
        raise CodaError("Choose what explains the shares: a predictor composition, or a covariate.")
    for name, parts in spec.predictors.items():
        if len(parts) < 2:
            raise CodaError(
                f"The predictor '{name}' needs at least two parts. A single column is a covariate."
            )
    sources = {name: each.sources for name, each in spec.compositions.items()}
    explained = sources.pop(RESPONSE)
    explaining = set(spec.covariates).union(*sources.values())
    if both := [column for column in explained if column in explaining]:
        raise CodaError(
            f"{listing(both)} is in the response and among its predictors, so it would explain "
            "itself. Use each column on one side only."
        )
    names = Counter([*spec.predictors, *spec.covariates])
    if repeated := [name for name, count in names.items() if count > 1]:
        raise CodaError(
            f"{listing(repeated)} names more than one predictor or covariate. List each covariate "
            "once, and give each predictor a name of its own."
        )
