from datetime import time
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import coda_widgets as cw
from coda_widgets import CodaError
from coda_widgets.data.columns import categories, column_kind, measurements, numbers
from coda_widgets.data.given import as_table


def table(values, dtype=None):
    return pd.DataFrame({"x": pd.Series(values, dtype=dtype)}).rename(index=lambda i: f"r{i}")


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([1, None, 3], "float32"),
        ([1, None, 3], "Int64"),
        ([1, None, 3], "double[pyarrow]"),
        ([1, None, 3], object),
        ([Decimal(1), None, Decimal(3)], object),
        ([Decimal(1), None, Decimal(3)], pd.ArrowDtype(pa.decimal128(5, 2))),
        ([" 1", "n/a", "3.0 "], "string"),
        (["1,0", "", 3.0], object),
        (["1", None, "3"], pd.ArrowDtype(pa.string())),
    ],
)
def test_every_numeric_type_gives_the_same_floats(values, dtype):
    data = table(values, dtype)
    assert column_kind(data, "x") == "number"
    np.testing.assert_array_equal(numbers(data, "x", "part"), [1, np.nan, 3])


def test_clean_floats_are_not_copied():
    data = table([1.0, 2.0])
    assert np.shares_memory(numbers(data, "x", "part"), data["x"].to_numpy())
    shared = np.shares_memory(as_table(data)["x"].to_numpy(), data["x"].to_numpy())
    assert shared == (pd.__version__ >= "3"), "only where a later edit makes its own copy"


def test_a_spoiled_cell_is_named_and_makes_no_category():
    data = table(["1.5", "2..5", "3"])
    assert column_kind(data, "x") == "number"
    with pytest.raises(CodaError, match=r"part 'x' has '2\.\.5' in row r1"):
        numbers(data, "x", "part")


def test_an_ambiguous_comma_is_not_guessed():
    with pytest.raises(CodaError, match="decimals or thousands"):
        numbers(table(["1,234", "12"]), "x", "part")


def test_laboratory_cells_are_zeros_with_limits():
    data = table(["<0.05", "0.3", "<LOD", None])
    values, limits = measurements(data, "x", "part")
    np.testing.assert_array_equal(values, [0, 0.3, 0, np.nan])
    np.testing.assert_array_equal(limits, [0.05, np.nan, 0, np.nan])
    with pytest.raises(CodaError, match="detection limit"):
        numbers(data, "x", "response")


def test_stray_spaces_and_case_are_merged():
    found = categories(table(["north", " North", "East ", "north", " ", None]), "x", "covariate")
    assert found.categories.tolist() == ["East", "north"]
    assert found.codes.tolist() == [1, 1, 0, 1, -1, -1]


def test_case_counts_where_nothing_else_differs():
    assert len(categories(table(["AA", "Aa", "aa"]), "x", "covariate").categories) == 3


@pytest.mark.parametrize(
    "values",
    [
        ["AA"] * 30 + ["Aa", "aa", "unknown"],
        ["AABB", "AaBb", "aabb", "unknown"],
        [*"abcdef", *"ABCDEF", *"a" * 20],
        ["xKq1", "xkQ1", "pLm2"],
        ["Co", "CO", "Ni"],
        ["1.1", "1.10", "01.1"],
    ],
)
def test_codes_that_differ_stay_apart(values):
    assert categories(table(values), "x", "cluster").tolist() == values


def test_slips_are_merged_and_told():
    notes = []
    found = categories(table(["M"] * 10 + ["m", "F"]), "x", "covariate", notes)
    assert (found.categories.tolist(), notes) == (["F", "M"], ["In 'x', read 'm' as 'M'."])
    towns = table(["Reus", "Reus", "Reus.", "Ｒｅｕｓ", "Vic"])
    assert categories(towns, "x", "covariate").categories.tolist() == ["Reus", "Vic"]
    assert categories(table(["No", "no", "No", "Yes"]), "x", "response").tolist()[1] == "No"


def test_none_among_codes_is_a_level():
    assert column_kind(table([1, 2, "none", 3]), "x") == "category"


def test_converted_cells_are_told():
    notes = []
    numbers(table(["€5", "?", "7"]), "x", "part", notes)
    assert notes == ["In 'x', took '?' as missing and read text as numbers, such as '€5' as 5."]


def test_durations_of_any_type_are_minutes():
    for cells in (pd.to_timedelta(["90min", "30s"]), [time(1, 30), time(0, 0, 30)]):
        assert numbers(table(list(cells)), "x", "part").tolist() == [90, 0.5]


def test_polars_integers_keep_every_digit():
    ids = [10**17 + 1, None, 10**17 + 2]
    data = as_table(pl.DataFrame({"x": ids, "wide": pl.Series([1, 2, 2**100], dtype=pl.Int128)}))
    assert categories(data, "x", "cluster").codes.tolist() == [0, -1, 1]
    assert numbers(data, "wide", "part").tolist() == [1, 2, 2.0**100]


@pytest.mark.parametrize(
    ("kind", "levels"), [(pl.Categorical, ["a", "b", "c"]), (pl.Enum(["c", "a", "b"]), [*"cab"])]
)
def test_polars_levels_are_the_same_through_parquet(tmp_path, kind, levels):
    frame = pl.DataFrame({"x": pl.Series(["b", "c", "a"], dtype=kind)})
    frame.write_parquet(path := tmp_path / "levels.parquet")
    for data in (frame, frame.to_arrow(), path):
        assert categories(as_table(data), "x", "covariate").categories.tolist() == levels


def test_numeric_codes_sort_as_numbers():
    assert categories(table([10.0, np.nan, 2.0]), "x", "covariate").categories.tolist() == [2, 10]


@pytest.mark.parametrize("source", ["pandas", "polars", "arrow", "arrow-backed"])
def test_a_declared_order_is_kept(source):
    order, cells = ["low", "mid", "high"], ["high", "low", None]
    frame = pd.DataFrame({"x": pd.Categorical(cells, order, ordered=True)})
    data = {
        "pandas": frame,
        "polars": pl.DataFrame({"x": pl.Series(cells, dtype=pl.Enum(order))}),
        "arrow": pa.table(frame),
        "arrow-backed": pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
    }[source]
    assert column_kind(as_table(data), "x") == "category"
    found = categories(as_table(data), "x", "response")
    assert (found.categories.tolist(), found.ordered) == (order, True)
    assert found.codes.tolist() == [2, 0, -1]


def test_names_become_unique_text_and_the_callers_table_keeps_its_own():
    data = pd.DataFrame([[1, 2, 3, 4]], columns=[0, "a", "a", "a (1)"])
    assert as_table(data).columns.tolist() == ["0", "a (2)", "a (3)", "a (1)"]
    assert data.columns.tolist() == [0, "a", "a", "a (1)"]


def test_a_misspelt_column_gets_a_suggestion():
    with pytest.raises(CodaError, match="Did you mean 'x'"):
        numbers(table([1.0]), "X", "part")


def test_dates_and_lists_are_neither_numbers_nor_categories():
    for data in (table(pd.to_datetime(["2020-01-01"])), table([[1], [2]])):
        assert column_kind(data, "x") == "other"
        with pytest.raises(CodaError, match="'x' holds"):
            numbers(data, "x", "covariate")


@pytest.mark.parametrize("text_type", [object, "string", "string[pyarrow]"])
def test_the_row_of_a_spoiled_cell_can_be_left_out(text_type):
    clean, parts = cw.datasets.load("concrete").head(60), ["binder", "water", "fine_aggregate"]
    data = clean.astype({"water": str}).astype({"water": text_type})
    data.loc[[4, 9], "water"] = "tbc"
    with pytest.raises(cw.CodaError, match="'tbc' in row 4") as refusal:
        cw.fit(data, parts, "strength", exclude=[1])
    (remedy,) = refusal.value.remedies
    result = cw.fit(data, parts, "strength", **remedy.changes)
    wanted = cw.fit(clean.drop([1, 4, 9]), parts, "strength")
    pd.testing.assert_frame_equal(result.coefficients, wanted.coefficients)
    assert all("57 of 60" in text for text in (result.to_r(), result.to_html(rows=True)))
    assert data.water[4] == "tbc"
