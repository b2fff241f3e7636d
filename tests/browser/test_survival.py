"""A Cox model, from the opening screen to a survival curve, without typing code."""

import pytest
from playwright.sync_api import expect

import coda_widgets as cw
from tests.browser.explorer_page import Explorer, fitted
from tests.browser.test_opening import upload
from tests.browser.test_views import assert_charts_drawn, open_view

PARTS = ["light", "moderate", "vigorous"]


def test_a_file_becomes_a_cox_model_with_curves_and_a_mended_check(lab, tmp_path):
    data = cw.datasets.load("cohort")
    data.to_csv(tmp_path / "cohort.csv", index=False)
    app = Explorer(page := lab.show("app = cw.explore(); app"))
    upload(lab, page, "Upload a file", tmp_path / "cohort.csv")
    for part in PARTS:
        page.get_by_role("button", name=part).first.click()
    app.button("Use these 3 parts").click()
    page.get_by_label("What should the parts explain?").select_option(label="died")
    app.button("Design").click()
    page.get_by_label("Time to the event", exact=True).select_option(label="years")
    expect(page.get_by_text("The family is cox")).to_be_visible()
    lab.page.keyboard.press("Escape")
    assert app.estimates() == fitted(cw.fit(data, PARTS, "died", time="years"))

    page.get_by_role("button", name="Covariates").click()
    page.get_by_label("smoker", exact=True).check()
    lab.page.keyboard.press("Escape")
    open_view(app, "Diagnostics")
    page.get_by_role("radio", name="Proportional hazards").click()
    app.button("Give each smoker its own baseline").click()
    expect(page.get_by_text("no clear sign that the hazard ratios change")).to_be_visible()
    assert lab.eval("[app.hazard_strata, app.covariates]") == ["smoker", []]

    open_view(app, "What if")
    page.get_by_role("combobox", name="smoker", exact=True).select_option(label="yes")
    page.get_by_label("Risk by time").fill("3")
    page.get_by_label("Risk by time").press("Enter")
    wanted = cw.fit(data, PARTS, "died", time="years", hazard_strata="smoker")
    survival = wanted.survival({"smoker": "yes"}, times=[3]).loc["start", "estimate"].item()
    expect(page.get_by_text(f"{1 - survival:.1%}", exact=True).first).to_be_visible()

    page.get_by_role("slider", name="moderate").press("End")
    curves = app.plot("Survival, where smoker is yes")
    expect(curves.locator("svg text", has_text="scenario")).to_be_visible()
    rows = curves.evaluate("(plot) => plot.vegaView.data('rows')")
    at_three = {row["case"]: row["survival"] for row in rows if row["time"] == 3}
    assert at_three["scenario"] > at_three["start"] == pytest.approx(survival)
    assert_charts_drawn(lab, page)
    assert lab.serious_violations() == []
