"""The solvers against dense matrices and plain numerical integration."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, special, stats

import coda_widgets as cw

from .cases import diaries, fit, model

PARTS = ["a", "b"]


def grouped(seed, sizes, sd=1.0):
    """Simulated, with a linear predictor `eta` that follows the ratio of the two parts."""
    rng, group = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    logs = rng.normal(0, 1, (len(sizes), 2))[group] + rng.normal(0, 0.5, (len(group), 2))
    data = pd.DataFrame(np.exp(logs), columns=PARTS).assign(group=group)
    return rng, data.assign(eta=logs @ [0.5, -0.5] + rng.normal(0, sd, len(sizes))[group])


def columns(result):
    return np.column_stack([np.ones(result.n), result.coordinates])


def dense_reml(data, x, ratio):
    covariance = np.eye(len(data)) + ratio * np.equal.outer(*[data["group"].to_numpy()] * 2)
    inverse, y = np.linalg.inv(covariance), data["y"].to_numpy()
    information = x.T @ inverse @ x
    left = y - x @ np.linalg.solve(information, x.T @ inverse @ y)
    determinants = np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(information)[1]
    return determinants + (len(y) - x.shape[1]) * np.log(left @ inverse @ left)


@pytest.mark.parametrize("seed", range(12))
def test_reml_finds_the_highest_peak(seed):
    """Slopes that are opposite between and within groups give the likelihood two peaks."""
    rng, data = grouped(seed, np.random.default_rng(seed).integers(1, 7, 14), sd=0.2)
    ratios = np.log(data["a"] / data["b"])
    within = ratios - ratios.groupby(data["group"]).transform("mean")
    data["y"] = data["eta"] - seed / 6 * within + rng.normal(0, 0.2, len(data))
    result = cw.fit(data, PARTS, "y", random="group")
    variances, x = result.variances()["variance"], columns(result)
    best = min(dense_reml(data, x, ratio) for ratio in [0, *np.geomspace(1e-3, 1e4, 80)])
    assert dense_reml(data, x, variances["group"] / variances["residual"]) <= best + 1e-9


def test_a_variance_of_zero_gives_least_squares_and_says_so():
    mixed, plain = model("gaussian_zero").refit(inference="textbook"), fit(random=None)
    assert mixed.variances().loc["group", "sd"] == 0
    numbers = ["estimate", "std_error", "p_value"]
    pd.testing.assert_frame_equal(mixed.coefficients[numbers], plain.coefficients[numbers])
    assert any("estimated as zero" in note for note in mixed.notes)


def test_a_logit_without_variance_is_the_plain_logit():
    mixed = fit(response="headache", random="turn", inference="textbook")
    plain = mixed.refit(random=None)
    assert mixed.variances().loc["group", "sd"] == 0
    numbers = ["estimate", "std_error"]
    pd.testing.assert_frame_equal(mixed.coefficients[numbers], plain.coefficients[numbers])


def test_huge_differences_between_groups_leave_the_slopes_within_them():
    rng, data = grouped(0, [5] * 30, sd=1e4)
    data["y"] = data["eta"] + rng.normal(size=len(data))
    mixed = cw.fit(data, PARTS, "y", random="group").coefficients
    fixed = cw.fit(data, PARTS, "y", covariates="group", categorical="group").coefficients
    numbers = (["y1", "t"], ["estimate", "std_error"])
    np.testing.assert_allclose(mixed.loc[numbers], fixed.loc[numbers], rtol=1e-4)


@pytest.mark.parametrize(("family", "level"), [("logit", 0), ("poisson", 0), ("poisson", 11)])
def test_the_likelihood_is_the_integral_over_each_intercept(family, level):
    rng, data = grouped(1, [1, 2, 3, 9, 20, 4, 6, 5], sd=0.8)
    if family == "logit":
        data["y"] = (rng.logistic(data["eta"]) > 0).astype(int)
    else:
        data["y"] = rng.poisson(np.exp(level + data["eta"]))
    result = cw.fit(data, PARTS, "y", random="group", family=family)
    sd, total = result.variances().loc["group", "sd"], 0.0
    data["fixed"] = columns(result) @ result.coefficients["estimate"]
    for (_, rows), mode in zip(data.groupby("group"), result.random_intercepts().itertuples()):  # noqa: B905
        intercepts = mode.estimate + mode.std_error * np.linspace(-12, 12, 401)
        eta, y = np.add.outer(intercepts, rows["fixed"].to_numpy()), rows["y"].to_numpy()
        logs = (
            stats.bernoulli.logpmf(y, special.expit(eta))
            if family == "logit"
            else stats.poisson.logpmf(y, np.exp(eta))
        )
        density = np.exp(logs.sum(axis=1) + stats.norm.logpdf(intercepts, 0, sd))
        total += np.log(integrate.trapezoid(density, intercepts))
    assert sd > 0.1
    assert result.main.loglik == pytest.approx(total, abs=1e-6)


def test_the_slope_is_that_of_the_sum_even_where_quadrature_is_rough():
    rng, data = grouped(2, [3] * 25, sd=4)
    data["y"] = rng.logistic(data["eta"]) > 0
    problem = cw.fit(data, PARTS, "y", random="group").main.fit.problem
    at = np.array([0.3, -1.0, 0.5, 9.0])
    slope = optimize.approx_fprime(at, lambda each: problem.evaluate(each).kernel, 1e-7)
    np.testing.assert_allclose(problem.evaluate(at).gradient, slope, atol=1e-5)


@pytest.mark.parametrize("name", ["gaussian_within", "logit"])
def test_the_order_of_rows_and_the_names_of_groups_change_nothing(name):
    result, data = model(name), diaries().sample(frac=1, random_state=0)
    data["person"] = data["person"].str[::-1]
    other = cw.fit(data, **result.spec.arguments())
    pd.testing.assert_frame_equal(other.coefficients, result.coefficients, rtol=1e-5)
    pd.testing.assert_frame_equal(other.tests, result.tests, rtol=1e-5)


def test_dfbeta_is_the_change_without_a_row_while_the_variances_stay():
    rng, data = grouped(3, [1, 2, 3, 9, 4, 6, 5])
    data["y"] = data["eta"] + rng.normal(size=len(data))
    result = cw.fit(data, PARTS, "y", random="group")
    variances, x, y = result.variances()["variance"], columns(result), data["y"].to_numpy()
    same = np.equal.outer(*[data["group"].to_numpy()] * 2)
    covariance = variances["residual"] * np.eye(len(y)) + variances["group"] * same
    for row in (0, 1, 10):
        kept = np.arange(len(y)) != row
        weighted = np.linalg.solve(covariance[kept][:, kept], x[kept]).T
        without = np.linalg.solve(weighted @ x[kept], weighted @ y[kept])
        change = result.coefficients["estimate"] - without
        np.testing.assert_allclose(result.dfbeta().iloc[row], change, atol=1e-10)


def test_the_unit_of_the_response_changes_no_test():
    huge = fit(diaries().assign(fatigue=lambda data: data["fatigue"] * 1e12))
    pd.testing.assert_frame_equal(huge.tests, model("gaussian").tests, rtol=1e-7)
