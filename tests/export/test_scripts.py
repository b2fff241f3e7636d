import ast
import csv
import json
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.export.escaping import python_literal
from coda_widgets.export.rendering import _folded

from .analyses import COMPOSITIONS, PARTS, REGRESSIONS, analysis, fit, table

NAMES = [*REGRESSIONS, *COMPOSITIONS]


def coefficients_of(result):
    return pd.concat([result.coefficients, getattr(result, "thresholds", None)])


def assert_same(result, coefficients, tests, measures):
    textbook, wanted = result.refit(inference="textbook"), coefficients_of(result)
    ordinal = getattr(result, "family", "").startswith("ordered")
    rests_on_errors = 1e-4 if ordinal else 1e-6
    np.testing.assert_allclose(coefficients["estimate"], wanted["estimate"], 1e-6)
    np.testing.assert_allclose(coefficients["std_error"], wanted["std_error"], rests_on_errors)
    is_cr2 = isinstance(result, cw.Result) and result.nested.errors.is_cr2
    is_repeated = is_cr2 and (result.main.method.name, result.family) == ("CR2", "gaussian")
    if hasattr(result, "q2") and result.is_calibrated and result.problem.sampling.has_cr2:
        is_cr2, is_repeated = True, "jackknife" not in " ".join(result.tests["kind"])
    if not is_cr2 or is_repeated:
        wanted = wanted if is_cr2 else coefficients_of(textbook)
        searched = isinstance(result, cw.Result) and wanted["p_scheffe"].notna().any()
        for column in ["p_value", "p_scheffe"] if searched and not is_cr2 else ["p_value"]:
            np.testing.assert_allclose(coefficients[column], wanted[column], atol=rests_on_errors)
        for column in ("ci_low", "ci_high"):
            gap = np.abs(coefficients[column].to_numpy() - wanted[column]) / wanted["std_error"]
            assert gap.max() < 10 * rests_on_errors
    if getattr(result, "model", None) != "scalar":
        wanted = textbook.tests.dropna(subset="p_value")
        tolerance = rests_on_errors if set(wanted["kind"]) == {"Wald"} else 1e-6
        np.testing.assert_allclose(tests["statistic"], wanted["statistic"], tolerance)
        np.testing.assert_allclose(tests["p_value"], wanted["p_value"], atol=tolerance)
        assert tests["df"].tolist() == wanted["df"].tolist()
    if hasattr(result, "q2"):
        assert measures == pytest.approx({"r2": result.r2, "q2": result.q2}, rel=1e-6)


def assert_python_agrees(result, script):
    scope = runpy.run_path(script)
    assert_same(result, scope["coefficients"], scope.get("tests"), scope["fit"])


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
    assert {each.split(".")[0] for each in imported} <= {"numpy", "pandas", "scipy", "statsmodels"}


@pytest.fixture(scope="module")
def from_r(tmp_path_factory, request):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    folder = tmp_path_factory.mktemp("r")
    selected = [item for item in request.session.items if "from_r" in item.fixturenames]
    for name in (item.callspec.params["name"] for item in selected):
        analysis(name).export(folder / f"{name}.R")
    subprocess.run(["Rscript", Path(__file__).with_name("run_scripts.R")], cwd=folder, check=True)
    return json.loads((folder / "found.json").read_text("utf-8"))


@pytest.mark.parametrize("name", NAMES)
def test_r_script_gives_the_same_numbers(name, from_r):
    found = from_r[f"{name}.R"]
    assert not found["problems"]
    coefficients = pd.DataFrame(found["coefficients"], found["terms"])
    thresholds_last = np.argsort(["|" in term for term in found["terms"]], kind="stable")
    tests = pd.DataFrame(found["tests"])
    assert_same(analysis(name), coefficients.iloc[thresholds_last], tests, found["fit"])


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
