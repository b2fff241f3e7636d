"""Linear regression."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..data import response as responses
from ..data.response import Response
from ..data.sample import Sample
from ..errors import Caution, Remedy
from ..spec import Spec
from ..text import counted
from .distribution import Distribution
from .estimator import Trouble
from .fit import Fit
from .glm import Glm, script_file
from .handover import Handover
from .likelihoods import NO_EXTRAS, Derivatives, Likelihood, deviance
from .scales import IDENTITY
from .variants import is_plain

_SIMULATED_MEAN = 10.0


class Gaussian(Likelihood):
    """Its kernel is minus half the residual sum of squares."""

    has_dispersion = True
    quadratic = True

    def __init__(self, y: np.ndarray, sample: Sample) -> None:
        super().__init__(y, sample)
        self.tolerance = 1e-10 * float(y.std()) + 1e-13 * abs(float(y[0]))

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        residual = self.y[rows] - eta
        return self.row_terms(rows, -0.5 * residual**2, residual, np.ones(len(eta)))

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return 0.0

    def start(self) -> tuple[float, Floats]:
        return self.mean_response(), NO_EXTRAS

    def loglik(self, kernel: float) -> float:
        n = self.sample.observations
        return float(-n / 2 * (np.log(2 * np.pi * deviance(kernel) / n) + 1))


class _Normal(Distribution):
    discrete = False

    @property
    def variance(self) -> Floats:
        return np.ones(len(self.eta))

    @property
    def deviance(self) -> Floats:
        return (self.observed - self.eta) ** 2

    def normal_scores(self, uniform: Floats) -> Floats:
        return (self.observed - self.eta) / np.sqrt(self.fit.dispersion)


class LinearRegression(Glm):
    name, label, method = "gaussian", "Gaussian", "linear regression"
    scale = IDENTITY
    residual_name = "Standardised residual"
    python_script, r_script = script_file("gaussian.py"), script_file("gaussian.R")

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        return responses.continuous(sample, spec)

    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood:
        return Gaussian(y, sample)

    def distribution(self, fit: Fit, eta: Floats, rows: Any) -> Distribution:
        return _Normal(fit, self.scale, eta, rows)

    def remedies(self, trouble: Trouble, sample: Sample) -> tuple[Remedy, ...]:
        if trouble != "outliers" or not is_plain(sample):
            return ()
        return (Remedy("Use MM regression", {"estimator": "mm", "cov_type": "model"}),)

    def cautions(self, fit: Fit, response: Response) -> list[Caution]:
        y = response.values
        if y.min() >= 0 and y.max() <= 1 and not responses.has_two_values(y):
            return _beyond_proportions(fit, response)
        return negative_counts(fit, response, Remedy("Use negative binomial", {"family": "negbin"}))

    def to_statsmodels(self, handover: Handover) -> Any:
        from .statsmodels_results import least_squares_results

        return least_squares_results(handover)

    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any:
        return random.normal(_SIMULATED_MEAN + effect, noise)


def _beyond_proportions(fit: Fit, response: Response) -> list[Caution]:
    if not (beyond := int((np.abs(fit.linear_predictor() - 0.5) > 0.5 + 1e-9).sum())):
        return []
    text = (
        f"'{response.name}' looks like a proportion, but this model predicts less than 0 or more "
        f"than 1 for {counted(beyond, 'row')}. The fractional family cannot."
    )
    return [Caution(text, (Remedy("Use the fractional family", {"family": "fractional"}),))]


def negative_counts(fit: Fit, response: Response, remedy: Remedy) -> list[Caution]:
    """The caution for a count that a linear model puts below zero, if it does."""
    y = response.values
    if y.min() < 0 or (y != np.round(y)).any():
        return []
    if not (below := int((fit.linear_predictor() < -1e-9).sum())):
        return []
    text = (
        f"'{response.name}' looks like a count, but this model predicts less than zero for "
        f"{counted(below, 'row')}. A count family cannot."
    )
    return [Caution(text, (remedy,))]
