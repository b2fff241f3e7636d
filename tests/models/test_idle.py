"""An argument that would do nothing is refused, but no edit can cause that."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.models.idle import without_idle

PARTS = ["a", "b", "c"]


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.lognormal(2, 0.5, (60, 5)), columns=[*PARTS, "d", "y"])
    return table.assign(
        died=rng.choice(["no", "yes"], 60),
        grade=rng.integers(1, 4, 60),
        site=np.resize([*"nsw"], 60),
        tries=5,
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"event": "death"}, "event= would do nothing.*gaussian.*family='logit'"),
        ({"response": "grade", "family": "ordered_logit", "event": 2}, "event= would do nothing"),
        ({"response": "grade", "trials": "tries", "event": 1}, "with trials="),
        ({"response": "grade", "family": "poisson", "levels": [1, 2, 3]}, "'ordered_logit'"),
        ({"references": {"site": "s"}}, "'site', which is not a covariate. Add it to covariates="),
        ({"covariates": ["site"], "references": {"stie": "s"}}, "Did you mean 'site'"),
        ({"response": "died", "references": {"died": "no"}}, "It is the response: use event="),
        ({"categorical": ["grade"]}, "categorical= names 'grade'"),
        ({"zeros": "censored", "detection_limits": {"d": 1}}, "'d', which is not a part"),
        ({"detection_limits": {"a": 1}}, "nothing with zeros=None.*zeros='censored'"),
        ({"zeros": "drop", "detection_limits": {"a": 1}}, "nothing with zeros='drop'"),
        ({"missing_codes": {"d": [-9]}}, "'d', which is not a column of the model"),
        ({"real_values": {"Y": [9]}}, "Did you mean 'y'"),
        ({"merge": {"cd": ["c", "d"]}}, "makes 'cd', which is not among the parts"),
    ],
)
def test_an_idle_argument_is_refused_and_every_remedy_works(data, arguments, message):
    call = {"parts": PARTS, "response": "y", **arguments}
    with pytest.raises(cw.CodaError, match=message) as caught:
        cw.fit(data, **call)
    for remedy in caught.value.remedies:
        assert cw.fit(data, **call | remedy.changes).n == 60
    assert cw.fit(data, **without_idle(cw.Spec(**call), data).arguments()).n == 60


def test_an_event_counts_if_the_rows_used_have_two_levels(data):
    third = np.flatnonzero(data["grade"] == 3)
    assert cw.fit(data, PARTS, "grade", event=1, exclude=third).family == "logit"


def test_a_compositional_response_refuses_them_too(data):
    with pytest.raises(cw.CodaError, match="references= names 'site'"):
        cw.fit_compositions(data, ["a", "b"], {"x": ["c", "d"]}, references={"site": "s"})


def test_edits_and_refits_never_strand_an_argument(data):
    data.loc[:3, "a"] = 0
    call = {"covariates": ["site"], "references": {"site": "s"}, "event": "no"}
    call |= {"zeros": "censored", "detection_limits": {"a": 1}}
    app = cw.explore(data, PARTS, "died", **call)
    first = app.result
    assert first.refit(covariates=[], parts=["b", "c"]).n == 60
    for edit in ({"covariates": []}, {"zeros": "drop"}, {"parts": ["b", "c"]}, {"response": "y"}):
        app.update(**edit)
        assert app.error is None
    app.update(parts=PARTS, zeros="censored")
    assert app.result.spec.detection_limits == {"a": 1}


@pytest.mark.parametrize("argument", ["response", "cluster", "weights", "covariates"])
def test_a_series_is_refused_with_its_name(data, argument):
    with pytest.raises(cw.CodaError, match="by its name, as in 'y', not as a Series"):
        cw.fit(data, **{"parts": PARTS, "response": "d", argument: np.log(data["y"])})
