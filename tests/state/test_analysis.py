"""An analysis without any widget."""

import pytest

import coda_widgets as cw
from coda_widgets.state.analysis import AnalysisState
from coda_widgets.state.kinds import CompositionsKind, RegressionKind

DATA = cw.datasets.load("concrete")
SPEC = cw.Spec(["binder", "water", "fine_aggregate"], "strength")


def opened(path=None):
    analysis = AnalysisState(RegressionKind(), path)
    analysis.open(DATA, SPEC, ["parts", "response"])
    return analysis


def test_subscribers_hear_of_each_change_and_of_its_undoing():
    analysis, heard = opened(), []
    analysis.subscribe(lambda before: heard.append((before.spec.total, analysis.spec.total)))
    analysis.update(total="sum")
    analysis.update(total="sum")
    analysis.undo()
    assert heard == [("auto", "sum"), ("sum", "auto")]


def test_a_failure_keeps_the_choice_and_the_last_fit():
    analysis = opened()
    good = analysis.now.result
    analysis.update(response="absent")
    now = analysis.now
    assert (now.spec.response, now.result, now.last_result, now.stale) == (
        "absent",
        None,
        good,
        True,
    )
    assert "absent" in now.error


def test_what_it_saves_opens_in_an_explorer(tmp_path):
    analysis = opened()
    analysis.update(by="log_age")
    with pytest.raises(cw.CodaError, match="Say where"):
        analysis.save()
    assert cw.explore(DATA, state=analysis.save(tmp_path / "a.json")).spec == analysis.spec


def test_a_specification_of_the_other_kind_is_refused():
    with pytest.raises(cw.CodaError, match="must be a CompositionsSpec"):
        AnalysisState(CompositionsKind()).go_over_to(SPEC)
