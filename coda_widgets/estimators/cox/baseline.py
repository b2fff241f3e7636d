"""The cumulative hazard of one stratum at chosen times, and what its error is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats
from ...inference import Estimates
from .fit import CoxFit


@dataclass(frozen=True, eq=False)
class Baseline:
    """By time, for a row whose linear predictor is zero. It is R's `survfit` of a `coxph`."""

    log_hazard: Floats  # −∞ before the first event
    slopes: Floats  # times × parameters: of `log_hazard`
    # Its error if the parameters were known: the part that goes with theirs, and the rest.
    shared: Floats
    own: Floats

    @classmethod
    def of(
        cls,
        fit: CoxFit,
        root: Floats,
        stratum: int,
        times: Floats,
        since: float = -np.inf,
        variance_of: Callable[[Floats], Floats] | None = None,
    ) -> Self:
        """`root` is that of the parameters' covariance.

        `variance_of` the sum of the rows' scores stands in for the model's own variance.
        """
        hazards, sets = fit.hazards, fit.hazards.sets
        counted = (sets.strata == stratum) & (sets.times > since)
        ends = np.searchsorted(sets.times[counted], times + 1e-9 * np.abs(times), side="right")

        def up_to_each(values: Floats) -> Floats:
            nothing = np.zeros((1, *values.shape[1:]))
            return np.concatenate([nothing, np.cumsum(values[counted], axis=0)])[ends]

        hazard = up_to_each(hazards.increments)
        divisor = np.where(hazard > 0, hazard, 1)
        slopes = -up_to_each(hazards.hazard_slopes(fit.problem.matrix)) / divisor[:, None]
        shared, variances = (
            np.zeros((len(times), len(root))),
            up_to_each(hazards.increment_variances),
        )
        if variance_of is not None:
            pulls = fit.scores.residuals @ fit.information_root @ fit.information_root.T
            places, to_root = np.cumsum(counted), np.linalg.pinv(root, rcond=1e-9)
            for end in np.unique(ends):
                own = hazards.pulls_on_hazard(counted & (places <= end))
                joint = variance_of(np.column_stack([own, pulls]))
                shared[ends == end], variances[ends == end] = to_root @ joint[0, 1:], joint[0, 0]
        rest = np.sqrt(np.maximum(variances - np.square(shared).sum(axis=1), 0))
        with np.errstate(divide="ignore"):
            log_hazard = np.log(hazard) - hazards.shift
        return cls(log_hazard, slopes @ root, shared / divisor[:, None], rest / divisor)

    def for_row(self, eta: Estimates) -> Estimates:
        """The log cumulative hazard at each time. The last column of its root is the baseline's."""
        root = np.column_stack([eta.root + self.slopes + self.shared, self.own])
        return Estimates(self.log_hazard + eta.values, root)
