"""Scenarios that are typed, rows that are named, and what a comparison says was changed."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.text import number, percent
from tests.strategies import amounts as random_amounts
from tests.widgets.page import Page
from tests.widgets.test_views import amounts, tiles

PARTS = list("abc")


def clients(closed=False):
    table = pd.DataFrame(100 * random_amounts(4, 60, 3), columns=PARTS)
    if closed:
        table = 100 * table.div(table.sum(axis=1), axis=0)
    noise = np.random.default_rng(0).normal(0, 0.3, 60)
    table["sales"] = np.exp(np.log(table.a / table.b) + noise)
    table.insert(0, "client", [f"C{101 + row}" for row in range(60)])
    return table


def opened(view="What if", data=None, **arguments):
    data = clients() if data is None else data
    panel = cw.ModelPanel(data, PARTS, "sales", view=view, **arguments)
    return panel, Page(panel)


def enter(page, label, value):
    return page.send("act", block=page.find(label, "slider").id, event="type", args=[value])


@pytest.mark.parametrize("closed", [False, True])
def test_a_parts_amount_can_be_typed(closed):
    panel, page = opened(data=clients(closed))
    enter(page, "b", 12.34)
    enter(page, "a", 61.5)
    assert amounts(page)["a"] == pytest.approx(61.5)
    assert page.find("a", "slider").props["typed"] == 61.5
    expected = panel.result.what_if(amounts=amounts(page)).estimate["scenario"]
    assert tiles(page)["Scenario"] == number(expected)
    for refused in (0, -1, None, 1e300, *([100.5] if closed else [])):
        assert "error" in enter(page, "a", refused)
    assert amounts(page)["a"] == pytest.approx(61.5)


def test_a_typed_move_outlasts_a_change_of_its_ends_and_of_the_start():
    _, page = opened()
    page.choose("Kind of change", "Move an amount")
    start = amounts(page)
    enter(page, "Amount", 1.234)
    page.choose("From", "c")
    assert amounts(page) == pytest.approx(
        start | {"c": start["c"] - 1.234, "b": start["b"] + 1.234}
    )
    page.choose("To", "a")
    assert amounts(page)["a"] == pytest.approx(start["a"] + 1.234)
    page.choose("Start from row", "C105")
    assert amounts(page)["a"] == pytest.approx(clients().a[4] + 1.234)
    assert "zero or below" in enter(page, "Amount", 1e6)["error"]


def test_a_move_too_large_for_the_new_source_is_cut_and_says_so():
    _, page = opened()
    page.choose("Kind of change", "Move an amount")
    start = amounts(page)
    small, middle, large = sorted(start, key=start.get)
    page.choose("From", large)
    page.choose("To", middle)
    enter(page, "Amount", 1.01 * start[small])
    page.choose("From", small)
    assert min(amounts(page).values()) > 0
    assert "so less is moved" in page.text


def test_a_factor_can_be_typed_beyond_the_slider():
    _, page = opened()
    page.choose("Kind of change", "Scale all")
    start = amounts(page)
    enter(page, "All parts", 500)
    assert amounts(page) == pytest.approx({part: 500 * x for part, x in start.items()})


def test_a_start_is_named_by_its_identifier():
    panel, page = opened(exclude=[2])
    result = panel.result
    pd.testing.assert_frame_equal(result.what_if(start="C118"), result.what_if(start=17))
    page.choose("Start from row", "c118")
    assert amounts(page) == pytest.approx(dict(clients().loc[17, PARTS]))
    assert "from C118" in page.find("Prediction").props["caption"]
    assert "leaves out C103" in page.choose("Start from row", "C103")["error"]
    with pytest.raises(cw.CodaError, match="Did you mean 'C118'"):
        result.what_if(start="C1188")
    numbered = cw.fit(clients().assign(client=range(1001, 1061)), PARTS, "sales")
    pd.testing.assert_frame_equal(numbered.what_if(start=1018), numbered.what_if(start=17))


def test_the_band_beyond_the_data_does_not_set_the_axis():
    _, page = opened(family="gamma")
    page.choose("Kind of change", "Scale all")
    enter(page, "All parts", 1e6)
    page.choose("All parts", 0)
    chart = page.find("Effect curve").props
    rows = pd.DataFrame(chart["tables"]["rows"])
    within, (low, high) = rows[~rows.outside], chart["params"]["span"]
    assert low <= within.low.min() < within.high.max() <= high
    assert high < 1.3 * within.high.max() < rows.high.max()


def test_charts_name_rows_by_their_identifier():
    _, page = opened("Influence", exclude=[0])
    rows = page.rows("Cook's distance")
    assert dict(zip(rows["x"], rows["name"], strict=True))[18] == "C118"
    table = clients().assign(p=lambda t: t.sales, q=1.0 + np.arange(60))
    app = cw.explore_compositions(table, PARTS, {"u": ["p", "q"]}, exclude=[0], view="Residuals")
    rows = Page(app).rows("Observed and fitted shares")
    first = rows["row"].index("C118")
    assert rows["observed"][first] == pytest.approx(table.a[17] / table.loc[17, PARTS].sum())


def test_pinned_speaks_of_controls():
    panel, page = opened("Pinned", data=clients().assign(area=["north", "south"] * 30))
    page.click("Pin this analysis")
    panel.update(cov_type="HC3", confidence=0.9, covariates=["area"], references={"area": "south"})
    for words in (
        "standard errors, from the model's to robust (HC3)",
        "confidence, from 95% to 90%",
        "reference levels, from none to area (south)",
    ):
        assert words in page.text


@pytest.mark.parametrize(
    ("share", "text"),
    [(0.125, "12.5%"), (8.6e-7, "0.000086%"), (1e-30, "< 0.0000001%"), (0, "0%")],
)
def test_a_share_has_no_exponent(share, text):
    assert percent(share) == text


def test_a_factor_outlasts_a_change_of_balance():
    panel, page = opened()
    page.choose("Kind of change", "Change a balance")
    enter(page, "Ratio", 1.5)
    page.choose("Balance", panel.sbp.labels[1])
    assert page.find("Ratio", "slider").props["typed"] == 1.5


def test_a_covariate_made_from_the_parts_follows_them():
    def with_square(table):
        return table.assign(square=np.log(table.a / table.b) ** 2)

    panel, page = opened(data=with_square(clients()), covariates=["square"])
    start = amounts(page)
    enter(page, "a", 3 * start["a"])
    expected = panel.result.predict(with_square(pd.DataFrame([start, amounts(page)]))).estimate
    assert [tiles(page)["Start"], tiles(page)["Scenario"]] == list(map(number, expected))
    assert panel.result.predict(panel.result.typical_row()).estimate.iloc[0] == pytest.approx(
        expected.iloc[0]
    )
    assert "Held fixed" not in page.text
