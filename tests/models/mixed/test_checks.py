"""Verdicts and diagnostics, on simulated studies that are and are not as the model assumes."""

import numpy as np
import pytest
from scipy import stats

import coda_widgets as cw
from benchmarks.rates.repeated import by_group, repeated
from benchmarks.rates.studies import Study, binary, overdispersed, poisson, unrelated

from .cases import model


def study(sizes, noise, seed=0, memory=0, **options):
    return unrelated(repeated(sizes, memory=memory), noise, **options)(np.random.default_rng(seed))


def concerns(result):
    return set(result.diagnostics().query("concern").index)


def test_with_few_even_groups_the_test_between_them_is_that_of_their_means():
    """That test is exact. lmerTest's is not where the variance is estimated as zero."""
    fits = (study([4] * 8, by_group(spread=0), seed, within=True).fit() for seed in range(20))
    result = next(each for each in fits if each.variances().loc["group", "sd"] == 0)
    assert result.refit(inference="textbook").tests.loc[
        "between:total", "df_resid"
    ] == pytest.approx(23)
    test = result.tests.loc["between:total"]
    assert test["kind"] == "F, Kenward–Roger-type"
    assert test["p_value"] == pytest.approx(stats.f.sf(test["statistic"], 1, 8 - 5))


def test_few_groups_widen_a_logits_intervals_between_them_and_many_do_not():
    result = study([15] * 10, by_group(binary(0.4)), within=True).fit()
    textbook = result.refit(inference="textbook")
    widths = [each.coefficients.eval("ci_high - ci_low") for each in (result, textbook)]
    growth = widths[0] / widths[1]
    assert growth["between:y1"] > 1.5 > 1.15 > growth["within:y1"]
    assert result.tests.loc["between:composition", "kind"] == "LR, corrected for few groups"
    assert set(model("logit").tests["kind"]) == {"LR"}


def test_slopes_that_differ_fool_the_textbook_and_not_the_verdict():
    results = [study([20] * 10, by_group(slopes=0.7), seed).fit() for seed in range(40)]
    assert sum(each.tests.loc["global", "p_value"] < 0.05 for each in results) >= 15
    assert sum(each.verdict("global").answer == "Yes" for each in results) <= 4


@pytest.mark.parametrize("name", ["gaussian_within", "logit", "poisson"])
def test_a_true_model_raises_no_concern(name):
    assert not concerns(model(name))
    assert stats.kstest(model(name).residuals()["quantile"], "norm").pvalue > 0.01


def test_effects_that_differ_between_and_within_are_found_and_split():
    finding = model("gaussian").diagnostics().loc["scopes"]
    assert (finding["concern"], finding["df"]) == (True, 4)


def test_what_an_intercept_does_not_describe_is_found():
    assert "slopes" in concerns(study([12] * 30, by_group(slopes=0.7)).fit())
    assert "serial" in concerns(study([12] * 30, by_group(memory=0.6)).fit())
    counts = study([8] * 30, by_group(overdispersed(5, 2), 0.5), family="poisson").fit()
    assert "overdispersion" in concerns(counts)
    clustered = counts.refit(**counts.cautions[0].remedies[-1].changes)
    assert (clustered.spec.cluster, clustered.spec.random) == ("group", "group")
    assert not clustered.cautions
    assert (clustered.coefficients["std_error"] > counts.coefficients["std_error"]).iloc[1:].all()
    assert not study([2] * 200, by_group(poisson(5)), family="poisson").fit().cautions


def test_a_group_far_from_the_others_is_found_and_not_named():
    drawn = study([5] * 40, by_group())
    group = drawn.columns["group"]
    columns = {
        "group": [f"Ann{each}" for each in group],
        "y": drawn.columns["y"] + 12 * (group == 7),
    }
    result = Study(drawn.parts, columns, drawn.options).fit()
    assert result.diagnostics().loc["intercepts", "finding"].startswith("1 group lies far")
    assert result.random_intercepts()["estimate"].idxmax() == "Ann7"
    assert "Ann7" not in result.to_markdown() + " ".join(result.diagnostics()["finding"])


@pytest.mark.parametrize("family", ["gaussian", "logit", "poisson"])
def test_the_simulator_draws_the_effects_between_and_within_groups(family):
    effects = {"effects": {"y1": 0.8}, "between": {"y1": -0.8, "t": 0.4}}
    simulation = cw.simulate(1, 3, family=family, n=1500, groups=250, group_sd=0.7, **effects)
    result = simulation.fit()
    truth = simulation.truth(result)
    assert truth["truth"].tolist() == pytest.approx([-0.8, 0.8, 0, 0, 0.4, 0])
    errors = result.coefficients.loc[truth.index, "std_error"]
    assert ((truth["estimate"] - truth["truth"]).abs() < 3.5 * errors).all()
    assert result.variances().loc["group", "sd"] == pytest.approx(0.7, abs=0.25)
    with pytest.raises(cw.CodaError, match="mixes the two"):
        simulation.truth(result.refit(within=False))
