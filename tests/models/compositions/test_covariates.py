"""What-if and elasticities for covariates: each is a difference of two predictions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw
from tests.models.compositions.regions import DATA, JOBS, OUTPUT, fit

TABLE = DATA.assign(
    age=np.random.default_rng(0).uniform(30, 50, len(DATA)),
    farm_share=DATA[JOBS[0]] / DATA[JOBS].sum(axis=1),
)
ROW = dict(TABLE.loc[5])


def fit_with(*covariates, **changes):
    return fit(TABLE, model="matrix", covariates=covariates, **changes)


@pytest.mark.parametrize("changes", [{"age": 61.0}, {"coast": "inland", "age": 20}])
def test_what_if_equals_two_predictions(changes):
    result = fit_with("coast", "age", totals={"jobs": "sum"})
    assert_allclose(result.what_if(changes, ROW), result.predict([ROW, ROW | changes]))


def test_an_elasticity_is_the_derivative_of_the_predictions():
    result = fit_with("coast", "age")
    before, after = result.predict([ROW, ROW | {"age": ROW["age"] * (1 + 1e-6)}]).to_numpy()
    assert_allclose(result.elasticities(ROW).loc["age", "age"], np.log(after / before) / 1e-6, 1e-4)
    assert "coast" not in result.elasticities().index


def test_the_centre_has_the_covariates_means():
    result = fit_with("age", predictors=None)
    assert_allclose(result.what_if({"age": TABLE["age"].mean()}), [cw.centre(DATA[OUTPUT])] * 2)


def test_a_covariate_computed_from_the_parts_moves_with_them():
    result, jobs = fit_with("farm_share"), np.array([ROW[part] for part in JOBS])

    def with_share(share):
        amounts = jobs.sum() * np.append(share, (1 - share) * jobs[1:] / jobs[1:].sum())
        return ROW | dict(zip(JOBS, amounts, strict=True)) | {"farm_share": share}

    assert "is computed from the parts" in result.cautions[0].text
    assert_allclose(result.what_if({JOBS[0]: 0.4}, ROW), result.predict([ROW, with_share(0.4)]))
    before, after = result.predict([ROW, with_share(ROW["farm_share"] * (1 + 1e-6))]).to_numpy()
    elasticities = result.elasticities(ROW).loc["jobs", JOBS[0]]
    assert_allclose(elasticities, np.log(after / before) / 1e-6, rtol=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"coast": "moon"}, "never saw"),
        ({"age": None}, "'age' needs a value"),
        ({"agee": 3}, "Did you mean 'age'"),
        ({JOBS[0]: "much"}, "fractions above 0"),
    ],
)
def test_a_bad_change_is_named(changes, message):
    with pytest.raises(cw.CodaError, match=message):
        fit_with("coast", "age").what_if(changes)
