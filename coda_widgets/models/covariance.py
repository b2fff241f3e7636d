"""Model-based, robust, clustered and survey standard errors, as in R's sandwich and survey."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..data.checks import refuse_rows
from ..data.sample import Sample
from ..errors import CodaError, Remedy
from ..estimators.estimator import Estimator, Fitted
from ..estimators.fitted import Fit
from ..estimators.likelihoods import Derivatives
from ..inference import Estimates, Reference
from ..inference.estimates import invertible_root
from ..inference.scores import add_by_cluster
from ..spec import Spec
from ..text import listing

COV_TYPES = ("model", "HC0", "HC1", "HC3")


@dataclass(frozen=True)
class StandardErrors:
    """How standard errors are computed: one of COV_TYPES, "cluster" or "survey"."""

    kind: str
    description: str
    calibrated: bool
    is_cr2: bool

    @classmethod
    def of(cls, spec: Spec, sample: Sample, family: Estimator) -> Self:
        if spec.cov_type not in COV_TYPES:
            raise CodaError(
                f"There is no cov_type '{spec.cov_type}'. Use {listing(COV_TYPES, last='or')}; "
                "for clustered errors, name the column with cluster=."
            )
        kind, description = _kind_and_description(spec, sample, family)
        calibrated = spec.inference == "calibrated"
        # An ordinal model has no hat matrix, on which CR2 is defined.
        is_cr2 = calibrated and kind == "cluster" and not family.has_thresholds
        return cls(kind, f"CR2, {description}" if is_cr2 else description, calibrated, is_cr2)

    def root(self, fit: Fit) -> Floats:
        """A root of the covariance of the fit's own coefficients and thresholds."""
        key = "CR2" if self.is_cr2 else self.kind
        if key not in fit.cache:
            if self.kind == "model":
                fit.cache[key] = fit.information_root * np.sqrt(fit.dispersion)
            else:
                fit.cache[key] = fit.information_root @ invertible_root(self._meat(fit))
        return fit.cache[key]

    def estimates(self, fit: Fit) -> Estimates:
        """A fit's estimates for the features, then any thresholds, with these errors."""
        return fit.over_features(self.root(fit))

    def textbook_estimates(self, fit: Fit) -> Estimates:
        return replace(self, is_cr2=False).estimates(fit)

    def reference(self, fit: Fitted) -> Reference:
        """The textbook's distributions. A survey's are those of R's `svyglm`."""
        clusters = fit.sample.clusters
        if clusters is None:
            has_scale = fit.deviance is not None or self.kind == "survey"
            return Reference(fit.df_resid if has_scale else None)
        if self.kind == "cluster":
            return Reference(int(clusters.max()), hotelling=True)
        df = int(clusters.max()) + 1 - fit.n_coefficients
        return Reference(df if df > 0 else np.nan)

    def score_variance(self, fit: Fit, blocks: Iterable[tuple[slice, Floats]], size: int) -> Floats:
        """The variance of the sum of `size` scores. It overwrites their blocks of rows."""
        sample = fit.sample
        meat = np.zeros((size, size))
        totals = np.zeros((0 if sample.clusters is None else sample.clusters.max() + 1, size))
        for rows, scores in blocks:
            if sample.clusters is not None:
                add_by_cluster(totals, sample.clusters[rows], scores)
                continue
            if sample.frequencies is not None:
                scores /= np.sqrt(sample.frequencies[rows, None])
            meat += scores.T @ scores
        return (meat + totals.T @ totals) * self._correction(fit)

    def _meat(self, fit: Fit) -> Floats:
        """The variance of the score, in coordinates where the information is the identity."""
        if self.is_cr2:
            return fit.cr2.covariance
        if self.kind == "HC3":
            blocks = (
                (rows, row_scores(fit, rows, terms) / _one_less_leverage(fit, rows, terms)[:, None])
                for rows, terms in fit.problem.blocks(fit.point.parameters, expected=True)
            )
            meat = self.score_variance(fit, blocks, fit.n_coefficients)
        else:
            meat = fit.tally.meat * self._correction(fit)
        return fit.information_root.T @ meat @ fit.information_root

    def _correction(self, fit: Fit) -> float:
        n, clusters = fit.sample.observations, fit.sample.clusters
        units = n if clusters is None else int(clusters.max()) + 1
        if self.kind == "cluster" and fit.likelihood.quadratic:
            return units / (units - 1) * (n - 1) / fit.df_resid
        if self.kind in ("cluster", "survey"):
            return units / (units - 1)
        return n / fit.df_resid if self.kind == "HC1" else 1.0


def _kind_and_description(spec: Spec, sample: Sample, family: Estimator) -> tuple[str, str]:
    clusters = ""
    if sample.clusters is not None:
        clusters = f"clustered by '{spec.cluster}' ({sample.clusters.max() + 1:,} clusters)"
    if spec.weights is not None:
        survey = f"design-based, with the survey weights '{spec.weights}'"
        return "survey", ", ".join(filter(None, [survey, clusters]))
    if clusters:
        return "cluster", clusters
    if spec.cov_type == "HC3" and family.has_thresholds:
        return "HC0", "robust (HC0, since an ordinal model has no leverages for HC3)"
    if spec.cov_type == "model":
        return "model", "model-based"
    return spec.cov_type, f"robust ({spec.cov_type})"


def leverages(fit: Fit, rows: slice, terms: Derivatives) -> Floats:
    """The hat values of a block of rows, each for one observation if rows have frequencies."""
    columns, frequencies = fit.problem.columns, fit.sample.frequencies
    whitened = (
        columns.scaled(np.sqrt(terms.curvature), rows) @ fit.information_root[: columns.width]
    )
    values = np.einsum("ij,ij->i", whitened, whitened)
    return values if frequencies is None else values / frequencies[rows]


def row_scores(fit: Fit, rows: slice, terms: Derivatives) -> Floats:
    """A block of rows' weighted scores for the coefficients, then any thresholds."""
    scores = fit.problem.columns.scaled(terms.score, rows)
    return scores if terms.extra_score is None else np.hstack([scores, terms.extra_score])


def _one_less_leverage(fit: Fit, rows: slice, terms: Derivatives) -> Floats:
    rest = 1 - leverages(fit, rows, terms)
    refuse_rows(
        rest < 1e-7,
        fit.sample.names[rows],
        "HC3 errors are undefined, because a coefficient rests on one row alone,",
        "This happens when a category has a single row: merge it with another, or use HC1.",
        [Remedy("Use HC1 errors", {"cov_type": "HC1"})],
    )
    return rest
