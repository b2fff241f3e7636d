"""Every column gets a label, and then no view, chart, sentence or report shows its own name."""

import json
import re
from contextlib import suppress
from html import unescape

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.selection import search
from tests.widgets.page import Page
from tests.widgets.test_finder import ask, finish

ROWS = 160
RAW = re.compile(r"zq[a-z]+", re.IGNORECASE)  # every column's name starts so


def _table():
    """Simulated, with gaps and zeros, so that there are notes."""
    random = np.random.RandomState(3)
    logs = random.normal(3, 0.5, (ROWS, 7)) + random.normal(0, 0.3, (ROWS, 1))
    signal = (logs[:, :3] - 3) @ [0.9, -0.6, 0.2]
    noisy = signal + random.logistic(0, 0.5, ROWS)
    data = pd.DataFrame(np.exp(logs), columns=list("abcdefg")).assign(
        number=noisy,
        event=np.where(noisy > 0, "yes", "no"),
        grade=np.digitize(noisy, [-0.7, 0, 0.7]),
        count=random.poisson(3 * np.exp(signal)),
        trials=200,
        share=1 / (1 + np.exp(-noisy)),
        time=random.exponential(np.exp(-signal)) + 0.1,
        entry=random.uniform(0, 0.1, ROWS),
        age=random.uniform(20, 70, ROWS),
        dose=random.uniform(1, 9, ROWS),
        group=random.choice(["north", "south"], ROWS),
        site=np.arange(ROWS) % 40,
        stratum=np.arange(ROWS) % 4,
        adult=np.arange(ROWS) % 7 > 0,
        weight=random.uniform(1, 3, ROWS),
    )
    data.loc[data["c"].nsmallest(8).index, "c"] = 0
    data.loc[:2, "age"] = np.nan
    return data.add_prefix("zq")


DATA = _table()
NAMED = {
    "labels": {name: f"The {name[2:]}" for name in DATA},
    "units": dict.fromkeys(DATA, "g/day"),
    "zeros": "multiplicative",
}
A, B, C, D, E, F, G = DATA.columns[:7]
USUAL = {"parts": [A, B, C, D], "response": "zqnumber", "covariates": ["zqage", "zqgroup"]}
MODELS = {
    "subset": {"total": [A, B], "by": "zqgroup", "transforms": {"zqage": "spline"}},
    "binary": {"response": "zqevent", "by": "zqdose", "total": "sum", "cluster": "zqsite"},
    "ordinal": {"response": "zqgrade", "family": "ordered_logit", "transforms": {"zqage": "log"}},
    "counts": {"response": "zqcount", "family": "poisson", "exposure": "zqdose", "curved": True},
    "trials": {"response": "zqcount", "trials": "zqtrials"},
    "several": {
        "parts": {"food": [A, B, C], "drink": ["others", F]},
        "merge": {"others": [D, E]},
        "weights": "zqweight",
        "strata": "zqstratum",
        "subpopulation": "zqadult",
    },
    "survival": {
        "response": "zqevent",
        "time": "zqtime",
        "entry": "zqentry",
        "hazard_strata": "zqstratum",
    },
    "mixed": {"random": "zqsite", "within": True},
    "robust": {"estimator": "mm"},
    "fraction": {"response": "zqshare", "family": "fractional"},
}
BOTH_SIDES = {
    "scalar": {"response": [A, B, C], "predictors": {"food": [D, E, F]}},
    "matrix": {
        "response": [A, B, C],
        "predictors": {"food": [D, E, F, G]},
        "covariates": ["zqage", "zqgroup"],
        "response_total": [A],
        "totals": {"food": "sum"},
        "cluster": "zqsite",
    },
}
# What programs read, and nobody is shown.
KEYS = {"key", "link", "links", "value", "selected", "filename", "origin", "row_key", "column_key"}


def texts(value):
    if isinstance(value, dict):
        return [text for key in value.keys() - KEYS for text in texts(value[key])]
    if isinstance(value, list | tuple):
        return [text for each in value for text in texts(each)]
    return [value] if isinstance(value, str) else []


def assert_labelled(found):
    """`found` has pairs of a place and a text."""
    raw = {
        f"{place}: {text[max(name.start() - 50, 0) : name.end() + 30]!r}"
        for place, text in found
        if (name := RAW.search(text))
    }
    assert not raw, "\n".join(sorted(raw))
    assert any("The a" in text for _, text in found)


def drawn(page, place):
    """All but the boxes in which the labels are typed."""
    for block in page.blocks():
        is_editor = block.kind == "entry" or block.props.get("text") in DATA.columns
        if not (is_editor and place == "Prepare") and block.props.get("label") != "Column":
            yield from ((f"{place} {block.kind}", text) for text in texts(block.props))


def plotted(subject):
    """Every chart that it has a method for, and needs no argument to draw."""
    found = []
    for name in dir(subject):
        if name.startswith("plot_") and name != "plot_comparison":
            with suppress(cw.CodaError):  # it is for another family
                chart = getattr(subject, name)().to_dict(validate=False)
                found += [(name, text) for text in texts(chart)]
    return found


def on_screen(app, in_each_mode=False):
    """Every view and menu, the total and the builder."""
    page, found = Page(app), []

    def read(place):
        assert not [x for x in page.blocks("note") if x.props["tone"] == "error"], page.text
        found.extend(drawn(page, place))

    for view in app.views:
        if view.applies(app.drawn_result()):
            app.view = view.title
            read(view.title)
            modes = [x for x in page.blocks("radios") if x.props["label"] not in ("View", "Model")]
            others = [(x, each) for x in modes for each in x.props["choices"][1:]]
            for radios, choice in others if in_each_mode else ():
                page.send("act", block=radios.id, event="change", args=[choice["value"]])
                read(view.title)
    for menu in app.menus:
        page.open(menu)
        read(menu)
        page.send("unfold", block=page.find(menu, "menu").id, open=False)
    for block in Page(app.total_selector).blocks():
        found += [("total", text) for text in texts(block.props)]
    tree = app.builder.get_state("_tree")["_tree"]
    return found + [("builder", text) for text in texts(tree | {"parts": []})]


def on_paper(result):
    """The report, the tables, and the summary but for its column of keys."""
    html = result.to_html(rows=True)
    charts = re.findall(r'<script type="application/json">(.*?)</script>', html, re.DOTALL)
    assert charts
    prose = re.sub(r"<(script|style).*?</\1>", "", html, flags=re.DOTALL)
    return [
        *(("report", unescape(text)) for text in re.split(r"<[^>]*>", prose)),
        *(("figure", text) for chart in charts for text in texts(json.loads(chart))),
        *(("tables", cell) for cell in re.split(r"[|\n]", result.to_markdown())),
        *(("summary", x) for x in re.split(r"<tr><td.*?</td>|<[^>]*>", result.summary().html)),
    ]


@pytest.mark.parametrize("model", MODELS)
def test_a_regression(model):
    app = cw.explore(DATA, **USUAL | MODELS[model], **NAMED)
    assert app.error is None
    app.pinned = app.result.refit(covariates=["zqage"])
    app.selected = app.drawn_result().sbp.balances[0].key
    app.brushed = [5, 6]
    sentences = [("meaning", text) for text in app.result.meaning()["sentence"]]
    shown = on_screen(app, in_each_mode=model == "subset")
    assert_labelled([*shown, *on_paper(app.result), *sentences])


@pytest.mark.parametrize("model", BOTH_SIDES)
def test_compositions_on_both_sides(model):
    app = cw.explore_compositions(DATA, **BOTH_SIDES[model], **NAMED)
    assert app.error is None
    assert_labelled([*on_screen(app), *on_paper(app.result)])


def test_charts_in_python():
    result = cw.fit(DATA, **USUAL | MODELS["ordinal"], **NAMED)
    assert_labelled(plotted(result))


def test_without_a_response():
    described = cw.describe(DATA, USUAL["parts"], by="zqgroup", **NAMED)
    found = [*plotted(described), ("Table 1", described.table.to_markdown())]
    page = Page(app := cw.explore(DATA, USUAL["parts"], colour="zqgroup", **NAMED))
    for view in ("Dendrogram", "Variation", "Biplot", "Ternary", "Zero pattern", "Table 1"):
        app.view = view
        assert page.blocks("chart") or page.blocks("table"), view
        found += drawn(page, view)
    assert_labelled(found)


def test_a_refusal_of_zeros():
    page = Page(cw.explore(DATA, **USUAL, **NAMED | {"zeros": None}))
    assert page.find("Where the zeros are")
    assert_labelled(list(drawn(page, "refusal")))


def test_a_search_and_its_confirmation(monkeypatch):
    for name, few in {"FOLDS": 3, "_SPLITS": 1, "RESAMPLES": 4}.items():
        monkeypatch.setattr(search, name, few)
    clear = DATA.assign(zqnumber=DATA["zqnumber"] + 4 * np.log(DATA[A] / DATA[B]))
    page = Page(app := cw.explore(clear, **USUAL, **NAMED, holdout=0.3))
    ask(app)
    finish(page)
    assert page.find("Parts", "chart")
    found = list(drawn(page, "search"))
    confirmed = app.confirm()
    app.view = "Confirmation"
    assert_labelled([*found, *drawn(page, "confirmation"), *on_paper(confirmed)])
