"""Seeded simulations. Each rate must lie within three binomial standard errors of its target."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import special

import coda_widgets as cw
from tests.models.effects.cases import CUTS, MODELS, PARTS, SLOPES, forest, true_link

RUNS = 200
START = dict(zip(PARTS, [14, 10, 7, 12, 10], strict=True)) | {"age": 0.5, "area": 2}
SCENARIO = START | {"oak": 9, "ash": 15}
MEANS = {
    "gaussian": lambda eta: eta,
    "logit": special.expit,
    "poisson": lambda eta: START["area"] * np.exp(eta),
    "ordered_probit": lambda eta: np.diff([0, *special.ndtr(CUTS - eta), 1]),
}


def margin(rate, runs=RUNS):
    return 3 * np.sqrt(rate * (1 - rate) / runs)


@pytest.fixture(scope="module")
def samples():
    return [forest(seed, rows=250) for seed in range(RUNS)]


@pytest.mark.parametrize("model", MEANS)
def test_what_if_intervals_cover_at_their_stated_rate(model, samples):
    before, after = map(MEANS[model], true_link(pd.DataFrame([START, SCENARIO])))
    truth = np.hstack([before, after, after - before])
    covered = []
    for data in samples:
        result = cw.fit(data, PARTS, covariates=["age"], confidence=0.8, **MODELS[model])
        table = result.what_if(START, move=5, source="oak", target="ash").iloc[: len(truth)]
        covered.append(
            (table["ci_low"].to_numpy() <= truth) & (truth <= table["ci_high"].to_numpy())
        )
    # At 80%, intervals that are too wide show as clearly as those that are too narrow.
    assert np.mean(covered, axis=0) == pytest.approx(0.8, abs=margin(0.8))


@pytest.mark.parametrize("model", ["gaussian", "logit"])
def test_scheffes_bound_holds_over_all_balances_at_once(model, samples):
    signs = np.array([row for row in product([-1, 0, 1], repeat=5) if {-1, 1} <= set(row)])
    up, down = (signs > 0), (signs < 0)
    contrasts = up / up.sum(axis=1, keepdims=True) - down / down.sum(axis=1, keepdims=True)
    contrasts /= np.linalg.norm(contrasts, axis=1, keepdims=True)
    missed = {"scheffe_high": 0, "ci_high": 0}
    for data in samples:
        result = cw.fit(data, PARTS, covariates=["age"], **MODELS[model])
        ids = list(result.sbp.ids)
        weights = contrasts @ result.sbp.contrasts(PARTS)
        table, covariance = result.coefficients.loc[ids], result.main.covariance.loc[ids, ids]
        errors = np.sqrt(np.einsum("ij,jk,ik->i", weights, covariance, weights))
        worst = np.max(np.abs(weights @ table["estimate"] - contrasts @ SLOPES) / errors)
        y1 = table.iloc[0]
        for bound in missed:
            missed[bound] += worst > (y1[bound] - y1["estimate"]) / y1["std_error"]
    assert 0 < missed["scheffe_high"] / RUNS <= 0.05 + margin(0.05)
    assert missed["ci_high"] / RUNS > 0.25
