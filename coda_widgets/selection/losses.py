"""What the lasso minimises for each kind of response, and how its predictions are scored."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np
from scipy import special

from ..arrays import Floats, Ints, Mask
from ..data.response import Response
from ..data.sample import Sample
from ..estimators.links import LOGISTIC
from .ratios import Ratios
from .roc import roc_points


class Terms(Protocol):
    """A log-likelihood at one linear predictor, up to a constant."""

    @property
    def loglik(self) -> float: ...

    @property
    def gradient(self) -> Floats:
        """Its derivative in each row's linear predictor."""

    def information(self, columns: Floats) -> Floats:
        """Its curvature along some columns (rows × columns)."""


class Metric(NamedTuple):
    """A measure of how well rows are predicted."""

    name: str
    higher_is_better: bool = True
    chance: float | None = None  # of a ranking; a useless predictor often scores below it


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    """A response over some rows. Each array has an entry for each row."""

    y: Floats
    weights: Floats | None = None
    offset: Floats | None = None

    metric: ClassVar[Metric]
    has_intercept: ClassVar[bool] = True

    @classmethod
    def of(cls, response: Response, sample: Sample) -> Self:
        return cls(response.values, sample.weights, sample.offset)

    def take(self, rows: Ints | Mask) -> Self:
        given = ((each.name, getattr(self, each.name)) for each in fields(self))
        return replace(self, **{name: x[rows] for name, x in given if isinstance(x, np.ndarray)})

    @cached_property
    def counts(self) -> Floats:
        """How much each row counts."""
        return np.ones(len(self.y)) if self.weights is None else self.weights

    def intercept(self) -> float:
        """That of a model without predictors, or a guess at it."""
        return 0.0

    def needs(self) -> dict[str, Mask]:
        """The kinds of rows without which nothing can be learnt. Folds share out the first."""
        return {}

    @abstractmethod
    def at(self, eta: Floats) -> Terms:
        """`eta` is without the offset, here and below."""

    @abstractmethod
    def held_out(self, eta: Floats, test: Mask, units: Ints) -> Ratios:
        """The deviance of the `test` rows over their weight, for each of `eta` (steps × rows).

        The pieces are their `units` if the deviance can be split so, and else one.
        """

    @abstractmethod
    def tally(self, eta: Floats, test: Mask) -> Ratios:
        """Likewise the metric, in one piece."""


class _RowTerms(NamedTuple):
    loglik: float
    gradient: Floats
    curvature: Floats

    def information(self, columns: Floats) -> Floats:
        scaled = columns.T * np.sqrt(self.curvature)
        return scaled @ scaled.T


class _SumOverRows(Loss):
    @abstractmethod
    def _by_row(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        """Minus half the deviance, its derivative, and minus its second derivative."""

    def at(self, eta: Floats) -> Terms:
        loglik, gradient, curvature = self._by_row(eta)
        if self.weights is not None:
            gradient, curvature = gradient * self.weights, curvature * self.weights
        return _RowTerms(float(loglik @ self.counts), gradient, curvature)

    def held_out(self, eta: Floats, test: Mask, units: Ints) -> Ratios:
        own, pieces = self.take(test), np.unique(units[test], return_inverse=True)[1]
        with np.errstate(over="ignore"):
            deviances = -2 * own._by_row(eta[:, test])[0] * own.counts
        sums = np.array([np.bincount(pieces, each) for each in (own.counts, *deviances)], float)
        return Ratios(sums[1:].T, sums[0])

    def tally(self, eta: Floats, test: Mask) -> Ratios:
        return self.held_out(eta, test, np.zeros(len(test), np.intp))

    @property
    def _mean(self) -> float:
        return float(np.average(self.y, weights=self.weights))


class SquaredLoss(_SumOverRows):
    metric = Metric("R²")

    def intercept(self) -> float:
        return self._mean

    def _by_row(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        residuals = self.y - eta
        return -0.5 * residuals**2, residuals, np.ones(len(self.y))

    def tally(self, eta: Floats, test: Mask) -> Ratios:
        spread = (self.y[test] - self._mean) ** 2 @ self.counts[test]
        return Ratios.of_one(spread - super().tally(eta, test).tops[0], spread)


class LogisticLoss(_SumOverRows):
    """`y` is each row's share of events. Any trials are part of its weight."""

    metric = Metric("AUC", chance=0.5)

    def intercept(self) -> float:
        return float(special.logit(np.clip(self._mean, 1e-9, 1 - 1e-9)))

    def needs(self) -> dict[str, Mask]:
        return {"with the event": self.y > 0, "without the event": self.y < 1}

    def _by_row(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        log_chance, other_chance, curvature = LOGISTIC.log_cdf_terms(eta)
        others = 1 - self.y
        return log_chance - others * eta + self._entropy, other_chance - others, curvature

    @cached_property
    def _entropy(self) -> Floats:
        return special.entr(self.y) + special.entr(1 - self.y)

    def roc(self, eta: Floats, test: Mask) -> tuple[Floats, Floats]:
        """As the threshold on one `eta` falls, the false and the true positives among `test`."""
        events = self.y[test] * self.counts[test]
        return roc_points(eta[test], events, self.counts[test] - events)

    def tally(self, eta: Floats, test: Mask) -> Ratios:
        curves = [self.roc(each, test) for each in eta]
        false, true = curves[0]
        return Ratios.of_one([np.trapezoid(y, x) for x, y in curves], false[-1] * true[-1])


class PoissonLoss(_SumOverRows):
    metric = Metric("deviance", higher_is_better=False)

    def intercept(self) -> float:
        exposure = 1 if self.offset is None else np.average(np.exp(self.offset), 0, self.weights)
        return float(np.log(max(self._mean, 1e-9) / exposure))

    def needs(self) -> dict[str, Mask]:
        return {"with a count above zero": self.y > 0}

    def _by_row(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        eta = eta if self.offset is None else eta + self.offset
        mean = np.exp(eta)
        return self.y * eta - mean + self._saturated, self.y - mean, mean

    @cached_property
    def _saturated(self) -> Floats:
        return self.y + special.entr(self.y)
