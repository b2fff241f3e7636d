"""The path is the minimum: by its conditions, with gradients derived here, and by other solvers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

from coda_widgets.selection.lasso import Lasso
from coda_widgets.selection.losses import LogisticLoss, PoissonLoss, SquaredLoss
from coda_widgets.selection.survival import CoxLoss


def drawn(rows, parts, seed=0):
    """Log parts of unequal means and spreads, which share a size; covariates; and an effect."""
    rng = np.random.default_rng(seed)
    logs = rng.normal(rng.normal(0, 3, parts), rng.uniform(0.5, 2, parts), (rows, parts))
    logs += rng.normal(size=(rows, 1))
    fixed = np.column_stack([rng.normal(50, 10, rows), logs.sum(axis=1) / np.sqrt(parts)])
    effect = (logs[:, 0] - logs[:, 1]) / 2 + fixed[:, 0] / 20
    return rng, logs, fixed, effect - effect.mean()


def gaussian(rng, effect):
    y = rng.normal(effect + 7)
    return SquaredLoss(y), lambda eta: y - eta


def logit(rng, effect):
    trials = rng.integers(1, 3, len(effect)).astype(float)
    events = rng.binomial(trials.astype(int), special.expit(effect))
    return LogisticLoss(events / trials, trials), lambda eta: events - trials / (1 + np.exp(-eta))


def poisson(rng, effect):
    exposure = rng.uniform(1, 5, len(effect))
    y = rng.poisson(exposure * np.exp(effect)).astype(float)
    return PoissonLoss(y, None, np.log(exposure)), lambda eta: y - exposure * np.exp(eta)


def cox(rng, effect):
    time = np.ceil(10 * rng.exponential(np.exp(-effect)))
    happened = rng.uniform(size=len(effect)) < 0.7

    def gradient(eta):
        found = happened.astype(float)
        for moment in np.unique(time[happened]):
            failing = happened & (time == moment)
            for gone in np.arange(failing.sum()) / failing.sum():  # Efron's rule
                risks = np.exp(eta) * ((time >= moment) - gone * failing)
                found -= risks / risks.sum()
        return found

    return CoxLoss(happened.astype(float), time=time), gradient


def worst_condition(path, logs, fixed, gradient):
    worst = 0.0
    for penalty, weights, eta in zip(
        path.penalties, path.weights, path.linear_predictor(logs, fixed), strict=True
    ):
        residuals = gradient(eta) / len(eta)
        slopes = residuals @ logs
        slopes -= (slopes.max() + slopes.min()) / 2  # the constraint's multiplier
        active = np.abs(slopes - penalty * np.sign(weights))[weights != 0]
        unpenalised = np.abs([residuals.sum(), *residuals @ fixed, weights.sum()])
        worst = max(worst, np.abs(slopes).max() - penalty, *active, *unpenalised)
    return worst


@pytest.mark.parametrize("shape", [(150, 12), (60, 200)], ids=["long", "wide"])
@pytest.mark.parametrize("family", [gaussian, logit, poisson, cox])
def test_the_conditions_of_a_minimum_hold_all_along_the_path(family, shape):
    rng, logs, fixed, effect = drawn(*shape)
    loss, gradient = family(rng, effect)
    path = Lasso(logs, loss, fixed).path()
    assert len(path) == 50
    assert path.sizes[0] == 0 < path.sizes[1] < 10 < path.sizes[-1]
    assert worst_condition(path, logs, fixed, gradient) < 1e-6


@given(
    st.sampled_from([gaussian, logit, poisson]),
    st.integers(25, 40),
    st.integers(3, 60),
    st.integers(0, 10**6),
)
def test_they_hold_with_repeated_parts_and_covariates(family, rows, parts, seed):
    rng, logs, fixed, effect = drawn(rows, parts, seed)
    logs = np.column_stack([logs, logs[:, :2] + 3, np.zeros(rows)])
    fixed = np.column_stack([fixed[:, 0], 2 * fixed[:, 0], np.ones(rows)])
    loss, gradient = family(rng, effect)
    path = Lasso(logs, loss, fixed).path()
    assert len(path) == 50
    assert worst_condition(path, logs, fixed, gradient) < 1e-6


def by_quadratic_programming(logs, fixed, y, penalty):
    """Each weight as the difference of two positive numbers, with the covariates taken out."""
    others = np.column_stack([np.ones(len(y)), fixed])
    both = np.column_stack([y, logs, -logs])
    both -= others @ np.linalg.lstsq(others, both)[0]
    y, columns, signs = both[:, 0], both[:, 1:], np.repeat([1.0, -1.0], logs.shape[1])

    def objective(x):
        residuals = y - columns @ x
        value = residuals @ residuals / 2 / len(y) + penalty * x.sum()
        return value, penalty - residuals @ columns / len(y)

    found = optimize.minimize(
        objective,
        np.zeros(len(signs)),
        jac=True,
        method="SLSQP",
        bounds=optimize.Bounds(0),
        constraints=optimize.LinearConstraint(signs, 0, 0),
        options={"ftol": 1e-16, "maxiter": 1000},
    )
    return np.subtract(*found.x.reshape(2, -1))


@pytest.mark.parametrize("shape", [(50, 10), (20, 30)], ids=["long", "wide"])
def test_the_gaussian_path_is_that_of_a_general_solver(shape):
    rng, logs, fixed, effect = drawn(*shape)
    loss, _ = gaussian(rng, effect)
    path = Lasso(logs, loss, fixed).path()
    for penalty, weights in zip(path.penalties[::3], path.weights[::3], strict=True):
        expected = by_quadratic_programming(logs, fixed, loss.y, penalty)
        np.testing.assert_allclose(weights, expected, atol=1e-6)


def test_units_and_row_sizes_change_no_weight():
    rng, logs, _, effect = drawn(40, 80)
    y = rng.normal(effect)
    plain = Lasso(logs, SquaredLoss(y)).path()
    rescaled = logs + rng.normal(0, 10, 80) + rng.normal(0, 10, (40, 1))
    other = Lasso(rescaled, SquaredLoss(1e-8 * (y + 1e4))).path()
    np.testing.assert_allclose(1e8 * other.weights, plain.weights, atol=1e-7)


def test_a_response_that_the_covariates_explain_leaves_no_path():
    _, logs, fixed, _ = drawn(40, 8)
    path = Lasso(logs, SquaredLoss(3 * fixed[:, 0] + 1), fixed).path()
    assert not path.weights.any()
    np.testing.assert_allclose(path.fixed[0], [3, 0], atol=1e-9)
