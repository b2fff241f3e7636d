import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.data.zeros.replacement import METHODS
from tests.reference import needs_reference, r_answers, reference_case, reference_data

PARTS = list("abcd")
FROM_R = r_answers("zeros")


def counts(seed=0, rows=60):
    random = np.random.default_rng(seed)
    depth = random.lognormal(0, 0.5, (rows, 1))
    data = pd.DataFrame(random.poisson(depth * [40, 12, 3, 1.5]), columns=PARTS)
    return data.assign(y=random.normal(size=rows)).rename(index=lambda i: f"r{i}")


def shares(values):
    values = np.asarray(values, float)
    return values / values.sum(axis=1, keepdims=True)


def with_row_factor(data, filled):
    """multRepl enlarges a row's stand-ins by the share of the row that they take."""
    factor = 1 - filled[data == 0].sum(axis=1) / data.sum(axis=1)
    return data.where(data > 0, filled.div(factor, axis=0))


@pytest.mark.parametrize("method", ["gbm", "czm"])
def test_simulated_counts_are_replaced_as_by_zcompositions(method):
    data = pd.DataFrame(FROM_R["counts"])
    filled = cw.replace_zeros(data, data.columns, method)
    np.testing.assert_allclose(shares(filled), FROM_R[method], rtol=1e-10)


@pytest.mark.parametrize("method", ["lrem", "multiplicative"])
def test_simulated_non_detects_are_replaced_as_by_zcompositions(method):
    data = pd.DataFrame(FROM_R["amounts"], columns=PARTS)
    filled = cw.replace_zeros(data, PARTS, method, FROM_R["limits"])
    if method == "multiplicative":
        filled = with_row_factor(data, filled)
    np.testing.assert_allclose(filled, FROM_R[method], rtol=1e-8)


@needs_reference
@pytest.mark.parametrize("name", ["gut_gbm", "gut_czm", "pigs_gbm", "pigs_czm"])
def test_counts_agree_with_zcompositions_in_their_ratios(name):
    case = reference_case(f"other/{name}")
    filled = cw.replace_zeros(reference_data(case["data"]), case["parts"], name[-3:])
    np.testing.assert_allclose(shares(filled[case["parts"]]), case["result"], rtol=1e-10)


@needs_reference
def test_lrem_agrees_with_zcompositions():
    case = reference_case("other/la_paloma_lrem_tight")
    data = reference_data(case["data"])
    filled = cw.replace_zeros(data, case["parts"], "lrem", case["arguments"]["dl"])
    np.testing.assert_allclose(filled, case["result"], rtol=1e-8)


@needs_reference
def test_multiplicative_differs_from_zcompositions_by_its_row_factor_alone():
    case = reference_case("other/la_paloma_multrepl")
    data = reference_data(case["data"])
    filled = cw.replace_zeros(data, case["parts"], "multiplicative", case["arguments"]["dl"])
    np.testing.assert_allclose(with_row_factor(data, filled), case["result"])


@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 10**6), closed=st.booleans())
def test_replacement_keeps_what_was_seen_and_stays_below_the_limit(method, seed, closed):
    data = counts(seed)
    before, seen = data.copy(), data[PARTS].to_numpy()
    filled = cw.replace_zeros(data, PARTS, method, 1, closed=closed)[PARTS].to_numpy()
    pd.testing.assert_frame_equal(data, before)
    assert (filled > 0).all()
    shrink = filled[:, :1] / seen[:, :1] if closed else 1
    np.testing.assert_allclose(filled[seen > 0], (seen * shrink)[seen > 0])
    if closed:
        np.testing.assert_allclose(filled.sum(axis=1), seen.sum(axis=1))
    if method != "gbm":
        assert (filled[seen == 0] < 1).all()


def test_nearly_empty_rows_stay_positive():
    data = pd.DataFrame(np.vstack([np.eye(12), np.eye(12) * 2]))
    for method in ("multiplicative", "gbm", "czm"):
        assert (cw.replace_zeros(data, data.columns, method, closed=True) > 0).all(axis=None)


def test_censored_recovers_hidden_values_in_any_units():
    random = np.random.default_rng(1)
    true = pd.DataFrame(np.exp(random.normal([5, 5, 5, 0], 0.5, (2000, 4))), columns=PARTS)
    limit = true["d"].quantile(0.3)
    hidden, data = true["d"] < limit, true.mask(true < limit, 0)
    filled = cw.replace_zeros(data, PARTS, "censored", {"d": limit})
    assert abs(np.log(filled["d"] / true["d"])[hidden].mean()) < 0.1
    units = [1e12, 1, 1e-12, 1e3]
    other = cw.replace_zeros(data * units, PARTS, "censored", {"d": limit * 1e3})
    np.testing.assert_allclose(other / units, filled, rtol=1e-7)


def test_laboratory_cells_give_their_own_limits_and_gaps_stay():
    data = pd.DataFrame({0: ["<0.05", "< 0.2", "0.4", "0", "n.d."], "b": [1, np.nan, 3, 4, 9]})
    filled = cw.replace_zeros(data, [0, "b"], "multiplicative")
    np.testing.assert_allclose(filled[0], [0.0325, 0.13, 0.4, 0.0325, 0.0325])
    pd.testing.assert_series_equal(filled["b"], data["b"])


def test_zeros_stop_the_fit_and_every_remedy_works():
    data = counts()
    with pytest.raises(cw.CodaError, match=f"'d' has {(data['d'] == 0).sum()} zeros") as caught:
        cw.fit(data, PARTS, "y")
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.pattern.counts.tolist() == (data[PARTS] == 0).sum().tolist()
    assert {remedy.label.split()[0] for remedy in error.remedies} == {
        *("Replace", "Merge", "Leave", "Drop")
    }
    for remedy in error.remedies:
        assert cw.fit(data, **{"parts": PARTS, "response": "y", **remedy.changes}).n > 30


@pytest.mark.parametrize("method", METHODS)
def test_a_fit_equals_one_on_replaced_data_and_predicts_alike(method):
    data = counts()
    result = cw.fit(data, PARTS, "y", zeros=method)
    apart = cw.fit(cw.replace_zeros(data, PARTS, method), PARTS, "y")
    pd.testing.assert_frame_equal(result.coefficients, apart.coefficients)
    assert (result.total.kind == "none") == (method in ("gbm", "czm"))
    assert result.accounting.imputed == {p: n for p in PARTS if (n := (data[p] == 0).sum())}
    assert f"imputed ({method})" in str(result.summary())
    pd.testing.assert_frame_equal(result.predict(data.iloc[::7]), result.predict().iloc[::7])


def test_a_zero_first_met_in_prediction_is_treated_as_the_fit_would():
    data, row = counts() + 1, {"a": 30, "b": 0, "c": 2, "d": 1}
    result = cw.fit(data, PARTS, "y", zeros="multiplicative", detection_limits={"b": 2})
    pd.testing.assert_frame_equal(result.predict(row), result.predict(row | {"b": 1.3}))
    assert result.refit(zeros="censored").predict(row).notna().all(axis=None)
    assert result.refit(zeros="drop").predict(row).isna().all(axis=None)
    with pytest.raises(cw.CodaError, match="To predict for such rows"):
        result.refit(zeros=None).predict(row)


def test_dropped_rows_are_counted():
    data = counts()
    clean = data[(data[PARTS] > 0).all(axis=1)]
    result = cw.fit(data, PARTS, "y", zeros="drop")
    pd.testing.assert_frame_equal(result.coefficients, cw.fit(clean, PARTS, "y").coefficients)
    assert f"{len(data) - len(clean)} with a zero part" in str(result.accounting)


def test_rows_of_zeros_are_named_and_never_dropped_unasked():
    data = counts()
    data.loc["r7", PARTS] = 0
    with pytest.raises(cw.CodaError, match="Every part is zero in row r7"):
        cw.replace_zeros(data, PARTS)
    with pytest.raises(cw.CodaError, match="Every part is zero in row r7") as caught:
        cw.fit(data, PARTS, "y", zeros="czm")
    assert caught.value.remedies[0].changes == {"exclude": (7,)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "gmb"}, "Did you mean 'gbm'"),
        ({"method": "gbm"}, "is for counts"),
        ({"detection_limits": {"dd": 1}}, "Did you mean 'd'"),
        ({"detection_limits": {"d": -1}}, "must be positive"),
        ({"detection_limits": [1, 2]}, "each of 4 parts"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(cw.CodaError, match=message):
        cw.replace_zeros(counts() / 7, PARTS, **arguments)


def test_censored_is_the_default_and_the_first_offer():
    data = counts() / 7
    pd.testing.assert_frame_equal(
        cw.replace_zeros(data, PARTS), cw.replace_zeros(data, PARTS, "censored")
    )
    with pytest.raises(cw.CodaError) as caught:
        cw.fit(data, PARTS, "y")
    assert caught.value.remedies[0].changes == {"zeros": "censored"}
    with pytest.raises(cw.CodaError, match=r"more rows than parts.*method 'multiplicative'"):
        cw.replace_zeros({"a": [1, 0], "b": [2, 3]}, ["a", "b"])


@pytest.mark.parametrize("method", ["czm", "gbm"])
def test_counts_with_a_load_become_shares_of_it(method):
    data = counts()
    data["load"] = np.random.default_rng(3).lognormal(20, 1, len(data))
    result = cw.fit(data, PARTS, "y", zeros=method, size="load")
    by_hand = shares(cw.replace_zeros(data, PARTS, method)[PARTS]) * data[["load"]].to_numpy()
    composition = result.composition
    np.testing.assert_allclose(np.exp(composition.log_parts), by_hand)
    assert result.total.kind == "geometric"
    pd.testing.assert_frame_equal(result.predict(data.iloc[::7]), result.predict().iloc[::7])
    varied = composition.with_imputed_times(0.1).log_parts
    np.testing.assert_allclose(np.exp(varied).sum(axis=1), data["load"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["lrem", "censored"])
def test_log_ratio_em_gives_values_or_a_refusal_but_no_warning(method):
    for seed in range(12):
        values = np.random.default_rng(seed).lognormal([9, 0, -6, 3, 0], 2, (12, 5))
        data = pd.DataFrame(np.where(values < np.quantile(values, 0.6, axis=0), 0, values))
        data[0] = values[:, 0]
        with suppress(cw.CodaError):
            filled = cw.replace_zeros(data, data.columns, method).to_numpy()
            assert np.isfinite(np.log(filled)).all()
