import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.data.closed import find_closure
from tests.reference import needs_reference, reference_data
from tests.strategies import amounts, seeds


def significant(values, digits):
    return np.array([[float(f"{value:.{digits}g}") for value in row] for row in values])


RECORDINGS = {
    "exact": lambda shares: shares,
    "single precision": lambda shares: shares.astype(np.float32).astype(float),
    "whole percentages": lambda shares: np.round(100 * shares),
    "two decimals": lambda shares: np.round(shares, 2),
    "tenths of minutes": lambda shares: np.round(1440 * shares, 1),
    "whole minutes as hours": lambda shares: np.round(1440 * shares) / 60,
    "minutes as hours, to two decimals": lambda shares: np.round(np.round(1440 * shares) / 60, 2),
    "minutes as hours, to four": lambda shares: np.round(np.round(1440 * shares) / 60, 4),
    "three digits": lambda shares: significant(1e6 * shares, 3),
    "tiny unit": lambda shares: np.round(100 * shares, 1) * 1e-12,
    "mixed decimals": lambda shares: np.column_stack(
        [np.round(100 * shares[:, 0]), np.round(100 * shares[:, 1:], 2)]
    ),
}


def shares_of(seed, rows, parts):
    values = amounts(seed, rows, parts) ** 0.5
    return values / values.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("recording", RECORDINGS)
@given(seed=seeds, parts=st.integers(2, 12), rows=st.sampled_from([25, 400]))
def test_rounded_shares_are_closed(recording, seed, parts, rows):
    assert find_closure(list(RECORDINGS[recording](shares_of(seed, rows, parts)).T))


@pytest.mark.parametrize("parts", [5, 11])
def test_chance_in_rounding_does_not_open_a_short_table(parts):
    tables = (np.round(shares_of(seed, 25, parts), 2) for seed in range(300))
    assert all(find_closure(list(table.T)) for table in tables)


@given(seeds, st.integers(2, 12), st.sampled_from([0.005, 0.03, 0.5]))
def test_a_sum_that_varies_beyond_rounding_is_open(seed, parts, spread):
    sizes = np.random.default_rng(seed).lognormal(np.log(2000), spread, (200, 1))
    assert find_closure(list(np.round(shares_of(seed, 200, parts) * sizes, 1).T)) is None


def test_small_scores_are_closed_only_if_their_sum_is_exact():
    rng = np.random.default_rng(0)
    assert find_closure(list(rng.choice([1.0, 2.0], (3, 200), p=[0.9, 0.1]))) is None
    assert find_closure(list(rng.multinomial(7, [0.3, 0.3, 0.4], 200).T + 1.0)).constant == 10


def test_the_rows_off_the_sum_are_named():
    percentages = np.round(100 * shares_of(1, 100, 4), 1)
    percentages[[4, 60], 0] *= 10
    assert find_closure(list(percentages.T)).exceptions.tolist() == [4, 60]


@pytest.mark.parametrize("name", ["concrete", "red_wine", "abalone", "tourism", "defects"])
def test_teaching_sets_with_amounts_keep_their_total(name):
    suggested = cw.datasets.info(name).suggested
    assert cw.fit(cw.datasets.load(name), **suggested).total.kind == "geometric"


def with_noisy_sums(noise, whole=100.0, spread=0.7, rows=300, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(0, spread, (rows, 4))
    values *= whole * rng.normal(1, noise, (rows, 1)) / values.sum(axis=1, keepdims=True)
    return pd.DataFrame(values.round(3), columns=[*"abcd"]).assign(y=rng.normal(size=rows))


@pytest.mark.parametrize(
    "design",
    [
        {"noise": 0.025},
        {"noise": 0.025, "whole": 1440, "rows": 20},
        {"noise": 0.06, "whole": 91, "spread": 0.4},  # percentages, with a remainder left out
        {"noise": 0.005, "whole": 99.3, "spread": 0.01},  # the oxides of one rock
    ],
)
@given(seed=st.integers(0, 30))
def test_nearly_closed_rows_get_no_total_unless_asked(design, seed):
    result = cw.fit(with_noisy_sums(**design, seed=seed), [*"abcd"], "y")
    assert result.total.kind == "none"
    assert result.composition.nearly_closed
    assert not result.composition.closed
    assert "No total is fitted, because the parts are nearly closed" in " ".join(result.notes)
    assert result.refit(closed=False).total.kind == "geometric"
    assert result.refit(total="sum").total.kind == "sum"


def test_a_predictor_that_is_nearly_closed_gets_no_total():
    data = with_noisy_sums(0.025).join(with_noisy_sums(0.2, seed=1).add_suffix("2"))
    predictors = {"shares": [*"abcd"], "amounts": ["a2", "b2"]}
    totals = dict.fromkeys(predictors, "auto")
    result = cw.fit_compositions(data, ["c2", "d2"], predictors, model="matrix", totals=totals)
    kinds = {name: result.totals[name].kind for name in predictors}
    assert kinds == {"shares": "none", "amounts": "geometric"}


@pytest.mark.parametrize("zeros", ["censored", "multiplicative", "lrem", "drop"])
def test_ingredients_with_a_steady_weight_keep_their_total(zeros):
    parts = ["cement", "slag", "fly_ash", "water", "superplasticizer"]
    parts += ["coarse_aggregate", "fine_aggregate"]
    result = cw.fit(cw.datasets.load("concrete"), parts, "strength", zeros=zeros)
    assert result.total.kind == "geometric"


@needs_reference
def test_percentages_of_gdp_are_nearly_closed():
    parts = ["gdp_agriculture", "gdp_industry", "gdp_services"]
    assert cw.fit(reference_data("sectors.csv"), parts, "men_industry").total.kind == "none"


def test_some_parts_of_a_whole_have_no_total_unless_asked():
    result = cw.fit(with_noisy_sums(noise=0), [*"abc"], "y")
    assert result.total.kind == "none"
    assert any("'d'" in note for note in result.notes)
    assert "t" in result.refit(total="geometric").coefficients.index


def test_a_fit_stays_closed_despite_one_mistyped_cell_and_names_its_row():
    data = with_noisy_sums(noise=0)
    data.loc[17, "a"] /= 10
    result = cw.fit(data, [*"abcd"], "y")
    assert result.total.kind == "none"
    assert any("row 17" in note for note in result.notes)
