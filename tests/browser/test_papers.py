"""From a client's workbook to the paper's tables in Word, with no code typed."""

import docx
import numpy as np
import pytest
import xlsxwriter
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from .command import run_command
from .explorer_page import Explorer

PARTS = ["Sleep", "=Sitting()", "<b>Walking</b> & sport"]
ROWS = 90


def simulated_days():
    random = np.random.default_rng(4)
    shares = np.exp(random.normal([6.2, 6.5, 5.2], [0.1, 0.2, 0.4], (ROWS, 3)))
    minutes = np.round(1440 * shares / shares.sum(axis=1, keepdims=True))
    minutes[:, 1] += 1440 - minutes.sum(axis=1)
    age = random.integers(20, 70, ROWS)
    bmi = 20 + 2 * np.log(minutes[:, 1] / minutes[:, 2]) + age / 20 + random.normal(size=ROWS)
    return minutes, age, bmi.round(1)


def write_messy_workbook(path):
    """A title over the table, numbers typed as text, a gap, a row of means and a footnote."""
    minutes, age, bmi = simulated_days()
    rows = [
        [f"P{number:03}", *map(float, minutes[number]), str(age[number]), float(bmi[number])]
        for number in range(ROWS)
    ]
    rows[7][-1] = "n/a"
    rows.append(["Mean", *minutes.mean(axis=0), age.mean(), np.delete(bmi, 7).mean()])
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet("Diaries")
        sheet.merge_range("B1:G1", "Time-use study (simulated)")
        for number, row in enumerate([["Person", *PARTS, "Age", "BMI"], *rows], 2):
            sheet.write_row(number, 1, row)
        sheet.write(ROWS + 5, 1, "Source: diaries, minutes a day")
        book.add_worksheet("Read me").write("A1", "Collected in spring")


def least_squares_effect(amount):
    """Of moving minutes from sitting to walking, adjusted for age."""
    minutes, age, bmi = (np.delete(each, 7, axis=0) for each in simulated_days())
    columns = np.column_stack([np.log(minutes[:, 1:] / minutes[:, :1]), age, np.ones(len(age))])
    slopes = np.linalg.lstsq(columns, bmi)[0][:2]
    centre = np.exp(np.log(minutes).mean(axis=0))
    centre *= 1440 / centre.sum()
    return slopes @ np.log1p(np.array([-amount, amount]) / centre[1:])


def downloaded(app, button, path):
    with app.page.expect_download() as download:
        app.root.get_by_role("button", name=button).click()
    download.value.save_as(path)
    return [[[x.text for x in row.cells] for row in t.rows] for t in docx.Document(path).tables]


def first_number(cell):
    return float(cell.split()[0].replace("−", "-"))


def test_a_messy_workbook_becomes_a_word_file(browser, tmp_path):
    write_messy_workbook(tmp_path / "client.xlsx")
    with run_command(browser, tmp_path, "client.xlsx") as (lab, root):
        app = Explorer(root)
        for part in PARTS:
            root.get_by_role("button", name=part).first.click()
        app.button("Use these 3 parts").click()
        root.get_by_label("Response").select_option(label="BMI")
        app.button("Keep this one").click()
        root.get_by_text("89 of 90 rows used").first.wait_for()

        root.get_by_role("tab", name="Compare").click()
        app.button("Pin this analysis").click()
        root.get_by_label("Name of pin 1").fill("Crude")
        lab.page.keyboard.press("Enter")
        root.get_by_role("button", name="Covariates").click()
        root.get_by_role("checkbox", name="Age").click()
        lab.page.keyboard.press("Escape")
        expect(root.get_by_role("columnheader", name="Current")).to_be_visible()

        root.get_by_role("tab", name="What if").click()
        root.get_by_role("radio", name="Substitutions").click()
        root.get_by_label("Amounts to move").fill("30")
        lab.page.keyboard.press("Enter")
        expect(root.get_by_role("cell", name="30", exact=True)).to_have_count(3)
        app.button("Save Substitutions").click()
        [alone] = downloaded(app, "Save for Word", tmp_path / "table.docx")
        assert first_number(alone[2][4]) == pytest.approx(least_squares_effect(30), abs=0.005)

        app.button("Export").click()
        tables = downloaded(app, "Word", tmp_path / "paper.docx")
    moves = next(table for table in tables if "From" in table[0])
    assert [row[1] for row in moves[1:]] == PARTS
    wanted = least_squares_effect(float(moves[1][0]))
    assert first_number(moves[2][4]) == pytest.approx(wanted, abs=0.005)
    assert tables[-1][0] == ["Term", "Crude", "Current"]
    assert len(docx.Document(tmp_path / "paper.docx").inline_shapes) >= 6


_CLIPBOARD = """async () => {
    const [item] = await navigator.clipboard.read();
    const read = async (type) => (await item.getType(type)).text();
    return [await read("text/html"), await read("text/plain")];
}"""


def test_a_table_is_copied_as_a_table_while_the_kernel_is_busy(lab):
    lab.execute(
        "data = cw.datasets.load('concrete')[['binder', 'water', 'fine_aggregate', 'strength']]\n"
        f"data.columns = {[*PARTS, 'w']}"
    )
    app = Explorer.show(lab, f"data, {PARTS}, 'w', view='Per part'")
    wanted = lab.eval("app.result.per_part()['estimate']")
    with lab.busy():
        app.button("Save Log-contrast").click()
        app.button("Copy as a table").click()
        expect(app.button("Copy as a table")).to_be_hidden()
        html, text = lab.page.evaluate(_CLIPBOARD)
    rows = [row.select("td") for row in BeautifulSoup(html, "html.parser").select("tbody tr")]
    assert [row[0].get_text() for row in rows] == PARTS
    assert [float(row[1].get_text()) for row in rows] == pytest.approx(wanted, rel=1e-4)
    assert [line.split("\t")[0] for line in text.splitlines()[1:3]] == ["Sleep", "'=Sitting()"]
    for view in ("Substitutions", "Optimum"):
        lab.execute(f"app.view = '{view}'")
        app.root.locator(".cw-table-block").wait_for()
        lab.settle()
        assert not lab.serious_violations()
