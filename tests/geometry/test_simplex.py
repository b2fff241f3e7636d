import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal

import coda_widgets as cw
from tests.reference import needs_reference, reference_case, reference_data
from tests.strategies import amounts, sbps, seeds

TABLE = pd.DataFrame([[1, 2, 5], [4, 4, 2]], index=["p", "q"], columns=["a", "kg/m3", "c"])


@given(sbps(), seeds, st.floats(-3, 3))
def test_ilr_is_an_isometry_for_any_partition(sbp, seed, factor):
    x, y = amounts(seed, 10, len(sbp.parts)).reshape(2, 5, -1)
    u, v = cw.ilr(x, sbp), cw.ilr(y, sbp)
    assert_allclose(cw.ilr(cw.perturb(x, cw.power(y, factor)), sbp), u + factor * v, atol=1e-10)
    assert_allclose(cw.inner(x, y), (u * v).sum(axis=1), atol=1e-10)
    assert_allclose(cw.norm(x), np.linalg.norm(u, axis=1))
    assert_allclose(cw.distance(x, 7 * y), np.linalg.norm(u - v, axis=1))
    assert_allclose(cw.total_variance(x), u.var(axis=0, ddof=1).sum())


@given(sbps(), seeds)
def test_every_transform_inverts_with_its_labels(sbp, seed):
    x = pd.DataFrame(amounts(seed, 3, len(sbp.parts)), list("uvw"), list(sbp.parts))
    shares = x.div(x.sum(axis=1), axis=0)
    assert_frame_equal(cw.closure(x), shares)
    assert_frame_equal(cw.clr_inv(cw.clr(x)), shares)
    assert_frame_equal(cw.alr_inv(cw.alr(x)), shares)
    assert_frame_equal(cw.alr_inv(cw.alr(x, "p0").iloc[:, ::-1], sbp.parts), shares)
    assert_frame_equal(cw.ilr_inv(cw.ilr(x.iloc[:, ::-1], sbp).iloc[:, ::-1], sbp), shares)
    assert_series_equal(cw.ilr_inv(cw.ilr(x.loc["v"], sbp), sbp), shares.loc["v"])
    assert_allclose(cw.alr_inv(cw.alr(x.to_numpy(), 0), reference=0), shares)


def test_values_worked_by_hand():
    assert_allclose(cw.perturb([1, 2, 5], [2, 1, 0.8]), [0.25, 0.25, 0.5])
    assert_allclose(cw.power([1, 2, 2], 2), [1 / 9, 4 / 9, 4 / 9])
    assert_allclose(cw.closure([0, 1, 3], 100), [0, 25, 75])
    assert_allclose(cw.alr([2, 4, 8]), np.log([0.25, 0.5]))
    assert_allclose(cw.ilr([1, 4]), [-np.log(4) / np.sqrt(2)])
    assert cw.inner([np.e, 1], [1, np.e**2]) == pytest.approx(-1)
    assert_allclose(cw.clr_inv([1000, 0, 1000]), [0.5, 0, 0.5])


def test_parts_and_rows_pair_by_label():
    assert_series_equal(cw.distance(TABLE, TABLE.iloc[::-1, ::-1]), pd.Series(0.0, ["p", "q"]))
    recentred = cw.perturb(cw.power(cw.centre(TABLE), -1), TABLE)
    assert list(recentred.index) == ["p", "q"]
    assert_allclose(cw.centre(recentred), 1 / 3)


def test_a_missing_part_spoils_its_own_row_only():
    gappy = pd.concat([TABLE, pd.DataFrame([[1, None, 2]], columns=TABLE.columns, dtype=float)])
    assert cw.clr(gappy).isna().sum(axis=1).tolist() == [0, 0, 3]
    assert_frame_equal(cw.variation(gappy), cw.variation(TABLE))
    assert_series_equal(cw.centre(gappy), cw.centre(TABLE))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cw.clr(TABLE.replace(4, 0)), "'a' is zero in row q.*replace_zeros"),
        (lambda: cw.closure(TABLE.replace(5, -1)), "'c' is negative in row p"),
        (lambda: cw.closure([[1, 1], [0, 0]]), "row 1.*no shares"),
        (lambda: cw.norm([1, np.inf]), "infinite"),
        (lambda: cw.clr(TABLE.assign(town="x")), "'town' holds other values"),
        (lambda: cw.perturb(TABLE, [1, 2]), "3 and 2 parts"),
        (lambda: cw.perturb(TABLE, TABLE.rename(columns={"a": "z"})), "match only in part"),
        (lambda: cw.alr(TABLE, "cc"), "Did you mean 'c'"),
        (lambda: cw.ilr(TABLE, ("a", "z")), "no 'z'"),
        (lambda: cw.power(TABLE, [1, 2, 3]), "one number for each row"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(cw.CodaError, match=message):
        call()


def test_the_variation_matrix_holds_the_variance_of_each_log_ratio():
    x = cw.datasets.load("abalone")[["shucked", "viscera", "shell"]]
    expected = [[np.log(x[top] / x[bottom]).var() for bottom in x] for top in x]
    assert_allclose(cw.variation(x), expected, atol=1e-14)


@needs_reference
def test_descriptions_agree_with_r():
    case = reference_case("other/waste_describe")
    x = reference_data(case["data"])[case["parts"]]
    assert_allclose(cw.centre(x), case["centre"], rtol=1e-10)
    assert_allclose(cw.variation(x), case["variation"], atol=1e-12)
    assert cw.total_variance(x) == pytest.approx(case["total_variance"], rel=1e-10)
