import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coda_widgets as cw
from coda_widgets.estimators.firth import fit as firth_fit

from .shipped import abalone, fit, remedy

COLUMNS = ["estimate", "std_error", "p_value", "ci_low", "ci_high"]


@pytest.mark.parametrize("arguments", [{}, {"family": "probit"}, {"cov_type": "HC3"}])
def test_separation_offers_it_and_the_offer_works(arguments):
    with pytest.raises(cw.CodaError, match=r"Separation.*estimator='firth'") as error:
        fit("heavy", 40, **arguments)
    result = fit("heavy", 40, **arguments | remedy(error.value, "Firth"))
    assert np.isfinite(result.coefficients[COLUMNS]).all(axis=None)
    assert result.answers()["answer"]["total"] == "Yes"
    (caution,) = result.cautions
    assert "Trust their direction" in caution.text
    assert not caution.remedies


def test_a_level_without_events_keeps_a_caution():
    data = abalone().iloc[:400]
    data = data.assign(old=data["old"].mask(data.index < 8, 0), first=data.index < 8)
    result = fit("old", data=data, covariates=["first"], estimator="firth")
    assert "only the penalty keeps some estimates finite" in result.cautions[0].text
    assert not result.refit(covariates=[]).cautions


def test_near_separation_offers_it():
    result = fit("heavy", 400)
    (caution,) = result.cautions
    drawn_in = result.refit(**remedy(caution, "Firth"))
    assert 0 < drawn_in.coefficients["estimate"]["t"] < result.coefficients["estimate"]["t"]


@pytest.mark.parametrize("design", [{"cluster": "count"}, {"weights": "weight"}])
def test_it_is_not_offered_where_it_would_be_refused(design):
    with pytest.raises(cw.CodaError, match="Separation") as error:
        fit("heavy", 40, **design)
    assert "firth" not in f"{error.value} {error.value.remedies}"
    with pytest.raises(cw.CodaError, match="Firth's correction cannot take"):
        fit("heavy", 40, estimator="firth", **design)


def test_a_saturated_table_gains_half_a_case_in_each_cell():
    data = pd.DataFrame({"a": [1.0, np.e], "b": 1.0, "events": [0, 7], "trials": [12, 9]})
    data = data.loc[[0, 0, 1, 1]].assign(b=[1.0, 2, 1, 2], a=lambda d: d["a"] * d["b"])
    result = cw.fit(data, ["a", "b"], "events", trials="trials", total=None, estimator="firth")
    expected = [0.5 / 25, 0.5 / 25, 14.5 / 19, 14.5 / 19]
    np.testing.assert_allclose(result.predict()["estimate"], expected, 1e-8)


def test_frequencies_are_repeated_rows():
    data = abalone().iloc[:40]
    repeated = data.loc[data.index.repeat(data["count"])]
    counted = fit("heavy", 40, estimator="firth", frequencies="count")
    written_out = fit("heavy", data=repeated, estimator="firth")
    np.testing.assert_allclose(
        counted.coefficients[COLUMNS], written_out.coefficients[COLUMNS], 1e-6
    )
    np.testing.assert_allclose(counted.tests["p_value"], written_out.tests["p_value"], 1e-6)


def test_one_terms_test_and_p_value_agree():
    result = fit("heavy", 40, estimator="firth")
    assert result.tests["p_value"]["total"] == pytest.approx(result.coefficients["p_value"]["t"])


def test_a_long_table_profiles_only_what_is_far_from_a_parabola(monkeypatch):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.lognormal(size=(20_000, 2)), columns=["a", "b"])
    data["kind"] = np.where(np.arange(len(data)) < 30, "rare", "common")
    data["y"] = (random.random(len(data)) < 0.4) & (data["kind"] == "common")

    def table(work):
        monkeypatch.setattr(firth_fit, "_SLIGHT_WORK", work)
        return cw.fit(data, ["a", "b"], "y", covariates=["kind"], estimator="firth").coefficients

    quick, exact = table(0), table(np.inf)
    reach = (quick["estimate"] - quick["ci_low"]) / quick["std_error"]
    assert reach["y1"] == pytest.approx(stats.norm.ppf(0.975), rel=1e-9)
    assert reach["kind[rare]"] > 3
    for end in ("ci_low", "ci_high"):
        assert ((quick[end] - exact[end]).abs() < 0.02 * exact["std_error"]).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_two_events_among_huge_frequencies_leave_finite_intervals(seed):
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.lognormal(0, 2, (8, 3)), columns=["a", "b", "c"])
    data = data.assign(y=data["a"].rank() > 6, cases=random.choice([1, 3, 10**6], 8))
    result = cw.fit(data, ["a", "b", "c"], "y", frequencies="cases", estimator="firth")
    table = result.coefficients
    assert np.isfinite(table[COLUMNS]).all(axis=None)
    assert table["estimate"].between(table["ci_low"], table["ci_high"]).all()
    assert result.tests["p_value"].between(0, 1).all()
