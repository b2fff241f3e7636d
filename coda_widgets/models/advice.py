"""What a reader of the numbers should know: choices made for them, and reasons for doubt."""

import numpy as np
from scipy import special

from ..errors import Caution, Remedy
from ..spec import Spec
from ..text import listing, number
from .nested import Nested
from .study import Study

_FEW_CLUSTERS = 20
_HARMFUL_OVERDISPERSION = 1.1


def notes(study: Study, nested: Nested, spec: Spec) -> tuple[str, ...]:
    """The choices and facts behind a result, a sentence each."""
    sample, family = study.sample, nested.family
    found = []
    if reason := study.family(spec)[1]:
        found.append(f"The family is {family.name}, because '{spec.response}' {reason}.")
    found += nested.response.notes
    if spec.total == "auto" and nested.total.kind == "none":
        found.append(f"No total is fitted, because {study.sizeless}.")
    found += sample.composition.notes
    if sample.accounting.left_out or sample.accounting.imputed:
        found.append(str(sample.accounting))
    if spec.frequencies is not None:
        found.append(f"By '{spec.frequencies}', the rows stand for {sample.observations:,} cases.")
    if nested.errors.kind != "model":
        found.append(f"Standard errors are {nested.errors.description}; tests are Wald tests.")
    if nested.errors.kind == "survey":
        found.append("AIC and BIC are not given, because survey weights leave no true likelihood.")
    if nested.main.theta == np.inf:
        found.append("The counts are not overdispersed, so the negative binomial fit is Poisson's.")
    return tuple(found)


def cautions(nested: Nested) -> tuple[Caution, ...]:
    """Reasons to distrust the intervals or tests."""
    found = (overdispersion_caution(nested), _few_clusters(nested), _exact_fit(nested))
    of_data = nested.main.likelihood.sample.composition.cautions
    return (*of_data, *(caution for caution in found if caution))


def overdispersion_caution(nested: Nested) -> Caution | None:
    """The caution for counts that vary more than their model-based errors assume, if they do."""
    fit = nested.main
    is_poisson = nested.family.name == "poisson"
    if nested.errors.kind != "model" or not (
        is_poisson or fit.likelihood.sample.trials is not None
    ):
        return None
    ratio = fit.pearson_ratio
    if ratio < _HARMFUL_OVERDISPERSION or special.chdtrc(fit.df_resid, ratio * fit.df_resid) > 0.01:
        return None
    negbin = [Remedy("Use negative binomial", {"family": "negbin"})] if is_poisson else []
    return Caution(
        f"The counts are overdispersed: they vary {number(ratio, 2)} times as much as a "
        f"{'Poisson' if is_poisson else 'binomial'} model allows, so these intervals are too "
        "narrow and the p-values too small.",
        (*negbin, Remedy("Use robust errors", {"cov_type": "HC3"})),
    )


def _few_clusters(nested: Nested) -> Caution | None:
    clusters = nested.main.likelihood.sample.clusters
    if clusters is None:
        return None
    count = int(clusters.max()) + 1
    if refused := [name for name, test in nested.tests.items() if test["df"] >= count]:
        return Caution(
            f"With {count} clusters a test can have at most {count - 1} degrees of freedom, so "
            f"there is no {listing(refused, quote=False, last='or')} test. Merge parts, or use "
            "more clusters."
        )
    if count < _FEW_CLUSTERS:
        return Caution(f"With only {count} clusters, intervals and tests are approximate.")
    return None


def _exact_fit(nested: Nested) -> Caution | None:
    if not nested.main.likelihood.has_dispersion:
        return None
    if nested.main.point.kernel < 1e-14 * nested.baseline.point.kernel:
        return None
    return Caution(
        f"'{nested.response.name}' follows exactly from the predictors, so the intervals and tests "
        "mean nothing. Was it computed from them?"
    )
