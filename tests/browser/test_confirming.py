"""From a file with a row for each taxon to a confirmed balance, without typing code."""

import numpy as np
import pytest
from playwright.sync_api import expect

import coda_widgets as cw
from tests.browser.explorer_page import Explorer
from tests.browser.test_opening import upload
from tests.community import community, taxa_in_rows


def test_a_balance_is_found_among_uploaded_taxa_and_confirmed(lab, tmp_path):
    counts, facts = community(rows=200, taxa=30)
    (tmp_path / "taxa.tsv").write_text(taxa_in_rows(counts))
    facts[::-1].to_csv(tmp_path / "samples.csv")

    app = Explorer.show(lab, "")
    upload(lab, app.root, "Upload a file", tmp_path / "taxa.tsv")
    app.button("Turn the table").click()
    expect(app.root).to_contain_text("200 rows, 31 columns")
    upload(lab, app.root, "Join a second file", tmp_path / "samples.csv")
    expect(app.root).to_contain_text("200 rows, 33 columns")
    app.button("Use the 30 taxa as parts").click()
    app.root.get_by_label("Set aside to confirm on").select_option(label="30% of rows")
    expect(app.root).to_contain_text("60 of 200 rows are set aside")
    app.root.get_by_label("What should the parts explain?").select_option(label="status")
    app.button("Replace with a third of a count").click()

    app.button("Suggest").click()
    app.root.locator(".cw-suggest").get_by_role("button", name="Find a few parts").click()
    app.root.get_by_role("button", name="Use these").click(timeout=60_000)
    expect(app.root).to_contain_text("allow for all 30 parts tried")
    top, bottom = lab.eval("[app.sbp.balances[0].numerator, app.sbp.balances[0].denominator]")
    assert {"ASV0", "ASV1"} <= set(top)
    assert {"ASV2", "ASV3"} <= set(bottom)
    expect(app.button("Expand all")).to_have_count(0)  # the few are not folded as the many were

    app.button("Confirm").click()
    first = app.root.get_by_role("region", name="Estimates on the rows").get_by_role("row").nth(1)
    expect(first.get_by_role("cell", name="Confirmed", exact=True)).to_be_visible()
    expect(app.root).to_contain_text("Confirmation has been run 1 time")
    expect(app.root).not_to_contain_text("already been explored")
    assert lab.serious_violations() == []

    held = np.array(lab.eval("app.data['ASV0'].isna().tolist()"))
    sbp = cw.SBP.from_dict(lab.eval("app.sbp.to_dict()"))
    wanted = cw.fit(counts.join(facts)[held], sbp=sbp, response="status", zeros="czm")
    estimate = wanted.coefficients.estimate["y1"]
    assert lab.eval("app.confirmation.coefficients.estimate['y1']") == pytest.approx(estimate)
    expect(first).to_contain_text(f"{estimate:.3f}")

    lab.reload()
    expect(lab.page.get_by_text("Confirmation has been run 1 time").first).to_be_visible()
