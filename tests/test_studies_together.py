"""Survival, repeated measures and surveys where they meet tables, exercises and controls."""

import numpy as np
import pytest

import coda_widgets as cw
from tests.export.test_side_by_side import by_term
from tests.widgets.page import Page

ACTIVITY = ["light", "moderate", "vigorous"]
COHORT = cw.datasets.load("cohort").iloc[:400]
COHORT = COHORT.assign(cause=COHORT["died"] * (1 + np.arange(400) % 2))
POSTURES = ["sitting", "standing", "walking", "exercise"]


def design_page(response, **arguments):
    app = cw.explore(COHORT, ACTIVITY, response, **arguments)
    page = Page(app)
    page.open("Design")
    return app, page


def test_models_of_two_causes_are_told_apart_and_have_no_common_aic():
    first = cw.fit(COHORT, ACTIVITY, "cause", time="years", event=1)
    table = cw.side_by_side({"One": first, "Two": first.refit(event=2)})
    assert by_term(table)["Event"] == ["1", "2"]
    assert "AIC" not in by_term(table)
    assert "AIC cannot be compared: the events differ." in table.notes
    stratified = cw.side_by_side({"One": first, "Two": first.refit(hazard_strata="sex")})
    assert by_term(stratified)["Hazard strata"] == ["", "sex"]


def test_a_report_says_which_subpopulation():
    result = cw.fit(COHORT, ACTIVITY, "died", subpopulation={"smoker": "no"})
    assert "outside the subpopulation 'smoker' = no" in result.to_markdown()


def test_a_response_with_several_outcomes_can_be_given_a_time():
    app, page = design_page("cause")
    assert not page.find("Time to the event").props.get("reason")
    page.choose("Time to the event", "years")
    page.click("The event is 2")
    assert app.result.main.fit.events == (COHORT["cause"] == 2).sum()
    assert [each["label"] for each in page.find("Event").props["choices"]] == ["0", "1", "2"]
    page.choose("Event", "1")
    assert app.result.main.fit.events == (COHORT["cause"] == 1).sum()


def test_a_greyed_control_blames_no_family_that_was_never_chosen():
    page = design_page("age", estimator="mm")[1]
    assert page.find("Exposure").props["reason"] == "MM regression cannot go with an exposure."


def test_a_sign_is_asked_between_groups_or_within_them():
    def exercise(*scopes, within=True):
        questions = [cw.ask.sign("exercise", POSTURES[:3], scope=scope) for scope in scopes]
        data = cw.datasets.load("diaries")
        return cw.exercise(data, POSTURES, "fatigue", random="person", within=within, ask=questions)

    app = exercise("between", "within")
    app.answer(1, "Negative")
    app.answer(2, "Positive")
    assert app.check()["right"].tolist() == [True, True]
    with pytest.raises(cw.CodaError, match="one answer between groups and another within"):
        exercise(None)
    with pytest.raises(cw.CodaError, match="needs an analysis with random= and within=True"):
        exercise("within", within=False)


def test_substitution_curves_wait_for_no_verdicts(monkeypatch):
    result = cw.fit(COHORT, ACTIVITY, "died", estimator="firth")
    parts = ACTIVITY[:2]
    monkeypatch.setattr(cw.Result, "judged", lambda *_: pytest.fail("A curve shows no verdict."))
    assert result.plot_substitutions(parts=parts, amounts=[5]).to_dict(validate=False)


@pytest.mark.parametrize(
    ("by", "where"), [("sex", "smoker is no and sex is female"), ("smoker", "smoker is no")]
)
def test_survival_curves_say_whose_they_are(by, where):
    app = cw.explore(COHORT, ACTIVITY, "died", time="years", hazard_strata="smoker", by=by)
    app.view = "What if"
    title = f"Survival, where {where}"
    assert Page(app).find(title, "chart")
    assert title in str(app.result.plot_survival().to_dict(validate=False))
