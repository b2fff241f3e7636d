"""An explorer counts every part that was tried."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

ABC, ABCD = ("a", "b", "c"), ("a", "b", "c", "d")


@pytest.fixture
def table():
    values = np.random.default_rng(0).lognormal(size=(40, 8))
    table = pd.DataFrame(values, columns=[*"abcde", "holes", "y", "z"])
    table.loc[:3, "holes"] = 0
    return table


@pytest.fixture
def app(table):
    return cw.explore(table, ABCD, "y")


@pytest.mark.parametrize(
    "take_out",
    [
        lambda app: setattr(app, "parts", ABC),
        lambda app: setattr(app, "sbp", cw.SBP.pivot(ABC)),
        lambda app: setattr(app, "spec", type(app.spec)(ABC, "y")),
        lambda app: app.update(parts=ABC, total="sum"),
        lambda app: app.builder._remove(["d"]),
    ],
)
def test_taking_a_part_out_is_counted_in_one_step(app, take_out):
    take_out(app)
    assert set(app.result.spec.explored) == set(ABCD)
    assert app.scheffe
    assert app.builder.scheffe
    assert "explored=[" in app.call()
    app.undo()
    assert app.explored is False
    assert not app.builder.scheffe
    assert not app.history.can_undo


def test_undoing_an_added_part_counts_it_and_can_be_redone(app):
    app.parts = (*ABCD, "e")
    app.undo()
    assert app.explored == (*ABCD, "e")
    app.redo()
    assert "e" in app.parts
    assert app.explored is False


@pytest.mark.parametrize("declared", [False, True])
def test_with_all_parts_back_only_what_the_user_said_is_left(app, declared):
    app.parts = ABC
    if declared:
        app.scheffe = True
    assert app.explored == ABCD
    app.parts = ABCD
    assert bool(app.explored) is declared


def test_choosing_beforehand_forgets_and_can_be_undone(app):
    app.parts = ABC
    app.explored = False
    app.total = "sum"
    assert app.explored is False
    app.undo(), app.undo()
    assert app.explored == ABCD
    app.redo()
    assert app.explored is False
    app.parts = ABCD
    app.undo()
    assert app.explored == ABCD


def test_each_response_and_each_table_has_its_own_memory(app, table):
    app.parts = ABC
    app.response = "z"
    assert app.explored is False
    app.response = "y"
    assert app.explored == ABCD
    app.data = table.head(30)
    assert app.explored is False


def test_merging_counts_only_parts_whose_fit_was_seen(table):
    merged = {"merge": {"m": ["c", "holes"]}, "parts": ["a", "b", "m"]}
    app = cw.explore(table, [*ABC, "holes"], "y")
    assert app.result is None
    app.update(**merged)
    assert app.result.spec.explored is False

    app = cw.explore(table, [*ABC, "holes"], "y", zeros="drop")
    app.update(**merged)
    assert app.result.spec.explored == (*ABC, "holes", "m")


def test_scheffe_is_a_view_of_explored(table):
    app = cw.explore(table, ABCD, "y", scheffe=True)
    seen = []
    app.observe(lambda change: seen.append(change.new), "scheffe")
    assert app.result.spec.explored is True
    app.builder.scheffe = False
    assert app.explored is False
    app.undo()
    assert seen == [False, True]
    assert app.builder.scheffe


def test_steps_can_be_undone_together(app):
    before = app.spec
    with app.history.one_step():
        app.total = "sum"
        app.scheffe = True
    app.undo()
    assert app.spec == before
    assert not app.history.can_undo


def test_a_report_follows_the_results_own_explored(app):
    plain = app.result
    app.scheffe = True
    assert app.result.to_html() == plain.to_html(scheffe=True) != plain.to_html()
