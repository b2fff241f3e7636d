"""Clusters and survey weights, against R (tests/r/compositions_sampled.R), refits and `fit`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw
from benchmarks.rates.compositions import null_panel
from tests.models.compositions.regions import DATA, JOBS, OUTPUT, fit
from tests.reference import r_answers

R = r_answers("compositions_sampled")
NUMBERS = ["estimate", "std_error", "statistic", "p_value"]
ROW = np.arange(len(DATA))
PANEL = DATA.assign(group=np.floor(np.sqrt(2 * ROW + 4)), weight=1 + (ROW % 7) ** 2)
MATRIX = {
    "model": "matrix",
    "predictors": {"jobs": JOBS},
    "covariates": ["coast"],
    "sbp": cw.SBP.pivot(OUTPUT),
    "sbps": {"jobs": cw.SBP.pivot(JOBS)},
}
MODELS = {"scalar": {}, "matrix": MATRIX}
DESIGNS = {
    "textbook": {"cluster": "group", "inference": "textbook"},
    "cr2": {"cluster": "group"},
    "weights": {"weights": "weight", "inference": "textbook"},
    "both": {"weights": "weight", "cluster": "group", "inference": "textbook"},
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("model", MODELS)
def test_coefficients_agree_with_r(model, design):
    result = fit(PANEL, **MODELS[model], **DESIGNS[design])
    assert_allclose(result.coefficients[NUMBERS], R[model][design], rtol=1e-7)
    handed = result.to_statsmodels()
    errors = handed.bse[:2] if model == "scalar" else np.ravel([x.bse for x in handed.values()])
    assert_allclose(errors, np.array(R[model][design])[:, 1], rtol=1e-7)


def test_joint_tests_agree_with_r():
    clustered, survey = (fit(PANEL, **MATRIX, **DESIGNS[x]).tests for x in ("textbook", "both"))
    hotelling = R["chi_square"]["textbook"] * 16 / (4 * 19)
    assert_allclose(clustered.loc["jobs", ["statistic", "df_resid"]].tolist(), [hotelling, 16])
    assert survey.loc["jobs", "statistic"] == pytest.approx(R["chi_square"]["both"] / 4)
    solution = fit(PANEL, **MATRIX, cluster="group").solution
    cr2 = solution.errors.calibrated(solution.block("jobs", slice(None)))
    assert cr2.chi_square == pytest.approx(R["chi_square"]["cr2"])
    # Ours are approximate, and shared by the response's balances.
    assert cr2.df == pytest.approx(R["htz_df"], rel=0.05)


@pytest.mark.parametrize("design", [{"cluster": "group"}, {"weights": "weight"}])
@pytest.mark.parametrize("inference", ["calibrated", "textbook"])
def test_a_response_of_two_parts_is_an_ordinary_regression_of_its_balance(design, inference):
    shared = design | {"inference": inference, "covariates": ["coast"]}
    ours = fit(PANEL, response=OUTPUT[:2], predictors={"jobs": JOBS}, model="matrix", **shared)
    data = PANEL.assign(y=ours.with_coordinates()["y1"])
    theirs = cw.fit(data, JOBS, "y", total=None, family="gaussian", **shared)
    columns = [*NUMBERS, "ci_low", "p_robust"]
    assert_allclose(ours.coefficients[columns], theirs.coefficients[columns], rtol=1e-6)
    for column in "statistic", "p_value", "p_robust":
        expected = theirs.tests.loc["global", column]
        assert ours.tests.loc["jobs", column] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("design", [{"cluster": "group"}, {"weights": "weight"}, DESIGNS["both"]])
@pytest.mark.parametrize("model", MODELS)
def test_q2_leaves_out_whole_clusters(model, design):
    data = PANEL[: 45 if "cluster" in design else 16]
    result = fit(data, **MODELS[model], **design)
    units = data["group"] if "cluster" in design else data.index
    refits = pd.concat(
        fit(data[units != unit], **MODELS[model], **design).predict(data[units == unit])
        for unit in units.unique()
    )
    assert_allclose(result.loo_predicted, refits, rtol=1e-8)
    weights = data["weight"] if "weights" in design else np.ones(len(data))
    centre = np.exp(np.average(np.log(data[OUTPUT]), 0, weights))
    press, sst = (weights @ cw.distance(data[OUTPUT], x) ** 2 for x in (refits, centre))
    assert result.q2 == pytest.approx(1 - press / sst)


def test_a_cluster_that_the_fit_cannot_spare_leaves_no_q2():
    data = PANEL.assign(coast=np.where(PANEL["group"] == 9, "island", "mainland"))
    result = fit(data, **MATRIX, cluster="group")
    assert "cannot be fitted without the clusters of" in result.summary()
    assert result.answers().loc["coast", "answer"] != "Yes"


@pytest.mark.parametrize("design", ["cr2", "weights"])
def test_no_partition_changes_a_test(design):
    result = fit(PANEL, **MATRIX, **DESIGNS[design], response_total="sum")
    turned = result.refit(sbp=cw.SBP.pivot(OUTPUT[::-1]), sbps=None)
    assert turned.solution is result.solution
    reordered = result.refit(response=OUTPUT[::-1], predictors={"jobs": JOBS[::-1]})
    columns = ["statistic", "p_value", "p_robust", "p_shares", "p_total"]
    assert_allclose(reordered.tests[columns], result.tests[columns], rtol=1e-6)


@pytest.mark.parametrize("design", [{"cluster": "group"}, {"weights": "weight"}])
def test_more_units_than_are_kept_give_the_same_sandwich(design):
    data, response, predictors = null_panel(np.random.default_rng(0), [2] * 5_200, 3, 0.5)
    shared = design | {"inference": "textbook"}
    ours = cw.fit_compositions(data, response, predictors, model="matrix", **shared)
    data["y"] = ours.with_coordinates()["y2"]
    theirs = cw.fit(data, predictors["u"], "y", total=None, **shared)
    assert_allclose(ours.coefficients.loc["y2", NUMBERS], theirs.coefficients[NUMBERS], rtol=1e-7)


def test_more_slopes_than_clusters_have_a_test_of_their_mean_square():
    data, response, predictors = null_panel(np.random.default_rng(0), [12] * 10, 6)
    data[response] *= data[predictors["u"]].to_numpy()
    result = cw.fit_compositions(data, response, predictors, model="matrix", cluster="group")
    assert result.answers()["answer"].tolist() == ["Yes"]
    assert "Rao–Scott" in result.tests.loc["u", "kind"]
    assert result.refit(inference="textbook").answers()["answer"].tolist() == ["Cannot be tested"]


@pytest.mark.parametrize("model", MODELS)
def test_few_unequal_clusters_and_uneven_weights_seldom_give_a_false_yes(model):
    rng, design = (
        np.random.default_rng(1),
        {"model": model, "cluster": "group", "weights": "weight"},
    )
    panels = (null_panel(rng, [40, 20, 10, 8, 6, 5, 4, 3, 3, 3], 3, 1) for _ in range(100))
    found = [cw.fit_compositions(*panel, **design).answers()["answer"]["u"] for panel in panels]
    assert found.count("Yes") <= 7


@pytest.mark.parametrize(("rows", "parts", "per_cluster"), [(42, 40, 1), (44, 30, 2)])
def test_nearly_as_many_parts_as_rows_do_not_make_noise_significant(rows, parts, per_cluster):
    rng, row, answers = np.random.default_rng(0), np.arange(rows), []
    for _ in range(20):
        noise = pd.DataFrame(np.exp(rng.normal(size=(rows, parts)))).add_prefix("v")
        data = noise.assign(half=row < rows / 2, cluster=row // per_cluster)
        arguments = {"model": "matrix", "covariates": ["half"], "cluster": "cluster"}
        answers += list(cw.fit_compositions(data, list(noise), {}, **arguments).answers().answer)
    assert answers.count("Yes") <= 3  # 5% would exceed that in one run of sixty
