from functools import reduce

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import coda_widgets as cw
from coda_widgets.charts.compositions.bars import what_if_plot
from tests.models.compositions.regions import DATA, INVESTMENT, JOBS, OUTPUT, R, fit
from tests.reference import needs_reference, reference_case, reference_data
from tests.strategies import amounts, sbps, seeds

NUMBERS = ["estimate", "std_error", "statistic", "p_value"]
PILLAI = ["pillai", "statistic", "df", "df_resid", "p_value"]


def random_fit(compositions, **arguments):
    names = [
        [f"{letter}{i}" for i in range(x.shape[1])]
        for letter, x in zip("pabc", compositions, strict=False)
    ]
    data = pd.DataFrame(np.hstack(compositions), columns=[name for each in names for name in each])
    return cw.fit_compositions(
        data, names[0], {each[0][0]: each for each in names[1:]}, **arguments
    )


@needs_reference
@pytest.mark.parametrize("model", ["scalar", "matrix"])
def test_the_sectors_agree_with_r(model):
    case = reference_case("other/sectors_wang")
    expected, predictors = case[model], case["predictors"]
    result = cw.fit_compositions(
        reference_data(case["data"]),
        case["response"],
        predictors,
        model=model,
        sbp=cw.SBP.from_signs(case["sbp"], case["response"]),
        sbps={name: cw.SBP.from_signs(case["sbp"], parts) for name, parts in predictors.items()},
    )
    assert result.sst == pytest.approx(case["sst"], rel=1e-10)
    for name in ("sse", "press", "r2", "q2", "fitted", "loo_predicted"):
        assert_allclose(getattr(result, name), expected[name], rtol=1e-10)
    if model == "scalar":
        assert result.coefficients["estimate"].to_dict() == pytest.approx(expected["beta"], 1e-10)
    else:
        slopes = np.vstack([expected["intercept_ilr"], *expected["coef_ilr"].values()])
        assert_allclose(result.slopes, slopes, rtol=1e-10)
        assert_allclose(result.clr_slopes, np.vstack([*expected["coef_clr"].values()]), rtol=1e-10)


def test_clustered_errors_agree_with_r():
    result = fit()
    assert_allclose(result.coefficients[NUMBERS], R["scalar"], rtol=1e-8)
    assert_allclose(result.tests["p_value"], np.array(R["scalar"])[:, 3], rtol=1e-8)


def test_matrix_coefficients_and_multivariate_tests_agree_with_r():
    shares = fit(
        model="matrix",
        predictors={"jobs": JOBS, "investment": INVESTMENT[1:]},
        sbp=cw.SBP.pivot(OUTPUT),
        sbps={"jobs": cw.SBP.pivot(JOBS)},
        totals={"jobs": "geometric"},
        covariates=["coast"],
    )
    assert list(shares.tests.index) == ["jobs", "jobs:t", "investment", "coast"]
    assert_allclose(shares.tests[PILLAI], R["shares_tests"], rtol=1e-8)
    both = shares.refit(response_total="sum")
    assert_allclose(both.coefficients[NUMBERS], R["coefficients"], rtol=1e-8)
    assert_allclose(both.tests[PILLAI], R["tests"], rtol=1e-8)
    assert_allclose(both.tests["p_shares"], shares.tests["p_value"], rtol=1e-8)
    assert_allclose(both.tests["p_total"], R["total_p"], rtol=1e-8)
    assert (both.r2_total, both.r2) == pytest.approx((R["total_r2"], shares.r2))


@given(sbps(2, 6), seeds, st.integers(1, 3))
def test_least_squares_in_the_simplex_equals_that_in_any_coordinates(sbp, seed, p):
    v, *us = xs = np.hsplit(amounts(seed, 12, len(sbp.parts) * (p + 1)), p + 1)
    result = random_fit(xs)

    v0, *us0 = (cw.perturb(x, cw.power(cw.centre(x), -1)) for x in xs)
    gram = [[cw.inner(a, b).sum() for b in us0] for a in us0]
    beta = np.linalg.solve(gram, [cw.inner(u, v0).sum() for u in us0])
    assert_allclose(result.coefficients["estimate"], beta, atol=1e-9)
    fitted = reduce(cw.perturb, map(cw.power, us, beta), result.intercept.to_numpy())
    assert_allclose(result.fitted, fitted)
    assert_allclose(result.residual_distances, cw.distance(v, fitted), atol=1e-9)

    constants = np.tile(np.eye(len(sbp.ids)), (12, 1))
    stacked = np.column_stack([*(cw.ilr(u, sbp).ravel() for u in us), constants])
    in_ilr, sse, *_ = np.linalg.lstsq(stacked, cw.ilr(v, sbp).ravel())
    assert_allclose(in_ilr[:p], beta, atol=1e-9)
    assert result.sse == pytest.approx(sse[0])


@given(sbps(2, 6), seeds)
def test_matrix_slopes_are_those_of_a_fresh_fit_in_the_partition(sbp, seed):
    x = amounts(seed, 20, len(sbp.parts) + 3)
    first = random_fit([x[:, 3:], x[:, :3]], model="matrix", totals={"a": ["a0", "a2"]})
    result = first.refit(sbp=sbp, sbps={"a": (("a2", "a0"), "a1")})
    assert result.solution is first.solution
    data = first.fitter.table
    total = np.log(x[:, [0, 2]]).sum(axis=1) / np.sqrt(2)
    design = np.column_stack([np.ones(20), cw.ilr(data, result.sbps["a"]), total])
    assert_allclose(result.slopes, np.linalg.lstsq(design, cw.ilr(data, sbp))[0], atol=1e-9)
    assert_allclose(result.predict(scale="coordinates"), design @ result.slopes, atol=1e-9)


@pytest.mark.parametrize(
    "changes", [{}, {"model": "matrix", "covariates": ["coast"], "totals": {"jobs": "sum"}}]
)
def test_q2_is_that_of_true_refits(changes):
    data = DATA[:16]
    result = fit(data, **changes)
    refits = pd.concat([fit(data.drop(i), **changes).predict(data.loc[i]) for i in data.index])
    assert_allclose(result.loo_predicted, refits, rtol=1e-9)
    press = (cw.distance(data[OUTPUT], refits) ** 2).sum()
    sst = (cw.distance(data[OUTPUT], cw.centre(data[OUTPUT])) ** 2).sum()
    assert result.q2 == pytest.approx(1 - press / sst)


@pytest.mark.parametrize("model", ["scalar", "matrix"])
def test_blocks_of_rows_add_up(model):
    once, many = fit(model=model), fit(pd.concat([DATA] * 150), model=model)
    assert_allclose(many.coefficients["estimate"], once.coefficients["estimate"], rtol=1e-9)
    assert many.sse == pytest.approx(150 * once.sse)
    assert once.q2 < many.q2 < many.r2


@pytest.mark.parametrize("changes", [{}, {"model": "matrix", "totals": {"jobs": "sum"}}])
def test_elasticities_are_derivatives_of_the_predictions(changes):
    result, row = fit(**changes), DATA.loc[5].copy()
    jobs = row[JOBS].to_numpy(float)
    share, step = jobs[1] / jobs.sum(), 1e-6
    moved = row.copy()
    moved[JOBS] = jobs * np.where([0, 1, 0], 1 + step, 1 - step * share / (1 - share))
    change = np.log(result.predict(moved) / result.predict(row)).iloc[0] / step
    assert_allclose(result.elasticities(row).loc["jobs", JOBS[1]], change, rtol=1e-4)


@pytest.mark.parametrize("total", ["sum", "geometric", OUTPUT[:2]])
def test_predicted_amounts_have_the_predicted_shares_and_total(total):
    result = fit(model="matrix", response_total=total, totals={"jobs": "geometric"})
    predicted = result.predict(scale="amounts")
    assert_allclose(cw.closure(predicted), result.fitted)
    logs = np.log(predicted[OUTPUT if isinstance(total, str) else total])
    t = np.log(predicted.sum(axis=1)) if total == "sum" else logs.sum(axis=1) / logs.shape[1] ** 0.5
    assert_allclose(t, result.predict(scale="coordinates")["t"])


def test_tests_and_searched_intervals_hold_their_level():
    rng = np.random.default_rng(0)
    rejected = []
    for _ in range(300):
        u, unrelated = rng.normal(size=(2, 40, 3))
        v = 0.5 * u + rng.normal(size=(40, 3)) * [0.2, 0.5, 1]
        result = random_fit(np.exp([v, u, unrelated]))
        cells = result.refit(model="matrix").grid.numbers["p_scheffe"][3:]
        p_values = result.scalar_test["p_value"], result.test_rows["b"]["p_value"], cells.min()
        rejected.append(np.array(p_values) < 0.05)
    scalar, clustered, searched = np.mean(rejected, axis=0)
    assert 0.02 < scalar < 0.09
    assert 0.02 < clustered < 0.10
    assert searched < 0.05


def test_a_cross_effect_rejects_the_scalar_model():
    result = fit(
        DATA.assign(
            output_farming=DATA["output_farming"]
            * DATA["jobs_industry"] ** 0.5
            / DATA["jobs_services"] ** 0.5
        )
    )
    assert result.scalar_test["p_value"] < 1e-6
    assert result.comparison.loc["matrix", "q2"] > result.comparison.loc["scalar", "q2"]


def test_what_if_equals_a_prediction_from_the_new_shares():
    result, row = fit(model="matrix", totals={"jobs": "sum"}), DATA.loc[5].copy()
    jobs = row[JOBS].to_numpy(float)
    moved = row.copy()
    moved[JOBS] = jobs.sum() * np.append(0.4, 0.6 * jobs[1:] / jobs[1:].sum())
    assert_allclose(result.what_if({JOBS[0]: 0.4}, row), result.predict([dict(row), dict(moved)]))
    assert_allclose(result.what_if({}).loc["after"], cw.centre(DATA[OUTPUT]))
    with pytest.raises(cw.CodaError, match="fractions above 0"):
        result.what_if({JOBS[0]: 40})


def test_each_balance_has_the_r2_of_its_own_coordinates():
    result = fit(sbp=cw.SBP.pivot(OUTPUT))
    observed = cw.ilr(DATA, result.sbp)
    for measure, predicted in ("r2", result.fitted), ("q2", result.loo_predicted):
        unexplained = ((observed - cw.ilr(predicted, result.sbp)) ** 2).mean() / observed.var(
            ddof=0
        )
        assert_allclose(result.balance_fit[measure], 1 - unexplained)


def test_the_chart_of_a_scenario_keeps_the_hyphen_in_a_label():
    plot = what_if_plot(fit(labels={OUTPUT[0]: "Non-farm output"}), {})
    assert plot.rows["tip"][0].startswith("Non-farm output: ")
