"""Columns that cannot make a model of survival."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

from .cases import PARTS, cohort, fit

DATA = cohort().iloc[:300]


def refusal(words, data=DATA, case="plain", **changes):
    with pytest.raises(cw.CodaError, match=words) as caught:
        fit(case, data, **changes)
    return caught.value


def remedied(words, data=DATA, case="plain", **changes):
    """The fit after the first remedy."""
    remedy = refusal(words, data, case, **changes).remedies[0]
    return fit(case, data, **changes | dict(remedy.changes))


@pytest.mark.parametrize("value", [0, False, "alive"])
def test_no_events(value):
    refusal("There are no events", DATA.assign(died=value))


def test_too_few_events():
    refusal("Too few events.*has 2 events", DATA.assign(died=DATA.index < 2))


def test_nobody_need_be_censored():
    assert fit(data=DATA.assign(died=1)).main.fit.events == len(DATA)


def test_an_exit_that_is_not_after_its_entry():
    data = DATA.assign(age_at_exit=DATA["age_at_exit"].mask(DATA.index == 7, DATA["age"]))
    assert remedied("'age_at_exit' is not after the entry 'age' in row 7", data, "entry").n == 299
    swapped = remedied("is not after", case="entry", time="age", entry="age_at_exit")
    assert swapped.spec.entry == "age"


def test_a_negative_time():
    data = DATA.assign(years=DATA["years"].mask(DATA.index == 7, -0.5))
    assert remedied("'years' is negative in row 7", data).n == 299


def test_with_an_entry_the_origin_of_time_is_free():
    moved = DATA.assign(age=DATA["age"] - 70, age_at_exit=DATA["age_at_exit"] - 70)
    pd.testing.assert_frame_equal(fit("entry", moved).tests, fit("entry", DATA).tests)


def test_dates():
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(DATA["years"] * 365, "D")
    refusal("'years' holds dates.*Subtract the starting date", DATA.assign(years=dates))


def test_roles_that_clash():
    refusal("'years' is both the response and the time", response="years")
    assert remedied("swapped", response="years", time="died").spec.time == "years"
    assert remedied("cannot also explain", covariates=["years"]).spec.covariates == ()
    assert remedied("gives the hazard strata", hazard_strata="sex").spec.covariates == ("age",)


def test_an_event_that_names_a_column_points_to_time():
    with pytest.raises(cw.CodaError, match="response='died', time='years'") as caught:
        cw.fit(DATA, PARTS, "years", event="died")
    assert cw.fit(DATA, PARTS, **caught.value.remedies[0].changes).family == "cox"


def test_an_event_may_be_a_level_that_is_also_a_columns_name():
    data = DATA.assign(status=np.where(DATA["died"], "died", "living"))
    result = fit(data=data, response="status", event="died")
    pd.testing.assert_frame_equal(result.tests, fit(data=DATA).tests)
    assert "in the hazard of status = died" in result.meaning().loc["t", "sentence"]


def test_other_outcomes_are_censored_once_the_event_is_named():
    data = DATA.assign(died=DATA["died"] * (1 + DATA.index % 2))
    result = remedied("3 different values.*event=", data)
    pd.testing.assert_frame_equal(result.tests, fit(data=data.assign(died=data["died"] == 1)).tests)
    assert "competing" in " ".join(result.notes)


@pytest.mark.parametrize("case", ["plain", "entry"])
def test_a_category_without_events(case):
    data = DATA.assign(rare=np.where((DATA["died"] == 0) & (DATA.index % 9 == 0), "yes", "no"))
    result = remedied("Monotone likelihood.*'rare", data, case, covariates=["sex", "rare"])
    assert result.spec.covariates == ("sex",)


def test_a_ratio_that_orders_the_events():
    data = DATA.iloc[:40].assign(years=lambda rows: rows["light"] / rows["moderate"], died=1)
    refusal("Monotone likelihood.*'light' and 'moderate'", data)


def test_a_covariate_that_the_strata_account_for():
    refusal("never differ in 'region'", hazard_strata="clinic", covariates=["age", "region"])


def test_other_families_have_no_curves():
    result = cw.fit(DATA, PARTS, "died")
    for method in (result.survival, result.proportional_hazards):
        with pytest.raises(cw.CodaError, match=r"needs a model of survival.*time="):
            method()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"times": [20]}, "Follow-up runs from"),
        ({"times": "soon"}, "as numbers"),
        ({"since": 20}, "since= takes"),
        ({"start": {"smoker": "often"}}, "no level 'often'"),
        ({"mvoe": 3}, "no mvoe="),
    ],
)
def test_a_curve_that_cannot_be_drawn(arguments, words):
    with pytest.raises(cw.CodaError, match=words):
        fit("strata", DATA).survival(**arguments)


def test_the_alphabet_does_not_decide_which_word_is_the_event():
    words = DATA["died"].map({0: "survived", 1: "died"})
    usual = fit(data=DATA).coefficients
    chosen = remedied("either could be the event.*event='died'", DATA.assign(died=words))
    pd.testing.assert_frame_equal(chosen.coefficients, usual)
    in_order = pd.Categorical(words, ["survived", "died"], ordered=True)
    for clear in (in_order, DATA["died"].map({0: "no", 1: "Yes"}), DATA["died"] + 1):
        pd.testing.assert_frame_equal(fit(data=DATA.assign(died=clear)).coefficients, usual)


@pytest.mark.parametrize("design", [{}, {"cluster": "clinic"}])
def test_strata_without_weights_were_meant_for_the_hazard(design):
    result = remedied("survey's strata.*hazard_strata='smoker'", strata="smoker", **design)
    assert (result.spec.hazard_strata, result.spec.strata) == ("smoker", None)
