import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

PARTS = ["glass", "paper", "bio", "rest"]


@pytest.fixture
def data():
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.lognormal(2, 0.6, (40, 4)), columns=PARTS)
    table.insert(0, "town", [f"town {i}" for i in range(40)])
    return table.assign(y=random.normal(size=40))


def percentages(data):
    total = data[PARTS].sum(axis=1)
    return data.assign(**data[PARTS].div(total / 100, axis=0), total=total)


def assert_same(result, expected):
    np.testing.assert_allclose(result.coefficients["estimate"], expected.coefficients["estimate"])


@pytest.mark.parametrize("parts", [PARTS, PARTS[:3]])
def test_shares_times_a_size_are_the_amounts(data, parts):
    result, expected = cw.fit(percentages(data), parts, "y", size="total"), cw.fit(data, parts, "y")
    assert_same(result, expected)
    pd.testing.assert_frame_equal(result.predict(percentages(data)), expected.predict())


def test_amounts_are_not_taken_for_shares(data):
    with pytest.raises(cw.CodaError, match="the parts are not shares"):
        cw.fit(data.assign(glass=data["glass"] * 50, n=2), PARTS, "y", size="n")


def test_a_merged_part_is_the_sum_of_its_columns(data):
    by_hand = data.assign(dry=data["glass"] + data["paper"]).drop(columns=PARTS[:2])
    expected = cw.fit(by_hand, ["dry", "bio", "rest"], "y")
    for parts in (PARTS, ["dry", "bio", "rest"]):
        result = cw.fit(data, parts, "y", merge={"dry": PARTS[:2]})
        assert_same(result, expected)
    for new_rows in (data, by_hand):
        pd.testing.assert_frame_equal(result.predict(new_rows), expected.predict())
    with pytest.raises(cw.CodaError, match="'glass' would count twice"):
        result.refit(parts=["dry", "glass", "bio"])


def test_a_total_column_among_the_parts_is_refused(data):
    with pytest.raises(cw.CodaError, match="'all' is the sum of the other parts"):
        cw.fit(data.assign(all=data[PARTS].sum(axis=1).round(2)), [*PARTS, "all"], "y")


def test_a_size_column_among_the_shares_is_offered_as_the_size(data):
    with pytest.raises(cw.CodaError, match="'total' is their size") as caught:
        cw.fit(percentages(data), [*PARTS, "total"], "y")
    fixed = cw.fit(percentages(data), response="y", **caught.value.remedies[0].changes)
    assert_same(fixed, cw.fit(data, PARTS, "y"))


@pytest.mark.parametrize(("label", "summary"), [("all towns", "sum"), ("Total", "mean")])
def test_a_total_row_is_left_out_and_counted(data, label, summary):
    row = data.drop(columns="town").agg([summary]).assign(town=label)
    result = cw.fit(pd.concat([data, row], ignore_index=True), PARTS, "y")
    assert_same(result, cw.fit(data, PARTS, "y"))
    assert f"1 that sums up the others ({label})" in str(result.accounting)


def test_headers_in_another_case_give_the_same_model(data):
    assert_same(cw.fit(data.rename(columns=str.upper), PARTS, "y"), cw.fit(data, PARTS, "y"))
