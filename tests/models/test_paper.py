"""The properties proved by Coenders, Martín-Fernández and Ferrer-Rosell (2017)."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import coda_widgets as cw
from tests.models.simulated import FAMILY_NAMES, simulated
from tests.strategies import partitions_of, sbps, seeds

families = st.sampled_from(FAMILY_NAMES)


def fitted(sbp, family, seed, **arguments):
    data = simulated(sbp.parts, family, seed)
    return data, cw.fit(data, response="w", sbp=sbp, family=family, **arguments)


def least_squares(columns, response):
    return np.linalg.lstsq(np.column_stack([np.ones(len(response)), columns]), response)[0]


@given(sbps(), families, seeds)
def test_3_2_the_geometric_total_rotates_the_classical_model(sbp, family, seed):
    _, result = fitted(sbp, family, seed)
    logs = [f"ln({part})" for part in sbp.parts]
    gamma = result.models["classical"].coefficients.loc[logs, "estimate"]
    beta = result.coefficients.loc[[*sbp.ids, "t"], "estimate"]
    rotation = np.column_stack([sbp.basis, np.full(len(logs), len(logs) ** -0.5)])
    assert_allclose(beta, rotation.T @ gamma, atol=1e-9)
    assert result.comparison.loc["classical"].equals(result.comparison.loc["full"])


@given(sbps(), families, seeds, st.sampled_from(["geometric", "sum", ["p0"], None]), st.data())
def test_3_2_another_partition_is_the_same_model(sbp, family, seed, total, draw):
    data, result = fitted(sbp, family, seed, total=total, covariates=["group"])
    other = draw.draw(partitions_of(sbp.parts))
    mapped = result.with_sbp(other)
    fresh = cw.fit(data, response="w", sbp=other, family=family, total=total, covariates=["group"])
    pd.testing.assert_frame_equal(mapped.coefficients, fresh.coefficients, rtol=1e-8, atol=1e-10)
    pd.testing.assert_frame_equal(result.tests, fresh.tests, rtol=1e-8)
    assert_allclose(result.predict(), fresh.predict(), rtol=1e-8, atol=1e-10)
    if total:
        estimates = [each.coefficients.loc["t", "estimate"] for each in (result, fresh)]
        assert estimates[0] == pytest.approx(estimates[1], abs=1e-9)


@given(sbps(), seeds, st.sampled_from(["geometric", "sum", ["p0"], ["p0", "p1"], None]))
def test_estimates_are_those_of_a_regression_on_the_coordinates(sbp, seed, total):
    data, result = fitted(sbp, "gaussian", seed, total=total)
    expected = least_squares(result.coordinates, data["w"])
    assert_allclose(result.coefficients["estimate"], expected, atol=1e-8)


@given(sbps(), families, seeds)
def test_4_4_the_sum_is_another_model(sbp, family, seed):
    data, geometric = fitted(sbp, family, seed)
    summed = geometric.refit(total="sum")
    assert_allclose(summed.coordinates["t"], np.log(data[list(sbp.parts)].sum(axis=1)))
    assert np.abs((summed.predict() - geometric.predict()).to_numpy()).max() > 1e-7
    shares_only = [each.comparison.loc["composition_only"] for each in (summed, geometric)]
    pd.testing.assert_series_equal(*shares_only, check_exact=True)


@given(sbps(3), families, seeds, st.data())
def test_4_5_a_subset_keeps_the_fit_and_the_test_of_the_total(sbp, family, seed, draw):
    _, geometric = fitted(sbp, family, seed)
    subset = draw.draw(st.lists(st.sampled_from(sbp.parts), min_size=1, unique=True))
    result = geometric.refit(total=subset)
    pd.testing.assert_frame_equal(result.tests.iloc[:2], geometric.tests.iloc[:2])
    ours, theirs = result.coefficients.loc["t"], geometric.coefficients.loc["t"]
    assert ours["statistic"] == pytest.approx(theirs["statistic"])
    assert ours["estimate"] == pytest.approx(
        theirs["estimate"] * (len(sbp.parts) / len(subset)) ** 0.5
    )
    for term, balance in zip(sbp.ids, sbp.balances, strict=True):
        if not set(balance.parts) & set(subset):
            unchanged = geometric.coefficients.loc[term, "estimate"]
            assert result.coefficients.loc[term, "estimate"] == pytest.approx(unchanged, abs=1e-9)


def test_models_2_and_6_of_table_1_follow_from_model_1():
    parts = ["x1", "x2", "x3"]
    data = simulated(parts)
    design = np.column_stack([np.ones(len(data)), np.log(data[parts])])
    noise = data["w"] - design @ least_squares(design[:, 1:], data["w"])
    data["w"] = design[:, 1:] @ [0.030, 0.163, 0.050] + noise
    model_2 = cw.fit(data, response="w", sbp=("x1", ("x2", "x3")))
    model_6 = model_2.refit(total=["x1"])
    # Model 1 and these are each printed to three decimals.
    assert_allclose(model_2.coefficients["estimate"][1:], [-0.062, 0.080, 0.140], atol=1e-3)
    assert_allclose(model_6.coefficients["estimate"][1:], [-0.261, 0.080, 0.243], atol=1e-3)
