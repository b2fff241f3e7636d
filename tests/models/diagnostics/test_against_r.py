"""Residuals, influence and the proportional-odds test against tests/r/diagnostics.R."""

from functools import cache

import numpy as np
import pytest
from scipy import special

from tests.models.against_r import SHIPPED_CASES, close, fit_case, prepared
from tests.reference import r_answers

EXPECTED = r_answers("diagnostics")
ORDINAL = [name for name in EXPECTED if "brant" in EXPECTED[name]]
GLM = [name for name in EXPECTED if name not in ORDINAL]


@cache
def fitted(name):
    case = SHIPPED_CASES[name]
    return fit_case(case, prepared(case["data"]))


def chosen(table, name):
    return table.iloc[EXPECTED[name]["rows"]]


@pytest.mark.parametrize("name", EXPECTED)
def test_leverage_and_cooks_distance(name):
    found, expected = fitted(name).influence(), EXPECTED[name]
    for column in expected["by_row"].keys() & set(found):
        assert chosen(found, name)[column].tolist() == close(expected["by_row"][column]), column
    assert found["cooks_distance"].sum() == close(expected["cooks_sum"])


def test_influence_with_weights():
    found = chosen(fitted("gaussian").refit(weights="weight").influence(), "gaussian")
    for column, expected in EXPECTED["gaussian"]["weighted"].items():
        assert found[column].tolist() == close(expected), column


def test_dfbeta():
    found = chosen(fitted("gaussian").dfbeta(), "gaussian")["y2"]
    assert found.tolist() == close(EXPECTED["gaussian"]["by_row"]["dfbeta"])


@pytest.mark.parametrize("name", GLM)
def test_residuals(name):
    found = chosen(fitted(name).residuals(), name)
    for column in ("fitted", "response", "pearson", "deviance", "working"):
        assert found[column].tolist() == close(EXPECTED[name]["by_row"][column]), column


@pytest.mark.parametrize("name", EXPECTED)
def test_quantile_residuals_lie_within_the_step_of_the_distribution(name):
    expected = EXPECTED[name]["by_row"]
    found = special.ndtr(chosen(fitted(name).residuals(), name)["quantile"].to_numpy())
    assert (found >= np.array(expected["below"]) * (1 - 1e-6)).all()
    assert (found <= np.array(expected["at"]) * (1 + 1e-6)).all()


@pytest.mark.parametrize("name", [name for name in GLM if name not in ("logit", "probit")])
def test_partial_residuals(name):
    found = chosen(fitted(name).partial_residuals("y2"), name)["partial_residual"]
    assert found.tolist() == close(EXPECTED[name]["by_row"]["partial"])


@pytest.mark.parametrize("name", ["poisson", "negbin", "trials"])
def test_overdispersion(name):
    assert fitted(name).overdispersion()["statistic"].item() == close(EXPECTED[name]["pearson"])


@pytest.mark.parametrize("name", ["ordered_logit", "tourism"])
def test_proportional_odds_agrees_with_car(name):
    found, expected = fitted(name).proportional_odds(), EXPECTED[name]["car"]
    assert found["statistic"].tolist() == pytest.approx(
        [expected["overall"], *expected["terms"]], rel=1e-6
    )
    assert found.loc["overall", "df"] == expected["df"]


@pytest.mark.parametrize("name", ORDINAL)
@pytest.mark.parametrize("cluster", [None, "site"])
def test_proportional_odds_for_either_link_and_clusters(name, cluster):
    found = fitted(name).refit(cluster=cluster).proportional_odds()
    expected = EXPECTED[name]["brant_clustered" if cluster else "brant"]
    assert found["statistic"].tolist() == close([expected["overall"], *expected["terms"]])
    assert found.filter(like="|").iloc[1:].to_numpy() == close(np.array(expected["slopes"]))
