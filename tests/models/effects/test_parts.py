import numpy as np
import pytest

import coda_widgets as cw
from tests.models.against_r import close
from tests.models.effects.cases import PARTS, TOTALS, fitted
from tests.reference import r_answers

PIVOTS = r_answers("pivots")


@pytest.mark.parametrize("total", ["geometric", "sum", "subset"])
@pytest.mark.parametrize("name", PIVOTS)
def test_pivot_coefficients_agree_with_one_r_fit_per_part(name, total):
    arguments = cw.datasets.info(name).suggested
    choice = arguments["parts"][1:2] if total == "subset" else total
    table = cw.fit(cw.datasets.load(name), total=choice, **arguments).per_part("pivot")
    assert list(table.index) == list(PIVOTS[name][total])
    for part, expected in PIVOTS[name][total].items():
        assert table.loc[part, list(expected)].to_dict() == close(expected)


@pytest.mark.parametrize("total", TOTALS)
def test_the_log_contrast_is_the_basis_times_the_balances_of_any_partition(total):
    result = fitted("negbin", total)
    other = result.with_sbp(cw.SBP.pivot(PARTS[::-1]))
    expected = other.sbp.basis @ other.coefficients["estimate"][list(other.sbp.ids)]
    found = result.per_part()["estimate"]
    assert found.to_dict() == close(expected.to_dict())
    assert found.sum() == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("total", TOTALS)
@pytest.mark.parametrize("model", ["gaussian", "logit"])
def test_a_pair_has_the_effect_of_its_balance(model, total):
    result = fitted(model, total)
    paired = result.with_sbp((("fir", "oak"), ("ash", "elm", "yew")))
    term = paired.sbp.ids[paired.sbp.labels.index("fir / oak")]
    expected = paired.effects(1.5).loc[term].drop(["label", "outside"])
    found = result.pairwise(1.5).loc[("fir", "oak"), expected.index]
    np.testing.assert_allclose(found, expected.astype(float), rtol=1e-9)


def test_an_unknown_kind_is_refused():
    with pytest.raises(cw.CodaError, match="'log_contrast' or 'pivot'"):
        fitted("gaussian").per_part("clr")
