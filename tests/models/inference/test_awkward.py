"""Fits at the edge of what the corrections are defined for."""

import re

import numpy as np
import pytest

import coda_widgets as cw
from benchmarks.rates import studies

pytestmark = pytest.mark.filterwarnings("error")

PARTS = ["x0", "x1", "x2", "x3"]
NUMBERS = ["p_value", "p_robust", "ci_low", "ci_high", "p_scheffe", "scheffe_low"]


@pytest.fixture(scope="module")
def data():
    rng, i = np.random.default_rng(0), np.arange(60)
    parts = studies.lognormal(60, 4)(rng).parts
    return parts.assign(
        y=rng.normal(size=60),
        exact=np.log(parts["x0"] / parts["x1"]),
        successes=rng.binomial(3, 0.4, 60),
        tries=3,
        kind=["lone", *["b", "c"] * 29, "b"],
        ten=[f"g{each}" for each in i // 6],
        five=i // 12,
        two=i // 30,
        count=1 + i % 4,
    )


@pytest.mark.parametrize(
    "options",
    [
        {"response": "exact"},
        {"response": "exact", "cov_type": "HC3"},
        {"response": "exact", "cluster": "ten"},
        {"covariates": ["kind"]},
        {"covariates": ["kind"], "cov_type": "HC1"},
        {"covariates": ["ten"], "cluster": "ten"},
        {"cluster": "five"},
        {"cluster": "five", "weights": "count"},
        {"exclude": range(6, 60)},
        {"frequencies": "count"},
        {"response": "successes", "trials": "tries"},
    ],
    ids=str,
)
def test_no_warning_and_no_missing_number(data, options):
    result = cw.fit(data, PARTS, **{"response": "y"} | options)
    assert np.isfinite(result.coefficients.loc[["y1", "y2", "y3"], NUMBERS]).all(axis=None)
    assert result.coefficients[NUMBERS[:4]].notna().all(axis=None)
    assert result.tests[NUMBERS[:2]].notna().all(axis=None)
    words = [str(result.summary()), *result.meaning()["sentence"], result.to_markdown()]
    assert not re.search(r"\bnan\b", " ".join(words), re.IGNORECASE)


def test_a_category_of_one_row_is_never_a_clear_effect(data):
    far = data.assign(y=data["y"].mask(data["kind"] == "lone", 10))
    row = cw.fit(far, PARTS, "y", covariates=["kind"]).coefficients.loc["kind[lone]"]
    assert row["p_value"] < 0.001
    assert row["p_robust"] == 1


def test_a_test_with_more_df_than_clusters_is_refused(data):
    answers = cw.fit(data, PARTS, "y", cluster="two").answers()["answer"]
    assert answers["global"] == answers["composition"] == "Cannot be tested"


@pytest.mark.parametrize(
    "options",
    [{}, {"cov_type": "HC1"}, {"cluster": "ten"}, {"response": "successes", "trials": "tries"}],
    ids=str,
)
def test_frequencies_equal_repeated_rows(data, options):
    options = {"response": "y"} | options
    counted = cw.fit(data, PARTS, frequencies="count", **options)
    repeated = cw.fit(data.loc[data.index.repeat(data["count"])], PARTS, **options)
    np.testing.assert_allclose(counted.coefficients[NUMBERS], repeated.coefficients[NUMBERS], 1e-6)
    np.testing.assert_allclose(counted.tests[NUMBERS[:2]], repeated.tests[NUMBERS[:2]], 1e-6)
