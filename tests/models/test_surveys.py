import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw
from tests.reference import needs_reference, r_answers, reference_data, reference_study

R = r_answers("surveys")
PARTS = ["cement", "water", "fine_aggregate"]
DESIGN = {"weights": "weight", "strata": "stratum", "cluster": "psu"}


def survey_table():
    """The same columns as in tests/r/surveys.R."""
    data = cw.datasets.load("concrete")
    row = np.arange(len(data))
    stratum = row // 70
    return data.assign(
        stratum=stratum,
        psu=1 + (row % 70) // np.where(stratum % 3 == 0, 25, 40),
        weight=0.5 + (row % 7) / 2 + stratum / 5,
        young=data.age_days < 28,
        strong=(data.strength > 25).astype(int),
        whole=data.strength.round(),
        grade=np.digitize(data.strength, [20, 35]),
        gappy=data.strength.mask((row >= 70) & (row < 110)),
    )


DATA = survey_table()
CASES = {
    "gaussian": {},
    "logit": {"response": "strong"},
    "probit": {"response": "strong", "family": "probit"},
    "poisson": {"response": "whole", "family": "poisson"},
    "gamma": {"family": "gamma"},
    "subpopulation": {"subpopulation": "young"},
    "missing": {"response": "gappy"},
    "rows": {"subpopulation": "young", "cluster": None},
    "unweighted": {"weights": None},
    "unstratified": {"subpopulation": "young", "strata": None, "cluster": "stratum"},
}


def fit(data=DATA, **arguments):
    usual = {"response": "strength", "sbp": cw.SBP.pivot(PARTS), "inference": "textbook"}
    return cw.fit(data, **usual | DESIGN | arguments)


def assert_same_inference(one, other):
    numbers = ["estimate", "std_error", "p_value", "ci_low"]
    assert_allclose(one.coefficients[numbers], other.coefficients[numbers], rtol=1e-8)
    assert_allclose(one.tests[["p_value", "p_robust"]], other.tests[["p_value", "p_robust"]], 1e-8)


@pytest.mark.parametrize("case", CASES)
def test_a_design_matches_svyglm(case):
    result = fit(**CASES[case])
    for column in ("estimate", "std_error"):
        assert_allclose(result.coefficients[column].iloc[1:], R[case][column], rtol=1e-6)
    for name, test in R[case]["tests"].items():
        assert_allclose(result.tests.loc[name, list(test)].astype(float), [*test.values()], 1e-6)


def test_an_ordinal_response_matches_svyolr():
    result = fit(response="grade", family="ordered_logit")
    for column in ("estimate", "std_error"):  # svyolr differentiates numerically
        assert_allclose(result.coefficients[column], R["ordered_logit"][column], rtol=2e-3)


@needs_reference
@pytest.mark.parametrize("name", ["survey_diet", "survey_seniors"])
def test_nhanes_matches_r(name):
    study = reference_study(name)
    call, tolerance = study["call"], study["tolerance"]
    result = cw.fit(reference_data(study["data"]), sbp=cw.SBP.pivot(call["parts"]), **call)
    for column in ("estimate", "std_error"):
        found = result.coefficients.loc[list(study[column]), column]
        assert_allclose(found, list(study[column].values()), rtol=tolerance)
    for test, expected in study["tests"].items():
        found = result.tests.loc[test, ["statistic", "df", "df_resid", "p_value"]].astype(float)
        assert_allclose(found, list(expected.values()), rtol=tolerance)


@pytest.mark.parametrize("inference", ["textbook", "calibrated"])
def test_excluded_rows_keep_the_design_even_if_it_is_text(inference):
    named = DATA.assign(psu="unit " + DATA.psu.astype(str), stratum="s" + DATA.stratum.astype(str))
    excluded = fit(named, exclude=np.flatnonzero(~DATA.young), inference=inference)
    assert_same_inference(excluded, fit(subpopulation="young", inference=inference))


@pytest.mark.parametrize("cluster", ["psu", None])
def test_frequencies_give_what_repeated_rows_give(cluster):
    data = DATA.assign(times=1 + DATA.index % 3)
    repeated = data.loc[data.index.repeat(data.times)].reset_index(drop=True)
    arguments = {"cluster": cluster, "subpopulation": "young", "inference": "calibrated"}
    assert_same_inference(fit(data, frequencies="times", **arguments), fit(repeated, **arguments))


@pytest.mark.parametrize(
    ("yes", "no", "chosen"),
    [
        (1, 0, "in"),
        ("Yes", "no", "in"),
        ("TRUE", "FALSE", "in"),
        (1, 2, {"in": 1}),
        (1, None, "in"),
    ],
)
def test_a_subpopulation_is_a_column_of_yes_and_no_or_one_level(yes, no, chosen):
    data = DATA.assign(**{"in": [yes if young else no for young in DATA.young]})
    result = fit(data, subpopulation=chosen)
    assert_allclose(result.coefficients.std_error.iloc[1:], R["subpopulation"]["std_error"], 1e-6)
    assert f"{(~DATA.young).sum()} outside the subpopulation" in str(result.accounting)


def test_a_subpopulation_in_other_codes_is_not_guessed():
    with pytest.raises(cw.CodaError, match="holds '1' and '2', not yes and no") as refusal:
        fit(DATA.assign(young=2 - DATA.young), subpopulation="young")
    assert refusal.value.remedies[0].changes == {"subpopulation": {"young": 1}}


def test_a_lone_cluster_is_named():
    with pytest.raises(cw.CodaError, match=r"the stratum '4' has a single cluster \('psu'\)"):
        fit(DATA[(DATA.stratum != 4) | (DATA.psu == 1)])


def test_clusters_that_are_numbered_within_strata_ask_for_the_strata():
    with pytest.raises(cw.CodaError, match=r"only 3 clusters.*strata="):
        fit(strata=None)


def test_a_test_cannot_have_more_df_than_the_design():
    result = fit(DATA[DATA.stratum.isin([1, 2])], inference="calibrated")
    assert np.isnan(result.tests.p_value["global"])
    assert "With 4 clusters in 2 strata a test can have at most 2" in result.cautions[0].text


def test_calibrated_intervals_keep_what_stratification_gains():
    """Each stratum has a slope of its own, which only a design without strata takes for noise."""
    rng = np.random.default_rng(0)
    stratum, psu = np.divmod(np.arange(4000) // 50, 2)
    data = pd.DataFrame(np.exp(rng.normal(size=(4000, 3))), columns=PARTS)
    slope = np.where(stratum % 2, 3, -3)
    data["strength"] = slope * np.log(data.cement / data.water) + rng.normal(size=4000)
    data = data.assign(stratum=stratum, psu=psu, weight=1.0)
    results = [fit(data, inference=each) for each in ("textbook", "calibrated")]
    textbook, calibrated = (x.coefficients.eval("ci_high - ci_low")["y1"] for x in results)
    assert textbook <= calibrated < 1.25 * textbook
