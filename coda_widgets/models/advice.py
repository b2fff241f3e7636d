"""What a reader of the numbers should know: choices made for them, and reasons for doubt."""

import numpy as np
from scipy import special

from ..data.closed import spread_out
from ..errors import Caution, Remedy
from ..geometry.totals import log_sum
from ..spec import Spec
from ..text import counted, listing, number
from .nested import Nested
from .study import Study

_FEW_CLUSTERS = 20
_HARMFUL_OVERDISPERSION = 1.1
_NEARLY_CLOSED = 0.03  # how far nine rows in ten are from the median sum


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
    checks = (overdispersion_caution, _few_clusters, _exact_fit, _nearly_closed)
    of_data = nested.main.likelihood.sample.composition.cautions
    return (*of_data, *(caution for check in checks if (caution := check(nested))))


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
            f"With {count} clusters a test can have at most {counted(count - 1, 'degree')} of "
            f"freedom, so there is no {listing(refused, quote=False, last='or')} test. Merge "
            "parts, or use more clusters."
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


def _nearly_closed(nested: Nested) -> Caution | None:
    """Sums that hardly vary, as with oxides: what a geometric total adds is then not size."""
    if nested.total.kind not in ("geometric", "subset"):
        return None
    log_parts = nested.features.log_parts
    logs = log_parts[spread_out(len(log_parts))]
    sums, means = log_sum(logs), logs.mean(axis=1)
    reach = float(np.quantile(np.abs(sums - np.median(sums)), 0.9))
    if reach > _NEARLY_CLOSED or len(logs) < logs.shape[1] + 3:
        return None
    shares = np.column_stack([np.ones(len(logs)), logs[:, 1:] - logs[:, :1]])
    both = np.column_stack([sums, means])
    size, added = (both - shares @ np.linalg.lstsq(shares, both)[0]).T
    if size @ size > 0.25 * (added @ added):
        return None
    return Caution(
        "The parts are nearly closed: nine rows in ten add up to within "
        f"{np.ceil(1000 * reach + 1e-9) / 10:g}% of {number(np.exp(np.median(sums)), 4)}. So this "
        "total mostly measures how even the shares are, not size.",
        (Remedy("Treat the parts as closed", {"closed": True, "total": "auto"}),),
    )
