"""Several compositions, a moderator and curves in the explorer, on simulated data."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.widgets.views.differences import changes_between
from tests.widgets.page import Page

FOOD, DRINK = ("bread", "fruit", "meat", "milk"), ("tea", "juice", "water")
BOTH = {"food": FOOD, "drink": DRINK}
_rng = np.random.default_rng(0)
DATA = pd.DataFrame(_rng.lognormal(size=(150, 9)), columns=[*FOOD, *DRINK, "age", "bmi"])
DATA["sex"] = _rng.choice(["female", "male"], len(DATA))


def explore(**arguments):
    return cw.explore(DATA, BOTH, "bmi", **arguments)


def test_a_composition_is_added_filled_renamed_and_removed():
    sbp = cw.SBP.pivot(FOOD)
    app = cw.explore(DATA, sbp=sbp, response="bmi", total=["meat", "milk"])
    page, first, start = Page(app), app.builder, app.spec
    assert [tabs.props["label"] for tabs in page.blocks("tabs")] == ["Results"]
    first._another()
    assert (app.editing, app.stale, app.is_complete()) == ("composition 2", True, False)
    assert app.builder._spare == [*DRINK, "age"]
    app.builder._add(list(DRINK))
    page.open("Edit")
    assert "of its own" in page.choose("Name", "composition 1")["error"]
    page.choose("Name", " drink ")
    assert (app.editing, app.parts) == ("drink", {"composition 1": FOOD, "drink": DRINK})
    assert [total.kind for total in app.result.totals.values()] == ["subset", "geometric"]
    page.click("Remove drink")
    assert (app.spec, app.editing, app.builder) == (
        start.replace(explored=FOOD + DRINK),
        None,
        first,
    )


def test_a_move_is_one_step_and_changes_nothing_else():
    app = explore(sbp={"food": cw.SBP.pivot(FOOD)}, total={"food": FOOD[:2], "drink": "sum"})
    before = app.spec
    app.builder._hand_over(["bread"], "drink")
    assert app.parts == {"food": FOOD[1:], "drink": (*DRINK, "bread")}
    assert app.sbp["food"] == cw.SBP.pivot(FOOD[1:])
    assert set(before.sbp["drink"].balances) < set(app.sbp["drink"].balances)
    assert (app.total, app.explored) == ({"food": ("fruit",), "drink": "sum"}, False)
    with pytest.raises(cw.CodaError, match="total is made of 'fruit' alone"):
        app.builder._hand_over(["fruit"], "drink")
    with pytest.raises(cw.CodaError, match="at least two parts"):
        app.builder._hand_over(["meat", "milk"], "drink")
    app.undo()
    assert (app.spec, app.history.can_undo) == (before, False)


def test_the_builder_and_the_menus_are_those_of_the_tab():
    app = explore(by="sex")
    page, nested = Page(app), app.result.nested
    assert (app.editing, app.builder.parts) == ("food", FOOD)
    app.selected = app.sbp["drink"].balances[1].key
    assert (app.editing, app.builder.parts) == ("drink", DRINK)
    app.builder._flip(app.selected)
    assert app.result.nested is nested
    drawn = app.builder._estimates
    assert drawn["caption"].endswith("sex is female")
    assert drawn["byKey"][app.selected][0] == pytest.approx(
        app.result.coefficients.estimate["drink:y2"]
    )
    app.total_selector.total = "sum"
    page.open("Prepare")
    page.choose("Method", "Drop rows")
    assert app.total == {"food": "auto", "drink": "sum"}
    assert app.zeros == {"food": None, "drink": "drop"}
    with pytest.raises(cw.CodaError, match="Did you mean 'food'"):
        app.editing = "fod"


def test_parts_taken_out_of_any_composition_stay_tried():
    app = explore(editing="drink")
    app.builder._remove(["tea"])
    assert app.explored == (*FOOD, *DRINK)


def test_each_design_choice_is_a_chip_that_takes_it_back():
    app = cw.explore(DATA, FOOD, "bmi", covariates=["age"])
    page, plain = Page(app), app.spec
    assert not [each for each in page.blocks("group") if each.props["style"] == "model"]
    page.open("Design")
    page.choose("Depends on", "sex")
    page.choose("Curved", True)
    page.choose("Use age", "Log")
    page.choose("Standard errors", "Robust (HC3)")
    assert (
        "bmi on bread, fruit, meat and milk, curved, by sex, adjusted for log of age" in page.text
    )
    assert (app.error, app.by, app.curved, app.transforms) == (None, "sex", True, {"age": "log"})
    chips = [chip.props["label"] for chip in page.blocks("chip")]
    assert chips == ["Depends on sex", "Curved", "Robust errors (HC3)", "Log of age"]
    for label in chips:
        page.send("act", block=page.find(label, "chip").id, event="click")
    assert app.spec == plain


def test_a_copied_call_and_a_file_bring_it_all_back(tmp_path):
    app = explore(by="sex", curved=True, covariates=["age"], transforms={"age": "spline"})
    app.pinned = app.result
    app.total_selector.total = None
    app.add_composition()
    assert eval(app.call(), {"cw": cw, "data": DATA}).spec == app.spec
    again = cw.explore(DATA, state=app.save(tmp_path / "analysis.json"))
    assert (again.spec, again.pinned.spec) == (app.spec, app.pinned.spec)


def test_differences_name_their_composition():
    old = cw.fit(DATA, BOTH, "bmi")
    new = old.refit(sbp={"food": cw.SBP.pivot(FOOD)}, by="sex")
    assert changes_between(old, new) == ["food: the partition", "depends on, from none to sex"]


def test_an_exercise_refuses_several_compositions():
    with pytest.raises(cw.CodaError, match="one composition, not 'food' and 'drink'"):
        cw.exercise(DATA, BOTH, "bmi", ask=cw.ask.sign("tea", "juice"))


def test_a_compositional_response_has_the_same_menus_and_moves():
    table = DATA.assign(town=DATA.index % 30)
    app = cw.explore_compositions(table, FOOD, {"drink": DRINK}, covariates=["sex"])
    page = Page(app)
    page.open("Design")
    page.choose("Clusters", "town")
    page.choose("Reference for sex", "male")
    assert [chip.props["label"] for chip in page.blocks("chip")] == [
        "Clusters: town",
        "Reference for sex: male",
    ]
    assert "and milk on drink, adjusted for sex; clustered" in page.text
    app.builder._hand_over(["milk"], "drink")
    app.editing = "drink"
    page.open("Prepare")
    page.choose("Parts to merge", "tea")
    page.choose("Parts to merge", "juice")
    page.click("Merge")
    assert (app.error, app.response) == (None, FOOD[:3])
    assert set(app.predictors["drink"]) == {"tea + juice", "water", "milk"}
    page.choose("Multiply shares by", "age")
    assert (app.size, app.response_size) == ({"drink": "age"}, None)


def test_parts_that_get_a_name_keep_their_partition():
    app = cw.explore(DATA, sbp=cw.SBP.pivot(FOOD), response="bmi")
    app.parts = BOTH
    assert app.sbp["food"] == cw.SBP.pivot(FOOD)


@pytest.mark.parametrize("make", [cw.explore, cw.ModelPanel])
def test_the_last_fit_stays_in_view_while_a_new_composition_is_empty(make):
    app = make(DATA, BOTH, "bmi", by="sex")
    page = Page(app)
    app.parts = {"meals": FOOD, "drink": DRINK, "other": []}
    for name, drawn in {"meals": "food", "drink": "drink", "other": "food"}.items():
        app.editing = name
        assert (app.stale, app.drawn_result().focus) == (True, drawn)
        assert "Out of date" in page.text
