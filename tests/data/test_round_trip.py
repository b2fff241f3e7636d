"""Whatever is written apart comes back apart."""

import csv
import io

import pandas as pd
import pyarrow as pa
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from coda_widgets.data.numerals import plain_numbers, read_numerals
from coda_widgets.data.reading import read_upload

seeded = settings(derandomize=True, deadline=None, max_examples=120)

IDS = st.one_of(
    st.from_regex(r"[1-3]\.[12]0{0,1}", fullmatch=True),
    st.from_regex(r"0{0,3}[1-9]", fullmatch=True),
    st.from_regex(r"1[Ee]2|100|\+100", fullmatch=True),
    st.from_regex(r"12345678901234567[0-9]{1,3}", fullmatch=True),
    st.from_regex(r"[a-cA-C][0-9]?", fullmatch=True),
)
LEVELS = [
    ["AA", "Aa", "aa", "unknown"],
    ["EU", "NA", "APAC"],
    ["1", "2", "3", "none"],
    ["Somme", "Łódź", 'the "old" town', "a, b; c", "≤ 5 years", "two\nlines"],
]
NUMBERS = st.integers(-(10**7), 10**7).map(lambda cents: cents / 100)


@st.composite
def tables(draw):
    size = draw(st.integers(5, 12))

    def column(cells):
        return draw(st.lists(cells, min_size=size, max_size=size))

    levels = draw(st.sampled_from(LEVELS))
    return {
        "id": column(IDS | st.none()),
        "level": [*levels, *column(st.sampled_from(levels))][:size],
        "x": column(NUMBERS),
        "y": column(NUMBERS),
    }


def as_csv(rows, separator, quoting):
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    return "table.csv", text.getvalue().encode()


def as_xlsx(rows):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            sheet.write_row(i, 0, row)
    return "table.xlsx", content.getvalue()


@seeded
@given(tables(), st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_a_table_comes_back_with_the_same_distinct_values(columns, separator, quoting):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    for name, content in (as_csv(rows, separator, quoting), as_xlsx(rows)):
        table = read_upload(name, content)
        assert table[["level", "x", "y"]].to_dict("list") | {"id": columns["id"]} == columns
        written = pd.factorize(pd.Series(columns["id"], dtype=object))[0]
        assert pd.factorize(table["id"])[0].tolist() == written.tolist()


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["{}", "{:.3f}", "{:e}"]))
def test_a_numeral_is_the_same_alone_or_in_a_column(number, style):
    text = style.format(number)
    assert read_numerals([text], ".").values[0] == float(text)
    assert read_numerals([text] * 200, ".").values[0] == float(text)
    assert plain_numbers(pa.array([text]))[0] == float(text)
