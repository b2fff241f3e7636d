import numpy as np
import pytest

import coda_widgets as cw

from .cases import PARTS, diaries, fit


def by_person(data, columns):
    return data[columns].groupby(data["person"]).transform("mean")


def with_fixed_ratio(data):
    return data.assign(walking=data["exercise"] * by_person(data, "walking"))


def with_equal_means(data):
    logs = np.log(data[PARTS])
    return data.assign(**np.exp(logs - logs.groupby(data["person"]).transform("mean")))


def exact_within(data):
    return data.assign(fatigue=by_person(data, "fatigue") + np.log(data["sitting"]))


CASES = {
    "Every group of 'person' has one row": (lambda d: d.assign(person=d.index), {}),
    "only one group": (lambda d: d.assign(person="me"), {}),
    "'age' never varies within a group": (lambda d: d, {"response": "age"}),
    "'old' never varies within a group": (
        lambda d: d.assign(old=d["age"] > 40),
        {"response": "old"},
    ),
    "'walking' and 'exercise' does not vary within": (with_fixed_ratio, {"within": True}),
    "The parts are the same in all rows": (
        lambda d: d.assign(**by_person(d, PARTS)),
        {"within": True},
    ),
    "does not vary between the groups": (with_equal_means, {"within": True}),
    "need at least 6 groups, but 'person' has 5": (
        lambda d: d.assign(person=d.index % 5),
        {"within": True},
    ),
    "at least 10 groups, but has 9": (
        lambda d: d.assign(person=d["turn"]),
        {"covariates": "turn", "categorical": "turn"},
    ),
    "follows exactly from the predictors": (exact_within, {}),
    "have rows in several clusters of 'day'": (lambda d: d, {"cluster": "day"}),
    "cannot take survey weights": (lambda d: d, {"weights": "hours"}),
    "cannot take a random intercept": (lambda d: d, {"family": "gamma"}),
}


@pytest.mark.parametrize("words", CASES)
def test_bad_groups_are_refused_with_a_remedy_that_works(words):
    change, arguments = CASES[words]
    data = change(diaries())
    with pytest.raises(cw.CodaError, match=words) as refusal:
        fit(data, **arguments)
    assert fit(data, **arguments | dict(refusal.value.remedies[0].changes)).n == len(data)


def test_separation_is_named():
    data = diaries().assign(long=lambda d: d["sitting"] > 480)
    with pytest.raises(cw.CodaError, match="Separation: 'long'"):
        fit(data, response="long")


def test_a_row_without_a_group_is_left_out_and_counted():
    data = diaries()
    data.loc[:2, "person"] = None
    result = fit(data, within=True)
    assert result.n == len(data) - 3
    assert "'person'" in str(result.accounting)


def test_what_needs_groups_says_so():
    for member in ("variances", "random_intercepts", "between_within"):
        with pytest.raises(cw.CodaError, match="random="):
            getattr(fit(random=None), member)()


def test_statsmodels_has_no_mixed_logit():
    with pytest.raises(cw.CodaError, match="statsmodels cannot fit a logit model"):
        fit(response="headache").to_statsmodels()
