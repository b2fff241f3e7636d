"""Plots as ordinary Altair charts. Altair's own display needs a network, so they bring ours."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import count
from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from ..page.theme import CONFIG
from .rewriting import as_panel, rewritten, with_parameters_renamed

_WIDTH = 620
# Charts side by side would share these scales, though each chart has its own domains.
_APART: dict[str, Any] = dict.fromkeys(
    ("color", "fill", "stroke", "size", "shape", "opacity", "strokeDash"), "independent"
)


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
        return _concatenated(alt.hconcat, self, other)

    def __and__(self, other: Any) -> Any:
        return _concatenated(alt.vconcat, self, other)

    def __add__(self, other: Any) -> Any:
        return _combined(alt.layer, self, other)

    def _widget(self) -> Any:
        from ..page.chart import ChartDisplay

        return ChartDisplay(self.to_dict(validate=False))

    def _ipython_display_(self) -> None:
        self._widget()._ipython_display_()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """For hosts other than IPython."""
        return self._widget()._repr_mimebundle_(**options)


def _concatenated(concatenate: Callable[..., Any], first: Any, second: Any) -> Any:
    return _combined(concatenate, as_panel(first, 0), as_panel(second, 1)).resolve_scale(**_APART)


def _combined(combine: Callable[..., Any], first: Any, second: Any) -> Any:
    """The whole has one set of parameters, so those of `second` that clash get other names."""
    taken, own = _variables(first), _variables(second)
    suffix = next(f"_{n}" for n in count(2) if not any(x.endswith(f"_{n}") for x in [*taken, *own]))
    clashing = [name for name in own if name in taken and own[name] != taken[name]]
    second = with_parameters_renamed(second, {name: name + suffix for name in clashing})
    whole = combine(_as_part(first), _as_part(second))
    whole.params = [*(taken | _variables(second)).values(), *_declared(whole)]
    return _offline(whole)


def _declared(chart: Any) -> list[Any]:
    return [] if chart.params is alt.Undefined else chart.params


def _variables(chart: Any) -> dict[str, Any]:
    return {x["name"]: x for x in _declared(chart) if isinstance(x, alt.VariableParameter)}


def _as_part(chart: Any) -> Any:
    """Without what only a whole chart may have: variables, its table view and its brush."""
    part, leaving = chart.copy(deep=False), {"brush", *_variables(chart)}
    part["usermeta"] = alt.Undefined
    part["params"] = [x for x in _declared(chart) if x.name not in leaving] or alt.Undefined
    return part


@cache
def _offline_class(base: type) -> type:
    return base if issubclass(base, _Offline) else type(base.__name__, (_Offline, base), {})


def _offline(chart: Any) -> Any:
    object.__setattr__(chart, "__class__", _offline_class(chart.__class__))
    return chart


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

    def fill(key: str, value: Any) -> Any:
        """Puts the data inside, and writes titles out, as Vega-Lite's schema demands."""
        if isinstance(value, alt.NamedData):
            return alt.InlineData(values=records[value.name])
        if key == "title" and isinstance(value, alt.ExprRef):
            return values.get(value.expr, value)
        return value

    with debug_mode(False):  # or every row is checked against the schema
        chart = rewritten(template, fill)
    variables = [alt.VariableParameter(name=k, value=v) for k, v in values.items()]
    chart.params = [*variables, *_declared(chart)]
    chart.description = title
    chart.usermeta = {"columns": dict(columns)}
    if isinstance(chart, alt.Chart | alt.LayerChart) and chart.width is alt.Undefined:
        chart.width = _WIDTH
    return _offline(chart)
