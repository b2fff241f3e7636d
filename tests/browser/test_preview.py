"""What a drop would do is shown while the part hovers."""

from playwright.sync_api import expect

import coda_widgets as cw
from tests.browser import gestures
from tests.browser.explorer_page import Explorer, fitted

PARTS = ["binder", "water", "coarse_aggregate", "fine_aggregate"]
PAIRED = ("water", ("coarse_aggregate", ("binder", "fine_aggregate")))
_HOLD_INTENTS = """
held = []
app.builder.on_msg(type(app.builder)._receive, remove=True)
app.builder.on_msg(lambda widget, message, buffers: held.append(message))
"""


def hovering(lab):
    """An explorer in which binder hovers over fine_aggregate, its charts before, and those due."""
    app = Explorer.show(lab, f"cw.datasets.load('concrete'), {PARTS}, 'strength'")
    before = app.estimates()
    lab.drag(app.part("binder"), app.part("fine_aggregate"), release=False)
    due = fitted(cw.fit(cw.datasets.load("concrete"), response="strength", sbp=PAIRED))
    expect(app.plot("Coefficients")).to_contain_text(due["y3"])
    return app, before, due


def preview(app):
    return app.root.locator(".cw-screen[data-preview]")


def test_hovering_previews_the_drop_and_escape_leaves_no_trace(lab):
    app, before, due = hovering(lab)
    expect(preview(app)).to_have_count(1)
    assert app.estimates() == due
    assert lab.eval("app.history.can_undo") is False

    lab.page.keyboard.press("Escape")
    expect(preview(app)).to_have_count(0)
    assert app.estimates() == before


def test_a_release_paints_without_the_kernel_and_fades_again_if_it_stays_silent(lab):
    app, _, due = hovering(lab)
    order = ["water", "coarse_aggregate", "binder", "fine_aggregate"]
    parts = app.root.get_by_role("grid").locator("[data-part]")
    # Read in the frame after the release, before any wait for the kernel is reported.
    app.root.evaluate(
        """(root) => addEventListener("pointerup", () => requestAnimationFrame(() => {
            const chips = root.querySelectorAll("[role=grid] [data-part]");
            window.painted = [
                root.querySelector("[data-preview]") === null,
                [...chips].map((chip) => chip.dataset.part),
            ];
        }), { once: true, capture: true })"""
    )
    lab.page.evaluate("window.painted = null")
    lab.execute(_HOLD_INTENTS)
    lab.page.mouse.up()
    assert lab.page.wait_for_function("window.painted").json_value() == [True, order]
    expect(preview(app)).to_have_count(1)
    lab.execute("for message in held: app.builder._receive(message, [])")

    gestures.settle(lab.page)
    expect(preview(app)).to_have_count(0)
    expect(parts).to_have_text(order)
    assert (lab.eval("repr(app.sbp.nested)"), app.estimates()) == (repr(PAIRED), due)


def test_a_preview_follows_a_change_that_python_makes_meanwhile(lab):
    app, _, _ = hovering(lab)
    lab.execute("app.total = 'sum'")
    due = fitted(cw.fit(cw.datasets.load("concrete"), response="strength", sbp=PAIRED, total="sum"))
    expect(app.plot("Coefficients")).to_contain_text(due["y3"])
    expect(preview(app)).to_have_count(1)
    lab.page.mouse.up()
    assert app.estimates() == due
