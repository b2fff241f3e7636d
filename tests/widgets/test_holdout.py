"""Explore, then confirm: what is set aside, and what cannot be made to forget it."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.export.formats import coordinates_csv, files
from coda_widgets.interpret.confirmation import _outcome
from coda_widgets.widgets.views import MENUS, VIEWS
from tests.widgets.notebook import Notebook
from tests.widgets.page import Page

PARTS = ["a", "b", "c", "d"]


def simulated(seed=0, rows=100):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.lognormal(3, 1, (rows, 4)), columns=PARTS)
    return table.assign(
        y=np.log(table.a / table.c) + rng.normal(size=rows),
        site=rng.integers(0, 20, rows),
        sex=pd.Categorical(rng.choice(["f", "m"], rows)),
        smokes=rng.random(rows) < 0.5,
    )


DATA = simulated()


def explorer(table=DATA, **arguments):
    return cw.explore(table, PARTS, "y", **{"holdout": 0.3} | arguments)


def held(app):
    return app.data["a"].isna().to_numpy()


def is_spoiled(result):
    return any("already been explored" in caution.text for caution in result.cautions)


def assert_same_fit(result, wanted):
    pd.testing.assert_frame_equal(result.coefficients, wanted.coefficients)
    pd.testing.assert_frame_equal(result.tests, wanted.tests)


def test_each_side_is_an_ordinary_fit_to_its_own_rows():
    arguments = {"covariates": ["sex", "smokes"]}
    app = explorer(**arguments)
    assert held(app).sum() == 30
    assert_same_fit(app.result, cw.fit(DATA[~held(app)], PARTS, "y", **arguments))
    assert "30 set aside for confirmation" in str(app.result.accounting)

    app.parts = PARTS[:3]
    assert app.explored
    confirmed = app.confirm()
    assert_same_fit(confirmed, cw.fit(DATA[held(app)], response="y", sbp=app.sbp, **arguments))
    assert confirmed is app.confirmation
    assert not confirmed.cautions
    assert pickle.loads(pickle.dumps(confirmed)).notes == confirmed.notes


def everything_shown(app):
    page, shown = Page(app), []
    for menu in MENUS:
        page.open(menu)
    for view in VIEWS:
        app.view = view.title
        shown += [(block.kind, block.props) for block in page.blocks() if block.kind != "widget"]
    app.builder._suggest("principal")
    app.builder._suggest("guided")
    for name in ("report.html", "analysis.py", "analysis.R", "tables.md"):
        shown.append(files(app.result, name, **({"rows": True} if "html" in name else {})))
    return [*shown, coordinates_csv(app.result), repr(app.result), app.sbp, app.data.to_csv()]


def test_nothing_shown_or_exported_depends_on_the_held_rows():
    table = DATA.assign(a=DATA["a"].mask(DATA["a"] < 6, 0))
    arguments = {"covariates": ["sex"], "zeros": "multiplicative", "cluster": "site"}
    app = explorer(table, **arguments)
    rows = held(app)
    scrambled = table.assign(sex=table["sex"].cat.add_categories("x"))
    scrambled.loc[rows, [*PARTS, "y"]] = simulated(1).loc[rows, [*PARTS, "y"]] / 1000
    scrambled.loc[rows, "sex"] = "x"
    scrambled.loc[rows.argmax(), ["b", "c", "y"]] = -9999, np.nan, 1e9
    assert everything_shown(explorer(scrambled, **arguments)) == everything_shown(app)


@pytest.mark.parametrize("role", ["cluster", "random"])
def test_groups_are_set_aside_whole(role):
    rows = held(app := explorer(**{role: "site"}))
    assert not set(DATA["site"][rows]) & set(DATA["site"][~rows])
    assert abs(rows.sum() - 30) <= 5
    app.update(**{role: None})
    np.testing.assert_array_equal(held(app), rows)


def test_a_survey_with_two_clusters_to_a_stratum_loses_whole_strata():
    table = simulated(rows=240).assign(site=np.arange(240) % 2, stratum=np.arange(240) // 12)
    rows = held(app := explorer(table, cluster="site", strata="stratum"))
    assert not set(table["stratum"][rows]) & set(table["stratum"][~rows])
    assert app.confirm().n == 72


def test_a_row_keeps_its_side_when_the_table_is_sorted_or_filtered():
    app = explorer()
    names = set(DATA.index[held(app)])
    app.data = table = DATA.sort_values("y")[10:]
    assert set(table.index[held(app)]) == names & set(table.index)
    assert not is_spoiled(app.confirm())


def switched_off_and_on(app):
    app.holdout = None
    assert app.result.n == 100
    app.holdout = 0.3


def enlarged(app):
    app.holdout = 0.5


def shrunk_and_put_back(app):
    app.holdout = 0.2
    app.holdout = 0.3


def clustered(app):
    app.cluster = "site"
    assert not set(DATA["site"][held(app)]) & set(DATA["site"][~held(app)])


def clustered_and_undone(app):
    app.cluster = "site"
    app.undo()


def renumbered(app):
    app.data = DATA.sort_values("y", ignore_index=True)


def renumbered_in_other_units(app):
    app.data = DATA.assign(y=2 * DATA["y"]).sort_values("y", ignore_index=True)


CHANGES = [
    switched_off_and_on,
    enlarged,
    shrunk_and_put_back,
    clustered,
    clustered_and_undone,
    renumbered,
    renumbered_in_other_units,
]


@pytest.mark.parametrize("change", CHANGES)
def test_rows_that_were_seen_never_pass_for_unseen(change, tmp_path):
    app = explorer(state=tmp_path / "a.json")
    change(app)
    table = app.analysis.whole_table
    assert "already been explored" in Page(app).text
    assert is_spoiled(app.confirm())
    app.close()
    assert is_spoiled(cw.explore(table, state=tmp_path / "a.json").confirm())


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_washes_out_a_confirmation(change):
    app = explorer()
    app.confirm()
    change(app)
    assert app.confirmations == 1
    assert "run 1 time" in " ".join(app.result.notes)


def test_only_the_rows_that_were_seen_are_counted():
    app = explorer()
    app.holdout = 0.2
    assert not is_spoiled(app.confirm())
    app.holdout = 0.5
    assert "30 of the 50 rows set aside have already been explored" in Page(app).text


def test_undo_neither_shows_the_rows_nor_forgets_a_confirmation():
    app = cw.explore(DATA, PARTS)
    app.update(holdout=0.3, response="y")
    first = app.confirm()
    app.total = "sum"
    assert app.confirmation is None
    second = app.confirm()
    assert "2 different analyses" in second.cautions[0].text
    app.undo()
    assert_same_fit(app.confirmation, first)
    app.undo()
    assert (app.holdout, app.confirmations) == (0.3, 2)


def test_the_file_and_the_reports_record_it(tmp_path):
    app = explorer(state=(path := tmp_path / "a.json"))
    assert "No confirmation has been run" in app.result.to_html()
    app.confirm()
    confirmed = app.confirm()
    assert not confirmed.cautions
    assert "This is a confirmation" in confirmed.to_html()
    for result in (confirmed, app.result):
        assert "Confirmation has been run 2 times" in result.to_html()
    assert json.loads(path.read_text())["holdout"]["times_confirmed"] == 2
    assert "holdout=0.3" in app.call()
    app.close()

    for again in (lambda: explorer(state=path), lambda: cw.explore(DATA, state=path)):
        app = again()
        assert (app.holdout, app.confirmations, app.result.n) == (0.3, 2, 70)
        assert_same_fit(app.confirmation, confirmed)
        app.close()
    app = explorer(state=path, holdout=None)
    assert (app.result.n, app.confirmations) == (100, 2)
    assert "were once set aside" in app.result.to_html()


def test_an_older_copy_of_the_file_lowers_no_count(tmp_path):
    app = explorer(state=(path := tmp_path / "a.json"))
    before = path.read_text()
    app.confirm()
    path.write_text(before)
    app.reload()
    assert app.confirmations == 1
    assert json.loads(path.read_text())["holdout"]["times_confirmed"] == 1


def test_work_saved_before_there_were_holdouts_has_seen_every_row(tmp_path):
    cw.explore(DATA, PARTS, "y").save(path := tmp_path / "a.json")
    saved = json.loads(path.read_text())
    del saved["holdout"]
    path.write_text(json.dumps(saved | {"version": 2}))
    assert is_spoiled(explorer(state=path).confirm())


def test_a_rerun_and_a_restart_keep_the_count(monkeypatch):
    notebook = Notebook(monkeypatch)
    notebook.run(explorer).click("Confirm")
    assert notebook.run(explorer).widget.confirmations == 1
    notebook.restart()
    page = notebook.run(explorer)
    assert "run 1 time" in page.text
    assert not is_spoiled(page.widget.confirmation)
    assert notebook.run(lambda: explorer(simulated(1))).widget.confirmations == 0


def test_another_cell_that_showed_every_row_spoils_the_holdout(monkeypatch):
    notebook = Notebook(monkeypatch)
    app = notebook.run(explorer).widget
    notebook.run(lambda: cw.explore(DATA, PARTS[:3], "y"), cell="other")
    assert is_spoiled(app.confirm())


def test_a_holdout_chosen_on_screen_follows_its_table_into_the_next_run(monkeypatch):
    notebook = Notebook(monkeypatch)
    for restart in (False, True):
        page = notebook.run(cw.explore)
        page.upload("Upload a file…", "data.csv", DATA.to_csv(index=False).encode())
        if restart:
            page.click("Bring it back")
        else:
            page.open("Design")
            page.choose("Set aside to confirm on", "30% of rows")
            page.widget.update(parts=PARTS, response="y")
            notebook.restart()
    assert not is_spoiled(page.widget.confirm())


def test_a_pinned_model_is_refitted_without_the_held_rows():
    app = explorer(holdout=None)
    app.pinned = app.result
    app.holdout = 0.3
    assert app.pinned.n == 70


def test_the_tab_shows_a_confirmation_only_for_the_analysis_confirmed():
    page = Page(app := explorer(sbp=(("a", "c"), ("b", "d"))))
    page.click("Confirm")
    outcomes = {row[0]: row[1] for row in page.blocks("table")[0].props["rows"]}
    assert outcomes["a / c"] == "Confirmed"
    assert b"This is a confirmation" in page.fetch("Report")
    app.sbp = cw.SBP.pivot(PARTS)
    assert not page.blocks("table")
    assert "not one that has been confirmed" in page.text


def test_held_rows_that_cannot_be_fitted_do_not_count():
    table = DATA.copy()
    table.loc[held(explorer()).argmax(), "b"] = 0
    page = Page(app := explorer(table))
    page.click("Confirm")
    assert "nothing was confirmed" in page.text
    assert app.confirmations == 0
    page.click("Drop 1 row")
    page.click("Confirm")
    assert (app.confirmation.n, app.confirmations) == (29, 1)


@pytest.mark.parametrize("share", [1, -0.1, 30, "0.3", True, float("nan"), 0.001])
def test_an_impossible_share_is_refused_and_changes_nothing(share):
    app = explorer()
    with pytest.raises(cw.CodaError, match="holdout="):
        app.holdout = share
    assert (app.holdout, app.result.n) == (0.3, 70)


def test_confirming_needs_a_holdout_and_a_fit():
    with pytest.raises(cw.CodaError, match="No rows are set aside"):
        explorer(holdout=None).confirm()
    with pytest.raises(cw.CodaError, match="no fitted analysis"):
        cw.explore(DATA, PARTS, holdout=0.3).confirm()


def test_a_released_file_sets_the_same_rows_aside(tmp_path):
    path = shutil.copy(Path(__file__).with_name("saved") / "version-3-holdout.json", tmp_path)
    table = cw.datasets.load("concrete")
    app = cw.explore(table.assign(batch=table.index // 10), state=path)
    assert app.confirmations == 1
    assert app.confirmation.n == 310
    assert not is_spoiled(app.confirm())
    assert "already been explored" not in Page(app).text


@pytest.mark.parametrize(
    ("verdict", "same_way", "other_way"),
    [
        ("Yes", "Confirmed", "Opposite direction"),
        ("Unclear", "Unclear", "Not confirmed"),
        ("No clear evidence", "Not confirmed", "Not confirmed"),
    ],
)
def test_an_estimate_that_turns_round_is_never_left_open(verdict, same_way, other_way):
    assert _outcome(verdict, 0.5, 0.2) == same_way
    assert _outcome(verdict, 0.5, -0.2) == other_way
