"""Simulated data have the effects that they claim, in whatever coordinates."""

import os
import subprocess
import sys

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import coda_widgets as cw
from coda_widgets.estimators.families import FAMILIES

SBP = (("a", "b"), "c")
EFFECTS = {"y1": 0.6, "y2": -0.4, "t": 0.3}


def simulated(**arguments):
    return cw.simulate("Ada", **{"sbp": SBP, "effects": EFFECTS} | arguments)


def test_a_seed_gives_the_same_data_in_another_process_however_it_is_typed():
    code = "import coda_widgets as cw; print(cw.simulate('Zoe Li').data.to_csv(), end='')"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.split() == cw.simulate(" zoe  LI ").data.to_csv().split()
    assert_frame_equal(cw.simulate(7).data, cw.simulate("7").data)
    assert_frame_equal(cw.simulate("Zoë").data, cw.simulate("Zoe\u0308").data)
    assert not np.isin(cw.simulate("Ada").data, cw.simulate("Adam").data).any()


def test_the_truth_by_hand():
    a = 0.6 / 6**0.5 - 0.4 / 2**0.5 + 0.3 / 3**0.5
    b = 0.6 / 6**0.5 + 0.4 / 2**0.5 + 0.3 / 3**0.5
    c = -1.2 / 6**0.5 + 0.3 / 3**0.5
    sim = simulated()
    assert list(sim.log_coefficients) == pytest.approx([a, b, c])
    assert sim.truth().truth.to_dict() == pytest.approx(EFFECTS)
    other = sim.truth(sim.fit(sbp=(("c", "a"), "b"))).truth
    assert list(other) == pytest.approx([(c + a - 2 * b) / 6**0.5, (c - a) / 2**0.5, 0.3])


@pytest.mark.parametrize("total", ["geometric", ["x2"], ["x1", "x4", "x5"]])
@pytest.mark.parametrize("seed", range(3))
def test_without_noise_any_partition_and_log_total_finds_its_truth(seed, total):
    sim = cw.simulate(seed, 5, noise=1e-5)
    sbp = cw.SBP.pivot(np.random.default_rng(seed).permutation(sim.parts))
    table = sim.truth(sim.fit(sbp=sbp, total=total))
    assert list(table.estimate) == pytest.approx(list(table.truth), abs=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_finds_its_truth(family):
    sim = simulated(family=family, n=20_000)
    found = sim.fit().coefficients.loc[list(EFFECTS)]
    assert found.std_error.max() < 0.04
    assert (abs(found.estimate - list(EFFECTS.values())) < 3.5 * found.std_error).all()


def test_intervals_cover_the_truth_as_often_as_they_should():
    covered = [cw.simulate(seed, n=40).truth().covered.mean() for seed in range(200)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(
    ("family", "changes", "sign"),
    [
        ("logit", {"event": 0}, -1),
        ("ordered_probit", {"levels": [5, 4, 3, 2, 1]}, -1),
        ("negbin", {"family": "poisson"}, 1),
    ],
)
def test_the_truth_follows_the_coding_of_the_response(family, changes, sign):
    sim = simulated(family=family, n=5000)
    table = sim.truth(sim.fit(**changes))
    assert list(table.truth) == pytest.approx([sign * each for each in EFFECTS.values()])
    assert list(table.estimate) == pytest.approx(list(table.truth), abs=0.15)


@pytest.mark.parametrize(
    ("family", "changes", "reason"),
    [
        ("gaussian", {"total": None}, "Size matters"),
        ("gaussian", {"total": "sum"}, "only an approximation"),
        ("gaussian", {"parts": ["a", "b"]}, "depends on 'c'"),
        ("gaussian", {"parts": ["a", "b"], "covariates": ["c"]}, "no covariates"),
        ("gaussian", {"parts": ["a", "b"], "response": "c"}, "simulated response is"),
        ("logit", {"family": "probit"}, "another scale"),
        ("ordered_logit", {"levels": [2, 1, 3, 4, 5]}, "simulated order"),
    ],
)
def test_another_model_has_no_truth(family, changes, reason):
    sim = simulated(family=family)
    result = sim.fit(**changes)
    with pytest.raises(cw.CodaError, match=reason):
        sim.truth(result)


def test_edited_data_have_no_truth():
    sim = simulated()
    sim.data["a"] **= 2
    with pytest.raises(cw.CodaError, match="not as they were simulated"):
        sim.truth()


@pytest.mark.parametrize("changes", [{"total": None}, {"total": "sum"}, {"parts": ["a", "b"]}])
def test_what_does_not_matter_may_be_left_out(changes):
    sim = simulated(effects={"a / b": 0.5}, noise=1e-5)
    table = sim.truth(sim.fit(**changes))
    assert table.set_index("label").truth["a / b"] == pytest.approx(0.5)
    assert list(table.estimate) == pytest.approx(list(table.truth), abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": " "}, "a name or a whole number"),
        ({"parts": 1}, "from 2 to"),
        ({"effects": {"y9": 1}}, "no term 'y9'"),
        ({"effects": {"t": float("nan")}}, "must be a number"),
        ({"effects": {"t": 40}, "family": "poisson"}, "too large"),
        ({"family": "poison"}, "Did you mean 'poisson'"),
        ({"n": 10**9}, "whole number from 1"),
        ({"noise": 0}, "positive"),
        ({"response": "x1"}, "is a part"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(cw.CodaError, match=message):
        cw.simulate(**{"seed": 1} | arguments)
