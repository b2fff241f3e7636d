from contextlib import suppress
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coda_widgets import CodaError
from coda_widgets.geometry import edits
from coda_widgets.geometry.sbp import SBP
from tests.strategies import sbps

SIDES = ("numerator", "denominator")
TREE = SBP((("a", "b"), ("c", ("d", "e"))), names=["top", "c / d, e", "wet / dry", "fineness"])


def key(sbp, y):
    return sbp.balances[sbp.ids.index(y)].key


def names(sbp):
    return {balance.name for balance in sbp.balances} - {None}


def shape(nested, keep):
    """NestedModels pairs without the parts that are not in `keep`."""
    if isinstance(nested, str):
        return nested if nested in keep else None
    sides = tuple(side for side in (shape(n, keep) for n in nested) if side)
    return sides if len(sides) == 2 else next(iter(sides), None)


def test_two_drags_to_the_top_of_the_first_balance():
    sbp = SBP.default(list("abcdef"))
    for part in "de":
        sbp = edits.move(sbp, [part], key(sbp, "y1"), "numerator")
    first, *others = sbp.balances
    assert (set(first.numerator), first.denominator) == (set("abcde"), ("f",))
    assert not first.provisional
    assert all(balance.provisional for balance in others)


def test_a_move_keeps_the_names_of_untouched_balances_only():
    moved = edits.move(TREE, ["c"], key(TREE, "y1"), "numerator")
    assert moved.nested == ((("a", "b"), "c"), ("d", "e"))
    assert names(moved) == {"wet / dry", "fineness"}
    assert [b.label for b in moved.balances if b.provisional] == ["a, b / c"]


def test_parts_already_on_the_side_stay_where_they_are():
    assert edits.move(TREE, ["d"], key(TREE, "y1"), "denominator") == TREE
    moved = edits.move(TREE, ["a", "d"], key(TREE, "y1"), "numerator")
    assert moved.nested == ((("a", "b"), "d"), ("c", "e"))


def test_bringing_over_a_whole_side_swaps_the_sides():
    swapped = edits.move(TREE, ["a"], key(TREE, "y3"), "denominator")
    assert swapped == edits.flip(TREE, key(TREE, "y3"))
    assert "dry / wet" in names(swapped)


def test_a_group_travels_with_its_splits_and_names():
    paired = edits.pair(TREE, ["d", "e"], ["a"])
    assert paired.nested == (((("d", "e"), "a"), "b"), "c")
    assert names(paired) == {"fineness"}
    assert not any(balance.provisional for balance in paired.balances)


def test_pairing_with_the_whole_tree_splits_parts_from_the_rest():
    assert edits.pair(TREE, ["a", "e"], TREE.parts).nested == (("a", "e"), ("b", ("c", "d")))


def test_repeating_a_pair_changes_nothing():
    assert edits.pair(TREE, ["d"], ["e"]) == TREE


@pytest.mark.parametrize(
    ("name", "reverse"),
    [
        ("wet / dry", "dry / wet"),
        ("fine vs coarse sand", "coarse sand vs fine"),
        ("water/cement", "cement/water"),
        ("richness", "richness (reversed)"),
        ("sand in kg/m3", "sand in kg/m3 (reversed)"),
        ("a / b / c", "a / b / c (reversed)"),
    ],
)
def test_a_flip_turns_the_name_round(name, reverse):
    sbp = SBP(("a", "b"), names=[name])
    flipped = edits.flip(sbp, key(sbp, "y1"))
    assert flipped.labels == (reverse,)
    assert edits.flip(flipped, key(sbp, "y1")) == sbp


def test_an_order_from_a_sign_matrix_survives_flip_and_rename():
    sbp = SBP.from_signs([[1, 1, -1, -1], [1, -1, 0, 0], [0, 0, 1, -1]], list("abcd"))
    edited = edits.rename(edits.flip(sbp, key(sbp, "y3")), key(sbp, "y2"), "x")
    assert edited.labels == ("a, b / c, d", "x", "d / c")
    assert edits.rename(edited, key(sbp, "y2"), " ").labels[1] == "a / b"


def test_settle_unsplit_and_reset():
    loose = edits.unsplit(TREE, key(TREE, "y2"))
    assert [b.provisional for b in loose.balances] == [False, True, False, True]
    assert names(loose) == {"top", "wet / dry"}
    assert not edits.settle(loose, key(TREE, "y4")).balances[3].provisional
    assert edits.reset(TREE) == SBP.default(TREE.parts)


def test_with_parts_adds_without_touching_a_balance_and_drops_the_rest():
    wider = edits.with_parts(TREE, [*"abcdexy"])
    assert set(TREE.balances) < set(wider.balances)
    assert all(b.provisional for b in set(wider.balances) - set(TREE.balances))
    narrower = edits.with_parts(TREE, [*"edba"])
    assert (narrower.nested, narrower.parts) == ((("a", "b"), ("d", "e")), tuple("edba"))
    assert names(narrower) == {"wet / dry", "fineness"}
    assert edits.with_parts(TREE, ["a", "x"]) == edits.with_parts(None, ["a", "x"])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda: edits.move(TREE, ["d", "e"], key(TREE, "y4"), "numerator"), "on each side"),
        (lambda: edits.move(TREE, [], key(TREE, "y4"), "numerator"), "at least one part"),
        (lambda: edits.pair(TREE, ["a"], ["a"]), "both sides"),
        (lambda: edits.pair(TREE, ["a"], ["x"]), "no longer has 'x'"),
        (lambda: edits.pair(TREE, ["a"], ["b", "c"]), "not a group"),
        (lambda: edits.flip(TREE, "gone"), "no longer in the partition"),
        (lambda: edits.remove(TREE, [*"abcd"]), "at least two parts"),
    ],
)
def test_impossible_edits_are_refused(edit, message):
    with pytest.raises(CodaError, match=message):
        edit()


def test_a_deep_pivot_is_edited_without_recursion():
    parts = [f"p{i}" for i in range(1100)]
    sbp = SBP.pivot(parts)
    assert edits.pair(sbp, ["p0"], ["p1099"]).balances[-1].label == "p0 / p1099"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(sbps(2, 8), st.data())
def test_any_moves_leave_a_valid_partition_and_the_rest_in_shape(sbp, data):
    for _ in range(6):
        sbp = sbp.rename([f"name {balance.key}" for balance in sbp.balances])
        pool = sorted({*sbp.parts, "new 1", "new 2"})
        moved = data.draw(st.lists(st.sampled_from(pool), min_size=1, max_size=4, unique=True))
        target = data.draw(st.sampled_from(sbp.balances))
        kind = data.draw(st.sampled_from([*SIDES, "part", "group", "remove"]))
        try:
            if kind in SIDES:
                after = edits.move(sbp, moved, target.key, kind)
            elif kind == "remove":
                after = edits.remove(sbp, moved)
            else:
                after = edits.pair(sbp, moved, target.parts[: 1 if kind == "part" else None])
        except CodaError:
            assert len(set(target.parts) - set(moved)) < 2 or target.parts[0] in moved
            continue
        psi = after.contrasts()
        np.testing.assert_allclose(psi.T @ psi, np.eye(len(after.parts) - 1), atol=1e-12)
        others = set(sbp.parts) - set(moved)
        assert set(after.parts) == others | (set() if kind == "remove" else set(moved))
        assert shape(after.nested, others) == shape(sbp.nested, others)
        if kind in SIDES:
            assert any(set(moved) <= set(getattr(b, kind)) for b in after.balances)
        old_keys = {balance.key for balance in sbp.balances}
        for balance in after.balances:
            assert (balance.key in (balance.name or "")) == (balance.key in old_keys)
        sbp = after


def shapes(parts):
    if len(parts) == 1:
        return [parts]
    cuts = range(1, len(parts))
    return [(x, y) for cut in cuts for x in shapes(parts[:cut]) for y in shapes(parts[cut:])]


def one_gesture_away(sbp):
    """By a flip, or by dragging one part or one group: no selection is needed."""
    groups = [(part,) for part in sbp.parts] + [balance.parts for balance in sbp.balances]
    for balance in sbp.balances:
        yield edits.flip(sbp, balance.key)
    for moved in groups:
        for partner in groups:
            with suppress(CodaError):
                yield edits.pair(sbp, moved, partner)
        for balance in sbp.balances:
            for side in SIDES:
                with suppress(CodaError):
                    yield edits.move(sbp, moved, balance.key, side)


def test_any_partition_of_five_parts_is_within_four_gestures_of_any_other():
    # Edits do not depend on what parts are called, so each shape is searched once and relabelled.
    steps = {}
    for nested in shapes("abcde"):
        reached = {repr(after.nested) for after in one_gesture_away(SBP(nested))}
        for order in permutations("abcde"):
            table = str.maketrans("abcde", "".join(order))
            steps[repr(nested).translate(table)] = {text.translate(table) for text in reached}
    assert len(steps) == 105 * 2**4
    for nested in shapes("abcde"):
        seen = {repr(nested)}
        for _ in range(4):
            seen = seen.union(*(steps[tree] for tree in seen))
        assert len(seen) == len(steps)


def test_merged_neighbours_keep_their_place_and_the_names_above_them():
    merged = edits.merge(TREE, ["e", "d"], "de")
    assert merged == SBP((("a", "b"), ("c", "de")), names=["top", "c / d, e", "wet / dry"])
    assert merged.parts == ("a", "b", "c", "de")
    again = edits.split(merged, "de", ["d", "e"])
    assert (again.nested, again.parts) == (TREE.nested, TREE.parts)
    assert names(again) == names(merged)


def test_a_merge_across_a_line_saves_the_chosen_split_and_drops_names_that_no_longer_hold():
    sbp = SBP.default(list("abcd"))
    sbp = edits.rename(edits.settle(sbp, key(sbp, "y2")), key(sbp, "y1"), "top")
    merged = edits.merge(sbp, ["b", "c"], "bc")
    assert merged.nested == ("a", ("bc", "d"))
    assert not names(merged)
    with pytest.raises(CodaError, match="'d' is repeated"):
        edits.merge(sbp, ["b", "c"], "d")


@given(sbps(min_parts=3), st.data())
def test_a_merge_keeps_the_tree_of_the_other_parts(sbp, data):
    most = len(sbp.parts) - 1
    group = data.draw(st.lists(st.sampled_from(sbp.parts), min_size=2, max_size=most, unique=True))
    rest = set(sbp.parts) - set(group)
    merged = edits.merge(sbp, group, "sum")
    assert set(merged.parts) == {*rest, "sum"}
    assert shape(merged.nested, rest) == shape(sbp.nested, rest)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("top", "already stands for a, b / c, d, e"), ("y3", "number the balances"), ("t", "total")],
)
def test_a_name_cannot_be_another_terms(name, reason):
    with pytest.raises(CodaError, match=reason):
        edits.rename(TREE, key(TREE, "y2"), name)
    with pytest.raises(CodaError, match=reason):
        TREE.rename({"y2": name})
    assert TREE.rename({"y1": "fineness", "y4": "top"}).labels[0] == "fineness"


def test_names_stay_apart_when_flipped_pasted_or_loaded():
    sbp = TREE.rename({"y4": "dry / wet"})
    assert names(edits.flip(sbp, key(sbp, "y3"))) - names(sbp) == {"wet / dry (reversed)"}
    assert SBP.from_signs("\ta\tb\tc\nx\t1\t1\t-1\nx\t1\t-1\t0").labels == ("x", "x (2)")
    saved = SBP(("a", "b")).to_dict()
    saved["balances"][0]["name"] = "y7"
    assert repr(SBP.from_dict(saved)) == f"cw.SBP.from_dict({saved!r})"
