from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage

import coda_widgets as cw
from coda_widgets.geometry.sbp import SBP, guided_partition
from tests.reference import needs_reference, reference_case, reference_data
from tests.strategies import amounts, seeds

FOODS = pd.DataFrame(
    [
        ["apple", "fruit", "plant", 0.5],
        ["Pear ", "Fruit", "plant", 0.6],
        ["kale", "leaf", "plant", 0.4],
        ["beef", "meat", "animal", 2.5],
        ["pork", "meat", "animal", 2.4],
        ["lamb", "meat", "animal", 2.9],
    ],
    columns=["food", "kind", "origin", "calories"],
)
PARTS = ["apple", "pear", "kale", "beef", "pork", "lamb"]


def all_balances(count):
    signs = np.array([s for s in product((1, 0, -1), repeat=count) if 1 in s and -1 in s])
    up, down = signs > 0, signs < 0
    vectors = up / up.sum(axis=1, keepdims=True) - down / down.sum(axis=1, keepdims=True)
    return signs, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def can_stand_together(a, b):
    def inside(inner, outer):
        return len(set(outer[inner != 0])) == 1

    return not (a * b).any() or (inside(a, b) and a[b != 0].any()) or inside(b, a)


def variances(x, sbp):
    return np.asarray(cw.ilr(x, sbp)).var(axis=0, ddof=1)


@needs_reference
@pytest.mark.parametrize("name", ["waste", "wholesale"])
@pytest.mark.parametrize("method", ["exact", "ward"])
def test_principal_balances_agree_with_r(name, method):
    case = reference_case(f"other/{name}_balances")
    x = reference_data(case["data"])[case["parts"]]
    sbp = SBP.principal(x, method=method)
    assert sbp.signs.to_numpy().tolist() == case[method]["sbp"]
    assert_allclose(variances(x, sbp), case[method]["variance"], rtol=1e-10)


@given(seeds, st.integers(2, 6))
def test_each_exact_balance_is_the_best_that_the_earlier_ones_allow(seed, count):
    x = amounts(seed, 12, count)
    signs, vectors = all_balances(count)
    spread = (np.log(x) @ vectors.T).var(axis=0, ddof=1)
    chosen = []
    for index in np.argsort(-spread):
        if all(can_stand_together(signs[index], signs[other]) for other in chosen):
            chosen.append(index)
    assert_allclose(variances(x, SBP.principal(x, "exact")), spread[chosen])


@given(seeds, st.integers(3, 30))
def test_ward_balances_have_the_variances_of_scipys_merges(seed, count):
    x = amounts(seed, 15, count)
    logs = np.log(x) - np.log(x).mean(axis=0)
    heights = linkage(logs.T / np.sqrt(14), "ward")[::-1, 2]
    assert_allclose(variances(x, SBP.principal(x, "ward")), heights**2 / 2)


@pytest.mark.parametrize("count", [8, 120])
def test_constrained_finds_a_planted_balance(count):
    rng = np.random.default_rng(1)
    logs = rng.normal(size=(60, count)) * 0.2
    logs[:, :5] += rng.normal(size=(60, 1)) * [3, 3, -2, -2, -2]
    first = SBP.principal(np.exp(logs), "constrained").balances[0]
    assert first == cw.Balance(("0", "1"), ("2", "3", "4"))


@pytest.mark.parametrize("method", ["auto", "ward"])
@pytest.mark.parametrize("count", [4, 90])
def test_data_without_variance_still_give_a_partition(method, count):
    assert len(SBP.principal(np.ones((3, count)), method).ids) == count - 1


def test_exact_is_refused_past_its_limit():
    with pytest.raises(cw.CodaError, match=r"past 19 parts.*'constrained'"):
        SBP.principal(amounts(0, 5, 20), "exact")


@given(seeds, st.integers(2, 7))
def test_the_first_guided_balance_has_the_largest_possible_coefficient(seed, count):
    scores = np.random.default_rng(seed).normal(size=count)
    coefficients = scores @ guided_partition(scores, range(count)).contrasts()
    assert coefficients[0] == pytest.approx((all_balances(count)[1] @ scores).max())
    assert (np.diff(coefficients) <= 0).all()
    assert coefficients[-1] > 0


def test_guided_works_with_more_parts_than_rows():
    rng = np.random.default_rng(2)
    logs = rng.normal(size=(30, 80)) * 0.1
    signal = rng.normal(size=30)
    logs[:, [7, 3]] += np.outer(signal, [1, -1])
    assert SBP.guided(np.exp(logs), signal).labels[0] == "7 / 3"


def test_a_hierarchy_names_its_balances_and_leaves_wider_groups_open():
    sbp = SBP.from_hierarchy(FOODS, PARTS)
    nesting = ((("apple", "pear"), "kale"), ("beef", "pork", "lamb"))
    assert sbp == SBP(nesting, {"y1": "plant / animal", "y3": "fruit / kale"})
    assert sbp == SBP.from_hierarchy(FOODS.set_index("food"), PARTS, levels=["origin", "kind"])
    assert SBP.from_hierarchy({"a": "x", "b": "y", "c": "x"}).labels == ("x / b", "a / c")


def test_a_part_with_no_group_stands_alone():
    table = pd.DataFrame({"part": list("abc"), "group": ["g", None, "g"]})
    assert SBP.from_hierarchy(table).nested == (("a", "c"), "b")


@pytest.mark.parametrize(
    ("table", "levels", "message"),
    [
        (FOODS[1:], None, "no row for 'apple' in column 'food'"),
        (pd.concat([FOODS, FOODS[:1].assign(kind="leaf")]), None, "'apple' in more than one"),
        (FOODS, ["orign"], "Did you mean 'origin'"),
    ],
)
def test_a_bad_lookup_table_is_explained(table, levels, message):
    with pytest.raises(cw.CodaError, match=message):
        SBP.from_hierarchy(table, PARTS, levels)


@pytest.mark.parametrize("how", ["exact", "constrained", "ward", "guided", "pivot", "hierarchy"])
def test_filling_in_keeps_what_the_user_chose(how):
    x = pd.DataFrame(amounts(3, 20, 6), columns=PARTS)
    start = SBP(("lamb", ("apple", "kale", ("beef", "pork"), "pear")), {"y1": "mine"})
    filled = {
        "guided": lambda: SBP.guided(x, np.arange(20), within=start),
        "pivot": lambda: SBP.pivot(PARTS, "pork", within=start),
        "hierarchy": lambda: SBP.from_hierarchy(FOODS, within=start),
    }.get(how, lambda: SBP.principal(x, how, within=start))()
    assert {b for b in start.balances if not b.provisional} <= set(filled.balances)
    assert not any(balance.provisional for balance in filled.balances)
    if how == "exact":
        signs, vectors = all_balances(6)
        allowed = (signs[:, 5] == 0) & (signs[:, 3] == signs[:, 4])
        best = (np.log(x.to_numpy()) @ vectors[allowed].T).var(axis=0, ddof=1).max()
        assert np.isclose(variances(x, filled), best).any()


def test_a_hierarchy_names_no_group_that_a_kept_split_has_taken_a_member_from():
    groups = {"a": "fruit", "b": "fruit", "c": "fruit", "d": "meat", "e": "meat", "f": "fish"}
    within = SBP(("a", "b", "d", "e", ("c", "f")))
    names = " ".join(SBP.from_hierarchy(groups, within=within).labels)
    assert "meat" in names
    assert "fruit" not in names
