import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special, stats

import coda_widgets as cw

from .shipped import PARTS, abalone, fit, remedy


def fractional(values=None, **arguments):
    data = abalone().iloc[:300]
    data = data if values is None else data.assign(percent=values(data))
    return fit("percent", data=data, **{"family": "fractional"} | arguments)


def test_out_of_one_or_of_a_hundred_is_the_same_analysis():
    percent, share = fractional(), fractional(lambda d: d["percent"] / 100)
    pd.testing.assert_frame_equal(percent.coefficients, share.coefficients)
    assert percent.meaning()["sentence"].tolist() == share.meaning()["sentence"].tolist()
    assert "is read as a percentage" in " ".join(percent.notes)
    assert "is read as a proportion out of 1" in " ".join(share.notes)


def test_zeros_and_ones_alone_give_the_logit():
    logit = fit("old", 300, cov_type="HC3", inference="textbook")
    result = fit("old", 300, family="fractional", inference="textbook")
    columns = ["estimate", "std_error", "p_value"]
    pd.testing.assert_frame_equal(result.coefficients[columns], logit.coefficients[columns])


def test_skewed_scores_cost_degrees_of_freedom():
    rng = np.random.default_rng(5)
    logs = rng.normal(0, 0.6, (200, 3))
    size = logs.sum(axis=1) / np.sqrt(3)
    share = rng.beta(4, 76, 200)
    share[np.argsort(size)[-30::6]] = 0.3
    data = pd.DataFrame(np.exp(logs), columns=list("abc")).assign(share=share)
    total = cw.fit(data, list("abc"), "share", family="fractional").coefficients.loc["t"]

    design = np.column_stack([np.ones(200), logs[:, 1:] - logs[:, :1], size])
    mean = sm.GLM(share, design, sm.families.Binomial()).fit().mu
    weights = mean * (1 - mean)
    pulls = design @ np.linalg.inv(design.T * weights @ design)
    errors = pulls[:, -1] * (share - mean) / (1 - weights * (pulls * design).sum(axis=1))
    squared_skewness = (errors**3).sum() ** 2 / (errors**2).sum() ** 3
    z = stats.norm.ppf(0.975)
    df = 9 * (z**2 + 1) / (2 * (z**4 + 2 * z**2 - 3)) / squared_skewness
    least = stats.t.ppf(0.975, df) * np.sqrt((errors**2).sum())
    assert least < total["ci_high"] - total["estimate"] < 1.25 * least


def test_effects_are_in_percentage_points():
    result = fractional()
    start, slope = result.predict(result.typical_row())["estimate"].item(), result.coefficients
    doubled = special.expit(special.logit(start) + slope["estimate"]["t"] * np.sqrt(3) * np.log(2))
    meaning = result.meaning(factor=2).loc["t"]
    assert meaning["estimate"] == pytest.approx(doubled - start)
    words = f"a rise of {100 * (doubled - start):.1f} percentage points in mean percent"
    assert words in meaning["sentence"]
    for word in ("probability", "odds"):
        assert word not in " ".join(result.meaning()["sentence"])


@pytest.mark.parametrize("value", [-2, 130])
def test_a_value_that_is_no_proportion_is_named(value):
    with pytest.raises(cw.CodaError, match="'percent' is below 0 or above 100 in row 7") as error:
        fractional(lambda d: d["percent"].mask(d.index == 7, value))
    assert remedy(error.value, "gaussian") == {"family": "gaussian"}


def test_a_stray_value_above_one_does_not_pass_in_silence():
    result = fractional(lambda d: (d["percent"] / 100).mask(d.index == 7, 1.4))
    assert "only because it is above 1 in 1 row" in result.cautions[0].text
    assert not result.refit(exclude=[7]).cautions
    assert not fractional(lambda d: d["percent"] / 100 * (1 + 1e-8)).cautions


def test_a_level_with_only_zeros_is_separation():
    with pytest.raises(cw.CodaError, match=r"Separation.*sex"):
        fractional(lambda d: d["percent"].mask(d["sex"] == "infant", 0), covariates=["sex"])


def test_a_line_that_leaves_the_range_offers_the_family():
    line = fractional(lambda d: d["percent"] / 100, family="auto")
    (caution,) = line.cautions
    better = line.refit(**remedy(caution, "fractional"))
    assert better.predict().to_numpy().min() > 0


def test_it_has_no_likelihood_to_compare():
    result = fractional()
    assert result.comparison[["loglik", "aic", "bic"]].isna().all(axis=None)
    other = result.refit(parts=PARTS[:2], sbp=None)
    assert "has no likelihood" in result.compare_fit(other)["not_comparable"].iloc[1]


def test_calibration_bars_come_from_the_spread_seen():
    """Those of a count of events would be many times too long for a precise proportion."""
    noise = np.random.default_rng(0).normal(0, 0.1, 300)
    table = fractional(lambda d: 30 + np.log(d["shell"]) + noise).calibration()
    assert (table["ci_high"] - table["ci_low"]).max() < 0.002
