"""Cox's partial likelihood as a loss."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..data.response import Response
from ..data.sample import Sample
from ..estimators.cox.concordance import concordance
from ..estimators.cox.events import survival_of
from ..estimators.cox.partial_likelihood import PartialLikelihood
from ..estimators.cox.risk_sets import RiskSets
from .losses import Loss, Metric, Terms
from .ratios import Ratios


@dataclass(frozen=True, eq=False, kw_only=True)
class CoxLoss(Loss):
    """`y` is 1 for a row that ends in the event at its `time`."""

    time: Floats
    entry: Floats | None = None
    strata: Ints | None = None
    weights_are_counts: bool = False

    metric = Metric("concordance", chance=0.5)
    has_intercept = False

    @classmethod
    def of(cls, response: Response, sample: Sample) -> Self:
        survival = survival_of(sample)
        return cls(
            response.values,
            sample.weights,
            time=survival.time,
            entry=survival.entry,
            strata=None if survival.strata is None else survival.strata.codes.astype(np.intp),
            weights_are_counts=sample.frequencies is not None,
        )

    @cached_property
    def _likelihood(self) -> PartialLikelihood:
        sets = RiskSets.of(self.time, self.y > 0, self.entry, self.strata)
        return PartialLikelihood(sets, self.weights, self.weights_are_counts)

    def needs(self) -> dict[str, Mask]:
        return {"with the event": self.y > 0}

    def at(self, eta: Floats) -> Terms:
        return self._likelihood.at(eta)

    def held_out(self, eta: Floats, test: Mask, units: Ints) -> Ratios:
        """What the fold adds to the others' likelihood (Verweij and van Houwelingen 1993)."""
        others = self.take(~test)
        with np.errstate(all="ignore"):
            added = [self.at(each).loglik - others.at(each[~test]).loglik for each in eta]
        return Ratios.of_one(-2 * np.array(added), self.y[test] @ self.counts[test])

    def tally(self, eta: Floats, test: Mask) -> Ratios:
        own = self.take(test)
        found = np.array([concordance(own._likelihood.sets, x, own.weights) for x in eta[:, test]])
        events = 0 if np.isnan(found[0]) else own.y @ own.counts  # a fold may have no pairs
        return Ratios.of_one(np.nan_to_num(found) * events, events)
