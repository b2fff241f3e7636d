import numpy as np
import pytest

import coda_widgets as cw
from tests.reference import needs_reference, reference_data


@pytest.mark.parametrize("name", cw.datasets.names())
def test_a_set_is_what_its_record_says(name):
    data, info = cw.datasets.load(name), cw.datasets.info(name)
    assert data.columns.tolist() == list(info.columns)
    assert f"{len(data):,} " in info.description
    assert data.notna().all(axis=None)
    assert (data[info.suggested["parts"]] > 0).all(axis=None)
    assert info.simulated == ("simulated" in info.title)
    assert info.credit in repr(info)


def test_satisfaction_is_ordinal_and_uses_every_level():
    satisfaction = cw.datasets.load("tourism")["satisfaction"]
    assert satisfaction.cat.ordered
    assert sorted(satisfaction.unique()) == list(range(11))


def test_changing_a_suggestion_does_not_change_the_next_one():
    cw.datasets.info("abalone").suggested["parts"].clear()
    assert len(cw.datasets.info("abalone").suggested["parts"]) == 3


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(cw.CodaError, match="Did you mean 'red_wine'"):
        cw.datasets.load("red wine")


@needs_reference
@pytest.mark.parametrize("name", ["red_wine", "abalone"])
def test_real_sets_agree_with_an_independent_copy(name):
    other = reference_data(f"{name}.csv").select_dtypes("number")
    np.testing.assert_allclose(cw.datasets.load(name)[other.columns].astype(float), other)
