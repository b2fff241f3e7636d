"""Whether counts vary more than their family allows. Every verdict on that comes from here."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from .fit import Fit
from .negbin import NegativeBinomial
from .newton import Problem
from .peaks import highest_peak
from .poisson import Poisson

_HARMFUL = 1.1
_UNLIKELY = 0.01


@dataclass(frozen=True)
class Dispersion:
    """Pearson's χ², with a row counting for less the fewer events it expects.

    Otherwise one death after a day's follow-up would outweigh thousands of rows, though it hardly
    touches a standard error.
    """

    ratio: float
    df: float
    is_harmful: bool

    @classmethod
    def of(cls, fit: Fit) -> Self:
        likelihood, sums = fit.likelihood, np.zeros(3)
        frequencies = likelihood.sample.frequencies
        for rows, terms in fit.problem.blocks(fit.point.parameters, expected=True):
            eta = fit.problem.predictor(fit.point.parameters, rows)
            variance = np.maximum(likelihood.count_variance(rows, eta), 1e-300)
            share, cases = (
                variance / (variance + 1),
                1 if frequencies is None else frequencies[rows],
            )
            pearson = terms.score**2 / np.maximum(terms.curvature, 1e-300)
            noise = cases * share * (2 * share + 1 / (variance + 1))
            sums += (share * pearson).sum(), (cases * share).sum(), noise.sum()
        seen, expected, noise = sums.tolist()
        left = fit.df_resid / likelihood.sample.observations
        ratio, df = seen / (expected * left), 2 * expected**2 / noise * left
        is_large = ratio >= _HARMFUL and special.chdtrc(df, ratio * df) <= _UNLIKELY
        return cls(ratio, df, bool(is_large and _negative_binomial_agrees(fit)))

    @property
    def statistic(self) -> float:
        return self.ratio * self.df

    @property
    def p_value(self) -> float:
        return float(special.chdtrc(self.df, self.statistic))


def _negative_binomial_agrees(fit: Fit) -> bool:
    """A negative binomial fit that ends at Poisson's has found no overdispersion."""
    if not isinstance(fit.likelihood, Poisson):
        return True
    if fit.theta is not None:
        return fit.theta < np.inf
    likelihood = NegativeBinomial(fit.likelihood.y, fit.likelihood.sample)
    problem, parameters = Problem(likelihood, fit.problem.columns), fit.point.parameters
    if likelihood.log_theta_guess(problem.predictor(parameters)) is not None:
        return True
    return highest_peak(Fit(problem, problem.evaluate(parameters)), lambda: None).theta != np.inf
