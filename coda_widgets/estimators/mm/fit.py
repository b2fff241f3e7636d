"""An MM-estimate, with the covariance of Croux, Dhaene and Hoorelbeke (2003)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ...arrays import Floats, Ints, inverse_root
from ...data.sample import Sample
from ...design.columns import Columns
from ...errors import CodaError, Remedy
from ...inference import Estimates, Reference
from ...inference.sandwich import Sandwich
from ...inference.scores import Tally
from ..fitted import Fitted
from .bisquare import EFFICIENT, MEAN_LOSS, RESISTANT, Bisquare, ScaleEquation
from .descent import RIDGE, Rows, Solution, least_loss
from .search import s_estimate

# The mean weight over the mean bend, of normal errors. It makes R² consistent for them.
_R2_CORRECTION = 1.207617
# The sandwich's bread is estimated too. For normal errors, that costs the degrees of freedom that
# scores with this excess kurtosis would.
_KURTOSIS = 0.87
# A row that pulls the fit towards itself also raises its own weight, so leverage hides more of its
# error than in least squares. Half way from HC2 to HC3 holds the error rates.
_LEAST_POWER = 0.75
LEAST_SQUARES = Remedy("Use least squares", {"estimator": "ml"})


class Centred(NamedTuple):
    """A response less its `median`. A scale at the `floor` is mere rounding."""

    values: Floats
    median: float
    floor: float


class _Found(NamedTuple):
    start: Solution  # the S-estimate
    coefficients: Floats


@dataclass(frozen=True, eq=False)
class MmFit(Fitted):
    """It is found when first read, since Wald tests need none of the smaller models."""

    _sample: Sample
    _columns: Columns
    response: Centred
    search: Callable[[], _Found]

    @classmethod
    def of(
        cls, sample: Sample, response: Centred, columns: Columns, tick: Callable[[], None]
    ) -> Self:
        @cache
        def search() -> _Found:
            rows = _rows(sample, response, columns)
            start = s_estimate(rows, tick)
            is_exact = start.scale <= 2 * response.floor
            return _Found(start, start.coefficients if is_exact else least_loss(rows, start))

        return cls(sample, columns, response, search)

    def on(self, columns: Columns) -> Self:
        return replace(self, _columns=columns)

    @property
    def sample(self) -> Sample:
        return self._sample

    @property
    def columns(self) -> Columns:
        return self._columns

    @property
    def y(self) -> Floats:
        return self.response.values + self.response.median

    @property
    def scale(self) -> float:
        """Of the S-estimate's residuals: their standard deviation, if they are normal."""
        return self.search().start.scale

    @property
    def dispersion(self) -> float:
        return self.scale**2

    @property
    def n_coefficients(self) -> int:
        return self.columns.width

    @property
    def n_params(self) -> int:
        return self.n_coefficients + 1

    @property
    def loglik(self) -> float:
        return np.nan

    @property
    def kernel(self) -> float:
        reach = EFFICIENT * self.scale
        return -float(self._counts @ Bisquare(self.residuals, reach).loss) * reach**2 / 6

    @property
    def reference(self) -> Reference:
        return Reference(self.df_resid, has_chi_square_tests=True)

    @cached_property
    def residuals(self) -> Floats:
        return self.response.values - self.columns.times(self.search().coefficients)

    @cached_property
    def robustness_weights(self) -> Floats:
        return Bisquare(self.residuals, EFFICIENT * self.scale).weight

    def linear_predictor(self) -> Floats:
        return self.columns.times(self.search().coefficients) + self.response.median

    def derivatives(self, rows: Any) -> tuple[Floats, Floats]:
        # A trace of weight keeps an outlier's working residual.
        weights = np.maximum(self.robustness_weights[rows], 1e-100) * self._counts[rows]
        return weights * self.residuals[rows], weights

    def over_features(self, root: Floats) -> Estimates:
        found = Estimates(self.search().coefficients, root).combine(self.columns.to_features)
        found.values[0] += self.response.median
        return found

    def gain(self, inner: Self, tested: Floats) -> float:
        """In the weighted sum of squares, with this fit's weights."""
        return self.over_features(self.information_root).combine(tested).wald()

    @property
    def r2_name(self) -> str:
        return "robust R²"

    def r2(self, baseline: Self) -> tuple[float, float]:
        """That of Renaud and Victoria-Feser (2010), as in `lmrob`."""
        if self.n_coefficients == 1:
            return 0.0, 0.0
        weights, y = self.robustness_weights * self._counts, self.response.values
        total = float(weights @ (y - np.average(y, weights=weights)) ** 2)
        left = float(weights @ self.residuals**2)
        share = (total - left) / max(total + left * (_R2_CORRECTION - 1), 1e-300)
        return share, 1 - (1 - share) * (self.sample.observations - 1) / self.df_resid

    @property
    def _counts(self) -> Floats:
        return _counts(self.sample)

    @cached_property
    def scores(self) -> "_Scores":
        self._require_scale()
        rows, residuals = _rows(self.sample, self.response, self.columns), self.residuals
        terms = Bisquare(residuals, EFFICIENT * self.scale)
        first = Bisquare(rows.residuals(self.search().start.coefficients), RESISTANT * self.scale)
        weighted, bend = rows.products(terms.weight), terms.bend
        ridge = RIDGE * rows.counts.sum() * np.eye(rows.width)
        mixing = np.linalg.solve(rows.products(bend) + ridge, weighted).astype(float)
        of_scale = rows.sums(bend * residuals) / (first.stretch @ rows.counts)
        root = inverse_root(weighted)
        excess = (first.loss - MEAN_LOSS) * rows.counts
        return _Scores(self, root, mixing, of_scale @ mixing, excess)

    @cached_property
    def tally(self) -> Tally:
        """`lmrob` takes the mean loss for ½, though its scale makes that a little less."""
        plain, pull = Tally.of(self.scores), self.scores.of_scale
        surplus = 2 * MEAN_LOSS**2 * self.n_coefficients * np.outer(pull, pull)
        return replace(plain, meat=plain.meat - surplus)

    @cached_property
    def robust(self) -> Sandwich:
        guarded = Sandwich.guarded(self._units)
        return replace(guarded, power=np.maximum(guarded.power, _LEAST_POWER))

    def _require_scale(self) -> None:
        if self.scale > 2 * self.response.floor:
            return
        exact = int(self._counts @ (np.abs(self.residuals) <= 10 * self.response.floor))
        raise CodaError(
            f"In {exact:,} of {self.sample.observations:,} rows, '{self.sample.response_name}' "
            "follows exactly from the predictors. MM regression would take all other rows for "
            "outliers, and have no noise to judge an effect by. Check whether it was computed "
            "from them, or use least squares.",
            [LEAST_SQUARES],
        )


@dataclass(frozen=True, eq=False)
class _Scores:
    """Each row's pull on the estimates, through its own residual and through the scale.

    The true curvature has negative terms. So that of weighted least squares stands in for it, and
    `mixing` makes up the difference in the scores.
    """

    fit: MmFit
    root: Floats
    mixing: Floats
    of_scale: Floats
    excess: Floats  # of each row's loss in the S-estimate

    @property
    def clusters(self) -> Ints | None:
        return None

    @property
    def frequencies(self) -> Floats | None:
        return self.fit.sample.frequencies

    @property
    def survey_weights(self) -> Floats | None:
        return None

    def __len__(self) -> int:
        return len(self.excess)

    def columns(self, which: Any) -> Floats:
        return self.fit.columns.scaled(np.sqrt(self.fit.derivatives(which)[1]), which)

    def rows(self, which: Any) -> tuple[Floats, Floats]:
        own = self.fit.columns.scaled(self.fit.derivatives(which)[0], which) @ self.mixing
        return self.columns(which), own - np.outer(self.excess[which], self.of_scale)

    def kurtosis(self, which: Any) -> Floats:
        return np.full(len(self.excess[which]), _KURTOSIS)


def _counts(sample: Sample) -> Floats:
    return np.broadcast_to(1.0, len(sample)) if sample.frequencies is None else sample.frequencies


def _rows(sample: Sample, response: Centred, columns: Columns) -> Rows:
    loss = MEAN_LOSS * (sample.observations - columns.width)
    equation = ScaleEquation(np.array(_counts(sample), float), loss, response.floor)
    return Rows(np.asfortranarray(columns.matrix()), response.values, equation)
