"""Choosing a sheet, turning a table and joining a second file, through a page's messages."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.widgets.page import Page

PARTS = ["A", "B", "C"]


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(5, 400, (12, 3)), columns=PARTS).rename(index="S{}".format)
    table.T.to_csv("taxa.tsv", sep="\t")
    table["pH"] = random.integers(5000, 8000, 12) / 1000
    table[["pH"]][::-1].to_csv("meta.csv")
    return table


def upload(page, label, name):
    return page.upload(label, name, Path(name).read_bytes())


def assert_fits(app, data):
    for each in (app, eval(app.call(), {"cw": cw})):
        wanted = cw.fit(data, PARTS, "pH", sbp=each.sbp).coefficients
        pd.testing.assert_frame_equal(each.result.coefficients, wanted)


@pytest.mark.parametrize("given", ["upload", "path"])
def test_parts_in_rows_are_turned_and_joined(data, given):
    page = Page(app := cw.explore("taxa.tsv" if given == "path" else None, PARTS, "pH"))
    if given == "upload":
        upload(page, "Upload a file…", "taxa.tsv")
    page.click("Turn the table")
    upload(page, "Join a second file…", "meta.csv")
    assert app.data_code == 'cw.read_table("taxa.tsv", parts_in_rows=True, join="meta.csv")'
    assert_fits(app, data)


def test_the_preview_turns_and_turns_back(data):
    page = Page(app := cw.explore())
    upload(page, "Upload a file…", "taxa.tsv")
    page.click("Turn the table")
    upload(page, "Join a second file…", "meta.csv")
    page.click("Take out meta.csv")
    assert list(app.data) == ["sample", *PARTS]
    page.click("Turn the table back")
    assert app.data_code == 'cw.read_table("taxa.tsv")'


def test_a_working_analysis_stays_until_both_files_are_there(data):
    data[["pH"]].to_csv("meta.csv", sep=";")
    page = Page(app := cw.explore(data[:8], PARTS, "pH"))
    page.open("Prepare")
    upload(page, "Open another file…", "taxa.tsv")
    page.click("Turn the table")
    upload(page, "Join a second file…", "meta.csv")
    assert app.result.n == 8
    page.click(f"It is {data['pH'].iloc[0]:g}")
    assert_fits(app, data)


def test_other_sheets_are_offered_when_the_first_is_a_summary(data):
    with pd.ExcelWriter("book.xlsx") as book:
        data.describe().T.to_excel(book, sheet_name="summary")
        data.to_excel(book, sheet_name="samples")
    page = Page(app := cw.explore(data[:8], PARTS, "pH"))
    page.open("Prepare")
    upload(page, "Open another file…", "book.xlsx")
    page.click("Open samples")
    assert_fits(app, data)

    page = Page(app := cw.explore("book.xlsx"))
    page.choose("Another sheet", "samples")
    assert len(app.data) == 12


def test_a_changed_table_is_not_read_again(data):
    page = Page(cw.explore(cw.read_table("taxa.tsv")[:2]))
    assert "Turn the table" not in [block.props["label"] for block in page.blocks("button")]
