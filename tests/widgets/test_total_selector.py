import numpy as np
import pytest

import coda_widgets as cw
from tests.widgets.page import Page


def test_each_total_has_its_formula_and_consequence():
    choices = Page(cw.TotalSelector(["a", "b"])).find("Total", "radios").props["choices"]
    assert [choice.get("formula") for choice in choices] == [
        "t = (ln a + ln b) / √2",
        "t = ln(a + b)",
        "t = ln a",
        "no t in the model",
    ]
    assert len({choice["hint"] for choice in choices}) == 4


def test_a_subset_is_never_empty_and_is_remembered():
    selector = cw.TotalSelector(["a", "b", "c"])
    page = Page(selector)
    page.choose("Total", "Subset")
    assert "at least one" in page.choose("Parts in the total", "a", on=False)["error"]
    page.choose("Parts in the total", "c")
    page.choose("Total", "None")
    assert selector.total is None
    page.choose("Total", "Subset")
    assert selector.total == ("a", "c")


def test_an_unknown_total_is_refused():
    with pytest.raises(cw.CodaError, match="Did you mean 'geometric'"):
        cw.TotalSelector(["a", "b"]).total = "geometrik"


@pytest.mark.parametrize("start", ["geometric", "sum", None])
def test_the_explorer_gives_the_aic_of_every_total(start):
    data, arguments = cw.datasets.load("concrete"), cw.datasets.info("concrete").suggested
    aic = cw.explore(data, **arguments, total=start).total_selector.aic
    totals = {"geometric": "geometric", "sum": "sum", "subset": ["water"], "none": None}
    for kind, total in totals.items():
        fit = cw.fit(data, **arguments, total=total)
        np.testing.assert_allclose(aic[kind], fit.comparison.aic[fit.main.name])


def test_closed_data_show_that_there_is_no_total():
    data, parts = cw.datasets.load("concrete"), ["binder", "water", "fine_aggregate"]
    data[parts] = cw.closure(data[parts])
    assert cw.explore(data, parts, "strength").total_selector.kind == "none"
