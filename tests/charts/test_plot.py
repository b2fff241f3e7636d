import json
import re
from collections import Counter
from functools import reduce
from operator import and_, or_

import altair as alt
import numpy as np
import pytest
import vl_convert

import coda_widgets as cw
from coda_widgets.charts.coefficients import coefficient_plot
from coda_widgets.charts.nested import model_fit_plot, nested_tests_plot
from coda_widgets.charts.plot import plain

HOSTILE = "a\\\"' + alert(1) + '.[0]"


@pytest.fixture(scope="module")
def result():
    data = cw.datasets.load("concrete").rename(columns={"water": HOSTILE, "strength": "$y$"})
    return cw.fit(data, ["binder", HOSTILE, "fine_aggregate"], "$y$")


@pytest.mark.parametrize("make", [coefficient_plot, nested_tests_plot, model_fit_plot])
def test_a_plot_is_a_valid_altair_chart_that_holds_its_rows(make, result, tmp_path):
    plot = make(result)
    chart = plot.chart()
    assert isinstance(chart, alt.LayerChart)
    chart.save(tmp_path / "chart.json")
    saved = json.loads((tmp_path / "chart.json").read_text())
    (rows,) = saved["datasets"].values()
    assert [row["key"] for row in rows] == list(plot.rows["key"])
    assert "alert" not in plot.template.json
    assert make(result.refit(total="sum")).template is plot.template


def test_combined_charts_are_valid_and_still_display_offline(result):
    both = coefficient_plot(result).chart() | model_fit_plot(result).chart()
    assert len(both.to_dict()["datasets"]) == 2
    assert "application/vnd.jupyter.widget-view+json" in both._repr_mimebundle_()[0]


def drawn(chart):
    """How often each text and each colour occurs in the picture."""
    picture = vl_convert.vegalite_to_svg(chart.to_dict())
    # A combination has no brush, and only one white background.
    picture = re.sub(r'<g class="[^"]*brush.*?</g>', "", picture)
    return Counter(re.findall(r'>[^<>]+</text>|(?:fill|stroke)="#(?!ffffff)\w+"', picture))


@pytest.mark.parametrize("combine", [or_, and_])
@pytest.mark.parametrize(
    "names",
    [
        ("calibration", "influence", "partial_residuals"),
        ("effect_curves", "reallocation", "substitutions"),
        ("biplot", "ternary", "coefficients"),
        ("pairwise", "variation", "totals"),
        ("dendrogram", "diagnostics"),
    ],
)
def test_combined_charts_draw_what_each_draws_alone(names, combine):
    concrete = cw.datasets.load("concrete").head(60)
    result = cw.fit(concrete, ["binder", "water", "fine_aggregate"], "strength")
    charts = [getattr(result, f"plot_{name}")() for name in names]
    assert drawn(reduce(combine, charts)) == sum(map(drawn, charts), Counter())


def test_a_combined_chart_keeps_the_users_own_selection(result):
    own = alt.Chart(alt.InlineData(values=[{"x": 1}])).mark_point().encode(x="x:Q")
    both = result.plot_influence() | own.add_params(alt.selection_point(name="mine"))
    assert "mine" in [each["name"] for each in both.to_dict()["params"]]
    assert drawn(both)


def test_rows_become_strict_json():
    column = plain(np.array([np.nan, np.inf, 1 / 3]))
    assert json.dumps([*column, *plain([np.int64(2), "x"])]) == '[null, null, 0.333333333, 2, "x"]'


def test_scheffe_switches_the_p_values_of_balances_only():
    data = cw.datasets.load("red_wine").head(25)
    result = cw.fit(data, ["chlorides", "sulphates", "residual_sugar", "density"], "alcohol")
    table = result.coefficients.drop("intercept")
    shown = [text.rstrip(" ?") for text in coefficient_plot(result.as_explored()).rows["p_text"]]
    expected = table.p_scheffe.fillna(table.p_value)
    assert shown == ["< 0.001" if p < 0.001 else f"{p:.3f}" for p in expected]
    assert shown != coefficient_plot(result).rows["p_text"]
