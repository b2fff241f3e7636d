"""The command, up to the point where it starts JupyterLab."""

import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.command import lab
from coda_widgets.command.main import main
from tests.widgets.page import Page

DATA = cw.datasets.load("concrete").head(60)
PARTS = ["binder", "water", "fine_aggregate"]


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Gives what the command would serve, and the options for JupyterLab."""
    monkeypatch.chdir(tmp_path)
    served = []
    monkeypatch.setattr(lab, "serve", lambda *arguments: served.append(arguments))

    def run(*arguments):
        main(arguments)
        return served.pop()

    return run


def explorer(start):
    """What the notebook's cell makes."""
    assert start.code in [cell.source for cell in nbformat.read(start.notebook, 4).cells]
    exec(start.code, namespace := {})
    return namespace["app"]


@pytest.mark.parametrize(
    "name",
    ["a.csv", 'x"); boom("\\.csv', "a\nb.csv", ".hidden.csv", "c:d.csv", "é" * 120 + ".csv"],
    ids=range(6),
)
def test_any_file_name_stays_text_and_the_second_run_resumes(command, name):
    DATA.to_csv(name, index=False)
    start, _ = command(name)
    app = explorer(start)
    assert app.fill_window
    assert not start.notebook.name.startswith(".")
    app.update(parts=PARTS, response="strength", total="sum")
    assert command(name)[0] == start
    assert explorer(start).result.coefficients.equals(app.result.coefficients)


def test_a_notebook_that_is_not_ours_is_neither_replaced_nor_run(command):
    DATA.to_csv("a.csv", index=False)
    first, _ = command("a.csv")
    explorer(first).update(parts=PARTS)
    edited = first.notebook.read_text().replace("import coda", "import os, coda")
    first.notebook.write_text(edited)
    Path("a.csv.2.ipynb").write_text("[1]")
    third, _ = command("a.csv")
    assert third.notebook.name == "a.csv.3.ipynb"
    assert (first.notebook.read_text(), Path("a.csv.2.ipynb").read_text()) == (edited, "[1]")
    assert explorer(third).parts == tuple(PARTS)


def test_a_joined_file_is_read_again_or_asked_for(command):
    table = DATA.assign(mix=[f"M{row}" for row in range(len(DATA))])
    table[["mix", *PARTS]].to_csv("a.csv", index=False)
    second = table[["mix", "strength"]].to_csv(index=False).encode()
    start, _ = command("a.csv")
    page = Page(app := explorer(start))
    page.open("Prepare")
    page.upload("Join a second file…", "b.csv", second)
    app.update(parts=PARTS, response="strength")
    Path("b.csv").write_bytes(second)
    assert explorer(start).result.n == len(DATA)

    Path("b.csv").unlink()
    page = Page(again := explorer(start))
    assert "also needs 'b.csv'" in page.text
    page.upload("Join a second file…", "b.csv", second)
    assert again.spec == app.spec


def test_a_file_that_cannot_be_read_is_explained_on_screen(command):
    with pd.ExcelWriter("a.xlsx") as workbook:
        for sheet in ("One", "Two"):
            DATA.to_excel(workbook, sheet_name=sheet, index=False)
    start, _ = command("a.xlsx")
    page = Page(app := explorer(start))
    page.click("Open Two")
    app.update(parts=PARTS, response="strength")
    DATA.to_excel("a.xlsx", sheet_name="Renamed", index=False)
    page = Page(again := explorer(start))
    assert "no sheet 'Two'" in page.text
    page.click("Read it afresh")
    assert again.spec == app.spec


def test_without_a_file_it_asks_for_one_and_options_go_to_jupyter(command):
    start, options = command("--port", "8999", "--browser=firefox")
    assert Page(explorer(start)).find("Upload a file…")
    assert options == ["--browser=firefox", "--port=8999"]


def test_examples_opens_a_copy_of_the_tour_and_keeps_its_edits(command):
    start, _ = command("examples")
    assert start.notebook == Path("coda-examples/01-tour.ipynb").absolute()
    assert explorer(start).result.n == 1030
    start.notebook.write_text("mine")
    assert command("examples")[0] == start
    assert start.notebook.read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["b.csv"], "no file .* Did you mean"),
        (["."], "is no table"),
        (["a", "b.csv"], "Give one file"),
        (["a.csv"], "left as it is. It is not a saved analysis"),
    ],
)
def test_a_refusal_writes_nothing(command, capsys, arguments, message):
    DATA.to_csv("a.csv")
    Path("a.csv.analysis.json").write_text("{}")
    with pytest.raises(SystemExit):
        command(*arguments)
    assert re.search(message, capsys.readouterr().err)
    assert len(list(Path().iterdir())) == 2
