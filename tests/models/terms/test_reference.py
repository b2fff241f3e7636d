import pytest

import coda_widgets as cw
from tests.reference import needs_reference, reference_data, reference_study

STUDIES = [
    *("several_wholesale", "by_group_diet", "by_number_diet", "curved_time_use", "curved_waste")
]


@needs_reference
@pytest.mark.parametrize("name", STUDIES)
def test_a_study_agrees_with_r(name):
    study = reference_study(name)
    parts = study["call"]["parts"]
    if isinstance(parts, dict):
        sbp = {composition: cw.SBP.pivot(own) for composition, own in parts.items()}
    else:
        sbp = cw.SBP.pivot(parts)
    result = cw.fit(reference_data(study["data"]), **study["call"], sbp=sbp)
    for column in ("estimate", "std_error"):
        expected = study.get(column, {})
        found = result.coefficients.loc[list(expected), column].to_dict()
        assert found == pytest.approx(expected, rel=1e-6)
    for test, expected in study["tests"].items():
        found = result.tests.loc[test, ["statistic", "df", "p_value"]].tolist()
        assert found == pytest.approx([expected[x] for x in ("statistic", "df", "p")], rel=1e-6)
    assert result.comparison.loglik[result.main.name] == pytest.approx(study["loglik"], rel=1e-6)
