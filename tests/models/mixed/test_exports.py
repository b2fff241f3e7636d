import runpy

import numpy as np
import pandas as pd
import pytest

from tests.export.running import run_in_r

from .cases import diaries, fit, model

# A name that needs quoting, a covariate far from zero, and one called as the scripts' own column.
AWKWARD = diaries().rename(columns={"person": 'who "is" it'}).head(200)
AWKWARD = AWKWARD.assign(born=2020 - AWKWARD["age"], group=AWKWARD["hours"])
USUAL = {"random": 'who "is" it', "covariates": ["weekend", "born", "group"]}
SCRIPTED = {
    "linear": {"within": True, "total": "sum", "by": "weekend"},
    "zero": {"random": "turn"},
    "logit": {"response": "snacks", "trials": "tries", "total": None},
    "poisson": {"response": "snacks", "exposure": "hours", "within": True, "total": None},
    "linear-clustered": {"within": True, "cluster": USUAL["random"]},
    "poisson-clustered": {
        "response": "snacks",
        "exposure": "hours",
        "total": None,
        "cluster": "born",
    },
}
CLOSE = 1e-4  # the scripts differentiate numerically


def scripted(name):
    return fit(AWKWARD, **USUAL | SCRIPTED[name], inference="textbook")


def assert_same(result, coefficients, tests):
    wanted = result.coefficients
    for column in ("estimate", "ci_low", "ci_high"):
        gaps = (coefficients[column].to_numpy() - wanted[column]) / wanted["std_error"]
        assert gaps.abs().max() < 5 * CLOSE
    np.testing.assert_allclose(coefficients["std_error"], wanted["std_error"], CLOSE)
    for column in ("p_value", "p_scheffe"):
        np.testing.assert_allclose(coefficients[column], wanted[column], atol=CLOSE)
    numbers = [column for column in ("statistic", "df", "df_resid", "p_value") if column in tests]
    np.testing.assert_allclose(tests[numbers], result.tests[numbers], CLOSE, 1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SCRIPTED)
def test_the_python_script_gives_the_same_numbers(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = scripted(name)
    scope = runpy.run_path(result.export("analysis.py"))
    assert_same(result, scope["coefficients"], scope["tests"])


def test_the_r_scripts_give_the_same_numbers(tmp_path):
    results = {name: scripted(name) for name in SCRIPTED}
    for name, found in run_in_r(results, tmp_path).items():
        assert not found["problems"], name
        assert_same(
            results[name], pd.DataFrame(found["coefficients"]), pd.DataFrame(found["tests"])
        )


def test_statsmodels_gets_the_estimates_the_errors_and_the_intercepts():
    result = model("gaussian_within")
    handed, wanted = result.to_statsmodels(), result.coefficients
    np.testing.assert_allclose(handed.fe_params[wanted.index], wanted["estimate"])
    np.testing.assert_allclose(handed.bse_fe[wanted.index], wanted["std_error"])
    np.testing.assert_allclose(handed.fittedvalues, result.residuals()["fitted"])
    assert handed.aic == result.comparison.loc["full", "aic"]
    assert "within:y1" in str(handed.summary())
    assert handed.llf >= handed.model.fit().llf - 1e-9


def test_the_methods_say_what_was_fitted():
    report = model("logit_within").to_html()
    for words in ("25 points", "90 groups of person", "each entered twice", "Mundlak Y (1978)"):
        assert words in report
    assert "Kuznetsova A" in model("gaussian").to_html()
