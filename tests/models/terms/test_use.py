"""Choosing a composition or a group, following a remedy, and what is refused."""

import numpy as np
import pytest

import coda_widgets as cw
from tests.models.effects.cases import PARTS, forest
from tests.models.terms.cases import TWO, fitted


def test_tables_cover_every_composition_unless_one_is_chosen():
    result = fitted("several")
    assert list(result.per_part().index) == PARTS
    assert list(result.of("conifer").per_part().index) == TWO["conifer"]
    assert result.of("conifer").total.kind == "sum"
    with pytest.raises(cw.CodaError, match=r"result\.of\('broadleaf'\)"):
        result.plot_ternary()
    with pytest.raises(cw.CodaError, match="conifer"):
        result.of("conifers")


def test_a_group_is_spoken_of_as_if_it_were_the_reference():
    result = fitted("by_group")
    turned = result.refit(references={"soil": "sand"})
    for column in ("estimate", "std_error"):
        assert result.at("sand").per_part()[column].tolist() == pytest.approx(
            turned.per_part()[column].tolist()
        )
    assert result.at("sand").meaning().sentence.str.startswith("Where soil is sand").all()
    assert "Does it depend on soil?" in result.answers().question["moderation"]


def test_zeros_are_settled_for_each_composition():
    data = forest()
    data.loc[:4, "fir"] = 0.0
    with pytest.raises(cw.CodaError, match="fir") as refusal:
        cw.fit(data, TWO, "height")
    remedy = next(each for each in refusal.value.remedies if "zeros" in each.changes)
    assert not remedy.changes["zeros"].get("broadleaf")
    result = cw.fit(data, TWO, "height", **remedy.changes)
    untouched = cw.fit(data, TWO["broadleaf"], "height").coordinates.to_numpy()
    assert result.of("broadleaf").coordinates.to_numpy() == pytest.approx(untouched)


def test_curved_residuals_are_mended_by_the_remedy_on_offer():
    data = forest()
    data["height"] += 1.5 * np.log(data.oak / data.ash) ** 2
    straight = cw.fit(data, PARTS[:3], "height")
    assert "curve" in straight.diagnostics().query("concern").finding["shape"]
    assert not straight.refit(curved=True).diagnostics().concern["shape"]
    assert straight.refit(curved=True).answers().answer["curvature"] == "Yes"


def test_the_terms_of_a_result_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        fitted("several").terms["estimate"][0] = 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"parts": {"a": PARTS[:3], "b": PARTS[2:]}}, "elm"),
        ({"parts": TWO, "total": {"conifers": None}}, "conifers"),
        ({"by": "oak"}, "oak"),
        ({"by": "height"}, "height"),
        ({"covariates": ["age"], "transforms": {"age": "log"}}, "'age' has no logarithm"),
        ({"covariates": ["soil"], "transforms": {"soil": "spline"}}, "'soil' holds categories"),
        ({"covariates": ["age"], "transforms": {"age": "cube"}}, "spline"),
        ({"transforms": {"age": "spline"}}, "age"),
    ],
)
def test_what_cannot_be_fitted_is_named(arguments, message):
    with pytest.raises(cw.CodaError, match=message):
        cw.fit(forest(), response="height", **({"parts": PARTS} | arguments))


def test_only_what_a_partition_picks_has_a_scheffe_interval():
    table = fitted("by_group").coefficients
    assert table.p_scheffe[["y1", "y1:soil[sand]"]].notna().all()
    assert table.p_scheffe[["t", "t:soil[sand]"]].isna().all()
