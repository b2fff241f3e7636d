"""Workbooks, compressed files, and the files of statistical programs."""

import datetime
import json
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

import coda_widgets as cw
from coda_widgets.data import limits
from coda_widgets.data.columns import measurements

SOIL = pd.DataFrame({"site": ["a", "b", "c"], "Cu": [1.5, 0, 3], "Zn": [4.25, 9, 6]})


def workbook(path, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["a.tsv.gz", "a.txt.bz2", "a.tsv.xz", "a.tsv.zip", "a.shared"])
def test_text_under_other_endings(tmp_path, name):
    SOIL.to_csv(tmp_path / name, sep="\t", index=False)
    pd.testing.assert_frame_equal(cw.read_table(tmp_path / name), SOIL)


def test_a_sas_transport_file(tmp_path):
    pyreadstat.write_xport(SOIL, str(path := tmp_path / "soil.xpt"))
    assert cw.read_table(path).to_dict("list") == SOIL.to_dict("list")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_files_saved_by_r(tmp_path):
    script = """
    soil <- data.frame(Cu = c(1.5, NA), n = c(2L, NA), day = as.Date("2020-03-01"),
      grade = factor(c("low", "high"), c("low", "high"), ordered = TRUE), row.names = c("x", "y"))
    counts <- matrix(1:6, 2, dimnames = list(c("A", "B"), c("s1", "s2", "s3")))
    saveRDS(data.frame(t = as.difftime(c(1.5, NA), units = "hours")), "times.rds")
    saveRDS(soil, "soil.rds"); k <- 3; save(k, soil, counts, file = "all.rda")
    """
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    for name in ("soil.rds", "all.rda"):
        soil = cw.read_table(tmp_path / name)
        assert soil.iloc[0].tolist() == ["x", 1.5, 2, pd.Timestamp("2020-03-01"), "low"]
        assert soil.iloc[1].isna().tolist() == [False, True, True, False, False]
        assert soil["grade"].cat.categories.tolist() == ["low", "high"]
    np.testing.assert_array_equal(
        measurements(cw.read_table(tmp_path / "times.rds"), "t", "part")[0], [90, np.nan]
    )
    counts = cw.read_table(tmp_path / "all.rda", sheet="counts", parts_in_rows=True)
    assert counts.to_dict("list") == {"sample": ["s1", "s2", "s3"], "A": [1, 3, 5], "B": [2, 4, 6]}


def test_a_codapack_workspace_keeps_its_detection_limits(tmp_path):
    variables = [
        {"n": "id", "t": 1, "a": ["01", "02", "03"]},
        {"n": "Cu", "t": 2, "a": [{"v": "1.5"}, {"l": 0.2}, {"v": "NaN"}]},
    ]
    content = {"dataframes": [{"name": "soil", "variables": variables}]}
    (path := tmp_path / "soil.cdp").write_text(json.dumps(content))
    table = cw.read_table(path)
    assert table["id"].tolist() == ["01", "02", "03"]
    wanted = [[1.5, 0, np.nan], [np.nan, 0.2, np.nan]]
    np.testing.assert_array_equal(measurements(table, "Cu", "part"), wanted)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_keep_their_order_but_claim_no_ranking(tmp_path, suffix):
    codes = pd.DataFrame({"grade": [3, 1, 2, np.nan], "score": [0, 4, 7, 10]})
    labels = {"grade": {1: "low", 2: "mid", 3: "high"}, "score": {0: "none", 10: "all"}}
    path = tmp_path / f"survey.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(codes, str(path), variable_value_labels=labels)
    table = cw.read_table(path)
    assert table["grade"].cat.categories.tolist() == ["low", "mid", "high"]
    assert table["grade"].cat.codes.tolist() == [2, 0, 1, -1]
    assert not table["grade"].cat.ordered
    assert table["score"].tolist() == [0, 4, 7, 10]


def test_spss_says_what_is_ordered_and_one_label_makes_no_category(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"grade": [1, 2, 1, 2], "visits": [0, 1, 4, 99]}),
        str(path := tmp_path / "survey.sav"),
        variable_value_labels={"grade": {1: "low", 2: "high"}, "visits": {99: "refused"}},
        variable_measure={"grade": "ordinal", "visits": "nominal"},
    )
    table = cw.read_table(path)
    assert table["grade"].cat.ordered
    assert table["visits"].tolist() == [0, 1, 4, 99]
    assert "99 ('refused')" in table.attrs["reading_notes"][0]


def test_a_labelled_missing_value_of_stata_is_missing(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"status": [1, "i", 2]}),
        str(path := tmp_path / "survey.dta"),
        variable_value_labels={"status": {1: "single", 2: "married", "i": "not asked"}},
        missing_user_values={"status": ["i"]},
    )
    status = cw.read_table(path)["status"].cat
    assert (status.categories.tolist(), status.codes.tolist()) == (
        ["single", "married"],
        [0, -1, 1],
    )


def test_a_long_parquet_file_is_refused_before_it_is_read(tmp_path, monkeypatch):
    parquet.write_table(pa.table({"x": range(11)}), path := tmp_path / "long.parquet")
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    monkeypatch.delattr(parquet.ParquetFile, "read")
    with pytest.raises(cw.CodaError, match="11 rows"):
        cw.read_table(path)


def test_merged_cells_are_filled_down(tmp_path):
    rows = [["group", "x"], ["a", 1], [None, 5], ["b", 3], [None, 9], [None, 2]]
    table = cw.read_table(workbook(tmp_path / "a.xlsx", rows, ["A2:A3", "A4:A5"]))
    assert table["group"].fillna("").tolist() == ["a", "a", "b", "b", ""]


def test_a_header_that_names_only_some_columns(tmp_path):
    rows = [[datetime.date(2020, 1, day), day / 8, "x", 7.5, day * 1.5] for day in range(1, 5)]
    table = cw.read_table(workbook(tmp_path / "a.xlsx", [[None, None, None, "in", "mm"], *rows]))
    assert table["mm"].tolist() == [1.5, 3, 4.5, 6]


def test_formulas_without_results_are_named_as_the_cause(tmp_path):
    rows = [[i, i * i % 7 + 1, f"=A{i + 1}*2"] for i in range(1, 9)]
    path = workbook(tmp_path / "a.xlsx", [["a", "b", "y"], *rows])
    with pytest.raises(cw.CodaError, match=r"'y' is empty.*formulas"):
        cw.fit(path, ["a", "b"], "y")
