"""Rows of the manual's table, in few runs."""

import pytest

from benchmarks.rates import designs
from benchmarks.rates.errors import error_rates
from tests.models.inference.test_rates import most_errors

DESIGNS = {each.name: each for each in [*designs.mm(), *designs.fractional()]}


@pytest.mark.parametrize("name", ["MM, 15 parts in 60 rows", "Fractional, 8 clusters"])
def test_errors_stay_within_seven_percent(name):
    rates, fitted = error_rates(DESIGNS[name], 30)
    assert fitted == 30
    assert rates.max() <= most_errors(30), rates
