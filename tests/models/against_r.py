"""Comparing a fit with a case computed in R, in the layout that tests/r/models.R writes."""

import numpy as np
import pytest

import coda_widgets as cw
from tests.reference import r_answers

SHIPPED_CASES = r_answers("models")


def prepared(name):
    """A shipped table with the columns that tests/r/models.R adds."""
    data = cw.datasets.load(name)
    i = np.arange(len(data))
    data = data.assign(site=i % 37, weight=0.5 + i % 7 / 2, count=1 + i % 3)
    if name == "concrete":
        data["strong"] = (data["strength"] > 35).astype(int)
        data["twin"] = data["water"] * (1 + 1e-6 * np.sin(i))
    if name == "defects":
        data["batch"] = data["defects"] + 20 + i % 11
    return data


def close(expected):
    return pytest.approx(expected, rel=1e-6, abs=0)


def fit_case(case, data, **changes):
    return cw.fit(
        data,
        parts=case["parts"],
        response=case["response"],
        sbp=cw.SBP.from_signs(case["sbp"], case["parts"]),
        family=case["family"],
        covariates=case["covariates"],
        exposure=case.get("exposure"),
        levels=case.get("levels"),
        trials=case.get("trials"),
        **changes,
    )


def assert_model(result, name, expected):
    model, measures = result.models[name], result.comparison.loc[name]
    table = model.coefficients
    assert table["estimate"].to_dict() == close(dict(expected["coef"]))
    assert table["std_error"].to_dict() == close(dict(expected["se"]))
    for measure in {"loglik", "aic", "bic", "n_params", "r2", "adj_r2"} & expected.keys():
        assert measures[measure] == pytest.approx(expected[measure], rel=1e-6, abs=1e-12), measure
    if "thresholds" in expected:
        assert model.thresholds["estimate"].tolist() == close(expected["thresholds"])
        assert model.thresholds["std_error"].tolist() == close(expected["thresholds_se"])
    if "theta" in expected:
        assert model.theta == close(expected["theta"])
    if "dispersion" in expected:
        assert model.dispersion == close(expected["dispersion"])


def assert_tests(result, expected):
    assert list(result.tests.index) == list(expected)
    for name, test in expected.items():
        found = result.tests.loc[name]
        assert (found["kind"], found["df"]) == (test["kind"], test["df"])
        assert found["statistic"] == close(test["statistic"])
        assert found["p_value"] == pytest.approx(test["p"], rel=1e-6, abs=1e-300)
        np.testing.assert_equal(found["df_resid"], test.get("df_resid", np.nan))


def assert_case(case, data):
    result = fit_case(case, data)
    models = dict(case["models"])
    assert result.n == case["n"]
    for name, total in {"sum_total": "sum", "subset_total": case["subset"]}.items():
        if name in models:
            assert_model(fit_case(case, data, total=total), "full", models.pop(name))
    assert set(result.models) == set(models)
    for name, expected in models.items():
        assert_model(result, name, expected)
    assert_tests(result, case["tests"])
    if robust := models[result.main.name].get("se_hc3"):
        assert result.refit(cov_type="HC3").coefficients["std_error"].to_dict() == close(robust)
