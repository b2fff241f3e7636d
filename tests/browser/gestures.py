"""What a user does to any page, and what can be checked on it."""

from contextlib import contextmanager

import pytest

from .hosts import ROOT

_AXE = ROOT / "js/node_modules/axe-core/axe.min.js"


def centre(target):
    """The middle of a locator; an (x, y) pair is returned as it is."""
    if isinstance(target, tuple):
        return target
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def settle(page):
    """Waits until every intent is answered and every chart is drawn."""
    page.locator(".cw[data-pending], .cw [data-drawing]").first.wait_for(state="detached")


def drag(page, source, target, release=True, steps=6):
    """Drags with the real mouse. The target is located once the drag has begun."""
    if not isinstance(source, tuple):
        source.scroll_into_view_if_needed()
    x, y = centre(source)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 7, y + 7, steps=2)
    page.mouse.move(*centre(target), steps=steps)
    if release:
        page.mouse.up()
        settle(page)


@contextmanager
def finger_drag(page, source, target):
    """Drags by touch, and lifts the finger when the block ends."""
    (x, y), (to_x, to_y) = centre(source), centre(target)
    session = page.context.new_cdp_session(page)
    for step in range(6):
        point = {"x": x + (to_x - x) * step / 5, "y": y + (to_y - y) * step / 5}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    yield
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


def serious_violations(page):
    """What axe-core finds serious or critical inside our widgets."""
    if not _AXE.exists():
        pytest.skip("axe-core is not installed: run `npm ci` in js/")
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ const define = undefined; {_AXE.read_text('utf-8')} }}")
    found = page.evaluate("axe.run('.cw', {resultTypes: ['violations']})")["violations"]
    return [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
