import pytest

import coda_widgets as cw
from tests.models.against_r import assert_case, fit_case
from tests.reference import FOLDER, needs_reference, reference_case, reference_data

pytestmark = needs_reference

CASES = sorted(path.stem for path in (FOLDER / "cases").glob("*.json")) if FOLDER else ["all"]


@pytest.mark.parametrize("name", CASES)
def test_case_agrees_with_r(name):
    case = reference_case(name)
    assert_case(case, reference_data(case["data"]))


def test_table_2_of_the_paper():
    result = fit_case(reference_case("waste_gaussian"), reference_data("waste.csv"))
    table = result.coefficients.drop("intercept")[["estimate", "std_error", "statistic", "p_value"]]
    assert table.round(3).to_numpy().tolist() == [
        [19.244, 2.312, 8.324, 0.000],
        [-8.185, 3.788, -2.161, 0.032],
        [6.184, 3.569, 1.733, 0.085],
        [1.993, 2.105, 0.947, 0.345],
        [23.045, 1.509, 15.272, 0.000],
    ]
    # The paper prints 66.645 for the composition, against its own data and R².
    assert result.tests["statistic"].round(3).tolist() == [74.117, 233.23, 46.204]
    adjusted = result.comparison["adj_r2"].round(3)
    assert adjusted[["full", "total_only", "composition_only"]].tolist() == [0.631, 0.317, 0.222]


def test_part_of_a_day_has_no_total_unless_asked():
    day = reference_data("time_use.csv")
    waking = ["sedentary", "light", "moderate_vigorous"]
    result = cw.fit(day, waking, "z_bmi")
    assert result.total.kind == "none"
    assert any("'sleep'" in note for note in result.notes)
    assert "t" in cw.fit(day, waking, "z_bmi", total="geometric").coefficients.index


def test_one_mistyped_cell_leaves_the_day_closed():
    day = reference_data("time_use.csv")
    day.loc[17, "sleep"] /= 10
    result = cw.fit(day, ["sleep", "sedentary", "light", "moderate_vigorous"], "z_bmi")
    assert result.total.kind == "none"
    assert any("row 17" in note for note in result.notes)
