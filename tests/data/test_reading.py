import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.data.columns import measurements, numbers
from coda_widgets.data.given import as_table
from coda_widgets.data.numerals import read_numerals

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
    "summary rows": CLEAN + "\nMean (n=4),4395.5,0.40625,1.5625\nMax,12125,0.75,4\n",
    "detection limits": f"{HEADER}\nunit,count,kg,kg\nLOD,1,0.1,0.1\n{BODY}",
    "footnotes with commas": CLEAN + "Source:,Idescat\nNote: a, b, c, d and e, 2014\n",
    "some lines with a last comma": CLEAN.replace("-2.25", "-2.25,,"),
    "a credit in two cells": CLEAN + "Data from,the regional office\n",
    "methods and limits with units": f"{HEADER}\n,(n),(kg),(kg)\n,1 each,0.02 kg,0.1 kg\n{BODY}",
    "a certificate": f"No: 7\n{HEADER}\nUnit,n,kg,kg\nDetection Limit,1,1,1\nBy,A,B,B\n{BODY}",
    "fenced": f"```\n{CLEAN}```\n",
    "typographic minus": CLEAN.replace("-", "−"),
}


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
        (",fine,coarse,\nid,0.5,1,2\nA,7,2,4\nB,3,4,1\n", "header=1 if the names are in row 1"),
        ("S1,7.5,2.5,4\nS2,3.5,4.5,1\n", "header=0"),
        ('a,b,c\n"x,1,2\ny,3,4\nz",5,6\n', "Line 2 opens a quotation mark"),
        (b"a,b\n1,\x81\xff\n", "encoding="),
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
    with pytest.raises(cw.CodaError, match=r"'ca\. 0\.5' in Reus \(row 3\)"):
        numbers(table, "glass", "part")


def test_na_is_missing_except_among_two_letter_codes(read):
    table = read("x,region,sex\n1,EU,male\n2,NA,NA\n")
    assert table["region"].tolist() == ["EU", "NA"]
    assert table["sex"].isna().tolist() == [False, True]


def test_na_is_a_level_where_the_file_shows_that_it_is_one(read):
    def levels(*cells, name="g"):
        rows = [f"{cell},{i},{cell}" for i, cell in enumerate(cells)]
        return read("\n".join([f"{name},x,{name.upper()}", *rows]))["g"].dropna().tolist()

    assert levels("NA", "EU", "APAC") == ["NA", "EU", "APAC"]
    assert levels("north", "NA", "") == ["north", "NA"]
    assert levels("TRUE", "NA", "FALSE") == ["TRUE", "FALSE"]
    assert levels('"CD"', "NA", '"UC"', name='"g"') == ["CD", "UC"]
    assert levels('"north"', '"NA"', name='"g"') == ["north", "NA"]


def test_none_is_a_level_among_codes_and_missing_among_measurements(read):
    table = read("dose,x\n1,0.5\nnone,none\n2,1.5\n3,2.5\n")
    assert table["dose"].tolist() == ["1", "none", "2", "3"]
    np.testing.assert_array_equal(table["x"], [0.5, np.nan, 1.5, 2.5])


@pytest.mark.parametrize("filler", [0, 30_000])
@pytest.mark.parametrize(
    "ids",
    [
        ["1.1", "1.10"],
        ["00001", "2"],
        ["1E2", "100"],
        ["+7", "7"],
        ["0x1F", "31"],
        ["123456789012345678", "", "123456789012345679"],
    ],
)
def test_identifiers_that_look_like_numbers_are_kept_as_written(read, ids, filler):
    cells = [*map(str, range(1000, 1000 + filler)), *ids]
    table = read("id,x\n" + "".join(f"{cell},0.5\n" for cell in cells))
    assert table["id"].fillna("").tolist() == cells


@pytest.mark.parametrize("style", ["{:.2f}", "{:g}"])
def test_one_twin_is_found_in_a_long_column_of_decimals(read, style):
    text = "id,x\n" + "".join(style.format(i / 100) + ",1\n" for i in range(1, 30_000))
    assert read(text)["id"].dtype == float
    assert read(text + "1.100,1\n")["id"].is_unique


def test_numbers_stay_numbers_however_they_are_padded(read):
    table = read("a,b,c\n1.50,0,1e-05\n2.25,-0.0,0.5\n3.00,0.00,2\n")
    np.testing.assert_array_equal(table, [[1.5, 0, 1e-5], [2.25, 0, 0.5], [3, 0, 2]])


def test_dotted_identifiers_are_as_many_clusters(read):
    table = cw.datasets.load("concrete").head(48)
    table["plot"] = [f"{a}.{b}" for a in (1, 2, 3) for b in (1, 2, 10, 20)] * 4
    arguments = {"parts": ["binder", "water"], "response": "strength", "cluster": "plot"}
    fitted = cw.fit(read(table.to_csv(index=False)), **arguments)
    wanted = cw.fit(table.assign(plot=np.arange(48) % 12), **arguments)
    pd.testing.assert_frame_equal(fitted.coefficients, wanted.coefficients)


@pytest.mark.parametrize("last", ["Somme,80,0.3,1", "Max,3,0.3,1", "Tona,,,", "Tona,lost,,"])
def test_a_last_row_that_is_no_summary_stays(read, last):
    assert read(CLEAN + last)["town"].iloc[-1] == last.split(",")[0]


def test_r_row_names_with_an_empty_last_column(read):
    table = read("a\tb\tnote\nS1\t1.5\t2\t\nS2\t2.5\t4\t\n")
    assert (table["a"].tolist(), table["b"].tolist()) == ([1.5, 2.5], [2, 4])
    assert read("a,b\n5,2,\n7,4,\n")["a"].tolist() == [5, 7]


def test_bars_within_cells_do_not_separate(read):
    rows = "k__A\t2\t60.5\t\n" + "".join(f"k__A|p__{i}\t2|31|7|{i}\t{i}.5\t\n" for i in range(4))
    table = read("#version\n#clade\ttaxid\tshare\tothers\n" + rows)
    assert table["share"].tolist() == [60.5, 0.5, 1.5, 2.5, 3.5]


def test_a_row_of_types_is_no_sample(read):
    table = read(
        "id\tsite\tage\n#q2:types\tcategorical\tnumeric\ns0\tgut\t20\ns1\tskin\t21\ns2\tgut\t\n"
    )
    np.testing.assert_array_equal(table["age"], [20, 21, np.nan])


def test_durations_are_minutes(read):
    assert read("sleep,y\n8:54,1\n25:00:30,2\n")["sleep"].tolist() == [534, 1500.5]


@pytest.mark.parametrize("cell", ["#DIV/0!", "#¡VALOR!", "Err:502", "N.S.", ":"])
def test_error_cells_and_marks_are_missing(read, cell):
    np.testing.assert_array_equal(read(f"a,b\n1.5,1\n{cell},2\n")["a"], [1.5, np.nan])


@pytest.mark.parametrize("cell", ["≤LOD", "<= LOQ", "<d.l."])
def test_an_unstated_limit_is_a_zero(read, cell):
    values, _ = measurements(read(f"a,b\n1.5,1\n{cell},2\n"), "a", "part")
    assert values.tolist() == [1.5, 0]


def test_flags_of_a_statistical_office_are_dropped(read):
    table = read("unit,geo\t2019 \t2020 \nPC,ES\t1.5 \t2.5 p\nPC,FR\t: \t3.5 \nPC,IT\t4 e\t: c\n")
    np.testing.assert_array_equal(table[["2019", "2020"]], [[1.5, 2.5], [np.nan, 3.5], [4, np.nan]])


def test_thousands_of_columns(read):
    counts = pd.DataFrame(np.arange(27_000).reshape(3, -1) % 97).add_prefix("a rather long name ")
    pd.testing.assert_frame_equal(read(counts.to_csv(index=False)), counts)


def test_one_accent_at_the_end_of_a_long_windows_file(read):
    assert read(("a,b\n" + "1.5,x\n" * 700_000 + "2,é").encode("cp1252"))["b"].iloc[-1] == "é"


def test_a_long_line_is_refused_wherever_it_stands(read):
    with pytest.raises(cw.CodaError, match="Line 262145 has 4 cells"):
        read("a,b\n" + "1,2\n" * (2**18 - 1) + "1,2,3,4\n5,6\n")


def test_an_open_file_is_read_and_a_wrong_option_named():
    assert_clean(cw.read_table(io.StringIO(CLEAN)))
    assert_clean(cw.read_table(io.BytesIO(CLEAN.encode())))
    for options in (
        {"header": "x"},
        {"header": 99},
        {"separator": 1},
        {"encoding": "none"},
        {"sheet": "a"},
    ):
        with pytest.raises(cw.CodaError, match=next(iter(options))):
            cw.read_table(io.BytesIO(CLEAN.encode()), **options)
    with pytest.raises(cw.CodaError, match="not int"):
        cw.read_table(3)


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


@pytest.mark.parametrize(
    "suffix", ["xlsx", "parquet", "sav", "pdf", "rds", "cdp", "xpt", "gz", "xz", "zip"]
)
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


def test_na_among_names_is_one_unless_it_marks_missing_numbers(read):
    text = "region,x\nEurope,1\nAsia,2\nNA,3\nAfrica,4\n"
    assert read(text)["region"].tolist() == ["Europe", "Asia", "NA", "Africa"]
    assert read(text.replace("2", "NA"))["region"].isna().tolist() == [False, False, True, False]
    assert read(text.lower().replace("na", "NA"))["region"].isna().sum() == 1
    assert read('"region","x"\nEU,1\nNA,2\n')["region"].tolist() == ["EU", "NA"]


@pytest.mark.parametrize("filler", [0, 3000])
@pytest.mark.parametrize("ids", [["1E2", "2E3"], ["00", "0"], ["-01", "-1"], ["-" + "9" * 18, ""]])
def test_codes_are_not_respelt_as_numbers(read, ids, filler):
    cells = [*ids, *map(str, range(5000, 5000 + filler))]
    table = read("id,x\n" + "".join(f"{cell},0.5\n" for cell in cells))
    assert table["id"].fillna("").tolist() == cells


@pytest.mark.parametrize(
    "content", [",a,,\nA,1,7,5\nB,2,3,6\nC,4,1,1\n", "S1,7,2,4\nS2,3,4,1\n", "7,2,4\n3,4,1\n"]
)
def test_a_row_of_counts_does_not_become_the_names_unasked(read, content):
    with pytest.raises(cw.CodaError, match=r"holds numbers .* Pass header=") as refusal:
        read(content)
    assert "header=" not in refusal.value.on_screen


def test_durations_as_pandas_writes_them(read):
    written = pd.DataFrame({"t": pd.to_timedelta([90, 1500], unit="min"), "y": [1, 2]})
    assert read(written.to_csv(index=False))["t"].tolist() == [90, 1500]


@pytest.mark.parametrize("marks", [{}, {"sep": ";", "decimal": ","}])
def test_long_columns_of_floats_come_back_exactly_and_can_be_edited(read, marks):
    random = np.random.default_rng(0)
    written = pd.DataFrame(random.lognormal(0, 9, (3000, 3))).add_prefix("x")
    written.iloc[2500, 1] = np.nan
    table = read(written.to_csv(index=False, na_rep="NA", **marks))
    pd.testing.assert_frame_equal(table, written, check_exact=True)
    table.iloc[0, 0] = 1


def test_one_formula_without_its_result_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in [["id", "a", "b"], ["A", 1, 2], ["B", "=1+1", 3], ["C", 4, 1]]:
        book.active.append(row)
    book.save(path := tmp_path / "sums.xlsx")
    assert "never calculated, and cells of 'a'" in cw.read_table(path).attrs["reading_notes"][0]


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_r_tells_namibia_from_a_missing_value_in_one_file(read, separator):
    text = '"country","x","sex"\n"NA",1,NA\nNA,NA,"f"\n"ZA",3,"m"\n'.replace(",", separator)
    wanted = {"country": ["NA", "", "ZA"], "x": [1, "", 3], "sex": ["", "f", "m"]}
    assert read(text, separator=separator).astype(object).fillna("").to_dict("list") == wanted
