"""The numbers in a chart's own data are those of the tables and of `predict`."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.models.effects.cases import forest
from tests.models.terms.cases import fitted

BOUNDS = ["estimate", "ci_low", "ci_high"]


def drawn(chart, *columns):
    """The chart's dataset that has these columns."""
    tables = map(pd.DataFrame, chart.to_dict()["datasets"].values())
    return next(table for table in tables if set(columns) <= set(table))


def own_terms(result):
    return result.coefficients.filter(regex=r"^([a-z]{2,}:)?(y\d+|t)$", axis=0)


def assert_same(rows, table, columns=BOUNDS):
    assert rows[columns].to_numpy(float) == pytest.approx(table[columns].to_numpy(float), rel=1e-6)


@pytest.mark.parametrize("shape", ["several", "curved", "spline"])
def test_the_forest_shows_every_balance_and_total(shape):
    result = fitted(shape)
    table = own_terms(result)
    assert_same(drawn(result.plot_coefficients(), "estimate"), table)


def test_each_group_stands_beside_the_others():
    result = fitted("by_group")
    rows = drawn(result.plot_coefficients(), "group")
    assert rows.group.tolist() == ["clay", "sand"] * 5
    for group in ("clay", "sand"):
        alone = result.refit(references={"soil": group})
        assert_same(rows[rows.group == group], own_terms(alone))


@pytest.mark.parametrize("view", ["log_contrast", "pivot"])
def test_the_parts_of_both_compositions_are_drawn(view):
    result = fitted("several", "logit")
    rows = drawn(result.plot_coefficients(view), "estimate").set_index("label")
    table = result.per_part(view)
    assert_same(rows.loc[table.index], table)


def test_effects_are_drawn_as_ratios():
    result = fitted("several", "poisson")
    assert_same(drawn(result.plot_coefficients("effects"), "estimate"), result.effects())


def test_each_row_is_drawn_at_its_influence():
    result = fitted("everything")
    rows = drawn(result.plot_influence(), "x", "y")
    assert sorted(rows.y) == pytest.approx(sorted(result.influence().cooks_distance), rel=1e-5)
    assert len(rows) == len(forest())


def test_a_curved_line_follows_the_predictions():
    result = fitted("curved")
    rows, start = drawn(result.plot_reallocation("oak", "ash"), "low"), result.typical_row()
    moved = pd.DataFrame([start] * len(rows))
    moved = moved.assign(oak=moved.oak + rows.x, ash=moved.ash - rows.x)
    change = result.predict(moved).estimate - result.predict(start).estimate.iloc[0]
    assert rows.y.tolist() == pytest.approx(change.tolist(), abs=1e-6)


def test_a_curved_surface_is_shaded_by_the_predictions():
    parts, data = ["oak", "ash", "elm"], forest()
    result = cw.fit(data, parts, "height", curved=True, total=None)
    chart = result.plot_ternary(centred=False)
    points, cells = drawn(chart, "name", "shade"), drawn(chart, "up", "shade")
    # The rows' own places tell which shares a place stands for.
    shares = data[parts].div(data[parts].sum(axis=1), axis=0)
    to_shares = np.linalg.lstsq(points[["x", "y"]].assign(one=1), shares)[0]
    at_cells = pd.DataFrame(cells[["x", "y"]].assign(one=1).to_numpy() @ to_shares, columns=parts)
    assert cells.shade.tolist() == pytest.approx(result.predict(at_cells).estimate, abs=0.01)


def test_partial_residuals_of_a_curved_model_keep_the_bend():
    data = forest()
    ratio = np.log(data.oak / data.ash) / np.sqrt(2)
    data["height"] = 3 * (ratio - ratio.mean()) ** 2 + 0.01 * data.height
    table = cw.fit(data, ["oak", "ash"], "height", curved=True).partial_residuals("y1")
    assert table.partial_residual.tolist() == pytest.approx(data.height.tolist(), abs=0.06)
