"""Tables with their parts in rows, and a second file that describes the samples."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.data.origin import source_files
from coda_widgets.data.row_names import row_names

TAXA = "# counts\n#OTU\tS1\tS2\tS3\ttaxonomy\nA\t5\t0\t7\tk__x; p__y\nB\t1\t9\t4\tk__x; p__z\n"


@pytest.fixture
def join(read, tmp_path):
    def join(metadata, content=TAXA, turn=True):
        (path := tmp_path / "meta.csv").write_text(metadata)
        return read(content, parts_in_rows=turn, join=path)

    return join


def test_parts_in_rows_are_recognised_and_turned(read):
    with pytest.raises(cw.CodaError, match=r"Those are rows.*parts_in_rows=True") as refusal:
        cw.fit(read(TAXA), ["A", "B"], "S1")
    assert "parts_in_rows" not in refusal.value.on_screen
    table = read(TAXA, parts_in_rows=True)
    assert table.to_dict("list") == {"sample": ["S1", "S2", "S3"], "A": [5, 0, 7], "B": [1, 9, 4]}
    assert row_names(table)[1] == "S2 (column 3)"


def test_rows_of_words_and_limits_are_turned_too(read):
    table = read("id;01;02;03\nsite;n;s;n\nCu;<0,5;2;3\nZn;1,5;2;4\n", parts_in_rows=True)
    assert table.iloc[0].tolist() == ["01", "n", "<0.5", 1.5]


def test_a_join_matches_identifiers_and_says_what_it_could_not(join, tmp_path):
    table = join("pH,id\n7.5,S3\n6.5,S1\n5.5,S9\n")
    np.testing.assert_array_equal(table["pH"], [6.5, np.nan, 7.5])
    notes = " ".join(table.attrs["reading_notes"])
    assert "nothing for S2" in notes
    assert "Left out 1 row of 'meta.csv'" in notes
    assert [file.name for file in source_files(table)] == ["data.CSV", "meta.csv"]


def test_row_numbers_are_no_key_beside_names(join):
    table = join(",name,y\n1,b,20\n2,a,10\n", ",name,x\n1,a,1.5\n2,b,2.5\n", turn=False)
    assert table["y"].tolist() == [10, 20]


def test_many_rows_may_share_one_and_a_dataframe_joins_by_its_index(read):
    sites = pd.DataFrame({"rain": [300, 800]}, index=pd.Index(["n", "s"], name="site"))
    assert read("x,site\n1,s\n2,n\n4,s\n", join=sites)["rain"].tolist() == [800, 300, 800]


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [("id,pH\nS1,6\nS1,7\nS2,5\n", "'S1' more than once"), ("id,pH\nx,6\ny,7\n", "share no")],
)
def test_a_join_that_would_guess_is_refused(join, metadata, cause):
    with pytest.raises(cw.CodaError, match=cause):
        join(metadata)
