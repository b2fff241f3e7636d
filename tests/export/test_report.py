import json
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.widgets.page import Page

from .analyses import analysis

PARTS = ["binder", "water", "fine_aggregate"]


def readable(report):
    """The report without the chart library."""
    return re.sub(r'<script type="application/json" id=.*?</script>', "", report)


@pytest.mark.parametrize(
    "name", ["gaussian-all", "negbin-sum", "ordered_logit-survey", "lrem-open", "scalar"]
)
def test_a_report_has_its_sections_and_needs_nothing_else(name):
    result = analysis(name)
    report = readable(result.to_html())
    assert {"Data", "Estimates", "What they mean", "Methods"} <= set(
        re.findall("<h2>(.*?)</h2>", report)
    )
    assert str(result.accounting) in unescape(report)
    assert not re.search(r"(src|href)=\"(?!data:)|url\(", report)
    charts = re.findall('<script type="application/json">(.*?)</script>', report)
    assert len(charts) >= 3
    assert all("url" not in json.loads(chart).get("data", {}) for chart in charts)


def test_rows_are_in_the_report_only_when_asked_for():
    data = cw.datasets.load("concrete").head(120)
    data.index = [f"patient{number}" for number in range(len(data))]
    data["strength"] += np.random.default_rng(0).random(len(data))
    data.iloc[5, data.columns.get_loc("water")] = np.nan
    data.iloc[6, data.columns.get_loc("binder")] = 0
    data.iloc[7, data.columns.get_loc("strength")] = 987.654
    result = cw.fit(data, PARTS, "strength", zeros="drop", exclude=[9])
    summary, full = readable(result.to_html()), readable(result.to_html(rows=True))
    for private in ("patient", "987.65"):
        assert private not in summary
        assert private in full


@pytest.mark.parametrize(("suffix", "mark"), [(".svg", b"All 1,030 rows"), (".png", b"\x89PNG")])
def test_charts_are_saved_as_images(tmp_path, suffix, mark):
    result = cw.fit(cw.datasets.load("concrete"), PARTS, "strength")
    assert mark in result.export(tmp_path / f"chart{suffix}", chart="partition").read_bytes()
    with pytest.raises(cw.CodaError, match="Did you mean 'tests'"):
        result.export(tmp_path / f"chart{suffix}", chart="test")


def test_the_row_behind_an_unclear_answer_is_named_on_screen_but_not_in_a_report():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(np.exp(rng.normal(size=(40, 3))), columns=["a", "b", "c"])
    data = data.assign(y=rng.normal(size=40))
    data.loc[3, ["a", "y"]] = 1e7, 30
    result = cw.fit(data.rename(index="patient{}".format), ["a", "b", "c"], "y")
    assert "patient" not in result.to_html()
    assert result.verdict("global").doubt.culprit == "row patient3"
    assert "It is row patient3." in Page(cw.explore(result.fitter.table, result.parts, "y")).text
