import pickle

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.data.origin import remember_origin, source_files
from coda_widgets.data.row_names import find_row, row_names


@pytest.fixture
def clients(tmp_path):
    table = pd.DataFrame({"client": [f"C{i}" for i in range(8)], "x": [5, 3, 8, 1, 9, 2, 7, 40]})
    remember_origin(table, [tmp_path / "clients.csv"], np.arange(8) + 4)
    return table


def test_a_row_is_named_by_as_much_as_is_known(clients):
    assert row_names(clients)[2] == "C2 (row 6)"
    assert str(row_names(clients[["x"]], [2, 3])) == "rows 6 and 7 of the file"
    assert str(row_names(clients)).endswith("C4 (row 8) and 3 more")
    clients.attrs.clear()
    assert str(row_names(clients, clients["x"] > 8)) == "C4 and C7"
    assert str(row_names(clients[["x"]], [2])) == "row 2"
    assert str(row_names(clients.set_index("client"), [2, 3])) == "rows C2 and C3"


def test_lines_stay_right_or_are_dropped_when_rows_move(clients):
    moved = clients[clients["x"] > 1].sort_values("x")
    assert row_names(moved.reset_index(drop=True))[0] == "C5 (row 9)"
    assert row_names(moved[["x"]])[0] == "row 9 of the file"
    assert row_names(moved[["x"]].reset_index(drop=True))[0] == "row 0"


def test_a_row_is_found_by_any_of_its_names(clients):
    moved = clients.sort_values("x")
    assert [find_row(moved, name) for name in ("C5", " c5", "C5 (row 9)", "row 9", 9)] == [1] * 5
    assert find_row(moved[["x"]], "row 9 of the file") == 1
    assert find_row(pd.DataFrame({"x": [1.5, 2.5]}, index=[7, 3]), "3") == 1
    with pytest.raises(cw.CodaError, match=r"no row 'C55'\. Did you mean 'C5'"):
        find_row(moved, "C55")


def test_lines_count_titles_units_and_empty_rows(read):
    table = read('Title\n\nid,a,b\n,kg,kg\nA,1,2\n\n"B\nb",3,4\nC,tbc,6\nD,5,1\n')
    assert row_names(table)[[0, 2]].tolist() == ["A (row 5)", "C (row 8)"]


def test_the_origin_is_not_stored_with_the_table(clients, tmp_path):
    assert source_files(clients.head(2).copy()) == ((tmp_path / "clients.csv").resolve(),)
    clients.to_parquet(tmp_path / "copy.parquet")
    assert row_names(pd.read_parquet(tmp_path / "copy.parquet"))[0] == "C0"
    assert b"C7" not in pickle.dumps(clients[["x"]])
