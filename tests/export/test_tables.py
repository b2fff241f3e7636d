import io
import os
import shutil
import subprocess
from html.parser import HTMLParser

import mistune
import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm

import coda_widgets as cw
from coda_widgets.export.escaping import one_line
from tests.reference import needs_reference, reference_case, reference_data

from .analyses import AWKWARD, PARTS, analysis

AWKWARD_ANALYSES = ["awkward", "scalar-awkward", "matrix-awkward"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def cells(path):
    book = openpyxl.load_workbook(path)
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value]


def test_a_printed_table_has_the_numbers_of_least_squares_to_three_places():
    data = cw.datasets.load("concrete")
    water, binder = np.log(data["water"]), np.log(data["binder"])
    columns = np.column_stack([water - binder, water + binder]) / np.sqrt(2)
    model = sm.OLS(data["strength"].to_numpy(), sm.add_constant(columns)).fit()
    text = cw.fit(data, response="strength", sbp=("water", "binder")).to_markdown()
    lines = text.replace("−", "-").splitlines()
    printed = [[cell.strip() for cell in line.split("|")[2:5]] for line in lines[4:6]]
    expected = np.column_stack([model.params, model.bse, model.tvalues])[1:]
    assert printed == [[f"{value:.3f}" for value in row] for row in expected]
    assert f"F(2, 1027) = {model.fvalue:.3f}" in lines[0]


@needs_reference
def test_the_waste_data_print_as_table_2_of_the_paper():
    case = reference_case("waste_gaussian")
    sbp = cw.SBP.from_signs(case["sbp"], case["parts"])
    text = cw.fit(reference_data(case["data"]), sbp=sbp, response=case["response"]).to_markdown()
    rows = [[cell.strip() for cell in line.split("|")[1:6]] for line in text.splitlines()[2:9]]
    assert rows[0] == ["Term", "Estimate", "Std. error", "Estimate / Std. error", "p-value"]
    assert [row[1:] for row in rows[2:]] == [
        ["19.244", "2.312", "8.324", "< 0.001"],
        ["−8.185", "3.788", "−2.161", "0.032"],
        ["6.184", "3.569", "1.733", "0.085"],
        ["1.993", "2.105", "0.947", "0.345"],
        ["23.045", "1.509", "15.272", "< 0.001"],
    ]
    assert "F(5, 209) = 74.117" in text.splitlines()[0]


@pytest.mark.parametrize("name", ["negbin-sum", "ordered_logit-survey", "scalar", "matrix-all"])
def test_csv_and_excel_keep_every_digit(name, tmp_path):
    result = analysis(name)
    wanted = pd.concat([result.coefficients, getattr(result, "thresholds", None)])
    wanted = wanted.sort_values("estimate")[["estimate", "std_error", "p_value"]]
    from_csv = pd.read_csv(result.export(tmp_path / "table.csv"), dtype=str)  # parsed exactly below
    from_excel = pd.read_excel(
        result.export(tmp_path / "tables.xlsx"), engine="openpyxl", header=1, nrows=len(wanted)
    )
    for found in (from_csv, from_excel):
        found = found[["Estimate", "Std. error", "p-value"]].map(float).sort_values("Estimate")
        np.testing.assert_allclose(found, wanted, rtol=1e-14)


@pytest.mark.parametrize("name", ["multiplicative-open", "scalar-zeros"])
@pytest.mark.parametrize("suffix", [".py", ".R", ".csv", ".md", ".tex", ".html", ".xlsx"])
def test_every_export_states_the_accounting(name, suffix, tmp_path):
    result = analysis(name)
    path = result.export(tmp_path / f"export{suffix}")
    if suffix == ".xlsx":
        text = " ".join(str(cell.value) for cell in cells(path))
    else:
        text = path.read_text("utf-8").replace("\n# ", " ")
    assert "left out" in str(result.accounting)
    assert "imputed" in str(result.accounting)
    assert str(result.accounting) in (Page(text).text if suffix == ".html" else text)


@pytest.mark.parametrize("name", AWKWARD_ANALYSES)
def test_awkward_names_are_no_formulas(name, tmp_path):
    result = analysis(name)
    written = cells(result.export(tmp_path / "tables.xlsx"))
    assert {cell.data_type for cell in written} == {"s", "n"}
    assert all(any(AWKWARD[part] in str(cell.value) for cell in written) for part in PARTS)

    result.export(tmp_path / "script.R")
    texts = [result.to_csv(table) for table in ("coefficients", "tests", "partition")]
    for text in [*texts, (tmp_path / "script.R.csv").read_text("utf-8")]:
        table = pd.read_csv(io.StringIO(text))
        words = [*table.columns, *table.select_dtypes(exclude="number").to_numpy().ravel()]
        assert not [word for word in words if str(word).startswith(tuple("=+-@"))]


@pytest.mark.parametrize("name", AWKWARD_ANALYSES)
def test_awkward_names_are_no_markdown(name):
    page = Page(mistune.html(analysis(name).to_markdown()))
    assert page.tags == {"p", "strong", "table", "thead", "tbody", "tr", "th", "td"}
    assert all(one_line(AWKWARD[part]) in page.text for part in PARTS)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_and_fits_the_page(tmp_path):
    many = pd.DataFrame(np.random.default_rng(1).lognormal(size=(90, 41))).add_prefix("part_")
    results = [cw.fit(many, many.columns[1:], "part_0")]
    results += map(analysis, [*AWKWARD_ANALYSES, "negbin-geometric", "ordered_logit-sum"])
    body = "\\clearpage\n".join(result.to_latex() for result in results)
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}"
    preamble += r"\setlength{\textwidth}{16cm}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{body}\\end{{document}}", "utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-1500:]
    assert b"Overfull" not in run.stdout


def test_latex_has_no_live_characters():
    text = analysis("awkward").to_latex("partition")
    assert r"50\%\_x \& \{größe\} \#1$|$\$2\$" in text
    assert r"$<$b$>$x" in text


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "tables.md"
    path.write_text("old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(cw.CodaError, match=r"Cannot write .*No space left"):
        analysis("flag").export(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tables.doc", {}, r"End its name with '\.html'"),
        ("tables.md", {"rows": True}, "no option 'rows'. It takes 'tables'"),
        ("tables.md", {"tables": ["test"]}, "Did you mean 'tests'"),
        ("absent/tables.md", {}, "Check that its folder exists"),
    ],
)
def test_a_wrong_request_is_explained(name, options, message, tmp_path):
    with pytest.raises(cw.CodaError, match=message):
        analysis("flag").export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
