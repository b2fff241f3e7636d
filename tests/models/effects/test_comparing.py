import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.models.against_r import close, fit_case
from tests.models.effects.cases import PARTS, closed_forest, fitted, forest
from tests.reference import needs_reference, reference_case, reference_data


@pytest.mark.parametrize(("effect", "verb"), [(0, "collapses"), (-1, "reverses")])
def test_the_sum_takes_over_what_a_dominant_part_lent_to_its_balance(effect, verb):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.lognormal([3, 0], 0.5, (300, 2)), columns=["large", "small"])
    large, small = np.log(data).to_numpy().T
    y1, log_sum = (large - small) / np.sqrt(2), np.log(data.sum(axis=1))
    data["y"] = 5 * log_sum + effect * y1 + random.normal(0, 0.5, 300)
    table = cw.fit(data, response="y", sbp=("large", "small")).compare_totals(["small"])
    totals = {"geometric": [(large + small) / np.sqrt(2)], "sum": [log_sum], "subset": [small]}
    for name, total in (totals | {"none": []}).items():
        expected = np.linalg.lstsq(np.column_stack([np.ones(300), y1, *total]), data["y"])[0][1:]
        np.testing.assert_allclose(table.xs(name, level="analysis")["estimate"], expected)
    assert table.attrs["notes"]["sum"].startswith(f"{verb} y1 from ")


@needs_reference
def test_on_the_waste_data_the_sum_collapses_y1_and_reverses_y3():
    case = reference_case("waste_gaussian")
    result = fit_case(case, reference_data(case["data"]))
    table = result.compare_totals(case["subset"])
    names = {"geometric": "full", "sum": "sum_total", "subset": "subset_total"}
    for total, model in (names | {"none": "composition_only"}).items():
        found = table.xs(total, level="analysis").set_index("term")["estimate"].to_dict()
        expected = case["models"][model]
        assert found == close({term: expected["coef"][term] for term in found})
        assert result.compare_fit().loc[total, "aic"] == close(expected["aic"])
    assert table.attrs["notes"]["sum"].startswith("collapses y1 from 19.2 to ")
    assert " and reverses y3 from 6.18 to −" in table.attrs["notes"]["sum"]


def test_balances_are_matched_by_their_parts_and_turned_alike():
    result = fitted("gaussian")
    other = result.with_sbp((("fir", "yew"), ("oak", ("ash", "elm"))))
    table = result.compare(other)
    for label in ("oak, ash, elm / yew, fir", "yew / fir"):
        current, turned = table.loc[label, ["estimate", "ci_low", "ci_high"]].to_numpy()
        np.testing.assert_allclose(current, turned)
    assert list(table.loc["ash / elm"].index) == ["other"]
    assert table.attrs["notes"] == {}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"family": "poisson"}, ""),
        ({"parts": PARTS[:3], "covariates": []}, ""),
        ({"exposure": "area"}, ""),
        ({"exclude": [3]}, "the rows differ"),
        ({"response": "nests"}, "the responses differ"),
        ({"family": "gaussian"}, "one family gives a density and the other a probability"),
        ({"weights": "area"}, "survey weights leave no true likelihood"),
        ({"frequencies": "seeds"}, "the frequencies or trials differ"),
    ],
)
def test_criteria_are_compared_only_on_the_same_rows_and_response(changes, reason):
    result = fitted("negbin")
    other = result.refit(**changes)
    row = result.compare_fit({"changed": other}).loc["changed"]
    assert row["not_comparable"] == reason
    assert np.isnan(row["delta_aic"]) == np.isnan(row["bic"]) == bool(reason)
    assert reason or row["aic"] == other.comparison.loc["full", "aic"]


def test_another_table_with_the_same_labels_is_not_the_same_rows():
    one, other = (cw.fit(forest(seed), PARTS, "height") for seed in (1, 2))
    assert one.compare_fit(other).loc["other", "not_comparable"] == "the response's values differ"


def test_what_cannot_be_compared_is_refused():
    with pytest.raises(cw.CodaError, match="no total to compare"):
        cw.fit(closed_forest(), PARTS, "height").compare_totals()
    with pytest.raises(cw.CodaError, match="another result"):
        fitted("gaussian").compare("sum")
