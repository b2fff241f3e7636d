import numpy as np
import pytest

import coda_widgets as cw

from .page import Page

DATA = cw.datasets.load("concrete").head(200)
PARTS = ["binder", "water", "coarse_aggregate", "fine_aggregate"]


def regression(**arguments):
    return cw.explore(DATA, PARTS, "strength", **arguments)


def several():
    return cw.explore(DATA, {"one": PARTS[:3], "two": [PARTS[3], "age_days"]}, "strength")


def compositions():
    suggested = cw.datasets.info("regions").suggested_compositions
    return cw.explore_compositions(cw.datasets.load("regions"), **suggested)


def any_edit(builder, rng):
    part, partner = rng.choice(builder.parts, 2, replace=False).tolist()
    if rng.random() < 0.5:
        return "pair", {"parts": [part], "partner": partner}
    root = max(builder.sbp.balances, key=lambda balance: len(balance.parts))
    side = "denominator" if part in root.numerator else "numerator"
    return "move", {"parts": [part], "key": root.key, "side": side}


def results(entries):
    """All but the toolbar's undo button, and the frame with its count of redraws."""
    return {k: v for k, v in entries.items() if not v.startswith(('["button"', '["screen"'))}


@pytest.mark.parametrize("make", [regression, several, compositions])
def test_a_preview_is_what_the_drop_then_draws_in_every_view(make):
    app, rng = make(), np.random.default_rng(0)
    builder = Page(app.builder)
    for view in app.views:
        app.view = view.title
        edit, where = any_edit(app.builder, rng)
        outlook = builder.send("preview", edit=edit, **where)["value"]
        if outlook is None:  # the pair stands already
            edit, where = "pair", {"parts": [where["partner"]], "partner": where["parts"][0]}
            outlook = builder.send("preview", edit=edit, **where)["value"]
        assert outlook["edition"] == app.get_state("block-edition")["block-edition"]
        foreseen = app._entries | outlook["entries"]
        builder.send(edit, **where)
        assert results(app._entries).items() <= foreseen.items(), view.title
        assert (outlook["tree"], outlook["estimates"]) == (
            app.builder._tree,
            app.builder._estimates,
        )


def test_a_preview_leaves_no_trace(tmp_path):
    app = regression(state=tmp_path / "work.json")
    heard, builder = [], Page(app.builder)
    app.observe(heard.append)

    def everything():
        saved = (tmp_path / "work.json").read_bytes()
        return app.spec, app.result, app.history.can_undo, app.get_state(), saved

    before = everything()
    outlook = builder.send("preview", edit="pair", parts=["binder"], partner="fine_aggregate")
    assert outlook["value"]["entries"]
    assert (everything(), heard) == (before, [])


def test_other_parts_are_not_previewed_since_that_look_would_be_an_uncounted_search():
    app = regression()
    reply = Page(app.builder).send("preview", edit="pair", parts=["age_days"], partner="water")
    assert reply["value"] is None


def test_a_failed_fit_has_no_preview():
    app = regression()
    app.family = "poisson"
    reply = Page(app.builder).send("preview", edit="pair", parts=["binder"], partner="water")
    assert (app.stale, reply["value"]) == (True, None)
