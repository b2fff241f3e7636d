"""The scripts of a proportion, of Firth's logit and of MM regression."""

from functools import cache

import numpy as np
import pytest
from scipy import special

from .analyses import DESIGNS, fit, table
from .running import assert_python_agrees, assert_r_agrees, run_in_r

SHARE = {"response": "share", "family": "fractional"}
FIRTH, MM = {"response": "sold", "estimator": "firth"}, {"response": "spoilt", "estimator": "mm"}
CASES = {
    "fractional": SHARE,
    "fractional-percent": SHARE | {"response": "percent", "by": "flag", "cov_type": "HC1"},
    "fractional-cluster": SHARE | DESIGNS["cluster"],
    "fractional-survey": SHARE | DESIGNS["strata"],
    "firth": FIRTH | {"event": "no", "frequencies": "count", "covariates": ["income"]},
    "firth-separated": FIRTH | {"response": "large", "covariates": [], "total": None},
    "firth-trials": FIRTH | {"response": "steady", "trials": "tries", "covariates": []},
    "mm": MM,
    "mm-frequencies": MM | {"frequencies": "count", "total": "sum", "by": "flag"},
}


@cache
def analysis(name):
    data = table()
    share = np.clip(1.2 * special.expit(data["score"]) - 0.1, 0, 1)
    spoilt = data["score"] + 9 * (np.arange(len(data)) % 12 == 0)
    more = {"share": share, "percent": 100 * share, "spoilt": spoilt}
    return fit(data.assign(**more, large=data["a"] > 6 * data["c"]), **CASES[name])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CASES)
def test_python_script_gives_the_same_numbers(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_python_agrees(analysis(name), analysis(name).export("analysis.py"))


@pytest.fixture(scope="module")
def from_r(tmp_path_factory):
    return run_in_r({name: analysis(name) for name in CASES}, tmp_path_factory.mktemp("r"))


@pytest.mark.parametrize("name", CASES)
def test_r_script_gives_the_same_numbers(name, from_r):
    assert_r_agrees(analysis(name), from_r[name])


@pytest.mark.parametrize("name", ["fractional", "firth-trials", "mm"])
def test_statsmodels_prints_the_analysis(name):
    result = analysis(name).refit(inference="textbook")
    handed = result.to_statsmodels()
    assert f"{result.coefficients['estimate']['y1']:.4f}" in str(handed.summary())
    np.testing.assert_allclose(handed.tvalues, result.coefficients["statistic"], 1e-6)
