"""What a consultant chooses on screen is kept, and reaches the report."""

import docx
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import coda_widgets as cw
from coda_widgets.export.word.writing import items_docx
from coda_widgets.table import Table
from tests.widgets.page import Page

DATA = cw.datasets.load("concrete").head(200)
PARTS = ["binder", "water", "fine_aggregate"]


def tables_in(html):
    found = BeautifulSoup(html, "html.parser").select("table")
    return [[[x.get_text() for x in row.select("th, td")] for row in t.select("tr")] for t in found]


def cells(table):
    page = table.for_page()
    return [page.header, *map(list, page.rows)]


def test_going_back_to_a_pin_keeps_the_labels_typed_since():
    page = Page(app := cw.explore(DATA, PARTS, "strength", view="Pinned"))
    app.pin("Crude")
    app.update(covariates=["log_age"], labels={"binder": "Cement"}, units={"strength": "MPa"})
    page.click("Go back to Crude")
    assert app.covariates == ()
    assert (app.labels, app.units) == ({"binder": "Cement"}, {"strength": "MPa"})


def test_going_back_past_a_labelled_merge():
    parts = [*PARTS, "coarse_aggregate"]
    page = Page(app := cw.explore(DATA, parts, "strength", view="Pinned"))
    app.pin("Apart")
    app.update(parts=[*parts[:2], "stone"], merge={"stone": parts[2:]}, labels={"stone": "Stone"})
    assert app.result is not None
    page.click("Go back to Apart")
    assert app.result.parts == tuple(parts)


def test_an_unpinned_analysis_can_be_pinned_again():
    page = Page(app := cw.explore(DATA, PARTS, "strength", view="Pinned"))
    app.pin("Crude")
    app.covariates = ["log_age"]
    app.pin("Adjusted")
    page.click("Unpin Crude")
    page.click("Pin Crude again")
    assert list(app.pins) == ["Crude", "Adjusted"]
    assert app.pins["Crude"].spec.covariates == ()
    assert "Unpinned" not in page.text


def test_the_report_follows_the_screen():
    page = Page(app := cw.explore(DATA, PARTS, "strength", view="Substitutions", colour="log_age"))
    page.choose("Amounts to move", "7 35")
    page.choose("Parts to move between", "water", on=False)
    app.view = "Optimum"
    page.choose("Goal", "Highest")
    page.open("Export")
    page.act("Put Table 1 in the report", "change", True)
    page.act("Put the optimum in the report", "change", True)
    tables = tables_in(bytes(page.fetch("Report")))
    assert cells(app.result.substitution_table([7, 35], ["binder", "fine_aggregate"])) in tables
    assert cells(app.result.optimum("max").table) in tables
    assert cells(app.describe("log_age").table) in tables


def test_each_composition_has_its_own_amounts_in_the_report(tmp_path):
    parts = {"paste": PARTS[:2], "stone": ["fine_aggregate", "coarse_aggregate"]}
    result = cw.fit(DATA, parts, "strength")
    tables = tables_in(result.export(tmp_path / "a.html", amounts={"stone": 40}).read_bytes())
    assert [table for table in tables if "From" in table[0]] == [
        cells(result.of("stone").substitution_table(40))
    ]
    for mistake in ({"amounts": {"sand": 1}}, {"parts": ["sand"]}):
        with pytest.raises(cw.CodaError, match="sand"):
            result.export(tmp_path / "a.html", **mistake)


def test_the_total_comes_with_the_response():
    page = Page(app := cw.explore(DATA, PARTS))
    without = len(page.blocks("widget"))
    app.response = "strength"
    assert (without, len(page.blocks("widget"))) == (1, 2)


def test_the_column_that_colours_the_data_can_be_labelled():
    page = Page(app := cw.explore(DATA, PARTS, view="Table 1", colour="log_age"))
    page.open("Prepare")
    page.choose("Label of log_age", "Age")
    assert app.labels == {"log_age": "Age"}


def test_a_biplot_names_parts_whose_rays_nearly_coincide():
    spreads = [0.01, 0.01, 0.01, 0.9, 0.6]
    logs = np.random.default_rng(0).normal(0, spreads, (100, 5))
    data = pd.DataFrame(np.exp(logs), columns=list("abcde"))
    page = Page(cw.explore(data, list("abcde"), view="Biplot"))
    rays = page.find("clr biplot", "chart").props["tables"]["rays"]
    assert all(rays["named"])
    assert sorted(np.round(rays["raised"][:3])) == [-1, 0, 1]


def test_a_long_term_leaves_room_in_word_for_short_answers(tmp_path):
    rows = [["The binder that went into the mix, as weighed on site. " * 4, "No clear evidence"]]
    (path := tmp_path / "a.docx").write_bytes(
        items_docx([Table.of_rows("", ["Term", ""], rows, 2)])
    )
    answers = docx.Document(path).tables[0].columns[-1]
    assert "No clear evidence" in [cell.text for cell in answers.cells]
    assert answers.width.pt > len("No clear evidence") * 4.5


def test_parts_in_one_unit_have_substitutions_in_the_report():
    result = cw.fit(DATA, PARTS, "strength")
    assert "<h2>Substitutions" not in result.to_html()
    assert "<h2>Substitutions" in result.refit(units=dict.fromkeys(PARTS, "kg")).to_html()


def test_a_count_stays_on_one_line_in_word(tmp_path):
    [table] = docx.Document(cw.describe(DATA, PARTS).table.export(tmp_path / "a.docx")).tables
    assert table.cell(0, 1).text == "All (n\xa0=\xa0200)"


def test_a_written_question_names_the_parts_as_the_builder_does(tmp_path):
    ask = [cw.ask.sign("binder", "water")]
    work = tmp_path / "ada.json"
    app = cw.exercise(DATA, PARTS, "strength", ask=ask, labels={"binder": "Cement {}"}, state=work)
    assert "the coefficient of Cement {} over water." in Page(app).text
    app.answer(1, "Positive")
    assert cw.exercise(DATA, PARTS, "strength", ask=ask).check(work)["tries"].tolist() == [1]


def test_a_table_of_one_of_several_compositions_names_it():
    parts = {"paste": PARTS[:2], "stone": ["fine_aggregate", "coarse_aggregate"]}
    result = cw.fit(DATA, parts, "strength")
    assert "of stone" in result.of("stone").optimum("max").table.caption
    assert "of stone" in result.of("stone").substitution_table().caption
    assert " of paste" not in result.substitution_table().caption
