"""Turning a table and joining a second file, without typing code."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import coda_widgets as cw

TAXA = ["Bacteroides", "Prevotella", "Roseburia"]


def upload(lab, widget, button, path):
    with lab.page.expect_file_chooser() as chooser:
        widget.get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def test_taxa_in_rows_are_turned_and_joined_to_their_samples(lab, tmp_path):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.integers(5, 400, (20, 3)), columns=TAXA).rename(index="S{}".format)
    data.T.to_csv(tmp_path / "taxa.tsv", sep="\t")
    data["pH"] = random.normal(6.5, 0.4, 20).round(2)
    data[["pH"]][::-1].to_csv(tmp_path / "samples.csv")

    page = lab.show(f"app = cw.explore(parts={TAXA}, response='pH'); app")
    upload(lab, page, "Upload a file", tmp_path / "taxa.tsv")
    expect(page.get_by_text("has the parts in its rows")).to_be_visible()
    page.get_by_role("button", name="Turn the table").click()
    expect(page.get_by_text("no column 'pH'")).to_be_visible()
    upload(lab, page, "Join a second file", tmp_path / "samples.csv")
    expect(page.get_by_text("All 20 rows used")).to_be_visible()
    expect(page.get_by_text("Joined 'samples.csv'")).to_be_visible()

    total = cw.fit(data, TAXA, "pH").coefficients.loc["t", "estimate"]
    assert lab.eval("app.result.coefficients.loc['t', 'estimate']") == pytest.approx(total)
    assert 'read_table("taxa.tsv", parts_in_rows=True, join="samples.csv")' in lab.eval(
        "app.call()"
    )
