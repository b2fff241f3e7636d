import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.diagnose.diagnosis import Diagnosis
from coda_widgets.diagnose.findings import finding
from coda_widgets.estimators.mm.bisquare import RESISTANT, ScaleEquation

from .shipped import remedy

PARTS, SLOPES = ["a", "b", "c"], np.array([2.0, -1.0, 0.5])
COLUMNS = ["estimate", "std_error", "p_value"]


def simulated(rows=120, spoilt=0.0, seed=0):
    """The first rows are spoilt: far out among the parts, and far off the others' plane."""
    random = np.random.default_rng(seed)
    logs = random.normal(size=(rows, 3))
    y, bad = logs @ SLOPES + random.normal(0, 0.5, rows), np.arange(rows) < spoilt * rows
    logs[bad, 0], y[bad] = logs[bad, 0] / 3 + 5, y[bad] - 25
    return pd.DataFrame(np.exp(logs), columns=PARTS).assign(y=y)


def mm(data, **arguments):
    usual = {"parts": PARTS, "response": "y", "estimator": "mm", "missing_codes": {"y": []}}
    return cw.fit(data, **usual | arguments)


def slopes(result):
    return result.models["classical"].coefficients["estimate"].to_numpy()[1:4]


@pytest.mark.parametrize("rows", [150, 900, 9000])
def test_a_third_of_the_rows_cannot_sway_it(rows):
    data = simulated(rows, 1 / 3)
    result = mm(data)
    np.testing.assert_allclose(slopes(result), SLOPES, atol=2.5 / np.sqrt(rows))
    assert slopes(result.refit(estimator="ml"))[0] < 0
    weights = result.robustness_weights()
    assert weights.index.equals(data.index)
    assert weights[: rows // 3].max() == 0
    assert weights[rows // 3 :].min() > 0.25
    assert "all but ignores 33% of the rows" in result.cautions[0].text


def test_no_partition_order_of_parts_or_repeat_changes_the_fit():
    data, state = simulated(40, 0.3), np.random.get_state()[1].copy()
    first = mm(data)
    pd.testing.assert_frame_equal(mm(data).coefficients, first.coefficients, check_exact=True)
    for other in mm(data, sbp=cw.SBP((("c", "a"), "b"))), mm(data, parts=PARTS[::-1]):
        np.testing.assert_allclose(other.predict(), first.predict(), 1e-6)
        np.testing.assert_allclose(other.tests["p_value"], first.tests["p_value"], 1e-5)
    assert (np.random.get_state()[1] == state).all()


@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (-1e12, 0), (1, 1e7)])
def test_the_unit_of_the_response_does_not_matter(unit, origin):
    data = simulated(spoilt=0.1)
    first, other = mm(data), mm(data.assign(y=data["y"] * unit + origin))
    np.testing.assert_allclose(slopes(other) / unit, slopes(first), 1e-6)
    np.testing.assert_allclose(other.tests["statistic"], first.tests["statistic"], 1e-5)


def test_how_far_an_outlier_lies_does_not_matter():
    data = simulated()
    near, far = (mm(data.assign(y=data["y"].mask(data.index == 3, x))) for x in (77.0, 7.7e14))
    np.testing.assert_allclose(far.coefficients[COLUMNS], near.coefficients[COLUMNS], 1e-6)


@pytest.mark.parametrize("rows", [100, 8000])
def test_small_levels_follow_most_of_their_own_rows(rows):
    data = simulated(rows)
    level = np.where(np.arange(rows) < 40, np.arange(rows) // 5 + 1, 0)
    data["y"] += 30 * level + 50 * ((level > 0) & (np.arange(rows) % 5 == 0))
    result = mm(data.assign(level=level), covariates=["level"], categorical=["level"])
    found = result.coefficients["estimate"].filter(like="level[")
    np.testing.assert_allclose(found, 30 * np.arange(1, 9), atol=1)


def test_a_level_of_one_row_gets_no_interval():
    data = simulated().assign(kind=lambda d: np.where(d.index == 5, "own", "common"))
    result = mm(data, covariates=["kind"])
    assert result.coefficients["ci_high"]["kind[own]"] == np.inf
    np.testing.assert_allclose(slopes(result), SLOPES, atol=0.2)


@pytest.mark.parametrize("exact", [80, 120])
def test_an_exact_fit_is_refused_with_a_way_on(exact):
    data = simulated()
    data["y"] = data["y"].mask(data.index < exact, np.log(data[PARTS]) @ SLOPES)
    with pytest.raises(cw.CodaError, match=f"In {exact} of 120 rows, 'y' follows exactly") as error:
        mm(data)
    assert mm(data, **remedy(error.value, "least squares")).n == 120


def test_a_response_that_is_mostly_one_value_is_refused():
    data = simulated()
    with pytest.raises(cw.CodaError, match="'y' is 0 in 60% of the rows"):
        mm(data.assign(y=data["y"].mask(data.index < 72, 0)))


@pytest.mark.parametrize("check", ["tails", "influence"])
def test_findings_on_outliers_offer_it(check):
    data = simulated(spoilt=0.005).assign(site=np.arange(120) % 30)
    plain = mm(data, estimator="ml")
    found = finding(Diagnosis.of(plain), check)
    resistant = plain.refit(**remedy(found, "MM"))
    assert not resistant.diagnostics()["concern"].any()
    assert "and 0 in 1." in resistant.diagnostics()["finding"]["weights"]
    assert not finding(Diagnosis.of(plain.refit(cluster="site")), check).remedies
    assert not finding(Diagnosis.of(mm(simulated(), estimator="ml")), check).remedies


def test_outliers_do_not_move_the_means_of_the_checks():
    data = simulated(600)
    table = mm(data.assign(y=data["y"].mask(data.index % 20 == 0, 500))).calibration()
    np.testing.assert_allclose(table["observed"], table["predicted"], atol=0.25)


@pytest.mark.parametrize(
    "design", [{"cluster": "site"}, {"weights": "site"}, {"cov_type": "HC3"}, {"family": "gamma"}]
)
def test_what_it_cannot_take_is_refused_by_name(design):
    with pytest.raises(cw.CodaError, match="MM regression"):
        mm(simulated().assign(site=1 + np.arange(120) % 30), **design)


def test_other_fits_have_no_weights():
    with pytest.raises(cw.CodaError, match="estimator='mm'"):
        mm(simulated(), estimator="ml").robustness_weights()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.floats(-12, 12), min_size=3, max_size=30), st.floats(-20, 20))
def test_the_scale_solves_its_equation_from_any_start(logs, start):
    residuals = np.exp(logs)
    equation = ScaleEquation(np.ones(len(logs)), len(logs) / 2 - 0.25, 1e-12)
    (scale,) = equation.solve(residuals[None], np.exp([start]), 1e-10)
    ratios = np.minimum(residuals / scale / RESISTANT, 1)
    assert (3 * ratios**2 - 3 * ratios**4 + ratios**6).sum() == pytest.approx(equation.loss)


def test_the_simulators_outliers_mislead_least_squares_alone():
    simulation = cw.simulate(1, n=400, outliers=0.1)
    assert (simulation.data != cw.simulate(1, n=400).data).sum().tolist() == [0, 0, 0, 0, 40]

    def furthest(result):
        found = result.coefficients.loc[simulation.effects.index]
        return ((found["estimate"] - simulation.effects) / found["std_error"]).abs().max()

    assert furthest(simulation.fit(estimator="mm")) < 3 < furthest(simulation.fit())
    for arguments in {"outliers": 0.5}, {"outliers": 0.1, "family": "logit"}:
        with pytest.raises(cw.CodaError, match="outliers"):
            cw.simulate(1, **arguments)
