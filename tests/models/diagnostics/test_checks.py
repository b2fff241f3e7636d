"""The checks stay quiet on data that follow the model, and speak up on data that do not."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import coda_widgets as cw
from coda_widgets.diagnose.description import Description
from coda_widgets.diagnose.diagnosis import Diagnosis
from tests.models.simulated import FAMILY_NAMES, simulated
from tests.reference import needs_reference, reference_case, reference_data

PARTS = ["a", "b", "c"]


def table(seed=0, rows=1500):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(np.exp(rng.normal(size=(rows, 3))), columns=PARTS)
    return data, 0.5 * np.log(data["a"] / data["b"]).to_numpy(), rng


def true_model(family, seed=0, rows=1500):
    data, eta, rng = table(seed, rows)
    latent = eta + (rng.normal if "probit" in family else rng.logistic)(size=rows)
    data["w"] = {
        "gaussian": lambda: eta + rng.normal(size=rows),
        "logit": lambda: latent > 0,
        "probit": lambda: latent > 0,
        "poisson": lambda: rng.poisson(np.exp(eta)),
        "negbin": lambda: rng.poisson(rng.gamma(2, np.exp(eta))),
        "gamma": lambda: rng.gamma(4, np.exp(eta)),
    }.get(family, lambda: np.digitize(latent, [-1, 0, 1]))()
    return data


def concerns(result):
    found = result.diagnostics()
    return set(found.index[found["concern"]])


@pytest.mark.parametrize("family", FAMILY_NAMES)
def test_a_true_model_has_normal_residuals_good_calibration_and_no_concerns(family):
    result = cw.fit(true_model(family), PARTS, "w", family=family)
    if family != "fractional":  # which assumes no distribution
        assert stats.kstest(result.residuals()["quantile"], "norm").pvalue > 0.01
    groups = result.calibration()
    assert groups["predicted"].between(groups["ci_low"], groups["ci_high"]).mean() >= 0.8
    assert concerns(result) == set()


def test_trials_have_normal_residuals_and_are_calibrated_by_trial():
    data, eta, rng = table()
    data["tries"] = rng.integers(1, 30, len(data))
    data["w"] = rng.binomial(data["tries"], special.expit(eta))
    result = cw.fit(data, PARTS, "w", trials="tries")
    assert stats.kstest(result.residuals()["quantile"], "norm").pvalue > 0.01
    groups = result.calibration()
    assert groups["n"] @ groups["observed"] == pytest.approx(data["w"].sum())
    assert concerns(result) == set()


def test_each_fault_raises_its_concern():
    data, eta, rng = table()
    noise = rng.normal(size=len(data))

    def found(w, **options):
        return concerns(cw.fit(data.assign(w=w), PARTS, "w", **options))

    assert "shape" in found(eta + 0.3 * eta**2 + noise)
    assert "spread" in found(eta + noise * np.exp(eta / 2))
    assert "spread" not in found(eta + noise * np.exp(eta / 2), cov_type="HC3")
    assert "tails" in found(eta + rng.standard_t(3, len(data)))
    assert "influence" in found(eta + noise + 30 * (eta == eta.max()))
    counts = rng.poisson(rng.gamma(2, np.exp(eta)))
    assert "overdispersion" in found(counts, family="poisson")
    uneven = np.digitize(eta + np.exp(eta / 3) * noise, [-1, 0, 1])
    assert "proportional_odds" in found(uneven, family="ordered_probit")


def test_one_far_row_does_not_hide_a_curve():
    data, eta, rng = table(rows=215)
    data.loc[0, "a"] *= 300
    eta = 0.5 * np.log(data["a"] / data["b"])
    result = cw.fit(data.assign(w=np.exp(eta) + 0.3 * rng.normal(size=215)), PARTS, "w")
    assert "too low at both ends" in result.diagnostics().loc["shape", "finding"]


def test_a_wave_is_a_curve_too():
    data, eta, rng = table()
    result = cw.fit(data.assign(w=np.tanh(3 * eta) + 0.5 * rng.normal(size=len(eta))), PARTS, "w")
    assert "in a wave" in result.diagnostics().loc["shape", "finding"]


@needs_reference
@pytest.mark.parametrize("total", ["geometric", "sum"])
def test_the_waste_data_curve(total):
    case = reference_case("waste_gaussian")
    result = cw.fit(reference_data(case["data"]), case["parts"], case["response"], total=total)
    assert "too low at both ends" in result.diagnostics().loc["shape", "finding"]
    assert "tails" in concerns(result)


def test_the_test_of_shape_keeps_its_level_when_the_spread_is_unequal():
    rejected = 0
    for seed in range(200):
        data, eta, rng = table(seed, 200)
        result = cw.fit(data.assign(w=eta + rng.normal(size=200) * np.exp(eta)), PARTS, "w")
        rejected += result.diagnostics().loc["shape", "p_value"] < 0.1
    assert rejected / 200 == pytest.approx(0.1, abs=3 * np.sqrt(0.1 * 0.9 / 200))


def test_the_proportional_odds_test_keeps_its_level():
    p_values = [
        cw.fit(true_model("ordered_logit", seed, 400), PARTS, "w", family="ordered_logit")
        .proportional_odds()
        .loc["overall", "p_value"]
        for seed in range(100)
    ]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def test_a_cut_that_the_predictors_separate_is_left_out_of_the_test():
    data = true_model("ordered_logit", rows=300)
    data.loc[(data["a"] / data["b"]).idxmax(), "w"] = 4
    result = cw.fit(data, PARTS, "w", family="ordered_logit")
    assert result.proportional_odds()["3|4"].isna().all()
    assert result.proportional_odds().loc["overall", "df"] == 6
    assert "'3|4': not compared" in result.diagnostics().loc["proportional_odds", "finding"]


@pytest.mark.parametrize("family", FAMILY_NAMES)
def test_frequencies_give_what_the_expanded_table_gives(family):
    data = simulated(PARTS, family, rows=120).assign(times=np.arange(120) % 4 + 1)
    options = {"family": family, "covariates": ["group"]}
    short = cw.fit(data, PARTS, "w", frequencies="times", **options)
    long = cw.fit(data.loc[data.index.repeat(data["times"])], PARTS, "w", **options)
    firsts = ~long.sample.index.duplicated()
    for method, columns in {
        "influence": ["leverage", "std_residual", "cooks_distance"],
        "residuals": ["fitted", "pearson", "deviance", "working"],
        "partial_residuals": ["value", "component"],
    }.items():
        found, expected = getattr(short, method)(), getattr(long, method)()[firsts]
        pd.testing.assert_frame_equal(found[columns], expected[columns], rtol=1e-6)
    pd.testing.assert_frame_equal(short.variation(), long.variation())
    if "ordered" in family:
        pd.testing.assert_frame_equal(short.proportional_odds(), long.proportional_odds())
    if Diagnosis.of(short).discrete:
        assert len(Diagnosis.of(short).cases.rows) == len(long.sample)


@pytest.mark.parametrize("family", FAMILY_NAMES)
def test_dfbeta_is_close_to_refitting_without_the_row(family):
    result = cw.fit(simulated(PARTS, family), PARTS, "w", family=family, covariates=["age"])
    row = int(result.influence()["cooks_distance"].argsort().iloc[-10])
    terms = result.coefficients
    change = (terms["estimate"] - result.refit(exclude=[row]).coefficients["estimate"]).abs()
    scaled = (result.dfbeta().iloc[row].abs() - change) / terms["std_error"]
    assert scaled.abs().max() < 0.03
    assert (change / terms["std_error"]).max() < 1.15 * result.influence()["shift"].iloc[row]


def test_ordinal_linear_predictor_and_mean_rank_agree_with_predict():
    result = cw.fit(simulated(PARTS, "ordered_logit"), PARTS, "w", family="ordered_logit")
    found = result.residuals()
    link = result.predict(scale="link")["estimate"]
    np.testing.assert_allclose(found["linear_predictor"], link, atol=1e-9)
    np.testing.assert_allclose(found["fitted"], result.predict()["estimate"] @ [1, 2, 3, 4])


def test_quantile_residuals_are_seeded_and_keep_their_draws_when_a_row_goes():
    result = cw.fit(true_model("logit"), PARTS, "w")
    first = result.residuals()["quantile"]
    assert first.equals(cw.fit(true_model("logit"), PARTS, "w").residuals()["quantile"])
    assert not np.allclose(first, result.residuals(seed=1)["quantile"])
    assert (result.refit(exclude=[0]).residuals()["quantile"] - first).abs().max() < 0.05


def test_residuals_far_in_a_tail_are_finite_and_keep_their_order():
    data = true_model("poisson")
    data.loc[[0, 1, 2], ["a", "b", "c", "w"]] = [[1, 1, 1, count] for count in (30, 150, 900)]
    far = cw.fit(data, PARTS, "w", family="poisson").residuals()["quantile"][:3]
    assert 8 < far[0] < far[1] < far[2] < np.inf


def test_a_row_with_its_own_coefficient_is_reported():
    data = true_model("gaussian", rows=50).assign(group=["lone", *["rest"] * 49])
    result = cw.fit(data, PARTS, "w", covariates=["group"])
    assert np.isnan(result.influence()["cooks_distance"][0])
    assert "rests on that row alone" in result.diagnostics().loc["influence", "finding"]


def test_a_partition_edit_reuses_the_diagnosis():
    result = cw.fit(true_model("gaussian"), PARTS, "w")
    other = result.refit(sbp=("c", ("a", "b")))
    assert Diagnosis.of(other) is Diagnosis.of(result)
    assert Description.of(other) is Description.of(result)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.overdispersion(), "matter for counts"),
        (lambda result: result.proportional_odds(), "ordered families"),
        (lambda result: result.plot_proportional_odds(), "ordered families"),
        (lambda result: result.partial_residuals("y9"), "no balance, total or numeric covariate"),
        (lambda result: result.residuals(seed=-1), "whole number"),
        (lambda result: result.plot_ternary(["a", "b"]), "three corners"),
        (lambda result: result.plot_ternary(["a", "b", "B"]), "Did you mean 'b'"),
        (lambda result: result.plot_ternary(["a", "b", ["c", "a"]]), "listed twice"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cw.CodaError, match=message):
        call(cw.fit(true_model("gaussian", rows=50), PARTS, "w"))
