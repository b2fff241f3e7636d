"""`explored` reaches the bounds, the tests and every export."""

import numpy as np
import openpyxl
import pytest
from scipy import stats

import coda_widgets as cw
from benchmarks.rates import studies

ROWS, TRIED, KEPT = 100, [f"x{j}" for j in range(12)], ["x0", "x1", "x2"]


@pytest.fixture(scope="module")
def data():
    """An effect that is clear among three parts, but not as the best of twelve."""
    draw = studies.following_ratio(studies.lognormal(ROWS, 12), studies.normal, 0.4)
    return draw(np.random.default_rng(0)).table


@pytest.fixture(scope="module")
def searched(data):
    return cw.fit(data, KEPT, "y", explored=TRIED)


def test_bounds_and_tests_have_the_dimension_of_all_parts_tried(data, searched):
    plain, df = cw.fit(data, KEPT, "y"), ROWS - 4
    balances = searched.coefficients.loc[["y1", "y2"]]
    margin = np.sqrt(11 * stats.f.ppf(0.95, 11, df)) * balances["std_error"]
    np.testing.assert_allclose(balances["scheffe_high"], balances["estimate"] + margin)
    for test, dimensions in {"composition": 11, "global": 12}.items():
        chi_square = plain.tests["statistic"][test] * plain.tests["df"][test]
        expected = stats.f.sf(chi_square / dimensions, dimensions, df)
        assert searched.tests["p_value"][test] == pytest.approx(expected)
    for result, verdicts in (plain, {"Yes"}), (searched, set()):
        assert {result.answers()["answer"]["composition"]} & {"Yes"} == verdicts
        assert set(result.meaning()["verdict"]) & {"Yes"} == verdicts


@pytest.mark.parametrize("ending", ["html", "md", "tex", "csv", "xlsx", "py", "R"])
def test_every_export_says_that_a_search_was_counted(searched, ending, tmp_path):
    path = searched.export(tmp_path / f"analysis.{ending}")
    if ending == "xlsx":
        text = str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    else:
        text = path.read_text("utf-8")
    assert ("search counted" if ending in ("py", "R") else "12 parts") in text


def test_an_explorer_remembers_the_parts_until_told_to_forget(data, searched):
    app = cw.explore(data, TRIED, "y")
    app.parts = KEPT
    assert set(app.result.spec.explored) == set(TRIED)
    np.testing.assert_allclose(app.result.tests["p_value"], searched.tests["p_value"])
    app.explored = False
    assert app.result.answers()["answer"]["composition"] == "Yes"
    app.undo()
    assert app.result.answers()["answer"]["composition"] == "No clear evidence"
