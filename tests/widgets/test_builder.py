import json

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.state.history import History
from tests.strategies import amounts, sbps

PARTS = list("abcde")
TREE = cw.SBP((("a", "b"), ("c", ("d", "e"))))


@pytest.fixture
def data():
    table = pd.DataFrame(amounts(1, 80, 6), columns=[*PARTS, "spare"])
    noise = np.random.default_rng(2).normal(0, 0.1, len(table))
    return table.assign(w=np.log(table.b / table.d) + noise, site="north")


def ask(builder, intent, buffers=(), **args):
    """The reply to a message as the page sends it."""
    replies = []
    builder.send = lambda reply, _buffers: replies.append(reply)
    builder._handle_custom_msg({"intent": intent, "args": args, "id": 1}, list(buffers))
    return replies[0]


def key(sbp, number):
    return sbp.balances[number - 1].key


def test_ways_to_start(data):
    assert cw.SBPBuilder(PARTS).sbp == cw.SBP.default(PARTS)
    assert cw.SBPBuilder(sbp=TREE.nested).sbp == cw.SBPBuilder(TREE).sbp == TREE
    assert cw.SBPBuilder(result=cw.fit(data, parts=PARTS, response="w", sbp=TREE)).sbp == TREE
    empty = cw.SBPBuilder(data=data, response="w")
    assert (empty.sbp, empty._spare) == (None, [*PARTS, "spare"])
    ask(empty, "add", parts=["b", "spare"])
    assert empty.parts == ("b", "spare")


def test_bad_arguments_are_refused_and_lose_nothing(data):
    with pytest.raises(cw.CodaError, match="leaves out 'x'"):
        cw.SBPBuilder([*PARTS, "x"], sbp=TREE)
    with pytest.raises(cw.CodaError, match="'x'"):
        cw.SBPBuilder(["a", "x"], data=data)
    builder = cw.SBPBuilder(TREE)
    with pytest.raises(cw.CodaError, match="only once"):
        builder.sbp = ("a", ("a", "b"))
    assert "no longer be a part" in ask(builder, "pair", parts=["x"], partner="a")["error"]
    assert builder.sbp == TREE


def test_linked_builders_follow_each_other():
    one, other = cw.SBPBuilder(TREE), cw.SBPBuilder()
    ipywidgets.link((one, "sbp"), (other, "sbp"))
    ask(other, "flip", key=key(TREE, 3))
    assert one._tree["parts"] == other._tree["parts"] == list("bacde")


def test_parts_and_partition_follow_each_other_through_links(data):
    builder, selector = cw.SBPBuilder(TREE, data=data), cw.TotalSelector()
    panel = cw.ModelPanel(data, response="w")
    ipywidgets.link((builder, "parts"), (selector, "parts"))
    for name in ("parts", "sbp"):
        ipywidgets.link((builder, name), (panel, name))
    ask(builder, "pair", parts=["spare"], partner="a")
    assert panel.result.sbp.nested == ((("spare", "a"), "b"), ("c", ("d", "e")))
    assert set(selector.parts) == {*PARTS, "spare"}
    builder.parts = ["a", "b", "d"]
    assert panel.sbp.nested == builder.sbp.nested == (("a", "b"), "d")
    with pytest.raises(cw.CodaError, match="at least two"):
        builder.parts = ["a"]
    assert builder.parts == ("a", "b", "d")


def test_edits_made_on_an_old_drawing_find_their_balance():
    builder = cw.SBPBuilder(TREE, selected=key(TREE, 1))
    for part in "cd":
        ask(builder, "move", parts=[part], key=key(TREE, 1), side="numerator")
    ask(builder, "rename", key=key(TREE, 1), name="most / e")
    first = builder.sbp.balances[0]
    assert (set(first.numerator), first.name) == (set("abcd"), "most / e")
    assert builder.selected == first.key
    assert "earlier change removed" in ask(builder, "flip", key=key(TREE, 4))["error"]


def test_a_drop_queued_behind_a_flip_joins_the_parts_that_it_was_shown_with():
    builder = cw.SBPBuilder(TREE)
    ask(builder, "flip", key=key(TREE, 1))
    ask(builder, "move", parts=["c"], key=key(TREE, 1), side="numerator", beside="a")
    assert set(builder.sbp.balances[0].denominator) == set("abc")


def test_a_lost_name_is_reported():
    builder = cw.SBPBuilder(TREE.rename({"y3": "wet / dry", "y4": "fine"}))
    ask(builder, "remove", parts=["a"])
    assert "'wet / dry'" in builder._loss
    assert (builder._spare, builder.sbp.labels[-1]) == (["a"], "fine")


def test_an_owner_keeps_the_history():
    undone = []
    history = History(0, undone.append)
    history.record(1)
    builder = cw.SBPBuilder(TREE, history=history)
    ask(builder, "reset")
    ask(builder, "undo")
    assert (undone, builder._can, history.can_undo) == ([0], None, False)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(sbps(2, 7), st.data())
def test_any_edits_leave_a_valid_partition_and_undo_restores_each(sbp, data):
    pool = [*sbp.parts, "x", "y"]
    builder = cw.SBPBuilder(sbp, columns=pool)
    states, keys = [sbp], set()
    for _ in range(10):
        keys |= {balance.key for balance in builder.sbp.balances}
        target = {"key": data.draw(st.sampled_from(sorted(keys)))}
        some = st.lists(st.sampled_from(pool), min_size=1, max_size=3, unique=True)
        moved = {"parts": data.draw(some)}
        choices = [
            *(("move", moved | target | {"side": side}) for side in ("numerator", "denominator")),
            ("pair", moved | target),
            ("pair", moved | {"partner": data.draw(st.sampled_from(pool))}),
            *((name, moved) for name in ("add", "remove")),
            *((name, target) for name in ("flip", "keep", "unsplit")),
            ("rename", target | {"name": "up / down"}),
            ("suggest", {"method": "pivot", "fill": True}),
            ("reset", {}),
        ]
        intent, args = data.draw(st.sampled_from(choices))
        if "error" in ask(builder, intent, **args):
            assert builder.sbp == states[-1]
        psi = builder.sbp.contrasts()
        np.testing.assert_allclose(psi.T @ psi, np.eye(psi.shape[1]), atol=1e-12)
        drawn = builder._tree["parts"]
        for row in builder._tree["balances"]:
            balance = builder.sbp.balances[builder.sbp.ids.index(row["id"])]
            assert set(drawn[row["start"] : row["cut"]]) == set(balance.numerator)
            assert set(drawn[row["cut"] : row["end"]]) == set(balance.denominator)
        if builder.sbp != states[-1]:
            states.append(builder.sbp)
    for intent, expected in [("undo", states[-2::-1]), ("redo", states[1:])]:
        for state in expected[: len(states) - 1]:
            ask(builder, intent)
            assert builder.sbp == state
    builder.close()


def test_estimates_follow_edits_and_vanish_with_other_parts(data):
    builder = cw.SBPBuilder(TREE, result=cw.fit(data, parts=PARTS, response="w"))
    ask(builder, "pair", parts=["b"], partner="d")
    logs = np.column_stack([np.ones(len(data)), np.log(data[PARTS])])
    slopes = np.linalg.lstsq(logs, data.w)[0][1:]
    drawn = builder._estimates["byKey"][cw.Balance("b", "d").key]
    assert drawn[0] == pytest.approx((slopes[1] - slopes[3]) / np.sqrt(2))
    ask(builder, "remove", parts=["a"])
    assert builder._estimates is None


@pytest.mark.parametrize("fitted", [True, False])
def test_suggestions_come_from_the_fit_or_the_table(data, fitted):
    result = cw.fit(data, parts=PARTS[::-1], response="w")
    source = {"result": result} if fitted else {"data": data, "response": "w"}
    builder = cw.SBPBuilder(TREE, **source)
    for method, name in [("principal", "exact"), ("ward", "ward")]:
        ask(builder, "suggest", method=method)
        expected = cw.SBP.principal(data[PARTS], method=name)
        assert [b.key for b in builder.sbp.balances] == [b.key for b in expected.balances]
    assert not builder.scheffe
    ask(builder, "suggest", method="guided")
    first = builder.sbp.balances[0]
    assert "b" in first.numerator
    assert "d" in first.denominator
    assert builder.scheffe


def test_without_a_fit_zeros_are_refused_unless_a_spec_replaces_them(data):
    data.loc[3, "a"] = 0
    builder = cw.SBPBuilder(TREE, data=data)
    assert "'a'" in ask(builder, "suggest", method="ward")["error"]
    builder.spec = cw.Spec(zeros="drop")
    ask(builder, "suggest", method="ward")
    assert builder.sbp == cw.SBP.principal(data[PARTS].drop(3), method="ward")


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_pasted_lookup_table_gives_the_hierarchy(separator):
    text = "part,group\na,wet\nb,dry\nc,wet\nd,dry\ne,dry".replace(",", separator)
    builder = cw.SBPBuilder(PARTS)
    assert "lookup table" in ask(builder, "suggest", method="hierarchy")["error"]
    ask(builder, "suggest", [memoryview(text.encode())], method="hierarchy", filename="x.csv")
    assert key(builder.sbp, 1) == cw.Balance(("a", "c"), ("b", "d", "e")).key


@pytest.mark.parametrize("style", ["table", "plain", "r", "python"])
@pytest.mark.parametrize("parts_in_rows", [True, False])
def test_a_copied_matrix_pastes_back(style, parts_in_rows):
    text = ask(cw.SBPBuilder(TREE), "write_signs", style=style, parts_in_rows=parts_in_rows)
    builder = cw.SBPBuilder(PARTS)
    ask(builder, "read_signs", text=text["value"])
    assert builder.sbp == TREE


def test_the_drawing_of_a_pivot_grows_with_the_parts_and_not_their_square():
    def size(count):
        return len(json.dumps(cw.SBPBuilder(cw.SBP.pivot(f"p{i}" for i in range(count)))._tree))

    assert size(200) < 4.2 * size(50)


def test_too_many_parts_are_refused():
    with pytest.raises(cw.CodaError, match="501 parts, and the limit is 500"):
        cw.SBPBuilder([f"p{number}" for number in range(501)])


def test_a_part_that_comes_back_from_the_tray_is_read_in_its_old_place(data):
    app = cw.explore(data, PARTS, "w", sbp=(("e", "c"), ("b", ("d", "a"))), total=["a", "b"])
    for builder in (cw.SBPBuilder(PARTS, sbp=app.sbp), app.builder):
        ask(builder, "remove", parts=["a"])
        ask(builder, "remove", parts=["c"])
        assert builder._order == list("bde")
        ask(builder, "add", parts=["c"])
        ask(builder, "pair", parts=["a"], partner="e")
        assert builder._order == PARTS
        ask(builder, "read_signs", text="1 1 -1 -1 -1\n0 0 1 -1 -1\n1 -1 0 0 0\n0 0 0 1 -1")
        assert builder.sbp == TREE
    assert (app.parts, app.total) == (tuple(PARTS), ("a", "b"))


def test_a_name_returns_with_its_parts_and_the_note_of_its_loss_goes():
    named = TREE.rename({"y1": "top"})
    builder = cw.SBPBuilder(named)
    ask(builder, "remove", parts=["a"])
    assert "Undo takes this back" in builder._loss
    builder.undo()
    assert not builder._loss
    ask(builder, "remove", parts=["a"])
    ask(builder, "pair", parts=["a"], partner="b")
    assert builder.sbp == named
    ask(builder, "rename", key=key(TREE, 1), name="")
    ask(builder, "remove", parts=["a"])
    ask(builder, "pair", parts=["a"], partner="b")
    assert builder.sbp == TREE


def test_a_guided_suggestion_is_one_step_and_counts_as_exploring_for_good(data):
    app = cw.explore(data, PARTS, "w")
    before = app.spec
    ask(app.builder, "suggest", method="guided")
    assert app.explored
    app.undo()
    assert app.spec == before
    ask(app.builder, "remove", parts=["a"])
    ask(app.builder, "suggest", method="guided")
    ask(app.builder, "add", parts=["a"])
    assert app.explored


def test_the_sources_of_a_merged_part_are_not_in_the_tray(data):
    app = cw.explore(data, [*"abc", "de"], "w", merge={"de": ["d", "e"]})
    assert app.builder._spare == ["spare"]
    ask(app.builder, "remove", parts=["de"])
    assert app.builder._spare == ["d", "e", "spare", "de"]
