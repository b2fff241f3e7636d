import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.geometry.sbp import SBP, Balance
from tests.strategies import sbps

SIGNS = [[1, 1, -1, -1], [1, -1, 0, 0], [0, 0, 1, -1]]


def test_balances_are_numbered_level_by_level_denominator_first():
    sbp = SBP((("a", "b"), ("c", ("d", "e"))), names={"y3": "top"})
    assert sbp.labels == ("a, b / c, d, e", "c / d, e", "top", "d / e")
    assert sbp.nested == (("a", "b"), ("c", ("d", "e")))


def test_coordinates_agree_with_other_tools():
    coordinates = np.log([1, 2, 5, 12]) @ SBP.from_signs(SIGNS, list("abcd")).contrasts()
    np.testing.assert_allclose(coordinates, [-1.700599, -0.490129, -0.619050], atol=1e-6)


@given(sbps(2, 12))
def test_the_basis_is_orthonormal_and_sums_to_zero(sbp):
    basis = sbp.contrasts(sorted(sbp.parts))
    np.testing.assert_allclose(basis.T @ basis, np.eye(len(sbp.ids)), atol=1e-12)
    np.testing.assert_allclose(basis.sum(axis=0), 0, atol=1e-12)
    np.testing.assert_array_equal(basis, sbp.basis.sort_index())


@given(sbps(), st.randoms(use_true_random=False))
def test_every_form_round_trips_in_any_order(tree, random):
    signs = tree.signs.iloc[random.sample(range(len(tree.ids)), len(tree.ids))]
    sbp = SBP.from_signs(signs)
    np.testing.assert_array_equal(sbp.signs, signs)
    assert sbp == SBP.from_signs(signs.T.to_numpy().tolist(), tree.parts)
    assert sbp == SBP.from_signs(signs.T, sorted(tree.parts))
    assert SBP(sbp.nested) == tree
    named = sbp.rename({"y1": "it's first"})
    assert named != sbp
    assert SBP.from_dict(json.loads(json.dumps(named.to_dict()))) == named
    assert hash(pickle.loads(pickle.dumps(named))) == hash(named)
    assert eval(repr(named), {"cw": cw}) == named


def test_unsplit_groups_are_provisional_and_stay_so_in_code():
    sbp = SBP(("a", ("b", "c", "d", "e")))
    assert [balance.provisional for balance in sbp.balances] == [False, True, True, True]
    assert repr(sbp) == "cw.SBP(('a', ('b', 'c', 'd', 'e')))"
    assert SBP.default(["a", "b", "c"]) == SBP(("a", "b", "c"))


def test_a_key_survives_a_flip_but_not_a_change_of_parts():
    balance = Balance(("a", "b"), ("c",))
    assert balance == Balance(("b", "a"), ("c",))
    assert balance.key == Balance(("c",), ("b", "a"), "named").key
    assert balance.key != Balance(("a",), ("b", "c")).key


def test_a_pivot_deeper_than_the_recursion_limit():
    sbp = SBP.pivot(range(1100), first=7)
    assert sbp.labels[0] == "7 / 0, 1 + 1097 more"
    assert SBP(sbp.nested) == sbp == pickle.loads(pickle.dumps(sbp))


def test_labelled_signs_give_names_and_are_matched_by_label():
    table = pd.DataFrame([["-", "+", "+"], ["", "−", "+"]], ["wet", "ilr2"], ["C", "b.1", "a"])
    assert SBP.from_signs(table, ["a", "b 1", "c"]) == SBP((("a", "b 1"), "c"), ["wet", None])


@pytest.mark.parametrize(
    ("step", "row", "message"),
    [
        (0, [1, 1, -1, 0], "Step 1 .* leaves out 'd'"),
        (1, [1, 1, 0, 0], "Step 2 has no denominator.*'a' and 'b'"),
        (1, [1, 0, -1, 0], "Step 2 .*'a' together with 'c', but step 1 separates"),
        (2, [1, -1, 0, 0], "Step 3 splits 'a' and 'b', which step 2 already"),
        (2, [0, 0, 2, -1], "Step 3 has '2' for 'c'"),
        (2, [0, 0, 0, 0], "Step 3 has no parts"),
        (2, [0, 1, -1], "Row 3 .* 3 entries"),
    ],
)
def test_a_bad_step_is_named(step, row, message):
    with pytest.raises(cw.CodaError, match=message):
        SBP.from_signs([*SIGNS[:step], row, *SIGNS[step + 1 :]], list("abcd"))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: SBP((("a", "b"), "a")), "'a' is repeated"),
        (lambda: SBP("a"), "at least two parts"),
        (lambda: SBP(("a", ())), "empty group"),
        (lambda: SBP.from_signs(SIGNS[:2], list("abcd")), "No step splits 'c' and 'd'"),
        (lambda: SBP.from_signs(SIGNS, list("abc")), "for 4 parts, but there are 3"),
        (lambda: SBP.from_signs(SIGNS), "does not name its parts"),
        (lambda: SBP(("a", "b")).contrasts(["a", "c"]), "leaves out 'c' and has 'b'"),
        (lambda: SBP(("a", "b")).rename({"y2": "x"}), "no balance 'y2'"),
        (lambda: SBP.from_dict({"balances": [{}]}), "saved partition"),
    ],
)
def test_other_mistakes_are_explained(build, message):
    with pytest.raises(cw.CodaError, match=message):
        build()
