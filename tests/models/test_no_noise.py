"""Fits that leave no residual to judge an effect by."""

import numpy as np
import pytest

import coda_widgets as cw
from tests.models.effects.cases import PARTS, SBP, forest


@pytest.mark.parametrize("cov_type", ["model", "HC3"])
def test_rounding_is_never_called_an_effect(cov_type):
    data = forest(rows=60).assign(y=lambda rows: np.log(rows.oak / rows.ash))
    result = cw.fit(data, PARTS, "y", sbp=SBP, cov_type=cov_type)
    assert "Yes" not in {*result.meaning().verdict, *result.answers().answer}
    assert "fits exactly" in result.answers().evidence["composition"]


def test_an_interval_without_bounds_is_explained():
    data = forest(rows=60)
    data.loc[0, "soil"] = "peat"
    result = cw.fit(data, PARTS, "height", covariates=["soil"], cov_type="HC1")
    assert np.isinf(result.coefficients.ci_high["soil[peat]"])
    assert any("peat" in str(each) and "single row" in str(each) for each in result.cautions)
