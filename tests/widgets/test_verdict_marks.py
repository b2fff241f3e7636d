"""The builder's dots and the marks of the pairs say what the verdicts say."""

import numpy as np
import pandas as pd

import coda_widgets as cw
from coda_widgets.charts.pairwise import pairwise_plot

PARTS = list("abcd")
SBP = cw.SBP((("a", "b"), ("c", "d")))


def swayed():
    """a / b has an effect. That of c / d comes from one far-out row alone."""
    rng = np.random.default_rng(5)
    logs = rng.normal(size=(60, 4))
    logs[0, 2:] = 7, -7
    response = logs[:, 0] - logs[:, 1] + rng.normal(size=60)
    response[0] += 8
    return pd.DataFrame(np.exp(logs), columns=PARTS).assign(w=response)


def dots(builder):
    return [builder._estimates["byKey"][balance.key][-1] for balance in builder.sbp.balances]


def test_the_builder_draws_each_balances_verdict():
    app = cw.explore(swayed(), PARTS, "w", sbp=SBP)
    assert app.result.coefficients.p_value["y2"] < 0.05
    assert dots(app.builder) == ["No clear evidence", "Unclear", "Yes"]


def test_a_builder_on_its_own_allows_for_exploring_when_either_side_says_so():
    result = cw.fit(swayed(), PARTS, "w", sbp=SBP)
    explored = cw.SBPBuilder(result=result.refit(explored=True))
    assert explored._estimates["caption"] == "95% Scheffé"
    assert cw.SBPBuilder(result=result, scheffe=True)._estimates == explored._estimates


def test_a_pair_that_one_row_makes_gets_no_star():
    rows = pd.DataFrame(pairwise_plot(cw.fit(swayed(), PARTS, "w")).tables["rows"])
    marks = rows.set_index(["numerator", "denominator"]).text.str.lstrip("−0123456789.")
    assert (marks["a", "b"], marks["c", "d"]) == ("**", "?")
