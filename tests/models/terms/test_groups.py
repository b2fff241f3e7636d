"""What is said of a moderator's groups is about groups that exist, and names them."""

import pickle

import numpy as np
import pytest

import coda_widgets as cw
from tests.models.effects.cases import PARTS, forest
from tests.models.terms.cases import fitted
from tests.widgets.page import Page


def by(values, **arguments):
    return cw.fit(forest().assign(m=values), PARTS, "height", by="m", **arguments)


@pytest.mark.parametrize("moderator", ["soil", "age"])
def test_the_moderators_own_effect_does_not_depend_on_the_units_of_the_parts(moderator):
    data = forest()
    in_grams = data.assign(**{part: data[part] * 1000 * (i + 1) for i, part in enumerate(PARTS)})
    first, second = (
        cw.fit(each, PARTS, "height", by=moderator).coefficients.iloc[-1]
        for each in (data, in_grams)
    )
    assert first.name.startswith(moderator)
    assert (second.estimate, second.p_value) == pytest.approx((first.estimate, first.p_value))


def test_a_numbers_groups_lie_within_the_data():
    age = forest().age
    assert by(1 * (age > 0.3)).moderator.groups[1:] == (0, 1)
    skewed = by(np.exp(2 * age), transforms={"m": "log"})
    assert min(skewed.moderator.groups) == np.exp(2 * age).min()
    assert len(skewed.meaning()) == 15


def test_groups_that_lie_close_together_are_told_apart():
    result = by(1000 + forest().age / 100)
    assert len({each.group_label for each in result.each_group()}) == 3


def test_a_moderator_made_from_the_parts_still_has_three_groups():
    result = by(forest()[PARTS].sum(axis=1))
    sentences = result.meaning().filter(like="y1", axis=0).sentence
    assert sentences.str.partition(",")[0].nunique() == 3


def test_a_group_that_is_left_out_is_no_longer_spoken_of():
    soil = forest().soil.mask(forest().age > 0.5, "peat")
    result = by(soil).at("peat").refit(exclude=np.flatnonzero(soil == "peat"))
    assert list(result.by_group().index.unique("m")) == ["clay", "sand"]


def test_the_group_in_focus_reaches_comparisons_pickles_and_partial_residuals():
    result = fitted("by_group")
    sand, slope = result.at("sand"), result.by_group().estimate["sand", "y1"]
    compared = result.compare({"sand": sand}).query("term == 'y1'").droplevel("label")
    assert compared.estimate["sand"] == pytest.approx(slope)
    assert compared["where"].tolist() == ["soil is clay", "soil is sand"]
    assert pickle.loads(pickle.dumps(sand)).group == "sand"
    table = sand.partial_residuals("y1")
    assert np.polyfit(table.value, table.component, 1)[0] == pytest.approx(slope)


def test_tables_and_charts_of_one_group_name_it():
    sand = fitted("by_group").at("sand")
    for name in ("per_part", "pairwise", "what_if", "reallocation", "effect_curves"):
        assert set(getattr(sand, name)()["where"]) == {"soil is sand"}
    for name in ("pairwise", "reallocation", "effect_curves", "ternary", "partial_residuals"):
        assert "soil is sand" in getattr(sand, f"plot_{name}")().to_json()


def test_a_covariate_that_bends_is_offered_a_spline():
    data = forest()
    data["height"] += 2 * data.age + data.age**2
    app = cw.explore(data, PARTS, "height", covariates=["age", "area"])
    app.view = "Residuals"
    Page(app).click("Let age bend")
    assert app.transforms == {"age": "spline"}
    assert not app.result.diagnostics().concern["shape"]
