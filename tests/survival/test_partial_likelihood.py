"""The partial likelihood against Efron's formula, written out one event time at a time."""

import numpy as np
import pytest

from coda_widgets.estimators.cox.partial_likelihood import PartialLikelihood
from coda_widgets.estimators.cox.risk_sets import RiskSets


def efron(eta, time, happened, entry, strata, weights):
    total, risks = 0.0, weights * np.exp(eta)
    for stratum, moment in set(zip(strata[happened], time[happened], strict=True)):
        at_risk = (strata == stratum) & (entry < moment) & (time >= moment)
        failing = at_risk & happened & (time == moment)
        fractions = np.arange(failing.sum()) / failing.sum()
        sums = risks[at_risk].sum() - fractions * risks[failing].sum()
        total += weights[failing] @ eta[failing] - weights[failing].mean() * np.log(sums).sum()
    return total


def study(seed, rows=300):
    random = np.random.default_rng(seed)
    time = random.integers(1, random.choice([4, 30, 3000]), rows).astype(float)
    entry = np.floor(time * random.random(rows)) if seed % 2 else np.zeros(rows)
    strata = random.integers(0, [1, 3, 100][seed % 3], rows)
    weights = random.uniform(0.5, 3, rows) if seed % 4 > 1 else np.ones(rows)
    return random.normal(size=(rows, 2)), (time, random.random(rows) < 0.6, entry, strata, weights)


@pytest.mark.parametrize("seed", range(12))
def test_value_gradient_and_curvature_follow_the_formula(seed):
    columns, data = study(seed)
    likelihood = PartialLikelihood(RiskSets.of(*data[:4]), data[4])
    eta, step = columns @ [0.7, -0.4], 1e-5
    found = likelihood.at(eta)
    assert found.loglik == pytest.approx(efron(eta, *data), rel=1e-12)
    for column, curvature in zip(columns.T, found.information(columns), strict=True):
        up, down = eta + step * column, eta - step * column
        slope = (efron(up, *data) - efron(down, *data)) / (2 * step)
        assert found.gradient @ column == pytest.approx(slope, rel=1e-6)
        change = likelihood.at(down).gradient - likelihood.at(up).gradient
        assert curvature == pytest.approx(change @ columns / (2 * step), rel=1e-6)


def test_counted_rows_are_repeated_rows():
    columns, (time, happened, entry, strata, _) = study(1)
    counts = np.random.default_rng(0).integers(1, 5, len(time))
    rows, eta = np.repeat(np.arange(len(time)), counts), columns[:, 0]
    sets = RiskSets.of(time, happened, entry, strata)
    found = PartialLikelihood(sets, counts.astype(float), are_counts=True).at(eta)
    repeated = (each[rows] for each in (eta, time, happened, entry, strata))
    assert found.loglik == pytest.approx(efron(*repeated, np.ones(len(rows))))


def test_a_stratum_keeps_its_digits_beside_far_larger_risks():
    columns, (time, happened, _, strata, _) = study(2)
    likelihood, eta = PartialLikelihood(RiskSets.of(time, happened, None, strata)), columns[:, 0]
    assert likelihood.at(eta + 3 * strata).gradient == pytest.approx(likelihood.at(eta).gradient)


def test_times_that_differ_by_rounding_are_tied():
    assert len(RiskSets.of(np.array([0.3, 0.1 + 0.2, 0.31]), np.ones(3, bool))) == 2


@pytest.mark.parametrize("seed", [1, 3, 5])
def test_late_entrants_with_far_larger_risks_cost_the_others_no_digits(seed):
    columns, data = study(seed)
    eta = columns[:, 0] + 60 * data[2] / data[2].max()
    found = PartialLikelihood(RiskSets.of(*data[:4]), data[4]).at(eta)
    assert found.loglik == pytest.approx(efron(eta, *data), rel=1e-12)
    up, down = (efron(eta + step * columns[:, 1], *data) for step in (1e-4, -1e-4))
    assert found.gradient @ columns[:, 1] == pytest.approx((up - down) / 2e-4, rel=1e-6)
