"""A table too wide to fit is searched, and a few of its parts reach the builder."""

from playwright.sync_api import expect

from tests.browser.explorer_page import Explorer

WIDE = """
import numpy as np, pandas as pd
rng = np.random.default_rng(0)
logs = rng.normal(size=(40, 45))
wide = pd.DataFrame(np.exp(logs)).add_prefix("p")
wide["y"] = rng.normal(logs[:, 0] - logs[:, 1], 0.3)
"""


def test_a_search_is_cancelled_repeated_moved_along_and_accepted(lab):
    lab.execute(WIDE)
    app = Explorer.show(lab, "wide, list(wide)[:45], 'y'")
    app.button("Cancel").click()
    expect(app.root.get_by_role("progressbar")).to_have_count(0)
    app.button("Search").click()
    expect(app.root.get_by_role("progressbar")).to_be_visible()

    slider = app.root.get_by_role("slider", name="Number of parts")
    expect(slider).to_be_visible(timeout=60_000)
    slider.press("Home")
    expect(slider).to_have_attribute("aria-valuetext", "0 parts")
    slider.press("ArrowRight")
    expect(app.button("Use these 2 parts")).to_be_visible()
    expect(app.plot("Parts")).to_contain_text("100%")
    assert [row["texts"][0] for row in app.rows("Parts")][:2] == ["p0", "p1"]
    app.button("Use these 2 parts").click()
    expect(app.root.locator(".cw-tray [data-part]")).to_have_count(43)
    expect(app.root).to_contain_text("allow for all 45 parts tried")
    assert lab.eval("app.sbp.nested") == ["p0", "p1"]

    app.button("Suggest").click()
    app.root.get_by_role("button", name="Find a few parts").click()
    expect(slider).to_have_attribute("aria-valuetext", "2 parts")
    assert lab.serious_violations() == []
    app.button("Back to the results").click()
    expect(app.plot("Coefficients")).to_be_visible()
