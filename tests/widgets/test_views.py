"""The model panel's views, through the messages that a page gets and sends."""

import json

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.diagnose.description import Description
from coda_widgets.diagnose.diagnosis import Diagnosis
from coda_widgets.text import number
from coda_widgets.widgets.views import VIEWS
from coda_widgets.widgets.views.levers import LEVERS
from tests.models.effects.cases import MODELS, PARTS, SBP, TOTALS, closed_forest, forest
from tests.models.simulated import simulated
from tests.widgets.page import Page

RESIDUALS = "Residuals against fitted values"


def opened(view, model="gaussian", data=None, **arguments):
    data = forest() if data is None else data
    panel = cw.ModelPanel(data, sbp=SBP, view=view, **MODELS[model] | arguments)
    return panel, Page(panel)


def tour(panel):
    """Opens each view that applies, and yields its title."""
    panel.pinned = panel.result.refit(confidence=0.9)
    for view in VIEWS:
        if view.applies(panel.result):
            panel.view = view.title
            yield view.title


def assert_drawn(page, view):
    faults = [n.props["text"] for n in page.blocks("note") if n.props["tone"] != "caution"]
    assert [text for text in faults if " Unclear: " not in text] == [], view
    assert page.blocks("chart") or page.blocks("finding") or page.blocks("table"), view


def tiles(page):
    return {name: value for name, value, _ in page.find("Prediction").props["tiles"]}


def slide(page, label, end):
    page.choose(label, page.find(label, "slider").props[end])


def amounts(page):
    return {
        part: scenario for part, _, scenario in page.find("Amounts", "table").props["rows"][:-1]
    }


@pytest.mark.parametrize("model", MODELS)
def test_every_view_draws_under_every_total(model):
    panel, page = opened("Balances", model, covariates=["age", "soil"])
    for total in TOTALS.values():
        panel.total = total
        for view in tour(panel):
            assert_drawn(page, view)


@pytest.mark.parametrize(
    ("data", "arguments"),
    [
        (closed_forest(), {}),
        (forest(), {"parts": PARTS[:2]}),
        (forest(rows=12), {}),
        (forest().assign(n=np.arange(400) % 3 + 1), {"frequencies": "n", "response": "sold"}),
        (forest().assign(site=np.arange(400) % 40), {"cluster": "site"}),
    ],
    ids=["closed", "two parts", "twelve rows", "frequencies", "clusters"],
)
def test_every_view_draws_for_unusual_data(data, arguments):
    panel = cw.ModelPanel(data, **{"parts": PARTS, "response": "height"} | arguments)
    page = Page(panel)
    for view in tour(panel):
        assert_drawn(page, view)


def test_a_hidden_view_costs_nothing(monkeypatch):
    # On a small table, the checks are made at once for the count on their tab.
    monkeypatch.setattr("coda_widgets.widgets.views.diagnostics._CELLS_TO_CHECK_AT_ONCE", 0)
    panel, _ = opened("Balances")
    result = panel.result
    assert "influence" not in vars(Diagnosis.of(result))
    assert "covariance" not in vars(Description.of(result))
    panel.view = "Influence"
    assert "influence" in vars(Diagnosis.of(result))
    assert "covariance" not in vars(Description.of(result))
    panel.view = "Meaning"
    panel.response = "mass"
    assert "influence" not in vars(Diagnosis.of(panel.result))


@pytest.mark.parametrize(
    ("rows", "parts", "family"),
    [(300_000, 5, "gaussian"), (20_000, 5, "ordered_logit"), (1_200, 200, "gaussian")],
)
def test_each_message_stays_under_500_kb(rows, parts, family):
    names = [f"the part numbered {part}"[::-1] for part in range(parts)]
    data = simulated(names, family, rows=rows)
    data.index = [f"the municipality numbered {row}" for row in range(rows)]
    panel = cw.ModelPanel(data, names, "w", family=family)
    page = Page(panel)
    for view in tour(panel):
        assert_drawn(page, view)
        if page.blocks("chart") and "name" in page.blocks("chart")[0].props["tables"]["rows"]:
            panel.brushed = range(0, rows, 2)
            panel.brushed = ()
        assert all(len(json.dumps(update)) < 500_000 for update in page.updates), view
        assert len(json.dumps(panel.get_state())) < 500_000, view


def test_a_large_table_is_drawn_with_its_influential_rows_and_brushed_whole():
    data = forest(rows=20_000)
    data.loc[12_345, "height"] = 40
    panel, page = opened("Residuals", data=data)
    assert "row:12345" in page.rows(RESIDUALS)["key"]
    assert len(page.rows(RESIDUALS)["key"]) == 1_000
    page.act(RESIDUALS, "brush", {"x": [-99, 99], "y": [0, 99]})
    above = panel.result.residuals()["response"] > 0
    assert panel.brushed_rows.index.equals(data.index[above])


def test_rows_are_left_out_and_put_back():
    data = forest()
    data.loc[[3, 7], "height"] += 30
    panel, page = opened("Residuals", data=data)
    page.act(RESIDUALS, "brush", {"x": [-99, 99], "y": [5, 99]})
    assert "2 rows selected" in page.text
    assert np.flatnonzero(page.rows("Normal Q–Q")["marked"]).tolist() == [3, 7]
    page.act(RESIDUALS, "click", "row:7")
    assert panel.brushed == (3,)

    page.click("Leave out")
    without = cw.fit(data.drop(3), response="height", sbp=SBP)
    pd.testing.assert_frame_equal(panel.result.coefficients, without.coefficients)
    assert "1 row left out: row 3." in page.text
    panel.view = "Meaning"
    assert "399 of 400" in page.text
    panel.view = "Biplot"
    page.click("Put back")
    assert (panel.result.n, panel.exclude, panel.brushed) == (400, (), ())


def test_a_pinned_analysis_stands_beside_the_next():
    panel, page = opened("Pinned")
    page.click("Pin this analysis")
    first = panel.result
    panel.total = "sum"
    assert "from total (geometric) to total (sum)" in page.text
    rows = pd.DataFrame(page.rows("Current and pinned")).set_index("analysis")["estimate"]
    for name, result in {"Model 1": first, "Current": panel.result}.items():
        np.testing.assert_allclose(rows[name], result.coefficients["estimate"][1:])
    assert "AIC" in page.find("Fit").props["header"]

    panel.leave_out([0])
    assert "AIC" not in page.find("Fit").props["header"]
    assert "cannot be compared: the rows differ" in page.text
    page.click("Go back to Model 1")
    assert panel.spec == first.spec
    page.click("Unpin Model 1")
    assert panel.pinned is None


def test_compare_opens_on_the_four_totals():
    panel, page = opened("Compare")
    page.choose("Parts of the subset total", "elm")
    drawn = page.rows("Coefficients under each total")["estimate"]
    np.testing.assert_allclose(drawn, panel.result.compare_totals(["oak", "elm"])["estimate"])


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("model", ["gaussian", "logit", "negbin"])
def test_each_lever_predicts_from_its_amounts_and_keeps_them_positive(model, closed):
    panel, page = opened("What if", model, closed_forest() if closed else None)
    for lever in list(LEVERS)[: 3 if closed else 4]:
        page.choose("Kind of change", lever)
        start = amounts(page)
        for end in ("min", "max"):
            slide(page, page.blocks("slider")[-1].props["label"], end)
            now = amounts(page)
            assert now != start
            assert min(now.values()) > 0
            expected = panel.result.predict(now)["estimate"].iloc[0]
            assert tiles(page)["Scenario"] == (
                f"{expected:.1%}" if model == "logit" else number(expected)
            )
            if closed or lever == "Move an amount":
                assert sum(now.values()) == pytest.approx(sum(start.values()))
        page.click("Reset")
        assert amounts(page) == start


def test_a_scenario_starts_from_a_row_and_says_when_it_leaves_the_data():
    panel, page = opened("What if")
    assert "has no row '400'" in page.choose("Start from row", "400")["error"]
    page.choose("Start from row", "17")
    assert amounts(page) == pytest.approx(dict(forest().loc[17, PARTS]))
    assert tiles(page)["Start"] == number(panel.result.predict()["estimate"][17])
    assert not page.find("Prediction").props["warn"]
    slide(page, "elm", "max")
    assert (
        "No row of the data has such an amount of elm" in page.find("Prediction").props["caption"]
    )


def test_an_ordinal_scenario_shows_each_level():
    panel, page = opened("What if", "ordered_logit")
    slide(page, "oak", "max")
    expected = panel.result.predict(amounts(page))["estimate"].iloc[0]
    np.testing.assert_allclose(page.rows("Levels")["probability"][4:], expected, rtol=1e-6)


def test_sentences_follow_the_factor_and_the_confidence():
    panel, page = opened("Meaning")
    page.choose("Change", "+10%")
    page.choose("Confidence", "90%")
    shown = ["".join(card.props["pieces"]) for card in page.blocks("finding")[3:]]
    assert shown == list(panel.result.meaning(1.1)["sentence"])
    assert "90% interval" in shown[0]


def test_a_ternary_corner_takes_a_part_from_another():
    _, page = opened("Ternary")

    def corners():
        return page.find("Ternary diagram").props["params"]["corners"]

    assert corners() == ["oak, ash", "elm", "yew, fir"]
    page.choose("Left", "fir")
    assert corners() == ["oak, ash", "elm, fir", "yew"]
    page.click("Follow the partition")
    assert corners() == ["oak, ash", "elm", "yew, fir"]
