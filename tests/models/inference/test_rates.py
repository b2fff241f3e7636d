"""A few rows of the manual's tables, in few runs. `python -m benchmarks.rates` has them all."""

import itertools

import numpy as np
import pytest
from scipy import stats

import coda_widgets as cw
from benchmarks.rates.errors import error_rates
from benchmarks.rates.power import cases, power

from .drawn import DESIGNS, drawn

CHANCE = 0.005  # that a method which just meets its target fails one comparison


def most_errors(runs):
    return stats.binom.isf(CHANCE, runs, 0.07) / runs


# The runs are enough to expose the textbook's rates on these designs.
@pytest.mark.parametrize(
    ("name", "runs"),
    [
        ("Ordinal, 30 parts in 100 rows", 60),
        ("HC1, 20 parts in 80 rows", 40),
        ("50 clusters of 12 to 600 rows", 40),
        ("Uneven weights, 12 parts in 200 rows", 40),
        ("Noise grows with size", 80),
        ("30% below a limit, `multiplicative`", 20),
        ("Total mostly evenness", 20),
        ("The 3 strongest of 12 parts kept", 25),
        ("Matrix model, one far, noisy row in 40", 40),
    ],
)
def test_errors_stay_within_seven_percent(name, runs):
    rates, fitted = error_rates(DESIGNS[name], runs)
    assert fitted == runs
    assert rates.max() <= most_errors(runs), rates


def test_a_real_effect_is_found():
    case = next(each for each in cases() if each.name == "Normal, 4 parts in 60 rows")
    assert power(case, 80).loc["ours"].min() >= stats.binom.ppf(CHANCE, 80, 0.8) / 80


def test_scheffes_intervals_hold_for_the_best_of_all_balances():
    partitions = [
        cw.SBP(nested)
        for a, b, c, d in itertools.permutations(["x0", "x1", "x2", "x3"])
        for nested in (((a, b), (c, d)), (a, (b, (c, d))))
        if c < d and (a < b or nested[0] == a)
    ]
    runs, missed = 40, 0
    for seed in range(runs):
        result = drawn("Uneven weights, 12 parts in 200 rows", seed).fit()
        result = result.refit(parts=partitions[0].parts)
        missed += any(
            np.any(result.with_sbp(sbp).coefficients["p_scheffe"] < 0.05) for sbp in partitions
        )
    assert missed / runs <= most_errors(runs)
