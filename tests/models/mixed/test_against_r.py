import numpy as np
import pytest

import coda_widgets as cw
from tests.reference import needs_reference, r_answers, reference_data, reference_study

from .cases import MODELS, model

FROM_R = r_answers("mixed")
# R's optimisers use no derivatives, and its Hessians are numerical.
CLOSE = 1e-4


@pytest.mark.parametrize("name", MODELS)
def test_the_diaries_agree_with_lmer_test_and_glmer(name):
    result, expected = model(name).refit(inference="textbook"), FROM_R[name]
    table = result.coefficients.iloc[1:]
    gaps = (table["estimate"] - expected["estimate"]) / table["std_error"]
    assert gaps.abs().max() < CLOSE
    np.testing.assert_allclose(table["std_error"], expected["std_error"], CLOSE)
    np.testing.assert_allclose(np.log(table["p_value"]), np.log(expected["p_value"]), 1e-3, CLOSE)
    assert list(result.tests.index) == list(expected["tests"])
    for test, numbers in expected["tests"].items():
        found = result.tests.loc[test, list(numbers)].to_dict()
        assert found == pytest.approx(numbers, rel=CLOSE, abs=1e-7)
    criteria = {each: expected[each] for each in ("aic", "bic") if each in expected}
    assert result.comparison.loc["full", list(criteria)].to_dict() == pytest.approx(criteria)
    sds = [expected[each] for each in ("group_sd", "residual_sd") if each in expected]
    np.testing.assert_allclose(result.variances()["sd"], sds, CLOSE, 1e-6)
    intercepts = result.random_intercepts().head()
    np.testing.assert_allclose(intercepts["estimate"], expected["intercepts"], atol=CLOSE)
    if "residuals" in expected:
        np.testing.assert_allclose(
            intercepts["std_error"], expected["intercept_errors"], CLOSE, 1e-6
        )
        residuals = result.residuals()["response"].head()
        np.testing.assert_allclose(residuals, expected["residuals"], atol=CLOSE)


@needs_reference
@pytest.mark.parametrize("name", ["random_capital", "within_capital"])
def test_a_study_agrees_with_r(name):
    study = reference_study(name)
    call, close = study["call"], study["tolerance"]
    result = cw.fit(reference_data(study["data"]), **call, sbp=cw.SBP.pivot(call["parts"]))
    for column in ("estimate", "std_error"):
        found = result.coefficients.loc[list(study[column]), column].to_dict()
        assert found == pytest.approx(study[column], rel=close)
    for test, expected in study["tests"].items():
        found = result.tests.rename(columns={"p_value": "p"}).loc[test, list(expected)].to_dict()
        assert found == pytest.approx(expected, rel=close, abs=0)
    sds = [study["group_sd"], study["residual_sd"]]
    np.testing.assert_allclose(result.variances()["sd"], sds, close)
