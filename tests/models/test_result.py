import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coda_widgets as cw
from coda_widgets.api.fitting import Fitter
from tests.models.simulated import FAMILY_NAMES, simulated

PARTS = ["a", "b", "c", "d"]


def test_tables_have_the_documented_rows():
    result = cw.fit(simulated(PARTS), PARTS, "w", covariates=["age", "group"])
    covariates = ["age", "group[b]", "group[c]"]
    assert list(result.coefficients.index) == ["intercept", "y1", "y2", "y3", "t", *covariates]
    logs = [f"ln({part})" for part in PARTS]
    assert list(result.models["classical"].coefficients.index) == ["intercept", *logs, *covariates]
    assert list(result.tests.index) == ["global", "total", "composition"]
    assert " ".join(result.comparison.index) == "classical full composition_only total_only null"
    assert result.thresholds is None


def test_a_covariate_never_takes_another_terms_name():
    data = simulated(PARTS).assign(t=np.arange(300.0), y1=np.arange(300.0) % 7)
    data["intercept"] = data["age"]
    table = cw.fit(data, PARTS, "w", covariates=["t", "y1", "intercept"]).coefficients
    assert table.index.is_unique
    assert table.loc["t (covariate)", "label"] == "t"


@pytest.mark.parametrize("family", ["gaussian", "logit"])
def test_scheffes_bound(family):
    table = cw.fit(simulated(PARTS, family), PARTS, "w", confidence=0.9).coefficients
    law = stats.f(3, 295, scale=3) if family == "gaussian" else stats.chi2(3)
    balances = table.loc[["y1", "y2", "y3"]]
    margin = (balances["scheffe_high"] - balances["estimate"]) / balances["std_error"]
    np.testing.assert_allclose(margin, np.sqrt(law.ppf(0.9)))
    np.testing.assert_allclose(balances["p_scheffe"], law.sf(balances["statistic"] ** 2))
    assert table.loc[["intercept", "t"], "p_scheffe"].isna().all()


@pytest.mark.parametrize(
    ("values", "arguments", "family"),
    [
        ([1.5, 2.5, 7.0], {}, "gaussian"),
        ([3, 7], {}, "logit"),
        ([True, False], {}, "logit"),
        (["yes", "no"], {}, "logit"),
        ([0, 1, 4], {"exposure": "age"}, "negbin"),
        (["low", "High", "mid"], {"levels": ["low", "mid", "high", "unused"]}, "ordered_logit"),
        (pd.Categorical(["z", "m", "a"], ["z", "m", "x", "a"], ordered=True), {}, "ordered_logit"),
    ],
)
def test_the_automatic_family_says_why(values, arguments, family):
    data = simulated(PARTS).assign(w=pd.Series(values).repeat(300 // len(values)).array)
    result = cw.fit(data, PARTS, "w", **arguments)
    assert result.family == family
    assert f"The family is {family}, because 'w'" in result.notes[0]


def test_the_event_is_the_later_level_unless_chosen():
    data = simulated(PARTS, "logit")
    numeric = cw.fit(data, PARTS, "w").coefficients["estimate"]
    result = cw.fit(data.assign(w=data["w"].map({0: "no", 1: "yes"})), PARTS, "w")
    assert "The event is 'w' = yes, against no." in result.notes
    np.testing.assert_allclose(result.coefficients["estimate"], numeric)
    np.testing.assert_allclose(result.refit(event="No").coefficients["estimate"], -numeric)


def test_reference_levels_and_codes_as_categories():
    data = simulated(PARTS)
    data["code"] = data["group"].map({"a": 10, "b": 20, "c": 30})
    plain = cw.fit(data, PARTS, "w", covariates=["group"])
    coded = plain.refit(covariates=["code"], categorical=["code"], references={"code": 30})
    expected = -plain.coefficients.loc["group[c]", "estimate"]
    assert coded.coefficients.loc["code[10]", "estimate"] == pytest.approx(expected)
    np.testing.assert_allclose(coded.predict(data.head()), plain.predict(data.head()))


@pytest.mark.parametrize("family", FAMILY_NAMES)
def test_rows_with_missing_values_leave_every_model(family):
    data = simulated(PARTS, family)
    holed = data.astype({"w": float})
    holed.loc[3, "a"] = holed.loc[5, "w"] = holed.loc[[5, 8], "group"] = None
    untouched = holed.copy()
    arguments = {"family": family, "covariates": ["group"]}
    result = cw.fit(holed, PARTS, "w", exclude=[0], **arguments)
    expected = cw.fit(data.drop([0, 3, 5, 8]), PARTS, "w", **arguments)
    pd.testing.assert_frame_equal(result.comparison, expected.comparison)
    pd.testing.assert_frame_equal(holed, untouched)
    assert result.n == 296
    assert "1 excluded by you, 3 with a missing value in 'w', 'a' or 'group'" in result.summary()
    assert result.predict(holed).isna().all(axis=1).to_numpy().nonzero()[0].tolist() == [3, 5, 8]


def test_a_change_refits_only_the_models_that_it_affects():
    steps = []
    fitter = Fitter(simulated(PARTS, "logit"), steps.append)
    spec = fitter.fit(cw.Spec(parts=PARTS, response="w")).spec

    def refitted(**changes):
        steps.clear()
        fitter.fit(spec.replace(**changes))
        return {step.split()[2] for step in steps}

    assert refitted(sbp=cw.SBP.pivot(PARTS)) == set()
    assert refitted(cov_type="HC3") == refitted(total=None) == refitted(confidence=0.8) == set()
    assert refitted(total=["a"]) == {"total-only"}
    assert refitted(total="sum") == {"full", "total-only"}
    assert refitted(family="probit") == {"null", "composition-only", "full", "total-only"}
    assert refitted(total="sum") == refitted(family="logit") == refitted(family="probit") == set()


def test_changing_the_table_afterwards_does_not_change_the_result():
    data = simulated(PARTS)
    result = cw.fit(data, PARTS, "w", covariates=["age"])
    before = result.predict()
    data.loc[:, ["a", "age", "w"]] = 1.0
    pd.testing.assert_frame_equal(result.predict(), before)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(result)).predict(), before)


def test_one_row_may_be_a_dict_or_a_series():
    data = simulated(PARTS)
    result = cw.fit(data, PARTS, "w", covariates=["group"])
    expected = result.predict(data.iloc[[7]]).to_numpy()
    np.testing.assert_allclose(result.predict(data.iloc[7]), expected)
    np.testing.assert_allclose(result.predict(data.iloc[7].to_dict()), expected)


def test_names_stay_text_in_the_summary():
    parts = ["<b>a</b>", "b & c", "d"]
    summary = cw.fit(simulated(parts), parts, "w").summary()
    assert "<b>a</b>" in summary
    assert "&lt;b&gt;a&lt;/b&gt;" in summary.html
    assert "<b>a</b>" not in summary.html


def test_a_fit_loads_no_widget_or_chart_library():
    code = (
        "import sys, coda_widgets as cw;"
        "cw.fit(cw.datasets.load('concrete'), **cw.datasets.info('concrete').suggested).summary();"
        "print(sorted({'altair', 'anywidget', 'ipywidgets', 'IPython'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_total_asked_of_nearly_closed_parts_gets_a_caution():
    rng = np.random.default_rng(2)
    shares = rng.dirichlet([4, 2, 6], 200) * 100 * rng.lognormal(0, 0.004, (200, 1))
    data = pd.DataFrame(shares, columns=["a", "b", "c"]).assign(y=rng.normal(size=200))
    result = cw.fit(data, ["a", "b", "c"], "y", total="geometric")
    (caution,) = result.cautions
    assert "nearly closed" in caution.text
    assert "what the shares leave out" in result.refit(total="sum").cautions[0].text
    assert result.refit(**caution.remedies[0].changes).total.kind == "none"


@pytest.mark.parametrize("unit", [1e-160, 1e160])
def test_a_response_whose_squares_leave_the_range_of_floats_is_refused(unit):
    values = np.random.default_rng(2).lognormal(size=(20, 3)) * [1, 1, unit]
    with pytest.raises(cw.CodaError, match="Change its unit"):
        cw.fit(pd.DataFrame(values, columns=["a", "b", "y"]), ["a", "b"], "y")
