"""What a reader of the numbers should know: choices made for them, and reasons for doubt."""

import numpy as np

from ..errors import Caution
from ..estimators.mixed.few_groups import FEW_GROUPS, KENWARD_ROGER
from ..spec import Spec
from ..text import counted, listing, number, of_composition
from .evenness import total_cautions
from .model import Terms
from .nested import NestedModels
from .sample_fits import SampleFits

_FEW_CLUSTERS = 20
_JACKKNIFE = (
    "Intervals and p-values come from a cluster jackknife with Satterthwaite's degrees of freedom."
)
_METHODS = {
    "Bartlett-type": "There are few rows for each parameter, so p-values and intervals have a "
    "Bartlett-type correction.",
    "profile likelihood": "Near separation, intervals and p-values come from the profile "
    "likelihood, with a Bartlett-type correction.",
    KENWARD_ROGER: "The variance between groups is uncertain, so p-values and intervals have a "
    "correction after Kenward and Roger 1997.",
    FEW_GROUPS: "The variance between groups is uncertain, and maximum likelihood makes it too "
    "small, so p-values and intervals have a correction after Kenward and Roger 1997.",
    "CR2": "Intervals and p-values use Satterthwaite's degrees of freedom.",
    "cluster jackknife": "CR2 does not suit these clusters, so intervals and p-values come from a "
    "cluster jackknife with Satterthwaite's degrees of freedom.",
    "Satterthwaite": "Where few rows carry an estimate, its interval and p-value are corrected for "
    "leverage and use Satterthwaite's degrees of freedom.",
}


def notes(study: SampleFits, nested: NestedModels, spec: Spec) -> tuple[str, ...]:
    """The choices and facts behind a result, a sentence each."""
    sample, family = study.sample, nested.family
    found = []
    if reason := study.family(spec)[1]:
        found.append(f"The family is {family.name}, because '{spec.response}' {reason}.")
    found += nested.response.notes
    for name, wanted in spec.compositions.items():
        if wanted.total == "auto" and nested.totals[name].kind == "none":
            found.append(
                f"No total{of_composition(name)} is fitted, because {study.sizeless(name)}."
            )
    found += sample.notes
    found += _reading_notes(nested, spec)
    if sample.accounting.left_out or sample.accounting.imputed:
        found.append(str(sample.accounting))
    if spec.frequencies is not None:
        found.append(f"By '{spec.frequencies}', the rows stand for {sample.observations:,} cases.")
    if nested.errors.kind != "model":
        found.append(f"Standard errors are {nested.errors.description}; tests are Wald tests.")
    found += inference_notes(nested)
    if nested.errors.kind == "survey":
        found.append("AIC and BIC are not given, because survey weights leave no true likelihood.")
    found += family.notes(nested.main)
    return tuple(found)


def _reading_notes(nested: NestedModels, spec: Spec) -> list[str]:
    """Where the balances' coefficients hold, if not everywhere."""
    found, moderator = [], nested.design.moderator
    if moderator and moderator.coding.levels:
        where = f"'{moderator.name}' is {moderator.groups[0]}"
        found.append(f"A balance's own coefficient is its slope where {where}.")
    elif moderator:
        where = f"the mean of '{moderator.name}', {number(moderator.mean, 4)}"
        found.append(f"A balance's own coefficient is its slope at {where}.")
    if moderator and moderator.name in spec.transforms:
        found.append(f"The slopes change with '{moderator.name}' as it is, not as transformed.")
    if "curvature" in nested.design.aspects:
        found.append(
            "The model is curved, so the coefficients are slopes at the centre of the data."
        )
    return found


def inference_notes(nested: NestedModels) -> list[str]:
    """Where the p-values and intervals are not the textbook's, how and why."""
    if not nested.errors.calibrated:
        return ["P-values and intervals are the textbook's, as in R, with no second opinion."]
    found, name = [], nested.calibration(nested.main_name).method.name
    if name:
        has_no_cr2 = name == "cluster jackknife" and not nested.errors.is_cr2
        found.append(_JACKKNIFE if has_no_cr2 else _METHODS[name])
    elif any("Bartlett-type" in test["kind"] for test in nested.tests.values()):
        found.append(
            "There are few rows for so many parts, so tests have a Bartlett-type correction."
        )
    if nested.has_dropped_parts:
        found.append(f"{allowance_for_search(nested)}.")
    return found


def allowance_for_search(nested: NestedModels) -> str:
    """A sentence without its stop."""
    what = "Tests and Scheffé's intervals" if nested.errors.calibrated else "Scheffé's intervals"
    return f"{what} allow for all {nested.parts_tried} parts tried"


def cautions(nested: NestedModels) -> tuple[Caution, ...]:
    """Reasons to distrust the intervals or tests."""
    found = [
        overdispersion_caution(nested),
        *nested.family.cautions(nested.main, nested.response),
        _few_clusters(nested),
        _exact_fit(nested),
        _near_separation(nested),
    ]
    return tuple(filter(None, found))


def unbounded(nested: NestedModels, terms: Terms) -> list[Caution]:
    """Robust errors learn nothing from a unit that is fitted exactly, such as a group of one."""
    labels = [terms["label"][row] for row in np.flatnonzero(np.isinf(terms["ci_high"]))]
    if nested.errors.kind == "model" or not labels:
        return []
    unit = "row" if nested.sample.clusters is None else "cluster"
    text = f"There is no interval for {listing(labels, most=3)}: a single {unit} decides it."
    return [Caution(f"{text} Merge rare categories, or leave that covariate out.")]


def data_cautions(nested: NestedModels, spec: Spec) -> list[Caution]:
    """Reasons to distrust the parts and covariates, or a total of them."""
    return [*nested.sample.cautions, *total_cautions(nested.sample, nested.totals, spec)]


def overdispersion_caution(nested: NestedModels) -> Caution | None:
    """The caution for counts that vary more than their model-based errors assume, if they do."""
    fixed = nested.family.fixed_variance(nested.sample)
    if fixed is None or nested.errors.kind != "model" or not nested.dispersion.is_harmful:
        return None
    return Caution(
        f"The counts are overdispersed: they vary {number(nested.dispersion.ratio, 2)} times as "
        f"much as a {fixed.distribution} model allows, so these intervals are too narrow and the "
        "p-values too small.",
        (*fixed.remedies, nested.errors.sturdier),
    )


def _few_clusters(nested: NestedModels) -> Caution | None:
    clusters = nested.sample.clusters
    if clusters is None:
        return None
    count = int(clusters.max()) + 1
    strata = 1 if nested.sample.strata is None else len(nested.sample.strata)
    if refused := [name for name, test in nested.tests.items() if test["df"] > count - strata]:
        design = f"{count} clusters" + (f" in {strata} strata" if strata > 1 else "")
        return Caution(
            f"With {design} a test can have at most {counted(count - strata, 'degree')} of "
            f"freedom, so there is no {listing(refused, quote=False, last='or')} test. Merge "
            "parts, or use more clusters."
        )
    if count < _FEW_CLUSTERS and not nested.errors.calibrated:
        return Caution(f"With only {count} clusters, intervals and tests are approximate.")
    return None


def _exact_fit(nested: NestedModels) -> Caution | None:
    if not nested.fits_exactly:
        return None
    return Caution(
        f"'{nested.response.name}' follows exactly from the predictors, so the intervals and tests "
        "mean nothing. Was it computed from them?"
    )


def _near_separation(nested: NestedModels) -> Caution | None:
    if nested.main.is_separated:
        return Caution(
            f"'{nested.response.name}' is predicted perfectly, in some or all rows, so only the "
            "penalty keeps some estimates finite. Trust their direction, not their size."
        )
    if not nested.calibration(nested.main_name).is_near_separation:
        return None
    return Caution(
        f"'{nested.response.name}' is predicted almost perfectly, so the estimates rest on the few "
        "rows near the boundary. Trust their direction, not their size.",
        nested.family.remedies("separation", nested.sample),
    )
