import pytest

import coda_widgets as cw
from coda_widgets.widgets import blocks
from coda_widgets.widgets.context import View
from tests.widgets.page import Page


def panel_with(*views, menus=None):
    class Panel(cw.ModelPanel):
        pass

    Panel.views, Panel.menus = views, menus or {}
    return Panel(cw.datasets.load("concrete"), ["binder", "water"], "strength")


def test_only_what_is_visible_is_computed():
    calls = []

    def named(name):
        return lambda ui: calls.append(name) or [blocks.text(name)]

    views = [View("A", "a1", named("a1")), View("A", "a2", named("a2")), View("B", "b", named("b"))]
    page = Page(panel_with(*views, menus={"More": named("menu")}))
    page.choose("View", "a2")
    page.choose("Results", "B")
    page.choose("Results", "A")
    page.open("More")
    assert calls == ["a1", "a2", "b", "a2", "a2", "menu"]


def test_options_outlast_refits_and_fall_back_when_they_no_longer_apply():
    def draw(ui):
        part = ui.option("part", ui.result.parts[0], among=ui.result.parts)
        return [blocks.select("Part", part, ui.result.parts), blocks.text(f"<{part.value}>")]

    panel = panel_with(View("A", "a", draw))
    page = Page(panel)
    page.choose("Part", "water")
    panel.total = "sum"
    assert "<water>" in page.text
    panel.parts = ["binder", "fine_aggregate"]
    assert "<binder>" in page.text


def test_a_view_that_fails_says_so_and_spares_the_rest():
    with pytest.warns(RuntimeWarning, match="ZeroDivisionError"):
        panel = panel_with(View("A", "a", lambda ui: [blocks.text(str(1 / 0))]))
    assert "Could not draw this view" in Page(panel).text
    assert panel.result.n == 1030


def test_a_number_out_of_range_is_refused():
    view = View("A", "a", lambda ui: [blocks.number("Level", ui.argument("confidence"), 0.5, 0.99)])
    page = Page(panel_with(view))
    assert page.choose("Level", 95)["error"] == "Level must be at most 0.99."
    assert page.choose("Level", None)["error"] == "Level needs a number."
    assert page.widget.confidence == 0.95


def test_the_page_can_call_intents_only():
    page = Page(panel_with(View("A", "a", lambda ui: [])))
    assert "cannot 'close'" in page.send("close")["error"]
    assert page.widget.comm is not None


def test_code_travels_once_and_again_if_it_was_closed():
    first, second = cw.TotalSelector(), cw.TotalSelector()
    assert first._assets is second._assets
    assert len(first._esm) < 1000
    first._assets.close()
    assert cw.TotalSelector()._assets is first._assets
    assert first._assets.comm is not None


def counts(page, label):
    return {each["label"]: each.get("count") for each in page.find(label).props["choices"]}


def counting(tab, title, count):
    return View(tab, title, lambda ui: [], count=count, counted="failed checks")


def test_a_tab_shows_the_sum_of_its_views_counts_but_not_while_stale():
    panel = panel_with(
        counting("A", "a1", lambda result, wait: 2),
        counting("A", "a2", lambda result, wait: 1),
        counting("B", "b", lambda result, wait: 0),
    )
    page = Page(panel)
    assert counts(page, "Results") == {"A": 3, "B": None}
    assert counts(page, "View") == {"a1": 2, "a2": 1}
    panel.response = "no such column"
    assert counts(page, "Results") == {"A": None, "B": None}


def test_a_slow_count_waits_until_the_page_asks_and_belongs_to_one_fit():
    panel = panel_with(counting("A", "a", lambda result, wait: len(result.parts) if wait else None))
    page = Page(panel)
    assert counts(page, "Results") == {"A": None}
    assert page.blocks("screen")[0].props["uncounted"]
    page.send("finish_counts")
    assert counts(page, "Results") == {"A": 2}
    assert "uncounted" not in page.blocks("screen")[0].props
    panel.parts = ["binder", "water", "fine_aggregate"]
    assert counts(page, "Results") == {"A": None}


def test_what_is_disabled_gives_its_reason_and_cannot_be_chosen():
    choices = ["geometric", blocks.Choice("sum", "sum", disabled="The sum is constant.")]

    def draw(ui):
        total = ui.argument("total")
        off = blocks.select("Off", total, choices, disabled="Clusters decide this.")
        return [off, blocks.radios("On", total, choices)]

    page = Page(panel_with(View("A", "a", draw)))
    assert page.find("Off").props["reason"] == "Clusters decide this."
    page.choose("Off", "geometric")
    assert page.choose("On", "sum")["error"] == "The sum is constant."
    assert page.widget.total == "auto"
