"""Counts on which a plain search for the negative binomial maximum goes wrong."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import coda_widgets as cw
from tests.models.simulated import heavy_tailed_counts


def general_maximum(data):
    """The log-likelihood and θ that a general optimiser finds, starting from θ = 1."""
    design = np.column_stack([np.ones(len(data)), np.log(data[["a", "b", "c"]])])

    def misfit(parameters):
        theta, mean = np.exp(parameters[-1]), np.exp(design @ parameters[:-1])
        return -stats.nbinom.logpmf(data["y"], theta, theta / (theta + mean)).sum()

    with np.errstate(all="ignore"):
        found = optimize.minimize(misfit, np.zeros(5), method="BFGS", jac="3-point")
    return -found.fun, np.exp(found.x[-1])


@pytest.mark.parametrize("seed", [26, 127, 245, 366])
def test_a_few_huge_counts_do_not_hide_overdispersion(seed):
    data = heavy_tailed_counts(seed)
    result = cw.fit(data, ["a", "b", "c"], "y", family="negbin")
    assert (result.main.loglik, result.main.theta) == pytest.approx(general_maximum(data), 1e-6)
    assert not any("not overdispersed" in note for note in result.notes)


def test_a_far_row_with_a_modest_count_does_not_stop_the_fit():
    rng = np.random.default_rng(0)
    logs = rng.normal(size=(600, 3))
    logs[0] = [40, -40, 0]
    mean = np.exp(np.minimum(logs[:, 0] - logs[:, 1], 6))
    data = pd.DataFrame(np.exp(logs), columns=["a", "b", "c"])
    data["y"] = rng.poisson(mean * rng.gamma(2, 0.5, 600))
    result = cw.fit(data, ["a", "b", "c"], "y", family="negbin")
    assert (result.main.loglik, result.main.theta) == pytest.approx(general_maximum(data), 1e-6)


def test_counts_in_the_trillions_keep_their_likelihood():
    rng = np.random.default_rng(3)
    data = pd.DataFrame(rng.lognormal(size=(80, 2)), columns=["a", "b"])
    data["y"] = np.round(1e13 * data["a"] * rng.gamma(2, 0.5, 80))
    result = cw.fit(data, ["a", "b"], "y", family="negbin")
    # At this size the distribution is a gamma with shape θ, to a dozen digits.
    theta, mean = result.main.theta, result.predict()["estimate"]
    limit = stats.gamma.logpdf(data["y"], theta, scale=mean / theta).sum()
    assert result.main.loglik == pytest.approx(limit, abs=1e-7)
    ratio = data["y"] / mean
    assert np.log(theta) - special.digamma(theta) == pytest.approx(np.mean(-np.log(ratio)))
