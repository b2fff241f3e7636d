"""Why a model cannot be fitted, in the user's own column names."""

from ..arrays import Floats
from ..data.covariates import without_covariate
from ..data.sample import Sample
from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import counted, listing
from .design import CollinearError, Design
from .features import Features
from .newton import MAX_ITERATIONS, NotConvergedError


def require_enough_rows(sample: Sample, parameters: int) -> None:
    """Refuse a model that leaves no residual degree of freedom."""
    if sample.observations <= parameters or len(sample) < len(sample.composition.parts):
        left_out = f" (left out: {sample.accounting.reasons})" if sample.accounting.left_out else ""
        raise CodaError(
            f"Too few rows: the model has {parameters} parameters, so it needs at least "
            f"{parameters + 1} rows, but has {counted(len(sample), 'row')}{left_out}. "
            "Merge parts, use fewer covariates, or add rows."
        )


def collinear_error(failure: CollinearError, features: Features, spec: Spec) -> CodaError:
    parts, terms, remedies = _culprits(failure.weights, 1e-4, features, spec)
    if failure.is_total:
        covariates = f" and {listing(terms)}" if terms else ""
        return CodaError(
            f"The total is constant, or collinear with the balances{covariates}, so size has no "
            f"effect of its own to estimate. Use no total{' or fewer covariates' * bool(terms)}.",
            [*remedies, Remedy("Use no total", {"total": None})],
        )
    if not parts and len(terms) == 1:
        message = f"The covariate {listing(terms)} is constant in the rows used. Leave it out."
    elif terms:
        message = (
            f"{listing([*terms, *parts], most=8)} are collinear: one follows exactly from the "
            "others, so their effects cannot be told apart. Leave out one of the covariates."
        )
    else:
        message = (
            f"The parts {listing(parts, most=8)} are collinear: a ratio among them is the same in "
            "every row, so its effect cannot be estimated. Merge them, or leave one out."
        )
    return CodaError(message, remedies)


def convergence_error(failure: NotConvergedError, design: Design, spec: Spec) -> CodaError:
    if failure.direction is None:
        return CodaError(
            f"The model for '{spec.response}' did not converge in {MAX_ITERATIONS} steps, so it "
            "has no estimates. Check the response and covariates for extreme values, or choose "
            "another family."
        )
    importance = design.importance(failure.direction)
    parts, terms, remedies = _culprits(importance, 0.05, design.features, spec)
    return CodaError(
        f"Separation: '{spec.response}' is predicted perfectly, in some or all rows, by "
        f"{listing([*terms, *parts], most=8)}, so the estimates would be infinite. Merge rare "
        "categories, use fewer parts or covariates, or add rows.",
        remedies,
    )


def _culprits(
    importance: Floats, least: float, features: Features, spec: Spec
) -> tuple[list[str], list[str], list[Remedy]]:
    """The parts and covariate terms that matter, and a remedy for each of those covariates."""
    matters = importance > least
    of_parts, of_terms = matters[features.part_columns], matters[features.covariate_columns]
    parts = [part for part, guilty in zip(features.parts, of_parts, strict=True) if guilty]
    terms = [
        term for term, guilty in zip(features.covariate_terms, of_terms, strict=True) if guilty
    ]
    covariates = [each.name for each in features.covariates if set(each.terms) & set(terms)]
    return parts, terms, [without_covariate(spec, name) for name in covariates[-3:]]
