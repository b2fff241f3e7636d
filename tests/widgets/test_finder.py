"""Find a few parts, as the page drives it."""

import threading

import numpy as np
import pytest

import coda_widgets as cw
from coda_widgets.selection import search
from tests.community import community
from tests.selection.test_select import TRUE, table
from tests.widgets.page import Page


@pytest.fixture(autouse=True)
def _fewer_folds(monkeypatch):
    monkeypatch.setattr(search, "FOLDS", 3)
    monkeypatch.setattr(search, "_SPLITS", 1)
    monkeypatch.setattr(search, "RESAMPLES", 4)


def advance(page):
    (bar,) = page.blocks("progress")
    page.send("act", block=bar.id, event="advance", args=[bar.props["slices"]])


def finish(page):
    while page.blocks("progress"):
        advance(page)


def use(page):
    (button,) = (x for x in page.blocks("button") if x.props["label"].startswith("Use these"))
    assert "error" not in page.click(button.props["label"])


def ask(app):
    app.builder._handle_custom_msg({"intent": "find", "id": "1"}, [])


def test_a_wide_table_goes_from_a_search_to_a_fit_and_back_with_no_thread(monkeypatch):
    def refuse(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    data, parts = table(50, 60)
    data[parts] = cw.closure(data[parts])
    app = cw.explore(data, parts, "y", covariates=["age"])
    page = Page(app)
    assert "60 parts are too many" in page.text
    assert not page.blocks("note")
    finish(page)
    assert "with the covariates alone" in page.text
    assert app.total_selector.automatic == "none"
    shown = page.rows("Parts")
    weights = {n: w for n, w in zip(shown["name"], shown["weight"], strict=True) if w}
    assert set(TRUE) <= weights.keys()

    use(page)
    assert set(app.result.sbp.balances[0].numerator) == {n for n in weights if weights[n] > 0}
    assert set(app.parts) == weights.keys()
    assert set(app.builder._spare) >= set(parts) - weights.keys()
    assert "allow for all 60 parts tried" in page.text
    assert app.result.total.kind == "none"

    ask(app)
    assert page.rows("Parts") == shown
    page.click("Back to the results")
    app.undo()
    assert set(app.parts) == set(parts)
    assert page.rows("Parts") == shown


def test_the_slider_moves_along_the_path_and_looking_counts_as_a_search():
    data, parts = table(100, 8)
    app = cw.explore(data, parts, "ill")
    page = Page(app)
    ask(app)
    finish(page)
    curve = page.rows("Score by number of parts")
    page.choose("Number of parts", 1)
    assert np.count_nonzero(page.rows("Parts")["weight"]) == curve["x"][1]
    roc = page.rows(f"ROC curve (AUC {curve['y'][1]:.2f})")
    assert np.trapezoid(roc["y"], roc["x"]) == pytest.approx(curve["y"][1], abs=0.01)
    page.act("Score by number of parts", "click", curve["key"][-1])
    use(page)
    assert len(app.parts) == 8
    assert app.scheffe


def test_a_change_restarts_the_search_and_cancelling_stops_it():
    data, parts = table(40, 600)
    app = cw.explore(data, parts)
    page = Page(app)
    assert "With a response, you can search" in page.text
    page.choose("What should the parts explain?", "y")
    advance(page)
    app.covariates = ["age"]
    assert page.blocks("progress")[0].props["share"] == 0
    page.click("Cancel")
    app.response = "noise"
    assert not page.blocks("progress")
    page.click("Search")
    finish(page)
    assert "No parts were chosen" in page.text
    assert page.find("Number of parts").props["readout"] == "0 parts"


def test_wide_counts_ask_about_their_zeros_first():
    counts, facts = community(30, 40)
    counts.iloc[10:, 35:] = 0
    app = cw.explore(counts.assign(never=0).join(facts), [*counts, "never"], "status")
    page = Page(app)
    finish(page)
    page.click("Replace with a third of a count")
    page.choose("Parts present in", "50% of rows")
    finish(page)
    rare = np.count_nonzero((counts > 0).mean() < 0.5)
    assert f"being rare: {rare} part" in page.text


def test_other_compositions_stay_in_the_model():
    data, parts = table(80, 10)
    groups = {"known": ["p0", "p2"], "rest": [x for x in parts if x not in ("p0", "p2")]}
    app = cw.explore(data, groups, "y", covariates=["age"], editing="rest")
    page = Page(app)
    ask(app)
    finish(page)
    assert "the other compositions" in page.text
    use(page)
    assert app.parts["known"] == ("p0", "p2")
    assert {"p1", "p3"} <= set(app.parts["rest"]) < set(groups["rest"])


def test_rows_set_aside_play_no_part():
    data, parts = table(60, 70)
    app = cw.explore(data, parts, "y")
    page = Page(app)
    advance(page)
    page.click("Set 30% of the rows aside")
    finish(page)
    assert not app.analysis.now.standing.seen
    held = app.data["y"].isna().to_numpy()
    assert held.sum() == 18
    spoiled = data.copy()
    spoiled.loc[held, "y"] *= -5
    other = Page(cw.explore(spoiled, parts, "y", holdout=0.3))
    finish(other)
    assert other.rows("Score by number of parts") == page.rows("Score by number of parts")
    app.holdout = 0.5
    assert app.analysis.now.standing.seen


def test_parts_that_separate_the_rows_lead_to_the_search_and_a_view_leaves_it():
    data, parts = table(40, 25)
    app = cw.explore(data, parts, "ill")
    page = Page(app)
    assert "Separation" in page.text
    page.click("Find a few parts")
    assert page.blocks("progress")
    app.view = "Meaning"
    assert not page.blocks("progress")


@pytest.mark.parametrize("at_first", ["load", None])
def test_a_load_stays_that_of_all_reads_after_a_search(at_first):
    counts, facts = community(200, 40)
    data = (counts + 1).join(facts).assign(load=np.geomspace(1e8, 1e10, 200))
    app = cw.explore(data, [*counts], "status", size=at_first, zeros="czm")
    page = Page(app)
    ask(app)
    finish(page)
    use(page)
    app.size = "load"
    assert app.result.total.kind == "geometric"
    amounts = data[list(app.parts)].mul(data["load"] / data[[*counts]].sum(axis=1), axis=0)
    np.testing.assert_allclose(app.result.composition.log_parts, np.log(amounts))


@pytest.mark.parametrize("is_accepted", [True, False])
def test_the_screen_does_not_offer_to_forget_its_own_search(is_accepted, tmp_path):
    data, parts = table(100, 8)
    app = cw.explore(data, parts, "y", state=tmp_path / "work.json")
    page, forget = Page(app), "I chose these beforehand"

    def offers(page):
        assert "allow for all 8 parts tried" in page.text
        return any(each.props["label"] == forget for each in page.blocks("button"))

    app.parts = parts[:7]
    assert offers(page)
    app.undo()
    ask(app)
    finish(page)
    if is_accepted:
        use(page)
        app = cw.explore(data, state=tmp_path / "work.json")
        page = Page(app)
    else:
        page.click("Back to the results")
        app.parts = TRUE
    assert not offers(page)
    app.response = "ill"
    app.response = "y"
    assert not offers(page)


def test_the_search_and_the_holdout_are_each_stated_once():
    data, parts = table(150, 8)
    app = cw.explore(data, parts, "y", holdout=0.3)
    page = Page(app)
    ask(app)
    finish(page)
    assert page.text.count("No confirmation has been run") == 1
    assert "In cross-validation" in page.text
    use(page)
    assert page.text.count("No confirmation has been run") == 1
    assert page.text.count("allow for all 8 parts tried") == 1
    assert "allow for all 8 parts tried" in " ".join(app.result.notes)


def test_reads_are_offered_the_methods_for_counts():
    counts, facts = community(60, 25)
    with pytest.raises(cw.CodaError) as refusal:
        cw.fit(counts.join(facts), list(counts), "status")
    changes = [each.changes for each in refusal.value.remedies]
    assert changes[:2] == [{"zeros": "gbm"}, {"zeros": "czm"}]
    assert not any("merge" in each or each.get("zeros") == "censored" for each in changes)
