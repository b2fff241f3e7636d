"""Near separation, against a profile likelihood found by SciPy."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from .drawn import drawn


def minimum(columns, y, offset):
    """The logit's least negative log-likelihood, with its coefficients."""

    def loss(beta):
        eta = offset + columns @ beta
        return np.logaddexp(0, eta).sum() - y @ eta, columns.T @ (special.expit(eta) - y)

    return optimize.minimize(loss, np.zeros(columns.shape[1]), jac=True, options={"gtol": 1e-9})


def bartlett_factor(columns, beta):
    """1 / (1 − leverage), with the rows' leverages averaged by their variance."""
    variances = special.expit(columns @ beta) * special.expit(-columns @ beta)
    leverages = np.square(np.linalg.qr(columns * np.sqrt(variances)[:, None])[0]).sum(axis=1)
    return 1 / (1 - np.average(leverages, weights=variances))


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("term", ["y1", "y2", "t"])
def test_intervals_and_p_values_follow_the_profile(seed, term):
    study = drawn("Logit near separation, 3 parts in 60 rows", seed)
    result, y = study.fit(), study.columns["y"].astype(float)
    assert any("profile likelihood" in note for note in result.notes)
    table = result.coordinates.assign(intercept=1.0)
    own, others = table[term].to_numpy(), table.drop(columns=term).to_numpy()
    columns = np.column_stack([own, others])
    peak = minimum(columns, y, 0)
    estimate, factor = peak.x[0], bartlett_factor(columns, peak.x)

    def ratio(value):
        return 2 * (minimum(others, y, value * own).fun - peak.fun) / factor

    def interval(df):
        low, high = (
            optimize.brentq(lambda b: ratio(b) - stats.chi2.ppf(0.95, df), estimate, estimate + far)
            for far in (-80, 80)
        )
        return pytest.approx([min(low, low / factor), max(high, high / factor)], rel=1e-5, abs=1e-5)

    row = result.coefficients.loc[term]
    assert row["p_value"] == pytest.approx(stats.chi2.sf(ratio(0), 1), rel=1e-5)
    assert [row["ci_low"], row["ci_high"]] == interval(1)
    if term != "t":
        assert [row["scheffe_low"], row["scheffe_high"]] == interval(2)


def test_the_textbook_keeps_walds_intervals():
    result = drawn("Logit near separation, 3 parts in 60 rows").fit()
    table = result.refit(inference="textbook").coefficients
    np.testing.assert_allclose(table["estimate"], result.coefficients["estimate"])
    margin = stats.norm.ppf(0.975) * table["std_error"]
    np.testing.assert_allclose(table["ci_high"], table["estimate"] + margin)
