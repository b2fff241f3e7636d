"""A covariate that was computed from the parts follows them in what-if."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

PARTS = ["a", "b", "c"]
FORMULAS = {
    "squared balance": lambda x: np.log(x["a"] / x["b"]) ** 2 / 2,
    "product of balances": lambda x: (
        np.log(x["a"] / x["b"]) * np.log(x["a"] * x["b"] / x["c"] ** 2)
    ),
    "sum": lambda x: x["a"] + x["b"] + x["c"],
    "log of the sum": lambda x: np.log(x["a"] + x["b"] + x["c"]),
    "share": lambda x: 100 * x["a"] / (x["a"] + x["b"] + x["c"]),
    "ratio": lambda x: x["a"] / x["c"],
}


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.lognormal(2, 0.5, (80, 3)), columns=PARTS)
    return table.assign(y=np.log(table["a"] / table["b"]) ** 2 + rng.normal(0, 0.2, 80))


@pytest.mark.parametrize("decimals", [3, 15])
@pytest.mark.parametrize("name", FORMULAS)
def test_what_if_agrees_with_predicting_from_the_recomputed_covariate(data, name, decimals):
    formula = FORMULAS[name]
    data["z"] = formula(data).round(decimals)
    result = cw.fit(data, PARTS, "y", covariates=["z"])
    assert any("'z' is computed from the parts" in each.text for each in result.cautions)
    rows = data.loc[[5, 5]].assign(a=[data.loc[5, "a"], 12.0])
    before, after = result.predict(rows.assign(z=formula(rows)))["estimate"]
    found = result.what_if(amounts={"a": 12.0}, start=5).loc["difference", "estimate"]
    assert found == pytest.approx(after - before, abs=max(10.0**-decimals, 1e-9))


def test_a_covariate_that_is_only_close_to_the_sum_is_its_own(data):
    data["z"] = FORMULAS["sum"](data) + np.random.default_rng(1).normal(0, 0.05, 80)
    assert cw.fit(data, PARTS, "y", covariates=["z"]).sample.covariates[0].formula is None
