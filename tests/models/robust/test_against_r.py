"""Against the answers of tests/r/robust.R, and R's on real data."""

import pytest

import coda_widgets as cw
from tests.reference import needs_reference, r_answers, reference_data, reference_study

from .shipped import fit

FROM_R = r_answers("robust")
SHARE = {"response": "percent", "family": "fractional", "covariates": ["sex"]}
FIRTH, MM = {"estimator": "firth"}, {"response": "rings", "estimator": "mm"}
CASES = {
    "fractional": SHARE,
    "fractional_clusters": SHARE | {"cluster": "boat"},
    "fractional_survey": SHARE | {"cluster": "boat", "strata": "coast", "weights": "weight"},
    "firth_separated": FIRTH | {"response": "heavy", "rows": 40},
    "firth_level_without_events": FIRTH | {"response": "old", "rows": 80, "covariates": ["sex"]},
    "mm": MM | {"covariates": ["sex"]},
    "mm_few": MM | {"rows": 120},
    "mm_frequencies": MM | {"rows": 120, "frequencies": "count"},
}


@pytest.mark.parametrize("name", FROM_R)
def test_shipped_data(name):
    result, expected = fit(**CASES[name], inference="textbook"), FROM_R[name]
    for column in expected.keys() & set(result.coefficients):
        found = result.coefficients.loc[["y1", "y2", "t"], column].to_dict()
        assert found == pytest.approx(expected[column], rel=1e-6, abs=0), column
    for test, chi_square in expected["chi_square"].items():
        row = result.tests.loc[test]
        factor = result.main.reference.of_tests.as_f(row["df"])[0]
        assert row["statistic"] == pytest.approx(chi_square * factor, rel=1e-6), test
    for measure in expected.keys() & set(result.comparison):
        assert result.comparison.loc["full", measure] == pytest.approx(expected[measure], rel=1e-6)
    if name in ("mm", "mm_few"):
        assert result.main.dispersion == pytest.approx(expected["scale"] ** 2, rel=1e-6)
        weights = result.robustness_weights().iloc[:10].tolist()
        assert weights == pytest.approx(expected["first_weights"], rel=1e-6)


@needs_reference
@pytest.mark.parametrize("name", ["fractional_sectors", "firth_wholesale", "mm_waste"])
def test_real_data(name):
    study = reference_study(name)
    data, close = reference_data(study["data"]), {"rel": study["tolerance"], "abs": 0}
    sbp = cw.SBP.pivot(study["call"]["parts"])
    result = cw.fit(data.iloc[: study.get("first_rows")], **study["call"], sbp=sbp)
    for column in ("estimate", "std_error"):
        found = result.coefficients.loc[list(study[column]), column].to_dict()
        assert found == pytest.approx(study[column], **close)
    for test, expected in study["tests"].items():
        found = result.tests.loc[test, ["statistic", "df", "p_value"]].tolist()
        assert found == pytest.approx([expected[x] for x in ("statistic", "df", "p")], **close)
    if "scale" in study:
        assert result.main.dispersion**0.5 == pytest.approx(study["scale"], **close)
