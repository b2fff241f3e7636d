"""Every family and design against R, on the shipped data."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coda_widgets as cw
from tests.models.against_r import SHIPPED_CASES, assert_case, close, fit_case, prepared

WITH_DESIGNS = [name for name, case in SHIPPED_CASES.items() if "errors" in case]
DESIGNS = {
    "HC0": {"cov_type": "HC0"},
    "HC1": {"cov_type": "HC1"},
    "HC3": {"cov_type": "HC3"},
    "cluster": {"cluster": "site"},
    "survey": {"weights": "weight"},
    "survey_cluster": {"weights": "weight", "cluster": "site"},
}


def load(name):
    case = SHIPPED_CASES[name]
    return case, prepared(case["data"])


def assert_same_numbers(found, expected, skip=()):
    for table in ("coefficients", "tests", "comparison"):
        pd.testing.assert_frame_equal(
            getattr(found, table).drop(index=list(skip), errors="ignore"),
            getattr(expected, table).drop(index=list(skip), errors="ignore"),
            rtol=1e-7,
            atol=1e-12,
        )


@pytest.mark.parametrize("name", SHIPPED_CASES)
def test_models_and_tests_agree_with_r(name):
    assert_case(*load(name))


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("name", WITH_DESIGNS)
def test_errors_agree_with_sandwich_and_survey(name, design):
    case, data = load(name)
    result = fit_case(case, data, inference="textbook", **DESIGNS[design])
    # R has no HC3 for ordinal models, and neither have we.
    expected = case["errors"].get(design, case["errors"]["HC0"])
    table = result.coefficients
    assert table["estimate"].to_dict() == close(expected["coef"])
    assert table["std_error"].to_dict() == close(expected["se"])
    for test, row in result.tests.iterrows():
        wald, df = expected["wald"][test], row["df"]
        if "cluster" in design:
            cuts = 0 if result.thresholds is None else len(result.thresholds)
            by_survey = wald / df, 37 - len(table) - cuts
            by_hotelling = wald * (37 - df) / df / 36, 37 - df
            wanted = by_hotelling if design == "cluster" else by_survey
            assert (row["statistic"], row["df_resid"]) == close(wanted)
        else:
            assert row["statistic"] == close(wald if np.isnan(row["df_resid"]) else wald / df)
        assert row["kind"] == "Wald"
    if design == "survey" and "composition_p" in expected:
        assert result.tests.loc["composition", "p_value"] == close(expected["composition_p"])


@pytest.mark.parametrize("name", WITH_DESIGNS)
def test_predictions_agree_with_r(name):
    case, data = load(name)
    result, expected = fit_case(case, data), case["predicted"]
    new = data.iloc[[0, 49, 332]].drop(columns=case["response"])
    predicted = result.predict(new)
    pd.testing.assert_frame_equal(predicted, result.predict().loc[new.index])
    if "link" not in expected:
        for column, values in expected.items():
            np.testing.assert_allclose(predicted[column], values, rtol=1e-6)
        return
    link = result.predict(new, scale="link")
    df = result.tests.loc["global", "df_resid"]
    critical = stats.norm.ppf(0.975) if np.isnan(df) else stats.t.ppf(0.975, df)
    assert predicted["estimate"].tolist() == close(expected["response"])
    assert link["estimate"].tolist() == close(expected["link"])
    assert ((link["ci_high"] - link["estimate"]) / critical).tolist() == close(expected["link_se"])


@pytest.mark.parametrize("design", [{}, *DESIGNS.values()], ids=["model", *DESIGNS])
@pytest.mark.parametrize("name", WITH_DESIGNS)
def test_frequencies_equal_repeated_rows(name, design):
    case, data = load(name)
    repeated = data.loc[data.index.repeat(data["count"])]
    assert_same_numbers(
        fit_case(case, data, frequencies="count", **design), fit_case(case, repeated, **design)
    )


@pytest.mark.parametrize("factor", [1e-12, 1e12])
@pytest.mark.parametrize("total", ["auto", "sum"])
@pytest.mark.parametrize("name", WITH_DESIGNS)
def test_the_unit_of_the_parts_changes_only_the_intercept(name, total, factor):
    case, data = load(name)
    scaled = data.assign(**{part: data[part] * factor for part in case["parts"]})
    assert_same_numbers(
        fit_case(case, scaled, total=total), fit_case(case, data, total=total), skip=["intercept"]
    )


def test_counts_without_overdispersion_give_the_poisson_fit():
    data, suggested = cw.datasets.load("abalone"), cw.datasets.info("abalone").suggested
    poisson = cw.fit(data, **suggested)
    negbin = poisson.refit(family="negbin")
    assert negbin.main.theta == np.inf
    pd.testing.assert_frame_equal(negbin.coefficients, poisson.coefficients)
    assert any("not overdispersed" in note for note in negbin.notes)
    assert not poisson.cautions


@pytest.mark.parametrize(("mean", "theta"), [(3e4, 0.3), (0.2, 0.05), (40, 900), (5e6, 40)])
def test_negbin_reaches_the_maximum_of_scipys_likelihood(mean, theta):
    rng = np.random.default_rng(5)
    data = pd.DataFrame(rng.lognormal(size=(4000, 3)), columns=list("abc"))
    mu = mean * (data["a"] / data["b"]) ** 0.3
    data["y"] = rng.negative_binomial(theta, theta / (theta + mu))
    result = cw.fit(data, list("abc"), "y", family="negbin")
    fitted, best = result.predict()["estimate"], result.main.theta

    def loglik(size, scale=1.0):
        return stats.nbinom.logpmf(data["y"], size, size / (size + scale * fitted)).sum()

    assert result.main.loglik == pytest.approx(loglik(best), rel=1e-8)
    for nudge in (0.999, 1.001):
        assert max(loglik(best * nudge), loglik(best, nudge)) < loglik(best)


def test_overdispersed_poisson_offers_both_remedies():
    case, data = load("poisson")
    result = fit_case(case, data)
    (caution,) = result.cautions
    assert "too narrow" in caution.text
    assert [result.refit(**remedy.changes).cautions for remedy in caution.remedies] == [(), ()]


@pytest.mark.parametrize("clusters", [8, 15])
def test_clustered_test_keeps_its_level_with_few_clusters(clusters):
    rng = np.random.default_rng(clusters)
    site = np.repeat(np.arange(clusters), 20)
    rejected = []
    for _ in range(300):
        values = rng.normal(size=(len(site), 5)) + 0.5 * rng.normal(size=(clusters, 5))[site]
        data = pd.DataFrame(np.exp(values), columns=list("abcde")).assign(y=values[:, 4], site=site)
        result = cw.fit(data, list("abcd"), "y", cluster="site", closed=False)
        rejected.append(result.nested.tests["global"]["p_value"] < 0.05)
    assert 0.02 < np.mean(rejected) < 0.09


def test_a_test_with_more_df_than_the_clusters_allow_is_refused():
    case, data = load("gaussian")
    result = fit_case(case, data.assign(site=data["site"] % 4), cluster="site")
    assert result.tests["p_value"].isna().tolist() == [True, False, False]
    assert "no global test" in result.cautions[0].text
    assert "not testable" in result.summary()
