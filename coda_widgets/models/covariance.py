"""Model-based, robust, clustered and survey standard errors, as in R's sandwich and survey."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..data.checks import refuse_rows
from ..data.sample import Sample
from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import listing
from .families import Family
from .fitted import Fit
from .inference import Estimates, Reference
from .likelihoods import Derivatives

COV_TYPES = ("model", "HC0", "HC1", "HC3")


@dataclass(frozen=True)
class Errors:
    """How standard errors are computed: one of COV_TYPES, "cluster" or "survey"."""

    kind: str
    description: str

    @classmethod
    def of(cls, spec: Spec, sample: Sample, family: Family) -> Self:
        if spec.cov_type not in COV_TYPES:
            raise CodaError(
                f"There is no cov_type '{spec.cov_type}'. Use {listing(COV_TYPES, last='or')}; "
                "for clustered errors, name the column with cluster=."
            )
        clusters = ""
        if sample.clusters is not None:
            clusters = f"clustered by '{spec.cluster}' ({sample.clusters.max() + 1:,} clusters)"
        if spec.weights is not None:
            survey = f"design-based, with the survey weights '{spec.weights}'"
            return cls("survey", ", ".join(filter(None, [survey, clusters])))
        if clusters:
            return cls("cluster", clusters)
        if spec.cov_type == "HC3" and family.kind == "ordinal":
            return cls("HC0", "robust (HC0, since an ordinal model has no leverages for HC3)")
        if spec.cov_type == "model":
            return cls("model", "model-based")
        return cls(spec.cov_type, f"robust ({spec.cov_type})")

    def estimates(self, fit: Fit) -> Estimates:
        """A fit's estimates for the features, then any thresholds, with these errors."""
        if self.kind not in fit.cache:
            root = fit.information_root
            if self.kind == "model":
                root = root * np.sqrt(fit.dispersion)
            else:
                spreads, axes = np.linalg.eigh(self._meat(fit))
                # With few clusters most directions have no variance, only rounding noise.
                spreads[spreads < 1e-13 * spreads.max()] = 0
                root = root @ axes * np.sqrt(spreads)
            fit.cache[self.kind] = fit.over_features(root)
        return fit.cache[self.kind]

    def reference(self, fit: Fit) -> Reference:
        clusters = fit.likelihood.sample.clusters
        if clusters is not None:
            return Reference(int(clusters.max()), clustered=True)
        estimated_scale = fit.likelihood.has_dispersion or self.kind == "survey"
        return Reference(fit.df_resid if estimated_scale else None)

    def score_variance(self, fit: Fit, blocks: Iterable[tuple[slice, Floats]], size: int) -> Floats:
        """The variance of the sum of `size` scores. It overwrites their blocks of rows."""
        sample = fit.likelihood.sample
        units = sample.observations if sample.clusters is None else int(sample.clusters.max()) + 1
        meat = np.zeros((size, size))
        totals = np.zeros((units if sample.clusters is not None else 0, size))
        for rows, scores in blocks:
            if sample.clusters is not None:
                for total, score in zip(totals.T, scores.T, strict=True):
                    np.add.at(total, sample.clusters[rows], score)
                continue
            if sample.frequencies is not None:
                scores /= np.sqrt(sample.frequencies[rows, None])
            meat += scores.T @ scores
        return (meat + totals.T @ totals) * self._correction(fit, units)

    def _meat(self, fit: Fit) -> Floats:
        """The variance of the score, in coordinates where the information is the identity."""

        def blocks() -> Iterator[tuple[slice, Floats]]:
            for rows, terms in fit.problem.blocks(fit.point.parameters, expected=True):
                scores = row_scores(fit, rows, terms)
                if self.kind == "HC3":
                    scores /= _one_less_leverage(fit, rows, terms)[:, None]
                yield rows, scores

        meat = self.score_variance(fit, blocks(), fit.n_coefficients)
        return fit.information_root.T @ meat @ fit.information_root

    def _correction(self, fit: Fit, units: int) -> float:
        n = fit.likelihood.sample.observations
        if self.kind == "cluster" and fit.likelihood.quadratic:
            return units / (units - 1) * (n - 1) / fit.df_resid
        if self.kind in ("cluster", "survey"):
            return units / (units - 1)
        return n / fit.df_resid if self.kind == "HC1" else 1.0


def leverages(fit: Fit, rows: slice, terms: Derivatives) -> Floats:
    """The hat values of a block of rows, each for one observation if rows have frequencies."""
    columns, frequencies = fit.problem.columns, fit.likelihood.sample.frequencies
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
        fit.likelihood.sample.index[rows],
        "HC3 errors are undefined, because a coefficient rests on one row alone,",
        "This happens when a category has a single row: merge it with another, or use HC1.",
        [Remedy("Use HC1 errors", {"cov_type": "HC1"})],
    )
    return rest
