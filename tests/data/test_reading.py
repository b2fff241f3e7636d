import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.data.columns import measurements, numbers
from coda_widgets.data.numerals import read_numerals
from coda_widgets.data.tables import as_table

CLEAN = """town,people,glass,paper
Llançà,12125,0.25,1.5
Reus,950,0.5,-2.25
Vic,4500,0.125,3
Olot,7,0.75,4
"""
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)

SAME = {
    "semicolons and decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("12125", "12.125").replace("4500", "4.500"),
    "thousands spaces": EUROPEAN.replace("12125", "12\u00a0125"),
    "thousands commas": CLEAN.replace("12125", '"12,125"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "spaces after commas": CLEAN.replace(",", ", ").replace("Reus", '"Reus"'),
    "Windows": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's UTF-8": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Waste, by town\nYear,2014\n\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "group names": ",,Waste,Waste\n" + CLEAN,
    "units": f"{HEADER}\n,count,kg,kg\n{BODY}",
    "empty rows": CLEAN.replace("Vic", "\n  \n,,,\nVic") + ",,,\n\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "total and footnote": CLEAN + "TOTAL,17582,1.625,6.25\n\nSource: a survey\n",
    "summary rows": CLEAN + "\nMean (n=4),1,2,3\nStd. dev.,1,2,3\nMax,1,2,3\n",
    "detection limits": f"{HEADER}\nunit,count,kg,kg\nLOD,1,0.1,0.1\n{BODY}",
    "footnotes with commas": CLEAN + "Source:,Idescat\nNote: a, b, c, d and e, 2014\n",
    "some lines with a last comma": CLEAN.replace("-2.25", "-2.25,,"),
    "typographic minus": CLEAN.replace("-", "−"),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.CSV"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return cw.read_table(path, **options)

    return read


def assert_clean(table):
    pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(CLEAN)))


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_equals_the_clean_one(read, form):
    assert_clean(read(SAME[form]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("a;b\n1.234;5\n12.500;6\n", "'1.234' in column 'a' is 1.234 if .* and 1234 if"),
        ('a,b\n"1,234",5\n"12,500",6\n', "decimal="),
        (CLEAN.replace("Reus", "Reus, Camp"), "Line 3 has 5 cells"),
        (CLEAN.replace("Reus", '"Reus'), "Line 3 opens a quotation mark"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Line 3 opens a quotation mark"),
        ("a\tb\n1.234\t5\n12.500\t6\n950\t7\n", "decimal="),
        ("1.5,2.5\n3.5,4.5\n", "header=0"),
    ],
)
def test_what_cannot_be_known_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(cw.CodaError, match=cause):
        read(content)


def test_options_settle_what_the_file_leaves_open(read):
    assert read("a;b\n1.234;5\n12.500;6\n", decimal=",")["a"].tolist() == [1234, 12500]
    assert read("1.5,2.5\n3.5,4.5\n", header=0)["column 2"].tolist() == [2.5, 4.5]
    assert read("стекло,b\n1,2\n".encode("cp1251"), encoding="cp1251").columns[0] == "стекло"


def test_years_can_be_names_and_r_row_names_shift_nothing(read):
    assert read("Title\ntown,2019,2020\nVic,1,2\nOlot,3,4\n")["2020"].tolist() == [2, 4]
    assert read('"a" "b"\n"1" 5 6\n"2" 7 8\n')["a"].tolist() == [5, 7]


def test_names_are_told_from_the_rows_around_them(read):
    assert read("Place,Share,Share\ntown,2019,2020\nVic,1,2\n")["2020"].tolist() == [2]
    assert read(",,sex,city,a\nAl,Bo,m,Vic,1\nCy,Di,f,Reus,2\n")["a"].tolist() == [1, 2]


def test_rows_that_only_resemble_units_or_summaries_stay(read):
    table = read("name,a,b\nZoe,lost,\nAl,1,2\nBo,2,3\nMax,3,4\n")
    assert table["a"].tolist() == ["lost", "1", "2", "3"]


def test_long_identifiers_stay_distinct(read):
    assert read("id,a\n12345678901234567890,1\n12345678901234567891,2\n")["id"].is_unique


def test_short_lines_keep_their_place_in_a_long_file(read):
    lines = [f"{i},{i},{i}" if i % 40_000 != 7 else f"{i},{i}" for i in range(150_000)]
    table = read("\n".join(["a,b,c", *lines[:99], "", *lines[99:]]))
    np.testing.assert_array_equal(table["a"], np.arange(150_000))
    assert table.index[table["c"].isna()].tolist() == [7, 40_007, 80_007, 120_007]
    assert "9, 40010, 80010 and 120010" in table.attrs["reading_notes"][0]


def test_laboratory_cells_survive_a_decimal_comma(read):
    table = read("id;Cu;Zn\na;<5;0,5\nb;1.200;1,5\nc;30;2\n")
    values, limits = measurements(table, "Cu", "part")
    np.testing.assert_array_equal([values, limits], [[0, 1200, 30], [5, np.nan, np.nan]])


def test_a_spoiled_cell_blocks_only_its_column(read):
    table = read(CLEAN.replace("0.5", "ca. 0.5"))
    assert table["paper"].tolist() == [1.5, -2.25, 3, 4]
    with pytest.raises(cw.CodaError, match=r"'ca\. 0\.5' in row 1"):
        numbers(table, "glass", "part")


def test_na_is_missing_except_among_two_letter_codes(read):
    table = read("x,region,sex\n1,EU,male\n2,NA,NA\n")
    assert table["region"].tolist() == ["EU", "NA"]
    assert table["sex"].isna().tolist() == [False, True]


def test_a_workbook_with_notes_a_title_and_numbers_as_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("2014")
    for row in [
        [None, "Waste by town"],
        [],
        [None, *HEADER.split(","), "day"],
        [None, "Llançà", 12125, 0.25, "1,5", datetime.date(2014, 1, 1)],
        [None, "Reus", "950", 0.5, -2.25],
        [None, "Vic ", 4500, 0.125, 3],
        [None, "Olot", 7, 0.75, 4],
    ]:
        sheet.append(row)
    book.save(path := tmp_path / "waste.xlsx")
    table = cw.read_table(path)
    assert table.pop("day")[0] == pd.Timestamp("2014-01-01")
    assert_clean(table)
    with pytest.raises(cw.CodaError, match="no sheet '2015'"):
        cw.read_table(path, sheet="2015")


def test_a_path_to_parquet_is_a_table(tmp_path):
    pd.read_csv(io.StringIO(CLEAN)).to_parquet(path := tmp_path / "waste.parquet")
    assert_clean(as_table(str(path)))


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_keep_their_order(tmp_path, suffix):
    codes = pd.DataFrame({"grade": [3, 1, 2, np.nan], "score": [0, 4, 7, 10]})
    labels = {"grade": {1: "low", 2: "mid", 3: "high"}, "score": {0: "none", 10: "all"}}
    path = tmp_path / f"survey.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(codes, str(path), variable_value_labels=labels)
    table = cw.read_table(path)
    assert table["grade"].cat.categories.tolist() == ["low", "mid", "high"]
    assert table["grade"].cat.codes.tolist() == [2, 0, 1, -1]
    assert table["score"].tolist() == [0, 4, 7, 10]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "sav", "pdf"])
def test_a_file_that_is_not_what_it_claims_is_named(tmp_path, suffix):
    (path := tmp_path / f"broken.{suffix}").write_text("not a table")
    with pytest.raises(cw.CodaError, match=f"Cannot read 'broken.{suffix}'"):
        cw.read_table(path)


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=8),
    st.sampled_from([".,", ",.", ", ", ".'"]),
    st.sampled_from([1, 150]),
)
def test_any_convention_gives_back_the_numbers(cents, marks, repeats):
    written = [f"{cent / 100:,.2f}".translate(str.maketrans(".,", marks)) for cent in cents]
    assert read_numerals(written * repeats).values.tolist() == [c / 100 for c in cents] * repeats
