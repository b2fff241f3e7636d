"""Merges, sizes, remedies and doubts about totals, which come from the sample that `fit` uses."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw
from tests.models.compositions.regions import DATA, JOBS, OUTPUT, fit

MATRIX = {"model": "matrix", "predictors": {"jobs": JOBS}}
SHARES = DATA.assign(
    **cw.closure(DATA[JOBS], 100),
    **cw.closure(DATA[OUTPUT], 100),
    workers=DATA[JOBS].sum(axis=1),
    gdp=DATA[OUTPUT].sum(axis=1),
)


def test_merged_parts_are_sums_on_either_side():
    merge = {"goods": OUTPUT[:2], "manual": JOBS[:2]}
    added = DATA.assign(**{name: DATA[parts].sum(axis=1) for name, parts in merge.items()})
    by_hand = fit(added, response=["goods", OUTPUT[2]], predictors={"jobs": ["manual", JOBS[2]]})
    result = fit(predictors={"jobs": JOBS}, merge=merge)
    pd.testing.assert_frame_equal(result.coefficients, by_hand.coefficients)
    pd.testing.assert_frame_equal(result.predict(DATA[JOBS]), by_hand.fitted)


def test_sizes_turn_shares_back_into_amounts():
    totals = MATRIX | {"totals": {"jobs": "geometric"}, "response_total": "sum"}
    result = fit(SHARES, **totals, size={"jobs": "workers"}, response_size="gdp")
    assert_allclose(result.slopes, fit(**totals).slopes, rtol=1e-8)
    assert_allclose(result.predict(SHARES, "amounts"), fit(**totals).predict(scale="amounts"))
    assert [x.size for x in result.refit(size="gdp").spec.compositions.values()] == ["gdp", "gdp"]
    assert result.refit(predictors={}, covariates=["coast"]).spec.size is None
    with pytest.raises(cw.CodaError, match="For the response, use response_size="):
        fit(SHARES, size={"output": "gdp"})


@pytest.mark.parametrize("model", ["scalar", "matrix"])
@pytest.mark.parametrize("column", [OUTPUT[0], JOBS[0]])
def test_every_remedy_for_zeros_gives_a_fit(model, column):
    data = DATA.assign(**{column: DATA[column].mask(DATA.index % 3 > 0, 0)})
    with pytest.raises(cw.CodaError) as refusal:
        fit(data, model=model)
    changes = [remedy.changes for remedy in refusal.value.remedies]
    assert any(each.keys() & {"response", "predictors"} for each in changes)
    assert all(fit(data, **{"model": model} | each).n >= 80 for each in changes)


def with_remainder():
    rest = np.random.default_rng(0).uniform(0.9, 0.99, (len(DATA), 1))
    return SHARES.assign(**SHARES[OUTPUT] * rest)


@pytest.mark.parametrize("total", ["sum", "geometric"])
def test_a_total_of_percentages_has_a_caution_with_a_remedy(total):
    result = fit(with_remainder(), **MATRIX, response_total=total)
    (caution,) = result.cautions
    assert "total of the response may measure" in caution.text
    assert not result.refit(**caution.remedies[0].changes).cautions


def test_a_total_that_is_mostly_evenness_is_unclear():
    rng = np.random.default_rng(0)
    shares = cw.closure(pd.DataFrame(rng.lognormal(size=(300, 3)), columns=[*"abc"]))
    size, noise = rng.lognormal(0, 0.1, 300), rng.normal(0, 0.1, 300)
    evenness = np.log(shares).mean(axis=1)
    data = shares.mul(size, axis=0).assign(v=np.exp(evenness + noise), w=1.0)
    arguments = {"model": "matrix", "totals": {"u": "geometric"}, "closed": False}
    result = cw.fit_compositions(data, ["v", "w"], {"u": [*"abc"]}, **arguments)
    assert result.tests.loc["u:t", "p_robust"] < 0.001
    assert result.answers().loc["u:t", "answer"] == "Unclear"
    assert "how even the shares are" in result.answers().loc["u:t", "evidence"]
    of_size = cw.fit_compositions(data.assign(v=data["v"] * size**3), **result.spec.arguments())
    assert of_size.answers().loc["u:t", "answer"] == "Yes"
