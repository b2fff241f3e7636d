"""Runs exported scripts, and compares what they find with the analysis."""

import json
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw


def coefficients_of(result):
    return pd.concat([result.coefficients, getattr(result, "thresholds", None)])


def assert_same(result, coefficients, tests, measures):
    textbook, wanted = result.refit(inference="textbook"), coefficients_of(result)
    np.testing.assert_allclose(coefficients["estimate"], wanted["estimate"], 1e-6)
    np.testing.assert_allclose(coefficients["std_error"], wanted["std_error"], 1e-6)
    is_cr2 = isinstance(result, cw.Result) and result.nested.errors.is_cr2
    is_repeated = is_cr2 and (result.main.method.name, result.family) == ("CR2", "gaussian")
    if hasattr(result, "q2") and result.is_calibrated and result.problem.sampling.has_cr2:
        is_cr2, is_repeated = True, "jackknife" not in " ".join(result.tests["kind"])
    if not is_cr2 or is_repeated:
        wanted = wanted if is_cr2 else coefficients_of(textbook)
        searched = isinstance(result, cw.Result) and wanted["p_scheffe"].notna().any()
        for column in ["p_value", "p_scheffe"] if searched and not is_cr2 else ["p_value"]:
            np.testing.assert_allclose(coefficients[column], wanted[column], atol=1e-6)
        for column in ("ci_low", "ci_high"):
            gap = np.abs(coefficients[column].to_numpy() - wanted[column]) / wanted["std_error"]
            assert gap.max() < 1e-5
    if getattr(result, "model", None) != "scalar":
        wanted = textbook.tests.dropna(subset="p_value")
        np.testing.assert_allclose(tests["statistic"], wanted["statistic"], 1e-6)
        np.testing.assert_allclose(tests["p_value"], wanted["p_value"], atol=1e-6)
        assert tests["df"].tolist() == wanted["df"].tolist()
    if hasattr(result, "q2"):
        assert measures == pytest.approx({"r2": result.r2, "q2": result.q2}, rel=1e-6)


def assert_python_agrees(result, script):
    scope = runpy.run_path(script)
    assert_same(result, scope["coefficients"], scope.get("tests"), scope["fit"])


def run_in_r(results, folder):
    """What each result's R script leaves, by the same names."""
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    for name, result in results.items():
        result.export(folder / f"{name}.R")
    subprocess.run(["Rscript", Path(__file__).with_name("run_scripts.R")], cwd=folder, check=True)
    found = json.loads((folder / "found.json").read_text("utf-8"))
    return {name: found[f"{name}.R"] for name in results}


def assert_r_agrees(result, found):
    assert not found["problems"]
    coefficients = pd.DataFrame(found["coefficients"], found["terms"])
    thresholds_last = np.argsort(["|" in term for term in found["terms"]], kind="stable")
    tests = pd.DataFrame(found["tests"])
    assert_same(result, coefficients.iloc[thresholds_last], tests, found["fit"])
