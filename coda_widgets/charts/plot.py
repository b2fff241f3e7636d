"""A chart as a template that is built once, and the rows that fill it.

Users' text reaches a chart only as cells of its rows or values of its parameters, never as a field
name or in an expression.
"""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, wraps
from inspect import signature
from pathlib import Path
from typing import Any, ParamSpec, cast

import numpy as np

from ..page.theme import CONFIG

Arguments = ParamSpec("Arguments")
Rows = Mapping[str, Any]  # field -> a list or array with one value for each row

PREBUILT = Path(__file__).with_name("prebuilt.json")  # see prebuilt.py
TEMPLATES: list[Callable[..., "Template"]] = []

# The page sets these parameters in every chart: the keys pointed at and selected.
LINK_PARAMETERS = {"lit": "", "selected": ""}
# Expressions for templates. A row also lights up for the keys in its `links`, among which
# "balance" stands for any balance.
IS_SELECTED = "datum.key === selected"
IS_LIT = (
    "(datum.key === lit || isArray(datum.links) && "
    "indexof(datum.links, test(/^b[0-9a-f]{12}$/, lit) ? 'balance' : lit) >= 0)"
)


def source(name: str = "rows") -> Any:
    """The start of a template: a chart of the plot's rows, or of one of its `extra` tables."""
    import altair as alt

    return alt.Chart(alt.NamedData(name))


class Template:
    """An Altair chart without data. Altair is loaded only when the chart is first needed."""

    def __init__(self, name: str, build: Callable[[], Any]) -> None:
        self.name, self._build = name, build

    @cached_property
    def chart(self) -> Any:
        from altair.utils.schemapi import debug_mode

        with debug_mode(False):  # or every step is checked against the schema, which is slow
            return self._build()

    def built(self) -> dict[str, Any]:
        """As Vega-Lite, without the line that names Altair's version of it."""
        spec = self.chart.to_dict(validate=False, context={"pre_transform": False})
        return {key: value for key, value in spec.items() if key not in ("$schema", "config")}

    @cached_property
    def json(self) -> str:
        return json.dumps((_prebuilt().get(self.name) or self.built()) | {"config": CONFIG})


@cache
def _prebuilt() -> dict[str, dict[str, Any]]:
    return json.loads(PREBUILT.read_text("utf-8"))


def template(build: Callable[Arguments, Any]) -> Callable[Arguments, Template]:
    """Decorates a function that builds an Altair chart from `source()` and hashable arguments.

    Leave the width unset, and the chart fills its container. A selection named "brush" is reported
    to Python. Take colours from `theme`, so that they follow the page's.
    """

    @wraps(build)
    @lru_cache(maxsize=32)
    def cached(*args: Any, **kwargs: Any) -> Template:
        values = signature(build).bind(*args, **kwargs).args
        name = f"{build.__module__.partition('.charts.')[2]}.{build.__name__}{values}"
        return Template(name, lambda: build(*args, **kwargs))

    TEMPLATES.append(cached)
    return cast(Callable[Arguments, Template], cached)


@dataclass(frozen=True, eq=False)
class Plot:
    """A template with its data.

    `title` names the chart for screen readers and saved files. `columns` maps the fields of the
    table view to their headings. Rows with a `key` field light up with their balance. `params` are
    values that the template reads with `alt.ExprRef(name)`, such as an axis title.
    """

    template: Template
    rows: Rows
    title: str
    columns: Mapping[str, str]
    params: Mapping[str, Any] = field(default_factory=dict)
    extra: Mapping[str, Rows] = field(default_factory=dict)

    @cached_property
    def tables(self) -> dict[str, dict[str, list[Any]]]:
        """`rows` and `extra` by name, as JSON columns."""
        return {
            name: {column: plain(values) for column, values in rows.items()}
            for name, rows in {"rows": self.rows, **self.extra}.items()
        }

    def chart(self) -> Any:
        """An Altair chart with the data inside, which a notebook displays without a network."""
        from .standalone import standalone

        values = LINK_PARAMETERS | dict(self.params)
        return standalone(self.template.chart, self.tables, values, self.title, self.columns)

    def _ipython_display_(self) -> None:
        self.chart()._ipython_display_()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.chart()._repr_mimebundle_(**options)


def plain(values: Any) -> list[Any]:
    """A column as JSON values. Nine digits keep messages short, and rounding noise out of them."""
    cells = values.tolist() if hasattr(values, "tolist") else values
    return [
        (float(f"{cell:.9g}") if math.isfinite(cell) else None)
        if isinstance(cell, float)
        else (cell.item() if isinstance(cell, np.generic) else cell)
        for cell in cells
    ]
