import pickle

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

from .cases import PARTS, diaries, fit, model

TWO = {"still": ["sitting", "standing"], "moving": ["walking", "exercise"]}


def test_it_is_the_model_of_two_compositions_of_group_means_and_departures():
    data = diaries()
    usual = np.exp(np.log(data[PARTS]).groupby(data["person"]).transform("mean"))
    columns = {"b": usual, "w": data[PARTS] / usual}
    data = pd.concat([data, *(x.add_prefix(name) for name, x in columns.items())], axis=1)
    parts = {"between": [f"b{x}" for x in PARTS], "within": [f"w{x}" for x in PARTS]}
    by_hand = fit(data, parts=parts, sbp={name: cw.SBP.pivot(own) for name, own in parts.items()})
    result = model("gaussian_within")
    pd.testing.assert_frame_equal(result.tests, by_hand.tests)
    tables = (each.coefficients.drop(columns="label") for each in (result, by_hand))
    pd.testing.assert_frame_equal(*tables)
    assert by_hand.answers().loc["within:total", "question"] == "Does the size of within matter?"


def test_the_difference_is_the_coefficient_of_the_group_mean_beside_the_plain_coordinate():
    result, data = model("gaussian_within"), diaries()
    means = result.of("between").coordinates.add_prefix("mean ")
    contextual = fit(data.join(means), covariates=["weekend", *means]).coefficients.loc[list(means)]
    table = result.between_within()
    assert table.index.tolist() == ["y1", "y2", "y3", "t"]
    for column in ("estimate", "std_error", "p_value", "p_robust"):
        np.testing.assert_allclose(table["difference", column], contextual[column], 1e-6)
    within = result.coefficients.filter(like="within:", axis=0)
    np.testing.assert_allclose(table["within", "ci_low"], within["ci_low"])


@pytest.mark.parametrize("name", ["gaussian_within", "gaussian_within_sum"])
@pytest.mark.parametrize("start", [None, 17])
def test_a_scenario_moves_the_row_or_its_whole_group_and_says_which(name, start):
    result = model(name)
    slopes, per_log = result.coefficients["estimate"], 1 if "sum" in name else 2
    for scope, subject in ("within", result), ("between", result.of("between")):
        table = subject.what_if(start, scale=1.1)
        change = slopes[f"{scope}:t"] * per_log * np.log(1.1)
        assert table.loc["difference", "estimate"] == pytest.approx(change)
        assert set(table["scope"]) == {scope}
        if start is not None:
            assert table.loc["start", "estimate"] == pytest.approx(result.predict()["estimate"][17])
            assert not table.loc["start", "outside"]


def test_a_change_beyond_what_any_group_shows_within_itself_is_an_extrapolation():
    data = diaries()
    usual = data[PARTS].groupby(data["person"]).transform("mean")
    data[PARTS] = usual * (data[PARTS] / usual) ** 0.05
    result = fit(data, within=True)
    move = {"move": 8, "source": "sitting", "target": "exercise"}
    assert "from its group's mean" in result.what_if(**move).attrs["outside"]
    assert not result.of("between").what_if(**move)["outside"].any()


def test_a_fitted_group_keeps_its_means_and_a_new_one_has_those_of_its_rows():
    result, data = model("gaussian_within_sum"), diaries()
    fitted = result.predict()
    pd.testing.assert_frame_equal(result.predict(data.iloc[::5]), fitted.iloc[::5])
    pd.testing.assert_frame_equal(result.predict(data.assign(person=data["person"] + "x")), fitted)
    row, centre = data.iloc[0].drop("person"), result.typical_row()
    alone = result.predict(row)["estimate"].item() - result.predict(centre)["estimate"].item()
    as_group = result.of("between").what_if(centre, amounts=row[PARTS])
    assert row["weekend"] == centre["weekend"]
    assert alone == pytest.approx(as_group.loc["difference", "estimate"])


def test_sentences_and_charts_put_the_two_side_by_side():
    result = model("logit_within")
    meaning = result.meaning()
    assert meaning.index[:3].tolist() == ["between:y1", "within:y1", "between:y2"]
    assert meaning["sentence"].iloc[0].startswith("From one person's average to another's, ")
    assert meaning["sentence"].iloc[1].startswith("Within the same person, ")
    assert model("logit").meaning()["sentence"].iloc[0].startswith("For a given person, ")
    rows = next(iter(result.plot_coefficients().to_dict()["datasets"].values()))
    assert [row["group"] for row in rows] == ["between", "within"] * 4
    estimates = result.coefficients.loc[meaning.index, "estimate"]
    np.testing.assert_allclose([row["estimate"] for row in rows], estimates)
    assert "Between groups" in result.to_markdown("scopes")


def test_a_partition_edit_refits_nothing_and_a_pickle_keeps_the_scope():
    result = model("gaussian_within").of("between")
    other = result.with_sbp(cw.SBP.default(PARTS))
    assert other.nested is result.nested
    pd.testing.assert_frame_equal(other.per_part(), result.per_part())
    assert pickle.loads(pickle.dumps(other)).scope == "between"


def test_several_compositions_and_a_moderator_have_each_scope():
    result = fit(parts=TWO, total={"still": "sum", "moving": None}, within=True, by="age")
    assert result.tests.index.tolist() == [
        *("global", "between:still:composition", "between:still:total"),
        *("within:still:composition", "within:still:total"),
        *("between:moving:composition", "within:moving:composition", "moderation"),
    ]
    question = result.answers().loc["within:moving:composition", "question"]
    assert question == "Do the shares of moving matter within groups?"
    estimates, age = result.coefficients["estimate"], diaries()["age"].mean()
    older = result.at(age + 10).between_within().loc["moving:y1", ("between", "estimate")]
    term = "between:moving:y1"
    assert older == pytest.approx(estimates[term] + 10 * estimates[f"{term}:age"])


def test_a_pooled_effect_is_set_beside_neither_scope():
    table = model("gaussian_within").compare(model("gaussian"))
    counts = table.groupby("label").size()
    assert counts[counts > 1].index.tolist() == ["weekend: yes vs no"]


def test_the_table_with_coordinates_has_both_scopes():
    result = model("gaussian_within")
    assert {"between:y1", "within:t"} <= set(result.of("within").with_coordinates())
