import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import coda_widgets as cw
from coda_widgets.diagnose.description import Description
from coda_widgets.diagnose.surface import Corners, fitted_surface
from tests.models.simulated import FAMILY_NAMES, simulated
from tests.reference import needs_reference, reference_case, reference_data
from tests.strategies import sbps

PARTS = ["a", "b", "c", "d"]


@needs_reference
def test_variation_matrix_of_the_waste_data():
    expected, case = reference_case("other/waste_describe"), reference_case("waste_gaussian")
    result = cw.fit(reference_data(case["data"]), expected["parts"], case["response"])
    np.testing.assert_allclose(result.variation(), expected["variation"], rtol=1e-10, atol=1e-14)
    assert result.balance_summary()["variance"].sum() == pytest.approx(expected["total_variance"])


def test_balance_summary_describes_the_coordinates():
    result = cw.fit(simulated(PARTS), PARTS, "w")
    found, balances = result.balance_summary(), result.coordinates[["y1", "y2", "y3"]]
    np.testing.assert_allclose(found["mean"], balances.mean())
    np.testing.assert_allclose(found["variance"], balances.var())
    np.testing.assert_allclose(found["q25"], balances.quantile(0.25))
    assert found["share"].sum() == pytest.approx(1)


def test_a_biplot_of_three_parts_is_exact():
    data = simulated(PARTS[:3])
    result = cw.fit(data, PARTS[:3], "w")
    rays, coordinates = result.biplot().to_numpy(), cw.clr(data[PARTS[:3]])
    np.testing.assert_allclose(((rays[:, None] - rays) ** 2).sum(axis=2), result.variation())
    rebuilt = Description.of(result).scores @ rays.T
    np.testing.assert_allclose(rebuilt, coordinates - coordinates.mean(), atol=1e-10)


@given(sbps(3, 9))
def test_corners_around_a_balance_tell_its_sides_apart(sbp):
    for balance in sbp.balances:
        groups = Corners.around(sbp, balance.key).groups
        assert Corners.of(groups, sbp.parts).groups == groups
        for side in (set(balance.numerator), set(balance.denominator)):
            assert set().union(*(group for group in groups if set(group) <= side)) == side


@pytest.mark.parametrize("family", FAMILY_NAMES)
@pytest.mark.parametrize("total", ["geometric", "sum", ["a", "d"], None])
def test_the_surface_is_what_predict_gives_with_the_total_held(family, total):
    data = simulated(PARTS, family)
    result = cw.fit(data, PARTS, "w", family=family, total=total, covariates=["age"])
    centre = np.exp(np.log(data[PARTS]).mean())
    row, combined = centre.copy(), centre[["a", "b", "c"]].sum()
    row[["a", "b", "c"]] = [0.2 * combined, 0.7 * combined, 0.1 * combined]
    if total == "sum":
        row *= centre.sum() / row.sum()
    elif total:
        row *= np.exp(np.log(centre / row)[PARTS if total == "geometric" else total].mean())
    expected = result.predict(pd.DataFrame([row]).assign(age=data["age"].mean()))["estimate"]
    expected = expected @ [1, 2, 3, 4] if "ordered" in family else expected
    corners, shares = Corners.of(["a", "b", "c"], PARTS), np.array([[0.2, 0.7, 0.1]])
    found = fitted_surface(result, corners, shares)
    assert found.item() == pytest.approx(expected.item())
