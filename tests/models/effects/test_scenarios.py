import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coda_widgets as cw
from tests.models.effects.cases import MODELS, PARTS, TOTALS, closed_forest, fitted, forest

INTERVAL = ["estimate", "ci_low", "ci_high"]


def amounts_of(table):
    return pd.Series(table.attrs["amounts"])


@pytest.mark.parametrize("total", TOTALS)
@pytest.mark.parametrize("model", MODELS)
def test_a_scenario_is_predicted_from_its_amounts(model, total):
    result, row = fitted(model, total), forest().loc[11].to_dict()
    table = result.what_if(11, amounts={"elm": 9}, move=2, source="elm", target="fir")
    changed = row | {"elm": 7, "fir": row["fir"] + 2}
    for quantity, given_row in {"start": row, "scenario": changed}.items():
        found = np.atleast_2d(table.loc[quantity][INTERVAL].astype(float)).T.ravel()
        np.testing.assert_allclose(found, result.predict(given_row).iloc[0], rtol=1e-9)
    estimate = table["estimate"]
    np.testing.assert_allclose(estimate["difference"], estimate["scenario"] - estimate["start"])


@given(st.sampled_from(PARTS), st.floats(-0.99, 0.99), st.booleans())
def test_a_move_to_all_others_keeps_the_sum_and_their_ratios(part, fraction, inwards):
    result = fitted("gaussian")
    start = amounts_of(result.what_if())
    move = fraction * start[part]
    end = amounts_of(result.what_if(move=move, **{"target" if inwards else "source": part}))
    assert end[part] == pytest.approx(start[part] + (move if inwards else -move))
    assert end.sum() == pytest.approx(start.sum())
    assert np.ptp((end / start).drop(part)) < 1e-12


def test_closed_parts_make_room():
    result = cw.fit(closed_forest(), PARTS, "height")
    start, end = (amounts_of(result.what_if(amounts=new)) for new in ({}, {"oak": 50}))
    assert (end["oak"], end.sum()) == pytest.approx((50, 100))
    assert np.ptp((end / start).drop("oak")) < 1e-12
    with pytest.raises(cw.CodaError, match="leave nothing for the others"):
        result.what_if(amounts={"oak": 100.1})
    with pytest.raises(cw.CodaError, match="no total"):
        result.what_if(scale=2)


def test_a_partial_start_is_completed_from_the_centre():
    result = fitted("poisson")
    found = result.what_if({"soil": "sand", "area": 10}).loc["start", "estimate"]
    row = result.typical_row() | {"soil": "sand", "area": 10}
    assert found == pytest.approx(result.predict(row)["estimate"].item())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"move": 1e3, "source": "oak"}, "to zero or below"),
        ({"move": -1e3, "source": "oak", "target": "ash"}, "to zero or below"),
        ({"move": np.nan, "source": "oak"}, "to zero or below"),
        ({"move": 1}, "Name the source="),
        ({"move": 1, "source": "oak", "target": "oak"}, "two different parts"),
        ({"source": "oak"}, "Give the amount to move"),
        ({"amounts": {"oak": 0}}, "'oak' must be a number above zero"),
        ({"amounts": {"oka": 1}}, "Did you mean 'oak'"),
        ({"scale": -1}, "above zero"),
        ({"start": 400}, "no row 400"),
        ({"start": {"agee": 1}}, "Did you mean 'age'"),
        ({"start": {"age": np.nan}}, "missing value"),
    ],
)
def test_impossible_scenarios_are_refused(arguments, message):
    with pytest.raises(cw.CodaError, match=message):
        fitted("gaussian").what_if(**arguments)


def test_leaving_the_data_is_marked():
    data = cw.datasets.load("concrete")
    result = cw.fit(data, **cw.datasets.info("concrete").suggested)
    assert not any(result.what_if(row)["outside"].any() for row in range(0, len(data), 25))
    wet = result.what_if(amounts={"water": data["water"].max() * 1.01})
    assert wet["outside"].tolist() == [False, True, True]
    assert "such an amount of water" in wet.attrs["outside"]
    # Every part stays within its range, but no mix is that heavy.
    assert "such a combination" in result.what_if(scale=1.12).attrs["outside"]


@pytest.mark.parametrize("model", ["gaussian", "probit", "poisson"])
def test_curves_are_runs_of_scenarios(model):
    result = fitted(model, "sum")
    curves = result.reallocation(source="elm", start=3)
    assert set(curves["part"]) == set(PARTS) - {"elm"}
    for row in curves.iloc[::37].itertuples():
        table = result.what_if(3, move=row.moved, source="elm", target=row.part)
        found = [row.difference, row.difference_low, row.difference_high]
        assert found == pytest.approx(table.loc["difference", INTERVAL].tolist())
    neutral = result.what_if().loc["start", "estimate"]
    for row in result.effect_curves().query("factor != 1").iloc[::29].itertuples():
        effect = result.effects(row.factor).loc[row.term, "estimate"]
        assert effect == pytest.approx(
            row.estimate / neutral if model == "poisson" else row.difference
        )


def test_an_ordinal_curve_is_the_probability_of_a_level_or_above():
    result = fitted("ordered_probit")
    curve = result.reallocation("oak", moves=[2], level=3)
    assert curve.attrs["outcome"] == "the probability that rank is 3"
    expected = result.what_if(move=2, target="oak").loc[("scenario", 3), "estimate"]
    assert curve["estimate"].item() == pytest.approx(expected)
