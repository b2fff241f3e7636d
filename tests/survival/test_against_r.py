"""Cox models against R's survival and survey."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw
from coda_widgets.estimators.cox import search
from tests.export.running import assert_python_agrees, assert_r_agrees, run_in_r
from tests.reference import needs_reference, reference_data, reference_study

from .cases import FROM_R, cohort, fit, textbook


def having(key):
    return pytest.mark.parametrize("case", [name for name in FROM_R if key in FROM_R[name]])


@having("estimate")
def test_estimates_errors_tests_and_concordance(case):
    result, wanted = textbook(case), FROM_R[case]
    assert result.family == "cox"
    for column in ("estimate", "std_error"):
        assert_allclose(result.coefficients[column], wanted[column], 1e-6)
        assert_allclose(fit(case).coefficients[column], wanted[column], 1e-6)
    for name, test in wanted["tests"].items():
        found = result.tests.loc[name]
        assert_allclose([found["statistic"], found["p_value"]], list(test.values()), 1e-5)
    assert result.concordance == pytest.approx(wanted["concordance"], rel=1e-6)


@having("zph")
def test_criteria_residuals_and_proportional_hazards(case):
    result, wanted = textbook(case), FROM_R[case]
    measures = ["loglik", "aic", "bic"]
    assert_allclose(result.comparison.loc["full", measures], [wanted[x] for x in measures], 1e-9)
    assert_allclose(result.proportional_hazards()["statistic"], wanted["zph"], 1e-5)
    rows = np.repeat(np.arange(12), cohort()["count"][:12] if case == "frequencies" else 1)[:12]
    residuals = result.residuals().iloc[rows]
    assert_allclose(residuals["response"], wanted["martingale"], atol=1e-7)
    assert_allclose(residuals["deviance"], wanted["deviance"], atol=1e-7)
    assert_allclose(result.dfbeta()["y1"].iloc[rows], wanted["dfbeta"], atol=1e-8)


@having("survival")
def test_survival_curves(case):
    wanted = FROM_R[case]
    found = textbook(case).survival(0, times=wanted["times"]).loc["start"]
    assert_allclose(found[["estimate", "ci_low", "ci_high"]], wanted["survival"], 1e-6)


def test_the_scripts_repeat_the_analysis(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = cohort().iloc[:240].rename(columns={"smoker": "strata", "years": "time (y)"})
    data["died"] = data["died"].map({0: "no", 1: "yes"})
    by_years = {"time": "time (y)"}
    results = {
        "entry": fit("entry", data, hazard_strata="strata", by="strata"),
        "bare": fit("plain", data, covariates=[], **by_years),
        "frequencies": fit("frequencies", data, cov_type="HC1", curved=True, **by_years),
        "clustered": fit("clustered", data, hazard_strata="strata"),
        "weighted": fit("weighted", data, transforms={"age": "spline"}),
        "survey": fit("survey", data),
    }
    for name, result in results.items():
        assert_python_agrees(result, result.export(f"{name}.py"))
    for name, found in run_in_r(results, tmp_path).items():
        assert_r_agrees(results[name], found)


@pytest.mark.parametrize("case", ["entry", "frequencies"])
def test_statsmodels_has_the_same_likelihood(case):
    result = fit(case, cohort().iloc[:300])
    handed = result.to_statsmodels()
    assert handed.llf == pytest.approx(result.main.loglik, rel=1e-9)
    assert_allclose(handed.pvalues, result.refit(inference="textbook").coefficients["p_value"])
    assert "y1" in str(handed.summary())


@needs_reference
def test_the_light_chains_study():
    study = reference_study("cox_light_chains")
    result = cw.fit(reference_data(study["data"]), **study["call"])
    close = {"rel": study["tolerance"]}
    for column in ("estimate", "std_error"):
        assert result.coefficients[column].to_dict() == pytest.approx(study[column], **close)
    tests = [(result.tests.loc[name], test) for name, test in study["tests"].items()]
    tests.append((result.proportional_hazards().loc["overall"], study["proportional_hazards"]))
    for found, test in tests:
        assert [*found[["statistic", "df", "p_value"]]] == pytest.approx([*test.values()], **close)
    assert result.main.loglik == pytest.approx(study["loglik"], **close)
    assert result.concordance == pytest.approx(study["concordance"], **close)


def test_starting_from_a_sample_of_the_rows_leads_to_the_same_maximum(monkeypatch):
    monkeypatch.setattr(search, "_MANY_ROWS", 1000)
    monkeypatch.setattr(search, "_ROUGH_ROWS", 700)
    monkeypatch.setattr(search, "_LEAST_ROUGH_INFORMATION", 50)
    for case in ("entry", "weighted"):
        assert_allclose(fit(case).coefficients["estimate"], FROM_R[case]["estimate"], 1e-6)
