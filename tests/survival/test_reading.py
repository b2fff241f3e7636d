"""What a Cox model says: sentences, curves, checks, and the screen."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import coda_widgets as cw
from benchmarks.rates.designs import of_survival
from coda_widgets.estimators.cox.concordance import concordance
from coda_widgets.estimators.cox.risk_sets import RiskSets
from tests.widgets.page import Page

from .cases import FROM_R, PARTS, cohort, fit, textbook
from .test_partial_likelihood import study

MOVE = {"move": 15, "source": "light", "target": "moderate"}


@pytest.mark.parametrize("seed", range(8))
def test_concordance_counts_every_pair(seed):
    columns, (time, happened, entry, strata, weights) = study(seed)
    eta = columns[:, 0].round(1)
    outlasts = (time > time[:, None]) | ((time == time[:, None]) & ~happened)
    together = (strata == strata[:, None]) & (entry < time[:, None])
    pairs = np.outer(weights * happened, weights) * (outlasts & together)
    wanted = np.average((1 + np.sign(eta[:, None] - eta)) / 2, weights=pairs)
    found = concordance(RiskSets.of(time, happened, entry, strata), eta, weights)
    assert found == pytest.approx(wanted)


def test_sentences_and_charts_speak_of_hazard_ratios():
    result = textbook("plain")
    ratio = 2 ** (np.sqrt(3) * FROM_R["plain"]["estimate"][2])
    assert result.effects().loc["t", "estimate"] == pytest.approx(ratio)
    assert f"hazard of died (hazard ratio {ratio:.2f}" in result.meaning(2).loc["t", "sentence"]
    curve = result.effect_curves("t")
    assert_allclose(curve["estimate"], ratio ** np.log2(curve["factor"]))
    assert "Hazard ratio of died" in str(result.plot_reallocation().to_dict(validate=False))


def test_a_scenario_raises_survival_to_the_power_of_its_hazard_ratio():
    result = textbook("strata")
    curves = result.survival({"smoker": "yes"}, **MOVE)
    start, scenario = (curves.loc[name, "estimate"] for name in ("start", "scenario"))
    assert_allclose(scenario, start ** result.what_if(**MOVE).loc["hazard ratio", "estimate"])
    assert_allclose(curves.loc["difference", "estimate"], scenario - start)
    assert (start.iloc[0], start.is_monotonic_decreasing) == (1, True)
    assert curves.attrs["stratum"] == "smoker is yes"
    assert result.survival().attrs["stratum"] == "smoker is no"


def test_survival_since_a_time_is_conditional():
    result = textbook("entry")
    early, late = result.survival(times=[65, 80]).loc["start", "estimate"]
    found = result.survival(times=[80], since=65).loc["start", "estimate"]
    assert found.item() == pytest.approx(late / early)


def test_a_clustered_curve_has_the_error_of_the_infinitesimal_jackknife():
    data = cohort().iloc[:200].assign(site=lambda rows: rows.index % 10)
    start = data.iloc[0]

    def curves(**design):
        result = fit("ties", data, inference="textbook", **design)
        return result.survival(start, times=[2], **MOVE)[["estimate", "ci_low", "ci_high"]]

    def slopes(site):
        data["weight"] = 1 + 1e-5 * (data["site"] == site)
        return (curves(weights="weight")["estimate"] - found["estimate"]).to_numpy() / 1e-5

    found = curves(cluster="site")
    errors = np.linalg.norm([slopes(site) for site in range(10)], axis=0) * stats.norm.ppf(0.975)
    (survival, low, _), _, (difference, _, high) = found.to_numpy()
    assert high - difference == pytest.approx(errors[2], rel=1e-3)
    margin = errors[0] / (survival * -np.log(survival))
    assert np.log(np.log(low) / np.log(survival)) == pytest.approx(margin, rel=1e-3)


def test_a_moderator_may_give_the_strata():
    both = fit(covariates=[], by="sex", hazard_strata="sex")
    for sex, rows in cohort().groupby("sex"):
        alone = fit(data=rows, covariates=[])
        assert_allclose(both.by_group().loc[sex, "estimate"], alone.coefficients["estimate"], 1e-6)
        row = rows.iloc[0][PARTS].to_dict()
        found, wanted = (x.survival(row, times=[5])["estimate"] for x in (both.at(sex), alone))
        assert_allclose(found, wanted, 1e-6)


@pytest.mark.parametrize("design", [{}, {"cluster": "clinic"}, {"weights": "weight"}])
def test_a_drifting_covariate_is_found_and_strata_mend_it(design):
    app = cw.explore(cohort(), PARTS, "died", time="years", covariates=["age", "smoker"], **design)
    app.view, page = "Proportional hazards", Page(app)
    assert "most clearly for 'smoker'" in page.text
    page.choose("Term", "smoker: yes vs no")
    periods = page.rows("Hazard ratio over time")["y"]
    assert min(periods[:3]) > 0.8 > max(periods[-3:])
    page.click("Give each smoker its own baseline")
    assert (app.hazard_strata, app.covariates) == ("smoker", ("age",))
    assert not app.result.diagnostics()["concern"].any()


def test_quantile_residuals_are_normal_under_ties_entry_and_censoring():
    for case in ("ties", "entry"):
        assert stats.kstest(textbook(case).residuals()["quantile"], "norm").pvalue > 0.01


def test_the_screen_gives_the_risk_by_a_chosen_time_and_is_saved(tmp_path):
    app = cw.explore(cohort(), **cw.datasets.info("cohort").suggested)
    app.view, page = "What if", Page(app)
    page.choose("smoker", "yes")
    page.choose("Risk by time", "3.5")
    wanted = app.result.survival({"smoker": "yes"}, times=[3.5]).loc["start", "estimate"].item()
    figures = str(page.find("Prediction").props)
    assert f"{1 - wanted:.1%}" in figures
    assert "The risk of died by years = 3.5" in figures
    rows = page.rows("Survival, where smoker is yes")
    assert rows["survival"][rows["time"].index(3.5)] == pytest.approx(wanted)
    app.save(tmp_path / "cohort.json")
    pd.testing.assert_frame_equal(
        cw.explore(cohort(), state=tmp_path / "cohort.json").result.tests, app.result.tests
    )


def test_the_methods_paragraph_cites_its_sources():
    report = fit("clustered").to_html()
    for words in ("Cox DR", "Efron B", "Lin DY", "Grambsch PM", "at risk from", "own baseline"):
        assert words in report


def test_the_table_has_no_intercept_to_put_last():
    table = textbook("plain").to_markdown("coefficients")
    rows = [line for line in table.splitlines() if line.startswith("|")][2:]
    assert "(y1)" in rows[0]
    assert "Yes" in rows[-1]


def test_only_models_with_the_same_risk_sets_are_compared_by_aic():
    others = {
        "simpler": fit(covariates=["age"]),
        "stratified": textbook("strata"),
        "logit": cw.fit(cohort(), PARTS, "died"),
    }
    reasons = textbook("plain").compare_fit(others)["not_comparable"]
    assert reasons.astype(bool).tolist() == [False, False, True, True]


def test_few_rows_do_not_make_the_check_of_hazards_cry_wolf():
    design = next(each for each in of_survival() if "25 rows" in each.name)
    random = np.random.default_rng(0)
    checks = [design.draw(random).fit().proportional_hazards() for _ in range(100)]
    assert sum(check.loc["overall", "p_value"] < 0.05 for check in checks) <= 10


def test_a_model_without_covariates_is_drawn_with_its_concordance():
    app = cw.explore(cohort(), PARTS, "died", time="years")
    page = Page(app)
    assert page.rows("Coefficients")
    app.view = "Calibration"
    assert f"first {app.result.concordance:.1%} of the time" in page.text


@pytest.mark.parametrize(
    ("outcomes", "stays"), [([0, 1], True), ([0, 1, 2], False), (["well", "died", "left"], False)]
)
def test_without_the_time_the_event_has_a_chip_only_if_it_still_counts(outcomes, stays):
    data = cohort().assign(status=lambda rows: np.resize(outcomes, len(rows)))
    page = Page(cw.explore(data, PARTS, "status", time="years", event=outcomes[1]))
    chip = f"Event: {outcomes[1]}"
    assert page.find(chip, "chip")
    page.send("act", block=page.find("Time: years", "chip").id, event="click")
    assert [each.props["label"] for each in page.blocks("chip")] == ([chip] if stays else [])


def test_a_doubt_suggests_no_other_family():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.lognormal(0, 0.5, (300, 3)), columns=["a", "b", "c"])
    uneven = rng.exponential(size=300) ** (1 + 2 * np.log(data).sum(axis=1) ** 2)
    result = cw.fit(data.assign(years=uneven, died=1), ["a", "b", "c"], "died", time="years")
    assert result.answers().evidence["total"].endswith("model assumes. Use robust errors.")
