import gc
import json
import threading
import weakref

import ipywidgets
import numpy as np
import pytest
import traitlets
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.api.fitting import Fitter
from coda_widgets.estimators.families import FAMILIES
from coda_widgets.geometry import edits
from tests.widgets.page import Page

DATA = cw.datasets.load("concrete")
PARTS = ("binder", "water", "coarse_aggregate", "fine_aggregate")
PASTE = cw.SBP((("binder", "water"), ("coarse_aggregate", "fine_aggregate")))


@pytest.fixture
def app():
    return cw.explore(DATA, PARTS, "strength")


def record(widget, name):
    values = []
    widget.observe(lambda change: values.append(change.new), name)
    return values


def assert_matches_a_fresh_fit(app, page):
    expected = cw.fit(DATA, **app.spec.arguments()).coefficients
    shown = expected.filter(regex=r"^(y\d+|t)$", axis=0)
    np.testing.assert_allclose(app.result.coefficients.estimate, expected.estimate, rtol=1e-7)
    np.testing.assert_allclose(page.rows("Coefficients")["estimate"], shown.estimate, rtol=1e-7)
    assert page.rows("Coefficients")["label"] == list(shown.label)
    assert app.builder.sbp == app.sbp == app.result.sbp
    assert app.total_selector.kind == app.result.total.kind


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sbp", cw.SBP.pivot(PARTS)),
        ("sbp", cw.SBP(("cement", ("water", "fine_aggregate")))),
        ("parts", PARTS[:3]),
        ("total", "sum"),
        ("total", None),
        ("total", ("water",)),
        ("family", "gamma"),
        ("response", "log_age"),
        ("covariates", ("log_age",)),
        ("cov_type", "HC3"),
    ],
)
def test_setting_a_trait_updates_the_model_and_the_page_once(app, name, value):
    page, results, values = Page(app), record(app, "result"), record(app, name)
    setattr(app, name, value)
    assert values == [value]
    assert len(results) == len(page.updates) == 1
    assert_matches_a_fresh_fit(app, page)
    setattr(app, name, value)
    assert len(results) == 1


def test_update_is_one_fit_and_one_step_and_observers_see_all_of_it(app):
    seen = []
    app.observe(lambda _: seen.append((app.family, app.result.total.kind)), ["total", "family"])
    before, results = app.spec, record(app, "result")
    app.update(total="sum", family="gamma")
    assert seen == [("gamma", "sum")] * 2
    assert len(results) == 1
    app.undo()
    assert app.spec == before


def test_the_children_and_the_toolbar_drive_the_analysis(app):
    page, results = Page(app), record(app, "result")
    app.builder.sbp = cw.SBP.pivot(PARTS)
    Page(app.total_selector).choose("Total", "Sum")
    page.choose("Covariates", "log_age")
    page.choose("Family", FAMILIES["gamma"].label)
    assert (app.sbp, app.total) == (cw.SBP.pivot(PARTS), "sum")
    assert (app.covariates, app.family) == (("log_age",), "gamma")
    assert len(results) == 4
    assert "log_age" not in app.builder.columns
    assert_matches_a_fresh_fit(app, page)


def test_a_partition_edit_sends_only_the_rows_of_one_chart(app):
    app.sbp = PASTE
    page = Page(app)
    app.sbp = cw.SBP.pivot(PARTS)
    (update,) = page.updates
    assert update.keys() == {page.find("Coefficients", "chart").id, "block-edition"}
    assert len(json.dumps(update)) < 4000


def test_changing_the_parts_keeps_the_rest_of_the_tree_and_of_the_subset(app):
    app.update(sbp=PASTE.rename({"y3": "wetness"}), total=["water", "fine_aggregate"])
    app.parts = PARTS[:3]
    assert "wetness" in app.sbp.labels
    assert app.total == ("water",)
    app.parts = ["water"]
    assert (app.sbp, app.builder.sbp, app.result) == (None, None, None)


def test_a_selected_balance_is_shared_with_the_builder_and_survives_a_flip(app):
    page, key = Page(app), app.sbp.balances[1].key
    page.send("act", block=page.find("Coefficients", "chart").id, event="click", args=[key])
    app.builder.sbp = edits.flip(app.sbp, key)
    assert app.selected == app.builder.selected == key
    assert page.find("Coefficients", "chart").props["params"]["selected"] == key


def test_an_error_keeps_the_choices_marks_the_old_numbers_and_offers_its_remedy(app):
    app.sbp = PASTE
    page = Page(app)
    old = page.rows("Coefficients")
    app.family = "poisson"
    assert app.result is None
    assert (app.family, app.sbp, app.stale, app.builder.stale) == ("poisson", PASTE, True, True)
    assert "'strength'" in app.error
    assert app.error in page.text
    assert "Out of date" in page.text
    assert page.rows("Coefficients") == old
    page.click(app.failure.remedies[0].label)
    assert (app.error, app.stale) == (None, False)
    assert "Out of date" not in page.text


def test_a_value_that_makes_no_sense_is_refused_and_changes_nothing(app):
    before = app.spec
    with pytest.raises(cw.CodaError, match="confidence"):
        app.confidence = 95
    with pytest.raises(cw.CodaError, match="Did you mean 'family'"):
        app.update(famliy="gamma")
    with pytest.raises(cw.CodaError, match="no view 'Tea'"):
        app.view = "Tea"
    with pytest.raises(traitlets.TraitError):
        app.result = None
    assert app.spec == before
    assert not app.history.can_undo


def test_everything_can_be_chosen_after_the_start():
    app = cw.explore(DATA)
    page = Page(app)
    assert app.result is None
    assert not app.stale
    app.builder.sbp = PASTE
    page.choose("Response", "strength")
    assert_matches_a_fresh_fit(app, page)


def test_new_data_keep_the_analysis(app):
    app.sbp = PASTE
    app.data = DATA.head(300)
    assert (app.result.n, app.sbp, len(app.builder.data)) == (300, PASTE, 300)


def test_an_interrupt_leaves_the_explorer_usable(app, monkeypatch):
    def interrupted(self, spec):
        raise KeyboardInterrupt

    page = Page(app)
    with monkeypatch.context() as patch:
        patch.setattr(Fitter, "fit", interrupted)
        with pytest.raises(KeyboardInterrupt):
            app.family = "gamma"
    assert (app.result, app.stale) == (None, True)
    page.click("Fit again")
    assert app.result.family == "gamma"


def test_only_a_slow_fit_shows_progress(app, monkeypatch):
    page, shown, fit = Page(app), threading.Event(), Fitter.fit
    app.observe(lambda _: shown.set(), "_progress")
    app.sbp = PASTE
    assert not shown.is_set()

    def slow(self, spec):
        self.progress("Fitting…")
        assert shown.wait(20)
        return fit(self, spec)

    monkeypatch.setattr(Fitter, "fit", slow)
    page.choose("Response", "log_age")
    progress = [update["_progress"] for update in page.updates if "_progress" in update]
    assert (progress[0], progress[-1]) == ("Fitting…", "")


def test_closing_frees_the_widgets_and_the_table():
    cw.TotalSelector().close()  # the shared assets stay
    before = set(ipywidgets.widgets.widget._instances)
    app = cw.explore(DATA, PARTS, "strength")
    table, gone = weakref.ref(app.data), weakref.ref(app)
    app.close()
    gc.collect()
    assert table() is None
    del app
    gc.collect()
    assert gone() is None
    assert set(ipywidgets.widgets.widget._instances) == before


def test_the_three_widgets_can_be_linked_by_hand():
    panel = cw.ModelPanel(DATA, PARTS, "strength")
    builder, selector = cw.SBPBuilder(PARTS), cw.TotalSelector(PARTS)
    ipywidgets.link((builder, "sbp"), (panel, "sbp"))
    ipywidgets.link((selector, "total"), (panel, "total"))
    ipywidgets.dlink((panel, "result"), (builder, "result"))
    builder.sbp, selector.total = PASTE, ["water"]
    assert (panel.result.sbp, panel.result.total.parts) == (PASTE, ("water",))
    assert builder.result is panel.result
    panel.update(parts=PARTS[:3], total=None)
    assert (builder.parts, selector.kind) == (PARTS[:3], "none")


CHANGES = st.sampled_from(
    [
        {"sbp": PASTE},
        {"parts": PARTS[1:]},
        {"parts": (*PARTS, "slag")},
        {"total": "sum"},
        {"total": ("binder",)},
        {"family": "logit"},
        {"covariates": ("log_age",)},
        {"response": None},
    ]
)


@settings(max_examples=15)
@given(st.lists(CHANGES, max_size=5))
def test_undo_and_redo_retrace_any_changes(changes):
    app = cw.explore(DATA.head(60), PARTS, "strength")
    steps = [(app.spec, app.error)]
    for change in changes:
        app.update(**change)
        steps += [(app.spec, app.error)] * (app.spec != steps[-1][0])
    for move, expected in [(app.undo, steps[-2::-1]), (app.redo, steps[1:])]:
        for spec, error in expected:
            move()
            assert (app.spec, app.error, app.builder.sbp) == (spec, error, spec.sbp)
    app.close()


def test_later_edits_of_the_callers_table_do_not_reach_the_analysis():
    data = DATA.copy()
    app = cw.explore(data, PARTS, "strength")
    data.loc[0, "water"] = 1.0
    assert app.data.water[0] == DATA.water[0]


def test_closed_parts_offer_no_total_and_say_why():
    shares = DATA[list(PARTS)].div(DATA[list(PARTS)].sum(axis=1), axis=0)
    app = cw.explore(shares.assign(strength=DATA.strength), PARTS, "strength")
    selector = Page(app.total_selector)
    for kind in ("Geometric", "Sum", "Subset"):
        assert "closed" in selector.choose("Total", kind)["error"]
    assert "no size" in selector.text
    assert app.result.total.kind == "none"
    app.parts = PARTS[:3]
    assert "error" not in selector.choose("Total", "Sum")
