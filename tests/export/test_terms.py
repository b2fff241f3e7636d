"""Exports of models with several compositions, a moderator, a curve or transforms."""

import io
import re
from functools import cache
from html import unescape

import numpy as np
import openpyxl
import pandas as pd
import pytest

import coda_widgets as cw

from .analyses import table

SEVERAL = {"parts": {"food": ["a", "b", "c"], "drink": ["e", "f"]}}
SEVERAL["total"] = {"food": "sum", "drink": None}
TRANSFORMS = {"covariates": ["income", "hours"], "transforms": {"income": "log", "hours": "spline"}}
MODELS = {
    "several": SEVERAL,
    "by level": {"by": "region"},
    "by number": {"by": "hours"},
    "curved": {"curved": True},
    "transforms": TRANSFORMS,
    "all": SEVERAL | TRANSFORMS | {"by": "flag", "curved": True},
}


@cache
def fitted(name):
    return cw.fit(table(), **{"parts": ["a", "b", "c"], "response": "score"} | MODELS[name])


def csv(result, name):
    return pd.read_csv(io.StringIO(result.to_csv(name)), keep_default_na=False)


@pytest.mark.parametrize("name", MODELS)
def test_tables_hold_every_coefficient_and_test(name, tmp_path):
    result = fitted(name)
    coefficients, tests = csv(result, "coefficients"), csv(result, "tests")
    assert np.allclose(coefficients["Estimate"], np.roll(result.coefficients["estimate"], -1))
    assert coefficients["Term"].is_unique
    assert np.allclose(tests["p-value"], result.tests["p_value"])
    assert tests["Question"].tolist() == result.answers()["question"].tolist()
    sheets = openpyxl.load_workbook(result.export(tmp_path / "tables.xlsx")).sheetnames
    assert ("Groups" in sheets) == ("by" in MODELS[name])
    assert (
        result.to_latex().count(r"\caption") == result.to_markdown().count("Note.") == len(sheets)
    )


@pytest.mark.parametrize("name", ["by level", "by number", "all"])
def test_the_slopes_of_each_group_are_a_table(name):
    result = fitted(name)
    expected = result.by_group()
    if name == "by number":
        expected = expected.sort_index(level=0, sort_remaining=False)
    found = csv(result, "groups")
    assert np.allclose(found[["Estimate", "Std. error"]], expected[["estimate", "std_error"]])


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("several", ["The partition of drink", "size of food is measured by the sum", "drink:y1"]),
        ("by level", ["Does it depend on region?", "slopes for each level of region"]),
        ("by number", ["multiplied by hours, centred at its mean"]),
        ("curved", ["Does the effect curve?", "and the curvature were tested"]),
        ("transforms", ["income entered as its natural logarithm", "hours entered as a natural"]),
        ("all", ["No total of drink", "the moderation and the curvature were tested"]),
    ],
)
def test_the_report_tells_of_each_kind_of_term(name, phrases):
    report = unescape(re.sub(r"<script.*?</script>", "", fitted(name).to_html(), flags=re.DOTALL))
    assert [phrase for phrase in phrases if phrase not in report] == []


def test_an_export_is_of_the_whole_model_whatever_is_in_focus():
    result = fitted("all")
    focused = result.of("drink").at(True)
    assert focused.to_markdown() == result.to_markdown()
    assert focused.with_coordinates().equals(result.with_coordinates())


def test_each_composition_has_its_coordinates_and_its_chart(tmp_path):
    result = fitted("several")
    added = result.with_coordinates()
    assert list(added)[-5:] == ["food:y1", "food:y2", "food:t", "drink:y1", "row_status"]
    used = added[added["row_status"] == "used"]
    assert np.allclose(used["food:t"], np.log(used[["a", "b", "c"]].sum(axis=1)))
    assert np.allclose(used["drink:y1"], np.log(used["e"] / used["f"]) / np.sqrt(2))
    image = result.export(tmp_path / "chart.svg", chart="drink:partition").read_text()
    assert ">e<" in image
    assert ">a<" not in image


def test_a_note_says_why_a_row_is_unclear():
    result = fitted("by level")
    assert result.by_group().loc[("NA", "y2"), "verdict"] == "Unclear"
    assert "Unclear for y2: p = 0.031, but a robust" in csv(result, "coefficients")["Notes"][0]
    assert "Unclear for y2 where region is NA: p = 0.031" in csv(result, "groups")["Notes"][0]
