"""Pins, substitutions and the optimum on screen, and exporting what is shown."""

import io

import docx
import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.widgets.page import Page

DATA = cw.datasets.load("concrete").head(200)
PARTS = ["binder", "water", "fine_aggregate"]


def opened(view, **arguments):
    app = cw.explore(DATA, PARTS, "strength", view=view, **arguments)
    return app, Page(app)


def three_pins(**arguments):
    app, page = opened("Pinned", **arguments)
    page.click("Pin this analysis")
    page.choose("Name of pin 1", "Crude")
    app.covariates = ["log_age"]
    page.click("Pin this analysis")
    app.total = "sum"
    app.pin("With the sum")
    return app, page


def test_any_number_of_pins_stand_side_by_side():
    app, page = three_pins()
    names = ["Crude", "Model 2", "With the sum"]
    assert page.blocks("table")[0].props["header"][1:] == names
    app.confidence = 0.9
    assert page.blocks("table")[0].props["header"][1:] == [*names, "Current"]
    assert "Another pin" in page.choose("Name of pin 2", "Crude")["error"]
    assert "needs a name" in page.choose("Name of pin 2", " ")["error"]
    page.click("Unpin Model 2")
    page.click("Go back to Crude")
    assert (list(app.pins), app.covariates) == (["Crude", "With the sum"], ())
    assert app.pinned.spec.total == "sum"
    with pytest.raises(cw.CodaError, match="dict of results"):
        app.pins = [app.result]


def test_pins_are_saved_with_their_names_and_order(tmp_path):
    app, _ = three_pins(state=tmp_path / "work.json")
    again = cw.explore(DATA, state=tmp_path / "work.json")
    assert repr(cw.side_by_side(again.pins)) == repr(cw.side_by_side(app.pins))


def test_a_pin_that_no_longer_fits_costs_no_other(tmp_path):
    app, _ = three_pins(state=tmp_path / "work.json")
    app.covariates = []
    again = cw.explore(DATA.drop(columns="log_age"), state=tmp_path / "work.json")
    assert list(again.pins) == ["Crude"]
    assert "'Model 2' could not be fitted again" in Page(again).text
    kept = [work.analysis.spec for work in again.journal.earlier]
    assert app.pins["With the sum"].spec in kept


def test_the_report_from_the_menu_has_the_pins():
    _, page = three_pins()
    page.open("Export")
    assert "With the sum" in bytes(page.fetch("Report")).decode()


def test_substitutions_follow_the_amounts_and_parts():
    app, page = opened("Substitutions")
    page.choose("Amounts to move", "30, 5")
    page.choose("Parts to move between", "water", on=False)
    wanted = app.result.substitution_table([5, 30], ["binder", "fine_aggregate"]).for_page()
    assert page.blocks("table")[0].props["rows"] == [list(row) for row in wanted.rows]
    assert max(page.rows("Substitution curves")["amount"]) == 30
    for typed in ("1,5", "-3", "nan"):
        assert "Type up to" in page.choose("Amounts to move", typed)["error"]


def test_the_optimum_follows_the_goal():
    app, page = opened("Optimum")
    page.choose("Goal", "Highest")
    np.testing.assert_allclose(
        page.rows("Best composition")["best"], app.result.optimum("max").best
    )


def test_what_is_shown_is_exported(tmp_path):
    app, page = opened("Substitutions")
    saved = page.send("export_block", block=page.blocks("table")[0].id, suffix=".csv")["value"]
    assert app.export(tmp_path / "table.csv").read_bytes() == saved
    table = pd.read_csv(io.BytesIO(saved))
    np.testing.assert_allclose(table.iloc[:, 3], app.result.substitutions()["estimate"])
    assert "All 200 rows used" in table["Notes"][0]
    document = docx.Document(app.export(tmp_path / "both.docx"))
    assert (len(document.tables), len(document.inline_shapes)) == (1, 1)
    assert "All 200 rows used" in app.export(tmp_path / "curves.svg").read_text("utf-8")
    app.view = "Balances"
    with pytest.raises(cw.CodaError, match="The page shows 'Coefficients'"):
        app.export(tmp_path / "which.png")
    chart = pd.read_csv(app.export(tmp_path / "chart.csv", "coeff"))
    np.testing.assert_allclose(chart["Estimate"], app.result.coefficients["estimate"][1:])
    app.parts = ["binder", "slag"]
    with pytest.raises(cw.CodaError, match="out of date"):
        app.export(tmp_path / "stale.csv", "coeff")


def test_every_table_and_chart_of_every_view_is_exported():
    app, page = opened("Balances", covariates=["log_age"])
    app.pin()
    app.brushed = [1, 2]
    for view in (view for view in app.views if view.applies(app.result)):
        app.view = view.title
        for block in [*page.blocks("table"), *page.blocks("chart")]:
            for suffix in (".xlsx", ".csv") if block.props.get("columns", True) else ():
                assert page.send("export_block", block=block.id, suffix=suffix)["value"], view.title
