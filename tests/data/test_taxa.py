"""BIOM tables, taxonomies, merging up to a rank, rare parts, and counts of reads."""

import json
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.community import community, lineage, taxa_in_rows

TAXA = ["A", "B", "C", "D"]
SAMPLES = ["101", "102", "103"]
COUNTS = np.array([[5, 0, 7], [1, 9, 4], [0, 0, 2], [3, 3, 0]])
LINEAGES = [
    ["k__B", "f__Lachno", "g__Blautia"],
    ["k__B", "f__Lachno", "g__Blautia"],
    ["k__B", "f__Lachno", "g__"],
    ["k__B", "f__Rumino", "g__Gemmiger"],
]


@pytest.fixture(params=["hdf5", "json", "dense", "text", "tsv", "qza"])
def biom_file(request, tmp_path):
    """Written by the format's own library."""
    biom, h5py = pytest.importorskip("biom"), pytest.importorskip("h5py")
    table = biom.Table(COUNTS, TAXA, SAMPLES, [{"taxonomy": each} for each in LINEAGES])
    form, path = request.param, tmp_path / ("table.tsv" if request.param == "tsv" else "table.biom")
    if form in ("hdf5", "qza"):
        with h5py.File(path, "w") as file:
            table.to_hdf5(file, "test")
    elif form in ("json", "dense"):
        dense = {"matrix_type": "dense", "data": COUNTS.tolist()} if form == "dense" else {}
        path.write_text(json.dumps(json.loads(table.to_json("test")) | dense))
    else:
        path.write_text(table.to_tsv("taxonomy", "taxonomy", "; ".join))
    if form != "qza":
        return path
    with zipfile.ZipFile(tmp_path / "table.qza", "w") as archive:
        archive.writestr("1f/metadata.yaml", "type: FeatureTable[Frequency]")
        archive.write(path, "1f/data/feature-table.biom")
    return tmp_path / "table.qza"


@pytest.mark.parametrize("said", [False, True])
def test_a_biom_table_has_a_row_for_each_sample(biom_file, said):
    facts = pd.DataFrame({"id": [103, 101, 102], "pH": [7.0, 5.0, 6.0]})
    table = cw.read_table(biom_file, parts_in_rows=said, join=facts)
    assert list(table) == ["sample", *TAXA, "pH"]
    np.testing.assert_array_equal(table[TAXA], COUNTS.T)
    assert table["pH"].tolist() == [5, 6, 7]
    assert cw.taxonomy(table)["genus"].tolist() == ["Blautia", "Blautia", "", "Gemmiger"]


def test_what_a_biom_table_says_of_its_samples_becomes_columns(tmp_path):
    biom = pytest.importorskip("biom")
    facts = [{"pH": "6.5", "site": "gut"}, {"pH": "NA", "site": "skin"}, {"pH": 7, "site": "gut"}]
    (path := tmp_path / "t.biom").write_text(
        biom.Table(COUNTS, TAXA, SAMPLES, None, facts).to_json("x")
    )
    table = cw.read_table(path)
    np.testing.assert_array_equal(table["pH"], [6.5, np.nan, 7])
    assert table["site"].tolist() == ["gut", "skin", "gut"]


@pytest.mark.parametrize(
    "content", [b"{}", b"[1]", b'{"rows": [', b"\x89HDF\r\n\x1a\nx", b"a,b\n1,2"]
)
def test_a_damaged_biom_table_is_refused(content, tmp_path):
    pytest.importorskip("biom")
    (path := tmp_path / "t.biom").write_bytes(content)
    with pytest.raises(cw.CodaError, match=r"Cannot read 't\.biom'\. It is damaged"):
        cw.read_table(path)


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "biom", None)
    (path := tmp_path / "t.biom").write_text("{}")
    with pytest.raises(
        cw.CodaError, match=r"microbiome extra.* -m pip install biom-format$"
    ) as told:
        cw.read_table(path)
    assert sys.executable in str(told.value)


def test_identifiers_that_look_like_decimals_still_join(read):
    facts = pd.DataFrame({"id": ["10317.0020", "10317.0011"], "y": [1, 2]})
    table = read("#OTU ID\t10317.0011\t10317.0020\nA\t1\t2\nB\t3\t4\n", join=facts)
    assert table["y"].tolist() == [2, 1]


def test_columns_of_ranks_are_a_taxonomy_and_other_words_are_not(read):
    text = "id,S1,S2,seq,Genus,Phylum\nA,1,2,ac,L,F\nB,3,4,gt,R,F\nC,5,6,tt,P,T\n"
    table = read(text, parts_in_rows=True)
    assert cw.taxonomy(table).loc["B"].to_dict() == {"Phylum": "F", "Genus": "R"}
    assert cw.group_parts(table, rank="phylum") == {"F": ("A", "B"), "T": ("C",)}
    assert "Left out 'seq'" in " ".join(table.attrs["reading_notes"])


def test_clades_that_are_listed_beside_their_members_count_once(read):
    rows = {
        "k__B": (100, 100),
        "k__B|p__F": (70.5, 40),
        "k__B|p__F|g__L": (50.25, 30),
        "k__B|p__F|g__R": (20.25, 4),
        "k__B|p__T": (29.5, 60),
        "k__B|p__T|g__P": (29.5, 60),
    }
    text = "#mpa\nclade_name\tS1\tS2\n" + "".join(f"{k}\t{a}\t{b}\n" for k, (a, b) in rows.items())
    table = read(text, parts_in_rows=True).set_index("sample")
    assert table.sum(axis=1).tolist() == [100, 100]
    assert table["k__B|p__F"].tolist() == [0, 6]
    assert "k__B" not in table


def test_reads_that_could_not_be_named_further_stay_as_they_are(read):
    text = "id\tS1\tS2\nk__B;p__F\t9\t1\nk__B;p__F;g__L\t5\t3\nk__B;p__T\t2\t2\n"
    assert read(text, parts_in_rows=True)["k__B;p__F"].tolist() == [9, 1]


@pytest.fixture
def small():
    table = pd.DataFrame(COUNTS.T, columns=TAXA)
    return table, {taxon: ";".join(each) for taxon, each in zip(TAXA, LINEAGES, strict=True)}


def test_merging_up_to_a_rank_loses_no_part(small):
    table, lookup = small
    merge = cw.group_parts(table, rank="genus", lookup=lookup)
    assert merge == {"Blautia": ("A", "B"), "unclassified Lachno": ("C",), "Gemmiger": ("D",)}
    ranks = cw.taxonomy(table, lookup=lookup, merge=merge)
    assert cw.SBP.from_hierarchy(ranks).nested == (("Blautia", "unclassified Lachno"), "Gemmiger")


def test_namesakes_in_different_clades_stay_apart():
    names = ["f__X;g__uncultured", "f__Y;g__uncultured", "f__Y;g__age"]
    table = pd.DataFrame(1, range(2), [*names, "age"])
    merge = cw.group_parts(table, rank="genus")
    assert list(merge) == ["uncultured (X)", "uncultured (Y)", "age (2)"]


def test_rare_parts_are_summed_after_the_merging(small):
    table, lookup = small
    assert cw.group_parts(table, TAXA, prevalence=1 / 3) == {}
    assert cw.group_parts(table, TAXA, prevalence=0.5) == {"other": ("C",)}
    assert cw.group_parts(table.assign(other=1), TAXA, prevalence=0.9) == {
        "other (rare)": ("A", "C", "D")
    }
    merge = cw.group_parts(table, rank="genus", prevalence=0.9, lookup=lookup)
    assert merge == {"Blautia": ("A", "B"), "other": ("C", "D")}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rank": "genera"}, "'family' or 'genus'"),
        ({"rank": "kingdom"}, "fewer than two parts"),
        ({"prevalence": 10}, "a share of the rows"),
        ({"rank": "genus", "lookup": None}, "no taxonomy"),
    ],
)
def test_impossible_groupings_are_refused(small, arguments, cause):
    table, lookup = small
    with pytest.raises(cw.CodaError, match=cause):
        cw.group_parts(table, **{"lookup": lookup} | arguments)


def test_a_fit_by_rank_equals_one_on_sums_made_by_hand(read):
    counts, facts = community()
    table = read(taxa_in_rows(counts), parts_in_rows=True, join=facts)
    phyla = counts.T.groupby([lineage(i).split("; ")[1][3:] for i in range(40)]).sum().T
    merge = cw.group_parts(table, rank="phylum")
    fitted = cw.fit(table, counts.columns, "status", merge=merge, zeros="czm")
    by_hand = cw.fit(phyla.join(facts), phyla.columns, "status", zeros="czm")
    np.testing.assert_allclose(fitted.coefficients.estimate, by_hand.coefficients.estimate)


@pytest.mark.parametrize("has_taxonomy", [False, True])
def test_reads_get_no_total_without_a_load(read, has_taxonomy):
    counts, facts = community(taxa=6 if has_taxonomy else 40)
    counts += 1
    facts["load"] = np.random.default_rng(0).lognormal(20, 1, len(facts))
    table = counts.join(facts)
    if has_taxonomy:
        table = read(taxa_in_rows(counts), parts_in_rows=True, join=facts)
    parts = ["ASV0", "ASV1", "ASV2"]
    result = cw.fit(table, parts, "status")
    assert result.total.kind == "none"
    assert "sequencing reads" in " ".join(result.notes)
    assert cw.fit(table, parts, "status", total="geometric").total.kind == "geometric"

    if not has_taxonomy:
        with pytest.raises(cw.CodaError, match="more columns of counts"):
            cw.fit(table, parts, "status", size="load")
    loaded = cw.fit(table, parts, "status", size="load", reads=None if has_taxonomy else [*counts])
    assert loaded.total.kind == "geometric"
    amounts = counts[parts].div(counts.sum(axis=1), axis=0).mul(facts["load"], axis=0)
    np.testing.assert_allclose(loaded.composition.log_parts, np.log(amounts))
    np.testing.assert_allclose(loaded.predict(table).estimate, loaded.predict().estimate)
    assert len(loaded.predict(loaded.typical_row())) == 1
    with pytest.raises(cw.CodaError, match="lack 'ASV3'"):
        loaded.predict(table[[*parts, "load"]])
    alone = cw.fit(table, parts, "status", size="load", reads=[]).composition
    np.testing.assert_allclose(np.exp(alone.log_parts).sum(axis=1), facts["load"])


@pytest.mark.parametrize("kind", ["money", "items", "votes"])
def test_other_wide_tables_of_whole_numbers_keep_their_total(kind):
    rng = np.random.default_rng(1)
    shape = (150, 30)
    cells = {
        "money": np.round(rng.lognormal(5, 1.3, shape)),
        "items": rng.poisson(rng.lognormal(0, 1.3, shape)),
        "votes": rng.poisson(np.geomspace(900, 0.5, 30) * rng.lognormal(0, 0.5, shape)),
    }[kind]
    table = pd.DataFrame(cells + 1).rename(columns=str).assign(y=rng.normal(size=150))
    assert cw.fit(table, ["0", "1", "2"], "y").total.kind == "geometric"


def _turned(tmp_path, text):
    (tmp_path / "taxa.tsv").write_text(text)
    return cw.read_table(tmp_path / "taxa.tsv", parts_in_rows=True)


def test_metaphlan_s_names_are_preferred_to_its_numbers(tmp_path):
    table = _turned(
        tmp_path,
        "clade_name\tNCBI_tax_id\tA\tB\n"
        "k__Bacteria|p__Firmicutes|c__Clostridia\t2|1239|186801\t40.5\t30\n"
        "k__Bacteria|p__Firmicutes|c__Bacilli\t2|1239|91061\t29.5\t20\n"
        "k__Bacteria|p__Bacteroidetes|c__Bacteroidia\t2|976|200643\t30\t50\n",
    )
    assert list(cw.group_parts(table, rank="phylum")) == ["Firmicutes", "Bacteroidetes"]


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Kingdom\tPhylum", "Bacteria\tFirmicutes", "Bacteria\tNA"),
        ("Taxonomy", 'Bacteria(100);"Firmicutes"(98);', "Bacteria(100);NA;"),
        ("Taxonomy", "D_0__Bacteria;D_1__Firmicutes" + ";D_9__" * 13, "D_0__Bacteria;D_1__"),
    ],
)
def test_gaps_quotes_and_padding_are_no_names(tmp_path, header, first, second):
    table = _turned(tmp_path, f"id\tA\tB\t{header}\no1\t1\t2\t{first}\no2\t3\t4\t{second}\n")
    assert list(cw.group_parts(table, rank="phylum")) == ["Firmicutes", "unclassified Bacteria"]


def test_unassigned_reads_are_among_the_taxa():
    taxa = ["d__Bacteria;p__Firmicutes", "d__Bacteria;__", "Unassigned;__"]
    table = pd.DataFrame([[1, 2, 3, 6.5]], columns=[*taxa, "pH"])
    assert cw.taxonomy(table).index.tolist() == taxa


def test_tips_in_double_quotes_are_found():
    tree = '(("a b":1,"c":1):1,d:2);'
    assert cw.SBP.from_newick(tree, ["a b", "c", "d"]).nested == (("a b", "c"), "d")


def test_a_sample_with_none_of_a_few_taxa_is_left_out():
    counts, facts = community()
    parts = ["ASV0", "ASV1", "ASV2"]
    counts.loc["S7", parts] = 0
    table = counts.join(facts)
    result = cw.fit(table, parts, "status", zeros="czm")
    assert "1 without any of the parts" in str(result.accounting)
    wanted = cw.fit(table.drop("S7"), parts, "status", zeros="czm")
    pd.testing.assert_frame_equal(result.coefficients, wanted.coefficients)


def test_taxa_are_shown_by_their_finest_names():
    ends = ["g__Blautia; s__", "g__Ruminococcus; s__gnavus", "g__Dorea; s__Dorea_longicatena"]
    counts, facts = community(taxa=4)
    counts = counts.iloc[:, :3]
    counts.columns = [f"k__Bacteria; f__Lachnospiraceae; {end}" for end in ends]
    table = (counts + 1).join(facts)
    result = cw.fit(table, [*counts], "age", labels={counts.columns[2]: "Mine"})
    assert result.names.each(counts) == ["Blautia (unclassified)", "Ruminococcus gnavus", "Mine"]
    assert result.parts == tuple(counts)


@pytest.mark.parametrize("has_taxonomy", [False, True])
def test_rows_of_loads_and_sums_among_the_taxa_are_no_reads(tmp_path, has_taxonomy):
    counts = community(20, 6)[0] + 1
    extra = pd.DataFrame({"Total": counts.sum(axis=1), "load": np.arange(1, 21) * 10**6})
    turned = counts.join(extra).T
    if has_taxonomy:
        turned["taxonomy"] = [f"k__Bacteria; g__G{i}" for i in range(6)] + ["", ""]
    table = _turned(tmp_path, turned.to_csv(sep="\t", index_label="#OTU ID"))
    parts = ["ASV0", "ASV1"]
    result = cw.fit(table.assign(y=np.sin(range(20))), parts, "y", size="load")
    amounts = counts[parts].mul(extra["load"] / extra["Total"], axis=0)
    np.testing.assert_allclose(result.composition.log_parts, np.log(amounts))
