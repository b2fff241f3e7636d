"""Plots as ordinary Altair charts. Altair's own display needs a network, so they bring ours."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from inspect import signature
from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from ..page.theme import CONFIG

_WIDTH = 620


class _Offline:
    """Mixed into an Altair chart class. Charts combined with `|`, `&` and `+` keep it."""

    def to_dict(self, *args: Any, **options: Any) -> dict[str, Any]:
        # Altair refuses to combine charts that have a config, so ours is added last.
        spec = super().to_dict(*args, **options)  # type: ignore[misc]
        if "$schema" in spec:
            own = spec.get("config", {})
            merged = {k: CONFIG[k] | v for k, v in own.items() if isinstance(CONFIG.get(k), dict)}
            spec["config"] = CONFIG | own | merged
        return spec

    def __or__(self, other: Any) -> Any:
        return _offline(alt.hconcat(*_parts(self, other)))

    def __and__(self, other: Any) -> Any:
        return _offline(alt.vconcat(*_parts(self, other)))

    def __add__(self, other: Any) -> Any:
        return _offline(alt.layer(*_parts(self, other)))

    def _widget(self) -> Any:
        from ..page.chart import ChartDisplay

        return ChartDisplay(self.to_dict(validate=False))

    def _ipython_display_(self) -> None:
        self._widget()._ipython_display_()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """For hosts other than IPython."""
        return self._widget()._repr_mimebundle_(**options)


def _parts(*charts: Any) -> list[Any]:
    """Without the description of the table view, which only a whole chart may have."""
    copies = [chart.copy(deep=False) for chart in charts]
    for copy in copies:
        copy["usermeta"] = alt.Undefined
    return copies


@cache
def _offline_class(base: type) -> type:
    return base if issubclass(base, _Offline) else type(base.__name__, (_Offline, base), {})


def _offline(chart: Any) -> Any:
    object.__setattr__(chart, "__class__", _offline_class(chart.__class__))
    return chart


@cache
def _property_names(kind: type) -> set[str]:
    return {name for base in kind.__mro__[:-1] for name in signature(base).parameters}


def _properties(node: alt.SchemaBase) -> dict[str, Any]:
    """Those that are set."""
    kind: type = type(node)
    found = {}
    for name in _property_names(kind):
        with suppress(KeyError):
            if node[name] is not alt.Undefined:
                found[name] = node[name]
    return found


def _filled(node: Any, records: dict[str, Any], params: Mapping[str, Any]) -> Any:
    """A copy with its data inside, and with titles written out, as Vega-Lite's schema demands."""
    if isinstance(node, alt.NamedData):
        return alt.InlineData(values=records[node.name])
    if isinstance(node, list):
        return [_filled(each, records, params) for each in node]
    if isinstance(node, alt.SchemaBase):
        copy = node.copy(deep=False)
        for name, value in _filled(_properties(node), records, params).items():
            copy[name] = value
        return copy
    if not isinstance(node, dict):
        return node
    filled = {name: _filled(value, records, params) for name, value in node.items()}
    if isinstance(title := filled.get("title"), alt.ExprRef) and title.expr in params:
        filled["title"] = params[title.expr]
    return filled


def standalone(
    template: Any,
    tables: Mapping[str, Mapping[str, list[Any]]],
    values: Mapping[str, Any],
    title: str,
    columns: Mapping[str, str],
) -> Any:
    """See `Plot.chart`. `values` are those of the template's parameters."""
    records = {
        name: [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
        for name, table in tables.items()
    }
    with debug_mode(False):  # or every row is checked against the schema
        chart = _filled(template, records, values)
    declared = [] if chart.params is alt.Undefined else chart.params
    chart.params = [*(alt.VariableParameter(name=k, value=v) for k, v in values.items()), *declared]
    chart.description = title
    chart.usermeta = {"columns": dict(columns)}
    if isinstance(chart, alt.Chart | alt.LayerChart) and chart.width is alt.Undefined:
        chart.width = _WIDTH
    return _offline(chart)
