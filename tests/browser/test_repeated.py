"""Repeated measures: from the opening screen to effects between and within people."""

import pytest
from playwright.sync_api import expect

import coda_widgets as cw

from .explorer_page import Explorer, printed

PARTS = ["sitting", "walking", "exercise"]


def test_a_diary_becomes_a_model_between_and_within_people(lab, tmp_path):
    diaries = cw.datasets.load("diaries")
    diaries.to_csv(tmp_path / "diaries.csv", index=False)
    app = Explorer(root := lab.show("app = cw.explore(); app"))
    with lab.page.expect_file_chooser() as chooser:
        root.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(tmp_path / "diaries.csv")
    for part in PARTS:
        root.get_by_role("button", name=part).first.click()
    root.get_by_role("button", name="Use these 3 parts").click()
    root.get_by_label("What should the parts explain?").select_option(label="fatigue")

    app.button("Design").click()
    root.get_by_label("Random intercept for").select_option(label="person")
    lab.page.keyboard.press("Escape")
    expect(root.get_by_text("The 90 groups of 'person'")).to_be_visible()
    root.get_by_role("tab", name="Diagnostics").click()
    root.get_by_role("radio", name="Groups").click()
    expect(root.get_by_text("The effects between groups differ from those within")).to_be_visible()
    app.button("Split between and within groups").click()
    lab.wait_for("app.within")

    root.get_by_role("tab", name="Coefficients").click()
    result = cw.fit(diaries, PARTS, "fatigue", random="person", within=True)
    wanted = result.coefficients["estimate"][result.meaning().index]
    rows = app.rows("Coefficients, between and within groups")
    assert [row["dot"] for row in rows] == pytest.approx(wanted.tolist())
    for row, (term, estimate) in zip(rows, printed(wanted).items(), strict=True):
        assert {term.partition(":")[0], estimate} <= set(row["texts"])

    root.get_by_role("tab", name="What if").click()
    root.get_by_role("radio", name="Scale all").click()
    for scope, words in (
        ("Within", "this row moves"),
        ("Between", "the average of the person moves"),
    ):
        root.get_by_role("radio", name=f"{scope} groups").click()
        expect(root.get_by_text(words)).to_be_visible()
        root.get_by_label("All parts, exactly").fill("1.1")
        lab.page.keyboard.press("Enter")
        change = result.of(scope.lower()).what_if(scale=1.1).loc["difference", "estimate"]
        expect(root.get_by_text(f"{abs(change):#.3g}").first).to_be_visible()
