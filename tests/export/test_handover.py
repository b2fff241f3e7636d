import pickle

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

from .analyses import REGRESSIONS, RESPONSES, TERMS, analysis, fit, table

NAMES = [f"{family}-{choice}" for family in RESPONSES for choice in ("subset", "cluster")]
NAMES += ["gaussian-all", "gamma-all", "negbin-survey", "ordered_probit-frequencies", "two-levels"]
NAMES += ["trials-probit-model", "trials-logit-all", "not-overdispersed", "lrem-open", "awkward"]
NAMES += [
    name
    for name in REGRESSIONS
    if name.startswith((*TERMS, "awkward-"))
    and not ("ordered" in name and name.endswith(("survey", "strata", "all")))
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_statsmodels_results_agree(name):
    result = analysis(name)
    found, wanted = result.to_statsmodels(), result.coefficients
    assert type(found).__module__.startswith("statsmodels.")
    terms = wanted.index
    np.testing.assert_allclose(found.params[terms], wanted["estimate"], rtol=1e-6)
    np.testing.assert_allclose(found.bse[terms], wanted["std_error"], rtol=1e-6)
    textbook = result.refit(inference="textbook")
    found, wanted = textbook.to_statsmodels(), textbook.coefficients
    np.testing.assert_allclose(found.pvalues[terms], wanted["p_value"], atol=1e-6)
    np.testing.assert_allclose(found.conf_int().loc[terms, 0], wanted["ci_low"], rtol=1e-5)
    assert "y1" in str(found.summary())
    if result.thresholds is not None:
        cuts = found.model.transform_threshold_params(found.params)[1:-1]
        np.testing.assert_allclose(cuts, result.thresholds["estimate"], rtol=1e-6)
    if result.family != "gamma" and not result.spec.weights:
        assert found.llf == pytest.approx(result.main.loglik)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("family", RESPONSES)
def test_a_joint_test_under_clusters_is_hotellings(family):
    result = analysis(f"{family}-cluster").refit(inference="textbook")
    found = result.to_statsmodels().wald_test("y1 = 0, y2 = 0, y3 = 0", scalar=True)
    wanted = result.tests.loc["composition"]
    assert (found.df_num, found.df_denom) == (3, 23 - 3)
    assert found.statistic == pytest.approx(wanted["statistic"], rel=1e-6)
    assert found.pvalue == pytest.approx(wanted["p_value"], rel=1e-6)


@pytest.mark.parametrize(("family", "scales"), [("gaussian", 1), ("negbin", 1), ("probit", 0)])
def test_criteria_count_a_dispersion(family, scales):
    result = analysis(f"{family}-geometric")
    found, count = result.to_statsmodels(), len(result.coefficients) + scales
    assert found.aic == pytest.approx(-2 * found.llf + 2 * count)
    assert found.bic == pytest.approx(-2 * found.llf + np.log(result.n) * count)
    assert found.aic == result.comparison.loc["full", "aic"]
    assert pickle.loads(pickle.dumps(found)).aic == found.aic


def test_ordinal_errors_are_those_that_statsmodels_finds_itself():
    found = fit(response="stars", family="ordered_logit", covariates=[]).to_statsmodels()
    own = found.model.fit(found.params, method="newton", disp=False)
    np.testing.assert_allclose(found.bse, own.bse, rtol=1e-4)


def test_no_ordinal_survey_model_is_pretended():
    with pytest.raises(cw.CodaError, match="no ordinal model with survey weights"):
        analysis("ordered_logit-survey").to_statsmodels()


def test_compositions_as_statsmodels_results():
    scalar, matrix = analysis("scalar"), analysis("matrix-all")
    found = scalar.to_statsmodels()
    assert found.bse["other"] == pytest.approx(scalar.coefficients.loc["other", "std_error"])
    assert found.params["other"] == pytest.approx(scalar.coefficients.loc["other", "estimate"])
    found = pd.concat({name: each.tvalues for name, each in matrix.to_statsmodels().items()})
    assert found.index.tolist() == matrix.coefficients.index.tolist()
    np.testing.assert_allclose(found, matrix.coefficients["statistic"])


def test_coordinates_join_by_position_and_replace_no_column():
    data = table().assign(t="mine")
    before = data.copy()
    joined = fit(data, exclude=[0]).with_coordinates()
    pd.testing.assert_frame_equal(joined[data.columns], before)
    used = (joined["row_status"] == "used").to_numpy()
    assert np.flatnonzero(~used).tolist() == [0, 3, 5, 9, 40]
    assert joined["row_status"].iloc[0] == "left out: excluded by you"
    assert joined.loc[~used, ["y1", "t (new)"]].isna().all(axis=None)
    np.testing.assert_allclose(joined["y3"][used], np.log(data["c"] / data["a"])[used] / 2**0.5)
    joined.iloc[1, 0] = -1
    pd.testing.assert_frame_equal(data, before)
