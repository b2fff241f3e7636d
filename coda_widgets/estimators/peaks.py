"""The negative binomial likelihood can have several peaks in θ: find the highest.

A Poisson fit runs through a few huge counts at extreme predictors. They then show no
overdispersion, and outweigh all the rows that do: a peak at or near θ = ∞, far below the best.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Floats
from .fit import Fit
from .newton import Point, Problem, maximise

_DOMINANT = 0.02  # one row's share of the information about θ
_LOWEST_LOG_THETA = -5.0
_STRIDE = 0.5  # in ln θ
_MOST_STEPS = 50
_OVERSHOOT = 3.0  # in ln μ


def safe_start(inner: Fit | None) -> Fit | None:
    """`inner`, unless it has means far above any count.

    That costs it little, but leaves no digits to the Poisson fit with which the search begins.
    """
    if inner is None:
        return None
    highest = inner.problem.predictor(inner.point.parameters).max()
    return inner if highest < np.log(inner.likelihood.y.max()) + _OVERSHOOT else None


def highest_peak(fit: Fit, tick: Callable[[], None]) -> Fit:
    """`fit`, unless a smaller θ has a higher likelihood."""
    if fit.theta is None or not _rests_on_few_rows(fit, fit.theta):
        return fit
    best, rising = fit, False
    for point in _profile(fit, fit.theta):
        was_rising, rising = rising, point.gradient[-1] < 0
        if was_rising and not rising:
            peak = maximise(fit.problem, point.parameters, tick)
            if peak.kernel > best.point.kernel + 1e-8:
                best = Fit(fit.problem, peak)
    return best


def _rests_on_few_rows(fit: Fit, theta: float) -> bool:
    mean = np.exp(fit.problem.predictor(fit.point.parameters))
    (information,) = fit.likelihood.weighted(slice(None), (mean / (1 + mean / theta)) ** 2)
    return bool(information.max() > _DOMINANT * information.sum())


def _profile(fit: Fit, theta: float) -> Iterator[Point]:
    """The best coefficients at each smaller θ, for as long as one could beat `fit`."""
    likelihood, coefficients = fit.likelihood, fit.point.parameters[: fit.n_coefficients]
    exact = np.log(np.maximum(likelihood.y, 1e-100))
    highest = np.log(min(theta, 10 * likelihood.y.max())) - _STRIDE
    for log_theta in np.arange(highest, _LOWEST_LOG_THETA, -_STRIDE):
        point = _at_fixed_theta(fit.problem, coefficients, log_theta)
        yield point
        coefficients, extras = point.parameters[:-1], point.parameters[-1:]
        # Even a perfect fit only gets worse as θ falls.
        hopeless = likelihood.derivatives(slice(None), exact, extras).kernel < fit.point.kernel
        if hopeless and point.gradient[-1] >= 0:
            return


def _at_fixed_theta(problem: Problem, coefficients: Floats, log_theta: float) -> Point:
    """Near enough to the maximum to tell which way θ should move."""
    for _ in range(_MOST_STEPS):
        point = problem.evaluate(np.append(coefficients, log_theta))
        step = np.linalg.lstsq(point.curvature[:-1, :-1], point.gradient[:-1])[0].astype(float)
        if step @ point.gradient[:-1] < 1e-3:
            break
        coefficients = coefficients + step / max(1, np.abs(problem.columns.times(step)).max())
    return point
