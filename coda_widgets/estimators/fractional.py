"""Fractional logit regression, for a proportion (Papke and Wooldridge 1996)."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats
from ..data.proportion import Proportion, proportion
from ..data.response import Response
from ..data.sample import Sample
from ..design.columns import Columns
from ..errors import Caution
from ..inference import Reference
from ..inference.sandwich import Sandwich
from ..spec import Spec
from .distribution import Distribution
from .estimator import UsualErrors
from .fit import Fit, fit_model
from .glm import Glm, script_file
from .handover import Handover
from .likelihoods import NO_EXTRAS, Derivatives, Likelihood
from .links import LOGISTIC
from .scales import PROPORTION

_SIMULATED_PRECISION = 12.0


class QuasiBinomial(Likelihood):
    """It assumes only the mean. Its kernel is minus half the deviance."""

    has_dispersion = True

    @property
    def can_be_separated(self) -> bool:
        return True

    @cached_property
    def _entropy(self) -> Floats:
        return special.entr(self.y) + special.entr(1 - self.y)

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        y = self.y[rows]
        log_mean, rest, variance = LOGISTIC.log_cdf_terms(eta)
        kernel = log_mean - (1 - y) * eta + self._entropy[rows]
        return self.row_terms(rows, kernel, y * rest - (1 - y) * np.exp(log_mean), variance)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return min(dispersion, 1.0)

    def start(self) -> tuple[float, Floats]:
        return float(special.logit(np.clip(self.mean_response(), 1e-9, 1 - 1e-9))), NO_EXTRAS

    def loglik(self, kernel: float) -> float:
        return np.nan


class FractionalFit(Fit):
    @property
    def n_params(self) -> int:
        return self.n_coefficients

    @property
    def reference(self) -> Reference:
        """Normal, since robust errors make no use of the dispersion."""
        return Reference()

    @cached_property
    def robust(self) -> Sandwich:
        """Proportions near a bound are skewed, so a sample that errs also looks too precise."""
        guarded = Sandwich.guarded(self._units)
        if guarded.units.are_clusters:
            return guarded
        return Sandwich(replace(guarded.units, are_skewed=True), power=1.0)


class _Proportion(Distribution):
    discrete = has_quantiles = False

    @property
    def variance(self) -> Floats:
        return LOGISTIC.density(self.eta)

    @property
    def deviance(self) -> Floats:
        y, rest = self.observed, self.scale.mean(-self.eta)
        return 2 * (special.rel_entr(y, self.mean) + special.rel_entr(1 - y, rest))

    def normal_scores(self, uniform: Floats) -> Floats:
        """There is no distribution to take quantiles of, so these are Pearson's."""
        variance = np.maximum(self.variance * self.fit.dispersion, 1e-300)
        return (self.observed - self.mean) / np.sqrt(variance)


class FractionalRegression(Glm):
    name, label = "fractional", "Fractional"
    method = "fractional logit regression (Papke and Wooldridge 1996)"
    usual_errors = UsualErrors("HC3", "robust (HC3)")
    scale = PROPORTION
    residual_name = "Standardised residual"
    python_script, r_script = script_file("fractional.py"), script_file("fractional.R")

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        return proportion(sample, spec)

    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood:
        return QuasiBinomial(y, sample)

    def fit(
        self, likelihood: Likelihood, columns: Columns, inner: Fit | None, tick: Callable[[], None]
    ) -> Fit:
        found = fit_model(likelihood, columns, inner, tick)
        return FractionalFit(found.problem, found.point)

    def distribution(self, fit: Fit, eta: Floats, rows: Any) -> Distribution:
        return _Proportion(fit, self.scale, eta, rows)

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        return ("shape", "influence")

    def notes(self, fit: Fit) -> list[str]:
        return ["Only the mean is modelled, so there is no likelihood, AIC or BIC."]

    def cautions(self, fit: Fit, response: Response) -> list[Caution]:
        assert isinstance(response, Proportion)
        return list(response.cautions)

    def to_statsmodels(self, handover: Handover) -> Any:
        from statsmodels.genmod import families

        from .statsmodels_results import glm_results

        return glm_results(handover, families.Binomial())

    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any:
        shapes = _SIMULATED_PRECISION * self.scale.mean(np.clip([effect, -effect], -30, 30))
        return random.beta(*shapes)
