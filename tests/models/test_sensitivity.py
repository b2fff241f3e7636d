import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

PARTS = ["fixed_acidity", "citric_acid", "chlorides"]


@pytest.mark.parametrize("family", ["gaussian", "ordered_logit"])
def test_each_factor_equals_a_fit_with_those_values_put_in(family):
    data = cw.datasets.load("red_wine")
    result = cw.fit(data, PARTS, "quality", family=family, zeros="multiplicative")
    result.zero_sensitivity([0.1])
    pivoted = result.with_sbp(cw.SBP.pivot(PARTS[::-1]))
    found = pivoted.zero_sensitivity([0.1])
    filled = data.replace({"citric_acid": {0: 0.1 * 0.65 * 0.01}})
    expected = cw.fit(filled, response="quality", family=family, sbp=pivoted.sbp)
    numbers = ["estimate", "ci_low"]
    np.testing.assert_allclose(found.coefficients.loc[0.1][numbers], expected.coefficients[numbers])
    np.testing.assert_allclose(found.tests.loc[0.1]["statistic"], expected.tests["statistic"])


def test_the_verdict_names_what_rests_on_imputed_values():
    # Only having none of `a` moves the response, so its effect shows if zeros are put far down.
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.lognormal(0, 1, (300, 2)), columns=["a", "b"])
    data["y"] = random.normal(size=300)
    data.loc[:29, "a"], data.loc[:29, "y"] = 0, data.loc[:29, "y"] + 1
    limit = {"detection_limits": {"a": 1}, "real_values": {"a": [1]}}
    result = cw.fit(data, ["a", "b"], "y", zeros="multiplicative", **limit)
    assert "changes for the global test" in result.zero_sensitivity().verdict
    assert "no test" in result.zero_sensitivity([1.001]).verdict
    with pytest.raises(cw.CodaError, match="No value was imputed"):
        result.refit(zeros="drop").zero_sensitivity()
