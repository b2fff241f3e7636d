import ast
import csv
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.export.escaping import python_literal
from coda_widgets.export.rendering import _folded

from .analyses import COMPOSITIONS, PARTS, REGRESSIONS, analysis, fit, table
from .running import assert_python_agrees, assert_r_agrees, run_in_r

NAMES = [*REGRESSIONS, *COMPOSITIONS]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_python_script_gives_the_same_numbers(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = analysis(name)
    text = result.export("analysis.py").read_text("utf-8")
    assert_python_agrees(result, "analysis.py")
    imported = {
        getattr(node, "module", None) or node.names[0].name
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    packages = {each.split(".")[0] for each in imported} - {"sys"}
    assert packages <= {"numpy", "pandas", "scipy", "statsmodels"}


@pytest.fixture(scope="module")
def from_r(tmp_path_factory, request):
    selected = [item for item in request.session.items if "from_r" in item.fixturenames]
    names = [item.callspec.params["name"] for item in selected if item.path == request.path]
    return run_in_r({name: analysis(name) for name in names}, tmp_path_factory.mktemp("r"))


@pytest.mark.parametrize("name", NAMES)
def test_r_script_gives_the_same_numbers(name, from_r):
    assert_r_agrees(analysis(name), from_r[name])


def test_a_script_can_read_the_users_own_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = table().assign(code=lambda d: d["code"].where(d["a"] > 10))
    data.to_csv("mine.csv", na_rep="NA")
    result = fit(data, response="sold", covariates=["code", "flag"], categorical=["code"])
    result.export("analysis.py", data="mine.csv")
    assert {file.name for file in tmp_path.iterdir()} == {"mine.csv", "analysis.py"}
    assert_python_agrees(result, "analysis.py")


@pytest.mark.parametrize("save", [{"sep": ";"}, {"float_format": "%.2f"}, {}])
def test_a_file_that_would_give_other_numbers_is_refused(save, tmp_path):
    table().to_csv(tmp_path / "mine.csv", **save)  # 'region' has a stray spelling, ' North '
    with pytest.raises(cw.CodaError, match="does not give the values of"):
        fit().to_r(data=tmp_path / "mine.csv")


def test_a_script_stops_on_other_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("analysis.py").write_text(fit(covariates=[]).to_python("later.csv"), "utf-8")
    table().head(100).to_csv("later.csv")
    with pytest.raises(AssertionError, match="not the rows"):
        runpy.run_path("analysis.py")


def test_a_plain_analysis_has_a_short_script():
    result = cw.fit(table().dropna(), PARTS, "score")
    assert len(result.to_python().splitlines()) < 80
    assert len(result.to_r().splitlines()) < 70


def test_too_many_cases_are_refused():
    result = fit(table().assign(count=10**7), frequencies="count")
    with pytest.raises(cw.CodaError, match="gives each case a row"):
        result.to_python()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(st.sampled_from(', "\\#\n+é\u2028') | st.characters()), max_size=40))
def test_any_names_survive_quoting_and_folding(names):
    assert ast.literal_eval(_folded(python_literal(names) + "  # a, b")) == names


def test_the_clean_copy_keeps_every_digit_gap_and_level(tmp_path):
    data = table().assign(region=lambda d: d["region"].replace({"south": 'a "b", c'}))
    fit(data).export(tmp_path / "analysis.R")
    with open(tmp_path / "analysis.R.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    np.testing.assert_array_equal([float(row["b"] or "nan") for row in rows], data["b"])
    assert {row["region"] for row in rows} == {"north", "NA", 'a "b", c', ""}
