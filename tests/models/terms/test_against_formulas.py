"""Each kind of term against statsmodels, on balances that are written out by hand."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import coda_widgets as cw
from tests.models.effects.cases import forest

PARTS = ["oak", "ash", "elm"]
SBP = cw.SBP(("oak", ("ash", "elm")))
OWN = "(y1 + y2 + t)"


@pytest.fixture(scope="module")
def data():
    rows = forest()
    oak, ash, elm, yew, fir = np.log(rows[[*PARTS, "yew", "fir"]]).to_numpy().T
    coordinates = {
        "y1": np.sqrt(2 / 3) * (oak - (ash + elm) / 2),
        "y2": (ash - elm) / np.sqrt(2),
        "t": (oak + ash + elm) / np.sqrt(3),
        "z1": (yew - fir) / np.sqrt(2),
        "u": (yew + fir) / np.sqrt(2),
        "years": rows.age,
    }
    return rows.assign(**{name: x - x.mean() for name, x in coordinates.items()})


def fit(data, response="height", **arguments):
    arguments = {"parts": PARTS, "sbp": SBP, "inference": "textbook"} | arguments
    return cw.fit(data, response=response, **arguments)


def assert_same(result, theirs, names):
    ours = result.coefficients.loc[list(names)]
    assert ours.estimate.tolist() == pytest.approx(theirs.params[list(names.values())].tolist())
    assert ours.std_error.tolist() == pytest.approx(theirs.bse[list(names.values())].tolist())


def assert_test(result, test, larger, smaller):
    statistic, p_value, df = larger.compare_f_test(smaller)
    found = result.tests.loc[test, ["statistic", "p_value", "df"]].tolist()
    assert found == pytest.approx([statistic, p_value, df])


def test_each_composition_is_tested_given_the_other(data):
    result = fit(data, parts={"a": PARTS, "b": ["yew", "fir"]}, sbp={"a": SBP})
    full = smf.ols(f"height ~ {OWN} + z1 + u", data).fit()
    assert_same(result, full, {"a:y1": "y1", "a:y2": "y2", "a:t": "t", "b:y1": "z1", "b:t": "u"})
    assert_test(result, "a:composition", full, smf.ols("height ~ t + z1 + u", data).fit())
    assert_test(result, "b:total", full, smf.ols(f"height ~ {OWN} + z1", data).fit())


def test_a_group_has_its_own_slopes(data):
    result = fit(data, by="soil")
    full = smf.ols(f"height ~ {OWN} * soil", data).fit()
    assert_same(result, full, {"y1": "y1", "y2:soil[sand]": "y2:soil[T.sand]"})
    assert_test(result, "moderation", full, smf.ols(f"height ~ {OWN} + soil", data).fit())
    assert_test(result, "composition", full, smf.ols("height ~ t * soil", data).fit())
    alone = smf.ols(f"height ~ {OWN}", data[data.soil == "sand"]).fit()
    slopes = result.by_group().loc["sand"].estimate
    assert slopes.tolist() == pytest.approx(alone.params[["y1", "y2", "t"]].tolist())


def test_a_numeric_moderator_is_measured_from_its_mean(data):
    result = fit(data, "felled", by="age")
    theirs = smf.glm(f"felled ~ {OWN} * years", data, family=sm.families.Binomial()).fit(tol=1e-13)
    assert_same(result, theirs, {"y1": "y1", "t": "t", "y1:age": "y1:years"})


def test_a_curve_is_read_in_the_balances_of_the_partition(data):
    result = fit(data, curved=True)
    full = smf.ols(f"height ~ {OWN} ** 2 + I(y1 * y1) + I(y2 * y2) + I(t * t)", data).fit()
    names = {"y1": "y1", "y1^2": "I(y1 * y1)", "y1:y2": "y1:y2", "y2:t": "y2:t", "t^2": "I(t * t)"}
    assert_same(result, full, names)
    assert_test(result, "curvature", full, smf.ols(f"height ~ {OWN}", data).fit())


def test_a_covariate_in_logs(data):
    result = fit(data, covariates=["area"], transforms={"area": "log"})
    theirs = smf.ols(f"height ~ {OWN} + np.log(area)", data).fit()
    assert_same(result, theirs, {"y1": "y1", "ln(area)": "np.log(area)"})


def test_a_spline_spans_the_natural_cubics_with_knots_at_the_quartiles(data):
    knots = np.quantile(data.age, np.linspace(0, 1, 5))

    def cubic(knot):  # Hastie, Tibshirani and Friedman (2009), equations 5.4 and 5.5
        beyond = np.maximum(data.age - knot, 0) ** 3 - np.maximum(data.age - knots[-1], 0) ** 3
        return beyond / (knots[-1] - knot)

    bases = {f"s{each}": cubic(knots[each]) - cubic(knots[3]) for each in range(3)}
    theirs = smf.ols(f"height ~ {OWN} + age + s0 + s1 + s2", data.assign(**bases)).fit()
    result = fit(data, covariates=["age"], transforms={"age": "spline"})
    assert_same(result, theirs, {"y1": "y1", "t": "t"})
    assert result.predict(data[:5]).estimate.tolist() == pytest.approx(theirs.predict()[:5])
