"""A pickled result has the same numbers, and none of the columns that it does not use."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

PARTS = ["a", "b", "c"]
FITS = [
    lambda table: cw.fit(table, PARTS, "y"),
    lambda table: cw.fit_compositions(table, PARTS, {"other": ["d", "e", "y"]}),
]


@pytest.fixture
def table():
    values = np.random.default_rng(0).lognormal(size=(20, 6)).round(2)
    table = pd.DataFrame(values, columns=[*PARTS, "d", "e", "y"])
    table.insert(0, "patient", [f"Private {number}" for number in range(20)])
    return table


@pytest.mark.parametrize("fit", FITS)
def test_unused_columns_stay_behind(fit, table, tmp_path):
    table.to_csv(path := tmp_path / "study.csv", index=False)
    result = fit(path)
    content = pickle.dumps(result)
    assert b"Private" not in content
    again = pickle.loads(content)
    assert again.spec == result.spec
    pd.testing.assert_frame_equal(again.coefficients, result.coefficients)
    assert "patient" in copy.deepcopy(result).with_coordinates()


@pytest.mark.parametrize("fit", FITS)
def test_a_row_that_only_its_name_gave_away_stays_out(fit, table):
    table.loc[20] = ["Average", *table.iloc[:, 1:].mean().round(1)]
    result = fit(table)
    assert result.n == 20
    pd.testing.assert_frame_equal(
        pickle.loads(pickle.dumps(result)).coefficients, result.coefficients
    )
