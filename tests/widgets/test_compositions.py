import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw
from coda_widgets.charts.compositions.coefficients import coefficient_plot
from coda_widgets.charts.compositions.residuals import MOST_POINTS, fitted_plot
from tests.models.compositions.regions import ARGUMENTS, DATA, INVESTMENT, JOBS, OUTPUT, fit
from tests.strategies import amounts
from tests.widgets.page import Page
from tests.widgets.test_builder import ask


@pytest.fixture
def app():
    explorer = cw.explore_compositions(DATA, **ARGUMENTS)
    yield explorer
    explorer.close()


def test_a_builder_edits_its_own_composition_without_a_refit(app):
    app.model, app.editing = "matrix", "jobs"
    solution, builder = app.result.solution, app.builder
    app.editing = None
    builder.sbp = cw.SBP.pivot(JOBS[::-1])
    assert app.sbps == {"jobs": cw.SBP.pivot(JOBS[::-1])}
    assert app.predictors["jobs"] == tuple(JOBS)
    assert app.result.solution is solution
    app.undo()
    assert builder.sbp == cw.SBP.default(JOBS)


def test_taking_a_part_out_keeps_the_choices_and_offers_the_matrix_model(app):
    app.editing = "jobs"
    app.builder.sbp = cw.SBP(JOBS[:2])
    assert app.stale
    assert "'jobs' has 2" in app.error
    Page(app).click("Use the matrix model")
    expected = fit(model="matrix", predictors={"jobs": JOBS[:2], "investment": INVESTMENT})
    assert app.result.r2 == pytest.approx(expected.r2)


def test_a_total_or_covariate_brings_the_matrix_model(app):
    app.covariates = ["coast"]
    app.total_selector.total = "sum"
    assert (app.model, app.response_total) == ("matrix", "sum")
    assert app.result.r2_total is not None


def test_renaming_or_removing_a_predictor_takes_its_settings_along(app):
    app.update(totals={"jobs": "sum"}, sbps={"jobs": cw.SBP.pivot(JOBS)})
    app.editing = "jobs"
    old = app.builder
    page = Page(app)
    page.open("Edit")
    page.choose("Name", "work")
    assert list(app.result.tests.index) == ["work", "work:t", "investment"]
    assert app.builder.sbp == cw.SBP.pivot(JOBS)
    assert app.builder is old
    page.click("Remove work")
    assert (list(app.predictors), app.totals, app.edited) == (["investment"], {}, "")


def test_a_model_can_be_chosen_from_the_data_alone():
    app = cw.explore_compositions(DATA[[*OUTPUT, *JOBS[::-1]]])
    Page(app).click("Explain output")
    Page(app).click("Explain by jobs")
    assert app.result.r2 == pytest.approx(fit(predictors={"jobs": JOBS}).r2)
    page = Page(app)
    page.open("Add predictor")
    assert "error" not in page.click("Choose its columns…")
    assert (app.editing, app.builder.sbp) == ("predictor", None)
    assert "needs at least two parts" in page.text
    app.close()


@pytest.mark.parametrize(("parts", "model"), [(2, "scalar"), (30, "scalar"), (70, "matrix")])
def test_every_view_draws_at_any_size(parts, model):
    data = pd.DataFrame(amounts(0, 400, 2 * parts))
    app = cw.explore_compositions(data, range(parts), {"x": range(parts, 2 * parts)}, model=model)
    for view in (view for view in app.views if view.applies(app.result)):
        app.view = view.title
        assert any(block.kind in ("chart", "select") for block in Page(app).blocks())
        assert not any(block.props.get("tone") == "error" for block in Page(app).blocks())
        assert len(json.dumps(app.get_state(), default=str)) < 900_000
    app.close()


def test_the_heat_map_holds_the_slopes():
    result = fit(model="matrix", covariates=["coast"])
    rows = coefficient_plot(result).tables["rows"]
    assert_allclose(np.reshape(rows["estimate"], (5, 2)), result.slopes[1:], rtol=1e-8)
    assert rows["term"][2] == "jobs y2: farming / industry"


def test_a_long_table_is_thinned_but_keeps_its_worst_row():
    data = pd.concat([DATA] * 5, ignore_index=True)
    data.loc[777, OUTPUT[0]] *= 500
    rows = fitted_plot(fit(data)).tables["rows"]
    assert len(set(rows["row"])) == MOST_POINTS
    assert "row 777" in rows["row"]


def unlike_names(**arguments):
    table = pd.DataFrame(amounts(3, 40, 9), columns=list("abcdpqrsx"))
    return cw.explore_compositions(table, list("abcd"), {"u": list("qspr")}, **arguments)


def pairs(app):
    return dict(zip(app.response, app.predictors["u"], strict=True))


def toggle(app, editing, part, by):
    """Takes a part out or puts it in, by its tick or in the builder."""
    app.editing = editing
    is_out = part not in app.builder.parts
    if by == "tick":
        Page(app).choose("Parts", part, on=is_out)
    else:
        assert "error" not in ask(app.builder, "add" if is_out else "remove", parts=[part])


@pytest.mark.parametrize("by", ["tick", "builder"])
@pytest.mark.parametrize("gestures", ["qq", "aa", "aqaq", "asas", "qsqs", "qxxq", "xqqx"])
def test_parts_that_leave_and_come_back_are_paired_as_before(by, gestures):
    app = unlike_names()
    before = pairs(app), app.result.r2
    for part in gestures:
        toggle(app, None if part in "abcd" else "u", part, by)
    assert (pairs(app), app.result.r2) == before


@pytest.mark.parametrize("away", ["q", "a", "as", "qs"])
def test_parts_left_in_the_tray_find_their_pairs_in_a_later_session(away, tmp_path):
    sessions = (unlike_names(state=tmp_path / "pairs.json") for _ in range(2))
    for app in sessions:
        for part in away:
            toggle(app, None if part in "abcd" else "u", part, "builder")
    assert pairs(app) == dict(zip("abcd", "qspr", strict=True))


@pytest.mark.parametrize("gestures", ["qx", "xq"])
def test_a_part_that_replaces_another_takes_its_mate(gestures):
    app = unlike_names()
    for part in gestures:
        toggle(app, "u", part, "builder")
    assert pairs(app) == dict(zip("abcd", "xspr", strict=True))


def test_a_pairing_chosen_on_screen_is_the_one_remembered_and_moves_no_balance():
    app = unlike_names(view="Pairing", editing="u")
    partition = app.builder.sbp
    Page(app).choose("a ↔", "r")
    assert app.builder.sbp == partition
    for _ in range(2):
        toggle(app, "u", "r", "builder")
    assert pairs(app) == dict(zip("abcd", "rspq", strict=True))


@pytest.mark.parametrize("subset", [("q",), ("q", "r")])
def test_a_part_that_comes_back_rejoins_the_subset_total(subset):
    app = unlike_names(model="matrix", totals={"u": subset})
    for _ in range(2):
        toggle(app, "u", "q", "builder")
    assert app.totals == {"u": subset}


@pytest.mark.parametrize("remainder", [0, 1.5])
def test_percentages_are_given_no_total(remainder):
    table = pd.DataFrame(amounts(3, 60, 6), columns=list("abcpqr"))
    whole = 100 - remainder * np.random.default_rng(0).random(60)
    table[list("pqr")] = table[list("pqr")].mul(whole / table[list("pqr")].sum(axis=1), axis=0)
    app = cw.explore_compositions(table, list("abc"), {"u": list("pqr")}, model="matrix")
    assert "error" not in Page(app.total_selector).choose("Total", "Sum")
    app.editing = "u"
    assert "closed" in Page(app.total_selector).choose("Total", "Geometric")["error"]
    app.totals = {"u": "auto"}
    assert app.total_selector.kind == "none"
    assert list(app.result.tests.index) == ["u"]
