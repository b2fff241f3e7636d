"""Taxonomies, trees and rare parts on screen, through a page's messages."""

import pandas as pd
import pytest

import coda_widgets as cw
from tests.community import community, lineage, taxa_in_rows
from tests.widgets.page import Page

COUNTS, FACTS = community(taxa=24)
LOOKUP = "Feature ID\tTaxon\tConfidence\n" + "".join(
    f"ASV{i}\t{lineage(i)}\t0.9{i}\n" for i in range(30)
)


def suggest(app, content=None):
    sent = [] if content is None else [memoryview(content.encode())]
    return app.builder._suggest("hierarchy", filename="pasted.csv", buffers=sent)


def groups(sbp):
    return {frozenset(balance.parts) for balance in sbp.balances}


@pytest.fixture
def uploaded():
    page = Page(app := cw.explore())
    page.upload("Upload a file…", "taxa.tsv", taxa_in_rows(COUNTS).encode())
    page.click("Turn the table")
    page.upload("Join a second file…", "samples.csv", FACTS.to_csv().encode())
    page.click("Use the 24 taxa as parts")
    app.update(response="status", zeros="czm")
    return app, page


def test_the_file_gives_the_parts_and_their_hierarchy(uploaded):
    app, _ = uploaded
    assert app.parts == tuple(COUNTS)
    assert app.builder._sources["lookup"]
    suggest(app)
    assert {b.name for b in app.sbp.balances} >= {"P0 / P1", "G0 / G1"}


def test_parts_are_regrouped_in_one_step_and_come_apart_again(uploaded):
    app, page = uploaded
    page.open("Prepare")
    page.choose("Merge up to", "Family")
    page.click("Regroup the 24 columns")
    assert app.result.parts == tuple(f"F{i}" for i in range(6))
    assert frozenset({"F0", "F1", "F2"}) in groups(app.sbp)
    by_hand = COUNTS.T.groupby([f"F{i // 4}" for i in range(24)]).sum().T.join(FACTS)
    wanted = cw.fit(by_hand, sbp=app.sbp, response="status", zeros="czm").coefficients
    pd.testing.assert_series_equal(app.result.coefficients.estimate, wanted.estimate)

    page.choose("Merge up to", "No rank")
    page.choose("Sum those in under this % of rows", 80)
    page.click("Regroup the 24 columns")
    rare = COUNTS.columns[(COUNTS > 0).mean() < 0.8]
    assert app.merge == {"other": tuple(rare)}
    assert set(app.result.parts) == {*COUNTS.columns.difference(rare), "other"}
    app.undo()
    app.undo()
    assert (app.merge, app.parts) == ({}, tuple(COUNTS))


def test_a_separate_taxonomy_serves_merging_and_the_hierarchy():
    page = Page(app := cw.explore(COUNTS.join(FACTS), COUNTS.columns, "status", zeros="czm"))
    page.open("Prepare")
    assert "no row for" in page.upload("Add a taxonomy file…", "x.csv", b"a,b\nx,p\ny,q")["error"]
    page.upload("Add a taxonomy file…", "taxonomy.tsv", LOOKUP.encode())
    page.choose("Merge up to", "Genus")
    page.click("Regroup the 24 columns")
    by_rank = groups(app.sbp)
    app.sbp = cw.SBP.pivot(app.parts)
    suggest(app)
    assert groups(app.sbp) == by_rank
    assert frozenset({"G4", "G5"}) in by_rank


def test_a_pasted_tree_places_merged_parts_too():
    parts = ["ASV0", "ASV1", "ASV2", "ASV3"]
    app = cw.explore(COUNTS.join(FACTS), parts, "status", zeros="czm", merge={"both": parts[1:3]})
    assert suggest(app, "((ASV3,(ASV1,ASV2)),(ASV0,ASV9));") == {"said": "The tree applied."}
    assert app.sbp == cw.SBP((("ASV3", "both"), "ASV0"))


def test_a_biom_table_without_a_taxonomy_still_knows_its_reads():
    text = (COUNTS.iloc[:, :5] + 1).T.to_csv(sep="\t", index_label="#OTU ID")
    page = Page(app := cw.explore())
    page.upload("Upload a file…", "table.tsv", text.encode())
    page.upload("Join a second file…", "samples.csv", FACTS.to_csv().encode())
    page.click("Use the 5 taxa as parts")
    app.response = "status"
    assert app.result.total.kind == "none"
    assert not app.builder._sources["lookup"]


@pytest.mark.parametrize(
    "titles", ["Gut study, run 2\n\n", "Gut\t\t\t\r\n# Constructed from biom file\r\n"]
)
def test_titles_above_a_biom_table_leave_its_taxonomy(titles, tmp_path):
    rows = "#OTU ID\tS1\tS2\ttaxonomy\nA\t5\t0\tk__B; g__Blautia\nB\t1\t9\tk__B; g__Dorea\n"
    (path := tmp_path / "table.tsv").write_bytes((titles + rows).encode())
    table = cw.read_table(path)
    assert table.to_dict("list") == {"sample": ["S1", "S2"], "A": [5, 0], "B": [1, 9]}
    assert cw.taxonomy(table)["genus"].tolist() == ["Blautia", "Dorea"]
