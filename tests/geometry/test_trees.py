"""Partitions from taxonomy strings and from Newick trees."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.lineages import rank_columns

PATHS = {"a": "BFL", "b": "BFL", "c": "BFR", "d": "BTP"}
EXPECTED = cw.SBP(((("a", "b"), "c"), "d"))


def splits(sbp):
    return {(frozenset(b.numerator), frozenset(b.denominator), b.provisional) for b in sbp.balances}


@pytest.mark.parametrize(
    "form",
    [
        "k__{}; p__{}; g__{}; s__",
        "d__{};p__{};f__{}",
        "k__{}|p__{}|g__{}",
        "D_0__{};D_1__{};D_2__{};__",
        "{}(100);{}(98);{}(71);",
        "{};{};{}",
    ],
)
def test_taxonomy_strings_are_a_hierarchy(form):
    strings = {part: form.format(*path) for part, path in PATHS.items()}
    qiime = pd.DataFrame(
        {"Feature ID": [*strings], "Taxon": [*strings.values()], "Size": [9, 1, 9, 1]}
    )
    for lookup in (strings, pd.Series(strings), qiime):
        assert splits(cw.SBP.from_hierarchy(lookup, ["a", "b", "c", "d"])) == splits(EXPECTED)
    assert "F / d" in cw.SBP.from_hierarchy(strings).labels


def test_parts_that_are_named_by_their_taxonomy_need_no_table():
    a, b, c = "k__B|p__F|g__L", "k__B|p__T|g__P", "k__B|p__F|g__R"
    assert splits(cw.SBP.from_hierarchy([a, b, c])) == splits(cw.SBP(((a, c), b)))


def test_a_prefix_tells_the_rank_where_one_is_skipped():
    found = rank_columns(["d__B|p__F|c__C|g__L", "d__B|p__F|g__R", "Unassigned"])
    assert found["class"] == ["C", "", ""]
    assert found["genus"] == ["L", "R", ""]
    assert found["domain"] == ["B", "B", "Unassigned"]


def test_ranks_keep_their_order_when_few_species_are_known():
    lookup = pd.DataFrame(
        {"Genus": list("LLLRRP"), "Species": ["x", "x", "", "x", "", ""]}, index=list("abcdef")
    )
    groups = {frozenset(b.parts) for b in cw.SBP.from_hierarchy(lookup).balances}
    assert groups >= {frozenset("ab"), frozenset("abc"), frozenset("de")}


@pytest.mark.parametrize(
    "tree",
    [
        "(((a,b),c),d);",
        "[&R] (((a:0.1,b:1e-3)0.98:2,(c,x))F:1,('d':4,(y,z)))root;",
        "(\r\n((a,\r\nb),\r\n((c))),d)",
    ],
)
def test_the_first_child_is_the_numerator_and_other_tips_are_pruned(tree, tmp_path):
    (path := tmp_path / "tree.nwk").write_text(tree, encoding="utf-8-sig")
    for source in (tree, path, str(path)):
        sbp = cw.SBP.from_newick(source, ["d", "c", "b", "a"])
        assert splits(sbp) == splits(EXPECTED)
        assert sbp.parts == ("d", "c", "b", "a")


def test_names_may_be_quoted_spaced_or_numbers():
    tree = "((E_coli,'it''s, (odd)'),(Homo sapiens:1,007));"
    parts = ["E coli", "it's, (odd)", "Homo sapiens", "007"]
    assert cw.SBP.from_newick(tree, parts) == cw.SBP((parts[:2], parts[2:]))


def test_three_children_are_split_provisionally():
    assert splits(cw.SBP.from_newick("((a,b),c,d);")) == splits(cw.SBP((("a", "b"), "c", "d")))


def test_a_merged_part_stands_where_its_columns_meet():
    sbp = cw.SBP.from_newick("(((a,b),c),d);", ["d", "c", "ab"], merge={"ab": ["a", "b"]})
    assert splits(sbp) == splits(cw.SBP((("ab", "c"), "d")))


def test_a_tree_may_be_as_deep_as_it_is_wide():
    tree = "(" * 3000 + "t" + "".join(f",t{i})" for i in range(3000))
    assert cw.SBP.from_newick(tree, ["t2999", "t", "t5"]).nested == (("t", "t5"), "t2999")


SHAPES = st.recursive(st.none(), lambda side: st.tuples(side, side), max_leaves=12)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(SHAPES, SHAPES)
def test_any_binary_tree_is_its_own_partition(left, right):
    numbers = iter(range(100))

    def named(shape):
        return f"t{next(numbers)}" if shape is None else tuple(map(named, shape))

    nested = named((left, right))
    assert cw.SBP.from_newick(f"{nested};") == cw.SBP(nested)


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("((a,b),x);", "no tip for 'c'"),
        ("((a,b),(c,a));", "more than one tip for 'a'"),
        ("((a,b),c;", "cannot be read"),
        ("(a,b)),c);", "cannot be read"),
        ("((a,b),c);\n((a,c),b);", "2 trees"),
        ("absent.nwk", "cannot be read as a file"),
        (7, "as text or as the path"),
    ],
)
def test_a_tree_that_does_not_fit_is_refused(tree, cause):
    with pytest.raises(cw.CodaError, match=cause):
        cw.SBP.from_newick(tree, ["a", "b", "c"])
