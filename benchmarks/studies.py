"""Each kind of study on the kernel's side: its fit, its explorer and its report."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import coda_widgets as cw

from .features import edit, opened_views
from .measuring import Rows, ms, once, seconds
from .tables import simulated

_SIZES = (300, 100_000)
_ROWS_IN_A_GROUP, _STRATA = 10, 15


def _table(rows: int) -> tuple[pd.DataFrame, list[str]]:
    table, parts, _, _ = simulated(rows, 6, seed=2)
    random = np.random.default_rng(2)
    person = random.integers(rows // _ROWS_IN_A_GROUP, size=rows)
    amount = table["amount"] + random.normal(0, 0.5, rows)[person]
    return table.assign(
        amount=amount,
        event=random.logistic(amount / 2) > 0,
        share=special.expit(amount / 2),
        years=random.exponential(np.exp(-amount / 4)),
        sex=random.choice(["female", "male"], rows),
        person=person,
        stratum=random.integers(_STRATA, size=rows),
        unit=random.integers(2, size=rows),
        weight=random.lognormal(size=rows),
    ), parts


def _studies(parts: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    number, event = ({"parts": parts, "response": name} for name in ("amount", "event"))
    yield "Plain", number
    yield "Two compositions", number | {"parts": {"a": parts[:3], "b": parts[3:]}}
    yield "Moderator", number | {"by": "sex"}
    yield "Curved", number | {"curved": True}
    yield "Cox", event | {"time": "years"}
    yield "Within groups", number | {"random": "person", "within": True}
    yield "Random logit", event | {"random": "person"}
    yield "Survey logit", event | {"weights": "weight", "strata": "stratum", "cluster": "unit"}
    yield "MM", number | {"estimator": "mm"}
    yield "Firth", event | {"estimator": "firth"}
    yield "Proportion", number | {"response": "share", "family": "fractional"}


def _times(table: pd.DataFrame, arguments: dict[str, Any]) -> list[str]:
    fit = partial(cw.fit, table, **arguments)
    answered = seconds(lambda: fit().answers())
    opened = seconds(lambda: cw.explore(table, **arguments).close())
    app = cw.explore(table, **arguments)
    edited = seconds(partial(edit, app))
    views = dict(opened_views(app))
    app.close()
    slowest = max(views, key=views.__getitem__)
    in_slowest = f"{ms(views[slowest])} ({slowest})"
    return [ms(answered), ms(opened), ms(edited), in_slowest, ms(once(fit().to_html))]


def rows() -> Rows:
    yield ["study", "rows", "fit and answers", "first screen", "edit", "slowest view", "report"]
    for size in _SIZES:
        table, parts = _table(size)
        for name, arguments in _studies(parts):
            yield [name, f"{size:,}", *_times(table, arguments)]
