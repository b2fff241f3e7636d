import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw


def table(rows, parts=3):
    amounts = np.random.default_rng(0).lognormal(size=(rows, parts + 1))
    data = pd.DataFrame(amounts).add_prefix("p").rename(columns={f"p{parts}": "y"})
    return data.assign(code=range(rows), name=[f"case {i}" for i in range(rows)])


@pytest.mark.parametrize("rows", [300, 25_000])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"covariates": ["name"]}, "'name' has .* levels, and the limit is 200"),
        ({"covariates": ["code"], "categorical": ["code"]}, "'code' has .* the limit is 200"),
        ({"response": "name"}, "'name' has .* categories, and the limit is 50"),
        ({"response": "code", "family": "ordered_logit"}, "ordinal response can have 50"),
    ],
)
def test_an_identifier_is_no_category(rows, arguments, message):
    with pytest.raises(cw.CodaError, match=message):
        cw.fit(table(rows), ["p0", "p1", "p2"], **{"response": "y", **arguments})


def test_an_identifier_may_be_a_number_or_a_cluster():
    result = cw.fit(table(25_000), ["p0", "p1"], "y", covariates=["code"], cluster="name")
    assert result.n == 25_000


def test_500_parts_are_fitted_and_501_refused():
    data = table(600, 501)
    assert len(cw.fit(data, data.columns[:500], "y").coefficients) == 501
    with pytest.raises(cw.CodaError, match="501 parts, and the limit is 500"):
        cw.fit(data, data.columns[:501], "y")


def test_too_many_rows_are_refused():
    column = np.broadcast_to(1.0, 50_000_001)
    data = pd.DataFrame(dict.fromkeys("aby", column), copy=False)
    with pytest.raises(cw.CodaError, match="50,000,001 rows"):
        cw.fit(data, ["a", "b"], "y")
