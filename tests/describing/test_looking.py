"""The explorer without a response."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw

from ..widgets.page import Page
from .tables import PARTS, simulated

CHARTS = {
    "Dendrogram": "CoDa-dendrogram",
    "Variation": "Variation matrix",
    "Biplot": "clr biplot",
    "Ternary": "Ternary diagram",
}


def looking(data=None, parts=PARTS, **arguments):
    app = cw.explore(simulated() if data is None else data, parts, **arguments)
    page = Page(app)
    page.choose("Results", "Look at the data")
    return app, page


def with_zeros():
    data = simulated()
    data.loc[[0, 3, 4], "c"] = 0
    return data


def test_the_question_of_the_response_comes_first_and_zeros_wait():
    app = cw.explore(with_zeros(), PARTS)
    page = Page(app)
    assert page.find("What should the parts explain?")
    assert not page.blocks("chart")
    assert "zero" not in page.text


@pytest.mark.parametrize("view", CHARTS)
def test_each_chart_is_the_one_that_a_fit_of_the_same_rows_shows(view):
    app, page = looking(colour="group")
    page.choose("View", view)
    before = page.find(CHARTS[view], "chart").props["tables"]
    assert "All 90 rows used" in page.text
    app.response = "y"
    assert page.find(CHARTS[view], "chart").props["tables"] == before


def test_rows_are_coloured_by_categories_numbers_and_what_is_missing():
    data = simulated()
    data.loc[5, "site"] = None
    _, page = looking(data, view="Biplot")
    page.choose("Colour by", "age")
    assert page.rows("clr biplot")["shade"] == [None if np.isnan(x) else x for x in data.age]
    page.choose("Colour by", "site")
    chart = page.find("clr biplot").props
    levels, rows = chart["params"]["levels"], chart["tables"]["rows"]
    assert levels[-3:] == ["site 13", "5 others", "Missing"]
    assert rows["level"] == data.site.fillna("Missing").tolist()
    for shade, level in zip(rows["shade"], rows["level"], strict=True):
        assert levels[shade] == (level if level in levels else "5 others")


def test_the_dendrogram_marks_each_groups_mean():
    app, page = looking(sbp=(("a", "b"), ("c", "d")), colour="group")
    north = np.log(app.data[PARTS][app.data.group == "north"]).mean()
    tips = page.find("CoDa-dendrogram").props["tables"]["groups"]["tip"]
    term = app.sbp.ids[app.sbp.labels.index("a / b")]
    assert f"north\nMean of {term}: {(north.a - north.b) / 2**0.5:.3f}" in tips


def test_a_column_that_cannot_make_groups_leaves_the_choice_open():
    _, page = looking(simulated().assign(id=[f"p{k}" for k in range(90)]), view="Table 1")
    page.choose("Group by", "id")
    assert "90 different values" in page.text
    page.choose("Group by", "group")
    assert "Do the shares differ between the groups? Yes." in page.text


def test_zeros_are_asked_about_replaced_shown_and_undone():
    app, page = looking(with_zeros())
    assert page.rows("Where the zeros are")["zeros"][0] == 3
    page.click(app.looking().failure.remedies[1].label)
    assert app.zeros == "multiplicative"
    assert "3 zeros in 'c' imputed" in page.text
    page.choose("View", "Zero pattern")
    page.choose("Group by", "group")
    assert page.blocks("table")[0].props["rows"] == [["c", "6.7%", "1.7%"]]
    assert page.find("Limit of c").props["value"] == pytest.approx(app.data.c[app.data.c > 0].min())
    app.zeros = "drop"
    assert "3 of 90 rows had a zero" in page.text
    app.undo()
    app.undo()
    assert "Log-ratios need positive parts" in page.text


def test_a_response_keeps_the_partition_and_can_be_taken_away():
    app, page = looking(covariates=["age"])
    Page(app.builder).send("suggest", method="principal")
    sbp = app.sbp
    assert sbp == cw.SBP.principal(app.data[PARTS])
    page.choose("Response", "y")
    assert (app.result.sbp, app.result.n, app.explored) == (sbp, 81, False)
    page.choose("Response", "None")
    assert (app.result, app.stale, app.sbp, app.builder.result) == (None, False, sbp, None)
    assert "All 90 rows used" in page.text
    app.undo()
    assert app.result.n == 81


def test_parts_dropped_after_a_look_at_the_response_count_as_tried():
    app, _ = looking(colour="y", view="Biplot")
    app.parts = PARTS[:3]
    app.response = "y"
    assert app.explored == tuple(PARTS)


def test_brushed_rows_are_listed_and_can_be_left_out():
    app, page = looking(view="Biplot", colour="group")
    app.brushed = [2, 7]
    assert page.find("Selected rows").props["header"] == ["Row", "group", *PARTS]
    page.click("Leave out")
    assert (app.exclude, app.brushed, len(page.rows("clr biplot")["x"])) == ((2, 7), (), 88)


def test_several_compositions_are_drawn_in_turn_and_tabled_together():
    app, page = looking(parts={"one": ["a", "b"], "two": ["c", "d"]})
    app.editing = "two"
    assert page.find("CoDa-dendrogram").props["tables"]["parts"]["part"] == ["c", "d"]
    app.view = "Table 1"
    assert [row[0] for row in page.blocks("table")[0].props["rows"]][1:3] == ["one: b", "two: c"]


def test_table_one_is_exported_with_its_rows_and_its_test():
    app, page = looking(view="Table 1", colour="group", exclude=[0])
    file = page.send("export_block", block=page.blocks("table")[0].id, suffix=".csv")["value"]
    table = pd.read_csv(io.BytesIO(file))
    assert_allclose(table["north (n = 29): share"], app.describe("group").shares["north"])
    assert "89 of 90 rows used" in table.Notes[0]
    assert "Yes" in table.Notes[0]


def test_the_work_is_saved_without_a_response(tmp_path):
    path = tmp_path / "look.json"
    app, _ = looking(with_zeros(), state=path)
    app.update(zeros="multiplicative", sbp=(("a", "d"), ("b", "c")))
    app.colour = "group"
    app.close()
    again, page = looking(with_zeros(), state=path)
    assert (again.sbp, again.response) == (cw.SBP((("a", "d"), ("b", "c"))), None)
    assert page.find("CoDa-dendrogram").props["params"]["levels"] == ["north", "south"]
