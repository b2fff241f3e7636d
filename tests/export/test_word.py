import shutil
import subprocess

import docx
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import coda_widgets as cw
from coda_widgets.text import xml_text
from tests.models.simulated import simulated

ODD = ['<w:br/>&amp;"', "=SUM(A1) {PAGE}", "nul\x00bell\x07 שלום"]
SHOWN = [*ODD[:2], "nul␀bell␇ שלום"]


def cells(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def table_headed(document, heading):
    return next(cells(table) for table in document.tables if heading in cells(table)[0])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    result = cw.fit(simulated(ODD, "logit"), ODD, "w", covariates=["group"], total="sum")
    both = cw.side_by_side({"Crude\x0b": result.refit(covariates=[]), "Adjusted": result})
    path = tmp_path_factory.mktemp("word") / "paper.docx"
    return result, result.export(path, title="Long\x1b " * 60, also=both)


def test_the_report_has_real_tables_and_figures(report):
    result, path = report
    document = docx.Document(path)
    header, first, *_ = table_headed(document, "Odds ratio")
    ratio = np.exp(result.coefficients.loc["y1", "estimate"])
    assert float(first[header.index("Odds ratio")]) == pytest.approx(ratio, abs=5e-4)
    assert table_headed(document, "Adjusted")[0][0] == "Model"
    assert table_headed(document, "Crude␋")[0] == ["Term", "Crude␋", "Adjusted"]
    assert len(document.inline_shapes) >= 6
    headings = {each.text for each in document.paragraphs if each.style.name == "Heading 1"}
    assert {"Data", "Estimates", "Substitutions", "Diagnostics", "Methods"} <= headings
    assert str(result.accounting) in "".join(each.text for each in document.paragraphs)


def test_names_stay_text(report):
    document = docx.Document(report[1])
    assert [row[1] for row in table_headed(document, "From")[1:]] == SHOWN
    fields = document.element.xpath("//w:fldSimple/@w:instr | //w:instrText/text()")
    assert set(fields) == {r"SEQ Table \* ARABIC", r"SEQ Figure \* ARABIC"}


@pytest.mark.skipif(not shutil.which("lowriter"), reason="LibreOffice Writer is not installed")
def test_libreoffice_reads_it(report, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["lowriter", profile, "--headless", "--convert-to", "html", "--outdir", tmp_path]
    subprocess.run([*command, report[1]], check=True, capture_output=True)
    page = BeautifulSoup((tmp_path / "paper.html").read_text("utf-8"), "html.parser")
    assert len(page.select("table")) == len(docx.Document(report[1]).tables)
    texts = {" ".join(cell.get_text().split()) for cell in page.select("td")}
    assert set(SHOWN) <= texts
    assert "Table 3." in " ".join(page.get_text().split())


def test_a_compositional_response_has_a_report(tmp_path):
    suggested = cw.datasets.info("regions").suggested_compositions
    result = cw.fit_compositions(cw.datasets.load("regions"), **suggested)
    document = docx.Document(result.export(tmp_path / "paper.docx", rows=True))
    shown = table_headed(document, "Estimate")[1][1].replace("−", "-")
    assert float(shown) == pytest.approx(result.coefficients["estimate"].iloc[0], abs=5e-4)
    assert len(table_headed(document, "Row")) == result.n + 1
    assert len(document.inline_shapes) >= 3


def test_a_wide_table_turns_its_page_and_a_huge_one_is_refused(report, tmp_path):
    path = tmp_path / "wide.docx"
    [section] = docx.Document(cw.side_by_side([report[0]] * 7).export(path)).sections
    assert section.page_width > section.page_height
    with pytest.raises(cw.CodaError, match="too large for Word"):
        cw.side_by_side([report[0]] * 63).export(path)
    with pytest.raises(cw.CodaError, match="also= takes"):
        report[0].export(path, also=pd.DataFrame())


@settings(max_examples=200, derandomize=True)
@given(st.text(st.characters()))
def test_any_text_fits_in_xml_at_its_length(text):
    node = etree.Element("t")
    node.text = xml_text(text)
    assert len(etree.fromstring(etree.tostring(node)).text or "") == len(text)


def turned(document):
    return [section.page_width > section.page_height for section in document.sections]


def test_odds_ratios_and_long_names_turn_no_page(tmp_path):
    parts = [f"{food} (g per day, food frequency questionnaire)" for food in "ABCDEFGH"]
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.lognormal(size=(200, 8)), columns=parts)
    result = cw.fit(data.assign(ill=random.random(200) < 0.4), parts, "ill")
    assert turned(docx.Document(result.export(tmp_path / "paper.docx"))) == [False]


def test_the_rest_of_a_section_fills_a_turned_page(report, tmp_path):
    narrow, wide = (cw.side_by_side([report[0]] * count) for count in (2, 8))
    document = docx.Document(report[0].export(tmp_path / "paper.docx", also=[wide, narrow, wide]))
    assert turned(document) == [False, True, False]
