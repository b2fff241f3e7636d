"""How time and memory grow with the rows, and what the cache saves and holds."""

import gc
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import combinations

import coda_widgets as cw

from .fits import with_tests
from .measuring import Rows, ms, once, ratio, seconds, verdict
from .tables import simulated


def traced(call: Callable[[], object]) -> tuple[int, int]:
    """The bytes that a call keeps, and the most that it held. NumPy reports its arrays."""
    tracemalloc.start()
    kept = call()
    gc.collect()
    sizes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del kept
    return sizes


def rows() -> Rows:
    yield ["what", "measured", "target", ""]
    for family in ("gaussian", "logit", "ordered_logit"):
        small, large = (simulated(count, 10, family) for count in (500_000, 5_000_000))
        times = [seconds(partial(with_tests, case), least_runs=6) for case in (small, large)]
        growth = times[1] / times[0]
        measured = f"{ratio(growth)} the time for 500,000 ({ms(times[1])})"
        yield [f"5,000,000 × 10, {family}", measured, "under 12×", verdict(growth < 12)]
        peak = traced(partial(with_tests, large))[1] / large[0].memory_usage().sum()
        yield ["its extra peak memory", f"{ratio(peak)} the columns", "under 3×", verdict(peak < 3)]

    table, parts, response, _ = simulated(1_000_000, 8, "logit")
    app = cw.explore(table, parts, response)
    for name, value in (("total", "sum"), ("family", "probit")):
        seen, before = app.result.nested, getattr(app, name)
        new = once(partial(app.update, **{name: value}))
        back = once(partial(app.update, **{name: before}))
        measured = f"{ms(back)}, against {ms(new)} for a new one"
        yield [
            f"back to a {name}, 1,000,000 rows",
            measured,
            "no refit",
            verdict(app.result.nested is seen),
        ]

    held = []

    def wander() -> None:
        app = cw.explore(table, parts, response, family="gaussian")
        for some in list(combinations(parts, 5))[:50]:
            app.update(parts=some, total=some[:2])
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0] / 1e6)

    traced(wander)
    # A verdict on size can need a second fit, so one set of parts holds more than another.
    early, late = max(held[:25]), max(held[25:])
    measured = f"at most {early:,.0f} MB over 25 sets of parts, and {late:,.0f} MB over 25 more"
    yield ["the cache, 1,000,000 rows", measured, "bounded", verdict(late < 1.05 * early)]
