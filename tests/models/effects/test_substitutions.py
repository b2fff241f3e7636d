import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.estimators.families import ESTIMATORS, FAMILIES
from tests.models.simulated import simulated
from tests.reference import needs_reference, r_answers, reference_data

FROM_R = r_answers("substitutions")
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


def fitted_by(estimator, **arguments):
    """On simulated rows in 30 groups, with the columns that the estimator asks for."""
    random = np.random.RandomState(3)
    logs, site = random.normal(3, 0.5, (240, 3)), np.arange(240) % 30
    logs += random.normal(0, 0.3, (30, 3))[site]
    signal = (logs - 3) @ [0.7, -0.5, 0.2] + random.normal(0, 0.5, 30)[site]
    drawn = FAMILIES[estimator.name].draw_columns(random, signal, 1.0)
    data = pd.DataFrame(np.exp(logs), columns=list("abc")).assign(**drawn, random=site)
    arguments |= {role: role for role in estimator.needs if role in data}
    if estimator.variant == "random":
        arguments["random"] = "random"
    else:
        arguments["estimator"] = estimator.variant
    result = cw.fit(data, list("abc"), "response", family=estimator.name, **arguments)
    assert result.nested.family is estimator
    return result


def predicted_effect(result, before, after):
    """A ratio from the linear predictors; else a difference of means, or of tail probabilities."""
    rows, measure = pd.DataFrame([before, after]), result.effects().attrs["measure"]
    if "ratio" in measure:
        return np.exp(np.diff(result.predict(rows, "link")["estimate"]).item())
    means = result.predict(rows)["estimate"]
    return np.diff(means.iloc[:, -1] if means.ndim == 2 else means).item()


@pytest.mark.parametrize("curved", [False, True])
@pytest.mark.parametrize("key", ESTIMATORS, ids="-".join)
def test_substitutions_and_the_optimum_are_differences_of_predictions(key, curved):
    result = fitted_by(ESTIMATORS[key], curved=curved)
    start = result.typical_row()
    level = result.nested.response.levels[-1] if result.thresholds is not None else None
    for (source, target, amount), row in result.substitutions([2, 6], level=level).iterrows():
        moved = start | {source: start[source] - amount, target: start[target] + amount}
        assert row["estimate"] == pytest.approx(predicted_effect(result, start, moved), rel=1e-8)
        assert row["ci_low"] < row["estimate"] < row["ci_high"]
    best = result.optimum(level=level)
    gain = predicted_effect(result, start, start | best.best.to_dict())
    assert best.gain["estimate"] == pytest.approx(gain, rel=1e-8)
    assert best.is_as_good(best.best).item()


@pytest.mark.parametrize("scope", ["between", "within"])
def test_between_and_within_groups_are_told_apart(scope):
    whole = fitted_by(ESTIMATORS["gaussian", "random"], within=True)
    result = whole.of(scope)
    scenario = result.what_if(move=2, source="a", target="b").loc["difference", BOUNDS]
    np.testing.assert_allclose(result.substitutions(2)[BOUNDS].iloc[0], scenario.astype(float))
    assert f"{scope} groups" in set(whole.substitution_table(2).to_frame()["Where"])
    best = result.optimum()
    there = result.what_if(amounts=best.best).loc["difference"]
    assert there["estimate"] == pytest.approx(best.gain["estimate"])
    assert not there["outside"]
    assert f"{scope} groups" in best.table.caption


def test_labels_and_units_are_printed(result):
    named = result.refit(labels={"a": "Sleep"}, units=dict.fromkeys("abcd", "min"))
    assert named.substitution_table().for_page().header[:3] == ["Amount, min", "From", "To Sleep"]
    assert "Caution" not in repr(named.substitution_table())
    assert "different units" in repr(named.refit(units={"a": "h", "b": "g"}).substitution_table())
