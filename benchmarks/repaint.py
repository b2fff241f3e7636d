"""From releasing the mouse to the frame that shows the new chart, on the page's own clock."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from tests.browser.gestures import centre
from tests.browser.lab import Lab

from .jupyter import EXPLORE, jupyterlab, start_with
from .measuring import Rows, ms, ratio, verdict

_WARM_UP = 5
_EDITS = 20
_ROUNDS = 2
_HOVER_MS = 200
_DELAY_MS = 150

# `painted` resolves after the frame in which the first chart under `root` no longer has the text
# `before`, and is no preview.
_PAINTED = """
// A chart that scrolls has copies of its edges, which do not change.
const text = (root) => root.querySelector(":not(.cw-edge) > svg.marks")?.textContent;
const painted = (root, before, start) => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The chart did not change.")), 60000);
    const observer = new MutationObserver(() => {
        if (!text(root) || text(root) === before || root.querySelector("[data-preview]")) return;
        observer.disconnect();
        requestAnimationFrame(() => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => resolve((performance.now() - start) / 1000);
            port2.postMessage(null);
        });
    });
    observer.observe(root, {
        subtree: true, childList: true, characterData: true, attributeFilter: ["data-preview"]
    });
});"""
_TIME_NEXT_RELEASE = f"""(root) => {{ {_PAINTED}
    const [before, options] = [text(root), {{ capture: true, once: true }}];
    window.timing = new Promise((done) =>
        addEventListener("pointerup", (up) => done(painted(root, before, up.timeStamp)), options));
}}"""
_TIME_FROM_NOW = f"""() => {{ {_PAINTED}
    window.timing = painted(document.body, undefined, performance.now());
}}"""
_DELAY_MESSAGES = """(delay) => {
    const send = (window.promptSend ??= WebSocket.prototype.send);
    WebSocket.prototype.send = !delay ? send : function (message) {
        setTimeout(() => send.call(this, message), delay);
    };
}"""

Point = tuple[float, float]


def _releases(lab: Lab, root: Any, press: Callable[[int], Point], count: int) -> list[float]:
    """`press` holds the mouse down, and returns where to let go."""
    times, session = [], lab.page.context.new_cdp_session(lab.page)
    for edit in range(count):
        root.evaluate(_TIME_NEXT_RELEASE)
        x, y = press(edit)
        # A pause like a user's, of a length that does not keep step with the frames.
        lab.page.wait_for_timeout(_HOVER_MS + 3 * (edit % 5))
        # Playwright's own mouse would have to move there first, which is to hover for a frame.
        release = {"type": "mouseReleased", "x": x, "y": y, "button": "left", "clickCount": 1}
        session.send("Input.dispatchMouseEvent", release)
        times.append(lab.page.evaluate("window.timing"))
        lab.settle()
    session.detach()
    return times


def _drops(lab: Lab, case: str, hovers: bool = False) -> list[float]:
    """One part, dragged from side to side of the first balance."""
    start_with(lab, case)
    root = lab.show(EXPLORE)
    if lab.eval("len(app.parts)") > 12:
        root.get_by_label("Find a part").fill(lab.eval("app.sbp.balances[0].numerator[-1]"))
    part = root.locator(f"[data-part={lab.eval('app.sbp.balances[0].numerator[-1]')}]")

    def drag(edit: int) -> Point:
        side = "numerator" if edit % 2 else "denominator"
        part.scroll_into_view_if_needed()
        rail = root.locator(f"[data-rail=y1][data-side={side}]").bounding_box()
        tree = root.get_by_role("grid").bounding_box()
        top, bottom = max(rail["y"], tree["y"]), min(*(b["y"] + b["height"] for b in (rail, tree)))
        target = (rail["x"] + rail["width"] / 2, (top + bottom) / 2)
        beside = (tree["x"] + tree["width"] + 40, tree["y"] + tree["height"] / 2)
        lab.drag(part, target if hovers else beside, release=False, steps=1)
        return target

    return _releases(lab, root, drag, _WARM_UP + _EDITS)[_WARM_UP:]


def _clicks(lab: Lab, case: str, widget: str, warm_up: int, count: int) -> list[float]:
    start_with(lab, case)
    root = lab.run(widget)
    root.locator("svg.marks text").first.wait_for(state="attached")
    button = root.get_by_role("button", name="Next partition")

    def press(_: int) -> Point:
        button.hover()
        lab.page.mouse.down()
        return centre(button)

    return _releases(lab, root, press, warm_up + count)[warm_up:]


def _round_trips(lab: Lab) -> list[float]:
    return _clicks(lab, "waste()", "notebook.round_trip()", _WARM_UP, _EDITS)


def _far_away(lab: Lab, measure: Callable[[Lab], list[float]]) -> list[float]:
    lab.page.evaluate(_DELAY_MESSAGES, _DELAY_MS)
    try:
        return measure(lab)
    finally:
        lab.page.evaluate(_DELAY_MESSAGES, 0)


def _first_paint(lab: Lab, code: str) -> float:
    """In a new kernel and a new page."""
    start_with(lab, "waste()")
    lab.execute("import pickle; pickle.dump(case, open('case.pickle', 'wb'))")
    lab.kernel("restart")
    lab.reload()
    lab.execute("import pickle")
    lab.page.evaluate(_TIME_FROM_NOW)
    lab.run(f"case = pickle.load(open('case.pickle', 'rb'))\n{code}")
    return lab.page.evaluate("window.timing")


def rows() -> Rows:
    yield ["what", "ours", "against", "its time", "ratio", "target", ""]
    baseline = "notebook.explore(*case)"
    short_hovered = partial(_drops, case="simulated(215, 5)", hovers=True)
    wide_hovered = partial(_drops, case="simulated(215, 60)", hovers=True)
    measures: dict[str, Callable[[Lab], list[float]]] = {
        "bare": _round_trips,
        "short, hovered": short_hovered,
        "wide, hovered": wide_hovered,
        "far bare": partial(_far_away, measure=_round_trips),
        "far short": partial(_far_away, measure=short_hovered),
        "far wide": partial(_far_away, measure=wide_hovered),
        "waste": lambda lab: _drops(lab, "waste()"),
        "long": lambda lab: _drops(lab, "simulated(1_000_000, 5)"),
        "short": lambda lab: _drops(lab, "simulated(215, 5)"),
        "wide": lambda lab: _drops(lab, "simulated(215, 60)"),
        "tourism": lambda lab: _drops(lab, "tourism()"),
        "waste baseline": lambda lab: _clicks(lab, "waste()", baseline, 2, 8),
        "tourism baseline": lambda lab: _clicks(lab, "tourism()", baseline, 0, 1),
        "first": lambda lab: [_first_paint(lab, f"import coda_widgets as cw\n{EXPLORE}")],
        "first baseline": lambda lab: [
            _first_paint(lab, f"from benchmarks import notebook\n{baseline}")
        ],
    }
    found: dict[str, list[float]] = {name: [] for name in measures}
    with jupyterlab() as lab:
        for _ in range(_ROUNDS):
            for name, measure in measures.items():
                found[name] += measure(lab)
    time = {name: median(times) for name, times in found.items()}

    def faster(what: str, ours: str, target: float) -> list[str]:
        theirs = time[f"{ours} baseline"]
        lead = theirs / time[ours]
        cells = [ms(time[ours]), "notebook", ms(theirs), f"{ratio(lead)} faster"]
        return [what, *cells, f"{target}×", verdict(lead >= target)]

    def within(what: str, ours: str, against: str, other: str, target: float) -> list[str]:
        lag = time[ours] / time[other]
        cells = [ms(time[ours]), against, ms(time[other]), f"{ratio(lag)} as long"]
        return [what, *cells, f"within {target}×", verdict(lag <= target)]

    for parts, case in (("5 parts", "short"), ("60 parts", "wide")):
        yield within(f"drop after hovering, {parts}", f"{case}, hovered", "round trip", "bare", 1)
        yield within(
            f"the same, {_DELAY_MS} ms away", f"far {case}", "round trip", "far bare", 0.33
        )
    yield within("sudden drop, 5 parts", "short", "round trip", "bare", 1.5)
    yield within("sudden drop, 60 parts", "wide", "round trip", "bare", 2)
    yield within("sudden drop, 1,000,000 rows", "long", "215 rows", "short", 1.2)
    yield faster("sudden drop, waste data", "waste", 5)
    yield faster("sudden drop, ordinal tourism data", "tourism", 50)
    yield faster("imports and first paint", "first", 2.5)
