import io

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.models.simulated import simulated

PARTS = ["a", "b", "c"]


@pytest.fixture(scope="module")
def crude():
    return cw.fit(simulated(PARTS, "logit"), PARTS, "w", sbp=cw.SBP.pivot(PARTS))


def by_term(table):
    return {term: cells for term, *cells in table.for_page().rows}


def numbers_in(cell):
    words = cell.replace("−", "-").replace("to", "").translate(str.maketrans("", "", "()*?"))
    return [float(word) for word in words.split()]


def test_each_model_is_a_column_of_ratios(crude):
    adjusted = crude.refit(covariates=["age"])
    table = cw.side_by_side({"Crude": crude, "Adjusted": adjusted})
    assert "Odds ratios" in table.caption
    lines = by_term(table)
    for cell, result in zip(lines["b / c"], (crude, adjusted), strict=True):
        wanted = result.coefficients.loc["y2", ["estimate", "ci_low", "ci_high"]].astype(float)
        np.testing.assert_allclose(numbers_in(cell), np.exp(wanted), atol=0.005)
    assert lines["age"][0] == ""
    assert lines["AIC"] == [f"{x.comparison.loc['full', 'aic']:.1f}" for x in (crude, adjusted)]


def test_a_turned_balance_is_turned_back(crude):
    turned = crude.with_sbp(cw.SBP.pivot(["a", "c", "b"]))
    first, second = by_term(cw.side_by_side([crude, turned]))["b / c"]
    assert first == second


def test_models_that_differ_say_how(crude):
    table = cw.side_by_side([crude, crude.refit(response="age"), crude.refit(exclude=[0])])
    lines = by_term(table)
    assert lines["Measure"] == ["odds ratio", "coefficient", "odds ratio"]
    assert lines["Rows used"] == ["300", "300", "299"]
    assert "AIC" not in lines
    assert any(note.startswith("Model 3: 299 of 300 rows") for note in table.notes)


def test_spreadsheets_get_numbers_and_names_stay_text(crude, tmp_path):
    table = cw.side_by_side({"=1+1": crude})
    wanted = np.exp(crude.coefficients["estimate"][1:])
    sheet = pd.read_excel(table.export(tmp_path / "t.xlsx"), header=1, engine="openpyxl")[:3]
    text = pd.read_csv(table.export(tmp_path / "t.csv"))
    for found in (sheet, text, table.to_frame()):
        np.testing.assert_allclose(found["Ratio"], wanted)
    assert (sheet["Model"][0], text["Model"][0]) == ("=1+1", "'=1+1")
    with pytest.raises(cw.CodaError, match=r"End the file's name with '\.docx'"):
        table.export(tmp_path / "t.png")


@pytest.mark.parametrize("results", [[], {"one": 1}, "crude"])
def test_anything_but_results_is_refused(results):
    with pytest.raises(cw.CodaError, match="result"):
        cw.side_by_side(results)


@pytest.mark.parametrize("table", ["coefficients", "groups"])
def test_exported_coefficients_come_with_their_ratios(crude, table):
    result = crude.refit(by="group")
    found = pd.read_csv(io.StringIO(result.to_csv(table)))
    effects = found[found["Term"] != "Intercept"]
    for ratio, log in {"": "Estimate", ", lower 95%": "Lower 95%"}.items():
        np.testing.assert_allclose(effects[f"Odds ratio{ratio}"], np.exp(effects[log]))
    assert "Odds ratio" in result.to_markdown(table)
    assert "Odds" not in result.refit(family="probit").to_markdown(table)
