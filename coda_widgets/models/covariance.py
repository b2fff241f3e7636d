"""Model-based, robust, clustered and survey standard errors, as in R's sandwich and survey."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, row_blocks
from ..data.checks import refuse_rows
from ..data.sample import Sample
from ..errors import CodaError, Remedy
from ..estimators.estimator import Estimator
from ..estimators.fitted import Fitted
from ..inference import Estimates, Reference
from ..inference.estimates import invertible_root
from ..inference.scores import ScoreSums
from ..inference.units import ALONE
from ..inference.verdicts import ROBUST_ERRORS
from ..spec import Spec
from ..text import counted, listing

COV_TYPES = ("model", "HC0", "HC1", "HC3")


@dataclass(frozen=True)
class StandardErrors:
    """How standard errors are computed: one of COV_TYPES, "cluster", "survey" or "own"."""

    kind: str
    description: str
    calibrated: bool
    is_cr2: bool
    sturdier: Remedy  # errors that do not rest on the model's variance

    @classmethod
    def of(cls, spec: Spec, sample: Sample, family: Estimator) -> Self:
        if spec.cov_type not in COV_TYPES:
            raise CodaError(
                f"There is no cov_type '{spec.cov_type}'. Use {listing(COV_TYPES, last='or')}; "
                "for clustered errors, name the column with cluster=."
            )
        kind, description = _kind_and_description(spec, sample, family)
        calibrated = spec.inference == "calibrated"
        is_cr2 = calibrated and kind == "cluster" and not _without_hat_matrix(family)
        description = f"CR2, {description}" if is_cr2 else description
        return cls(kind, description, calibrated, is_cr2, _sturdier(spec))

    def root(self, fit: Fitted) -> Floats:
        """A root of the covariance of the fit's own coefficients and thresholds."""
        key = "CR2" if self.is_cr2 else self.kind
        if key not in fit.cache:
            if self.kind == "model":
                fit.cache[key] = fit.information_root * np.sqrt(fit.dispersion)
            else:
                fit.cache[key] = fit.information_root @ invertible_root(self._meat(fit))
        return fit.cache[key]

    def estimates(self, fit: Fitted) -> Estimates:
        """A fit's estimates for the features, then any thresholds, with these errors."""
        return fit.over_features(self.root(fit))

    def textbook_estimates(self, fit: Fitted) -> Estimates:
        return replace(self, is_cr2=False).estimates(fit)

    def reference(self, fit: Fitted) -> Reference:
        """The textbook's distributions. A survey's are those of R's `svyglm`."""
        clusters, strata = fit.sample.clusters, fit.sample.strata
        if strata is not None:
            df = strata.df + 1 - fit.n_coefficients
            return Reference(df if df > 0 else np.nan)
        if clusters is None or not fit.has_cluster_correction:
            return fit.reference
        return Reference(int(clusters.max()), hotelling=True)

    def score_variance(
        self, fit: Fitted, blocks: Iterable[tuple[slice, Floats]], size: int
    ) -> Floats:
        """The variance of the sum of `size` scores. It overwrites their blocks of rows."""
        sample = fit.sample
        sums = ScoreSums(size, sample.clusters, sample.frequencies, sample.strata)
        for rows, scores in blocks:
            sums.add(rows, scores)
        return sums.meat * self._correction(fit)

    def _meat(self, fit: Fitted) -> Floats:
        """The variance of the score, in coordinates where the information is the identity."""
        if self.is_cr2:
            return fit.cr2.covariance
        if self.kind == "HC3":
            meat = self.score_variance(fit, _jackknifed_scores(fit), fit.n_coefficients)
        else:
            meat = fit.tally.meat * self._correction(fit)
        return fit.information_root.T @ meat @ fit.information_root

    def _correction(self, fit: Fitted) -> float:
        n, clusters = fit.sample.observations, fit.sample.clusters
        units: float = n if clusters is None else int(clusters.max()) + 1
        if fit.sample.strata is not None:
            units = fit.sample.strata.total
        if self.kind == "cluster" and fit.is_least_squares:
            return units / (units - 1) * (n - 1) / fit.df_resid
        if self.kind == "survey" or (self.kind == "cluster" and fit.has_cluster_correction):
            return units / (units - 1)
        return n / fit.df_resid if self.kind == "HC1" else 1.0


def _sturdier(spec: Spec) -> Remedy:
    if spec.random is not None:
        return Remedy("Use clustered errors", {"cluster": spec.random})
    if spec.estimator != "ml":
        changes = {**ROBUST_ERRORS.changes, "estimator": "ml"}
        return Remedy("Use maximum likelihood with robust errors", changes)
    return ROBUST_ERRORS


def _kind_and_description(spec: Spec, sample: Sample, family: Estimator) -> tuple[str, str]:
    clusters = ""
    if sample.clusters is not None:
        clusters = f"clustered by '{spec.cluster}' ({sample.clusters.max() + 1:,} clusters)"
    if sample.strata is not None:
        weights = spec.weights and f"with the survey weights '{spec.weights}'"
        count = counted(len(sample.strata), "stratum", "strata")
        strata = spec.strata and f"stratified by '{spec.strata}' ({count})"
        return "survey", ", ".join(filter(None, ["design-based", weights, strata, clusters]))
    if clusters:
        return "cluster", clusters
    if spec.cov_type == "HC3" and (model := _without_hat_matrix(family)):
        return "HC0", f"robust (HC0, since {model} has no leverages for HC3)"
    if spec.cov_type == "model":
        return family.usual_errors
    return spec.cov_type, f"robust ({spec.cov_type})"


def _without_hat_matrix(family: Estimator) -> str:
    """What a model is called if it lacks the matrix on which HC3 and CR2 are defined."""
    if family.scale.is_relative:
        return "a model of hazards"
    if family.variant == "random":
        return "a mixed model"
    return "an ordinal model" if family.has_thresholds else ""


def leverages_and_scores(fit: Fitted) -> Iterator[tuple[slice, Floats, Floats]]:
    """By block of rows. A hat value is that of one observation, if rows have frequencies."""
    frequencies = fit.sample.frequencies
    for rows in row_blocks(len(fit.sample), fit.n_coefficients):
        columns, scores = fit.deletions(rows)
        whitened = columns @ fit.information_root
        leverages = np.einsum("ij,ij->i", whitened, whitened)
        yield rows, leverages if frequencies is None else leverages / frequencies[rows], scores


def _jackknifed_scores(fit: Fitted) -> Iterator[tuple[slice, Floats]]:
    for rows, leverages, scores in leverages_and_scores(fit):
        refuse_rows(
            leverages > ALONE,
            fit.sample.names[rows],
            "HC3 errors are undefined, because a coefficient rests on one row alone,",
            "This happens when a category has a single row: merge it with another, or use HC1.",
            [Remedy("Use HC1 errors", {"cov_type": "HC1"})],
        )
        yield rows, scores / (1 - leverages[:, None])
