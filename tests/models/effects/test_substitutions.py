import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from tests.models.simulated import simulated
from tests.reference import needs_reference, reference_data

FROM_R = json.loads((Path(__file__).parents[2] / "r" / "substitutions.json").read_text())
BOUNDS = ["estimate", "ci_low", "ci_high"]
MIX = ["binder", "water", "fine_aggregate"]


def assert_as_in_r(table, case, amount):
    for pair, expected in FROM_R[case].items():
        found = table.loc[(*pair.split(), amount), BOUNDS].to_numpy(float)
        np.testing.assert_allclose(found, expected, rtol=1e-6)


@needs_reference
def test_ten_minutes_of_exercise_and_back_are_as_in_r():
    parts = ["sleep", "sedentary", "light", "moderate_vigorous"]
    result = cw.fit(reference_data("time_use.csv"), parts, "z_bmi", covariates=["sex"])
    assert_as_in_r(result.substitutions([10, 30]), "time_use", 10)


def test_differences_and_odds_ratios_are_as_in_r():
    data = cw.datasets.load("concrete")
    result = cw.fit(data, MIX, "strength", covariates=["log_age"])
    assert_as_in_r(result.substitutions(20), "concrete", 20)
    data["strong"] = data["strength"] > 40
    odds = cw.fit(data, MIX, "strong", total="sum", inference="textbook").substitutions(20)
    assert odds.attrs["measure"] == "odds ratio"
    assert_as_in_r(odds, "odds", 20)


@pytest.fixture(scope="module")
def result():
    return cw.fit(simulated("abcd"), list("abcd"), "w", covariates=["age"])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(-2, 2).filter(lambda x: abs(x) > 1e-3))
def test_a_move_is_blank_just_when_it_would_use_up_a_part(result, share):
    start = result.typical_row()
    amount = share * start["a"]
    table = result.substitutions(amount)
    assert len(table) == 12
    for (source, target, _), row in table.iterrows():
        giver = source if amount > 0 else target
        assert np.isnan(row["estimate"]) == (abs(amount) >= start[giver])
    back = result.substitutions(-amount).swaplevel(0, 1).droplevel(2)["estimate"]
    forth = table.droplevel(2)["estimate"]
    np.testing.assert_allclose(back[forth.index], forth)


def test_the_default_amount_is_round_and_always_possible(result):
    table = result.substitutions()
    [amount] = table.index.unique("amount")
    assert f"{amount:.0e}"[0] in "125"
    assert float(f"{amount:.0e}") == amount
    assert table["estimate"].notna().all()


def test_moves_stay_within_a_composition_and_a_group():
    parts = {"one": ["a", "b"], "two": ["c", "d"]}
    result = cw.fit(simulated("abcd"), parts, "w", by="group")
    table = result.at("b").substitutions(0.1)
    assert [pair[:2] for pair in table.index] == [("a", "b"), ("b", "a"), ("c", "d"), ("d", "c")]
    scenario = result.at("b").what_if(move=0.1, source="d", target="c")
    np.testing.assert_allclose(table[BOUNDS].iloc[3], scenario[BOUNDS].loc["difference"])
    printed = result.substitution_table(0.1).to_frame()
    assert set(printed["Where"]) == {f"group is {level}" for level in "abc"}


def test_the_printed_table_has_sources_down_and_targets_across(result):
    amount = result.typical_row()["a"]
    table, printed = result.substitutions(amount), result.substitution_table(amount).for_page()
    assert printed.header == ["Amount", "From", "To a", "To b", "To c", "To d"]
    assert printed.rows[0][2:] == ("–", "", "", "")
    source, target, _ = table["estimate"].dropna().index[0]
    cell = printed.rows["abcd".index(source)][2 + "abcd".index(target)]
    shown = float(cell.split()[0].replace("−", "-"))
    assert shown == pytest.approx(table["estimate"].dropna().iloc[0], abs=0.005)


def test_the_curves_end_at_the_table(result):
    amount = 0.3 * min(result.typical_row()[part] for part in "abcd")
    [rows] = result.plot_substitutions(amount).to_dict(validate=False)["datasets"].values()
    table = result.substitutions(amount).droplevel("amount")
    ends = [row for row in rows if row["amount"] == pytest.approx(amount)]
    assert len(ends) == 12
    for row in ends:
        wanted = table.loc[(row["source"], row["target"]), BOUNDS].tolist()
        assert [row[name] for name in BOUNDS] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"amounts": "ten"}, "amounts to move"),
        ({"amounts": [0, 1]}, "other than zero"),
        ({"amounts": []}, "amounts to move"),
        ({"parts": "a"}, "two parts"),
        ({"parts": ["a", "x"]}, "no part 'x'"),
        ({"amounts": np.arange(1, 20_000)}, "limit is 200,000"),
    ],
)
def test_bad_arguments_are_refused(result, arguments, words):
    with pytest.raises(cw.CodaError, match=words):
        result.substitutions(**arguments)
