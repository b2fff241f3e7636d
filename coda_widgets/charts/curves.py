"""The outcome along a path of scenarios, and the levels of an ordinal response in one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Floats
from ..interpret import paths
from ..interpret.outcome import Outcome
from ..interpret.parts import log_contrast
from ..interpret.scenarios import COLUMNS
from ..interpret.start import Start
from ..page import theme
from ..text import capitalised
from .names import in_group
from .plot import Plot, plain, source, template

MOST_PANELS = 12
_ROOM_BEYOND = 0.25  # for what lies beyond the data, as a share of the rest of the axis


def value_axis(percent: bool, **style: Any) -> Any:
    import altair as alt

    # A fixed margin keeps the plot still while a slider changes the labels' width.
    numbers: dict[str, Any] = {"format": ".1~%"} if percent else {}
    return alt.Axis(tickCount=4, domain=False, ticks=False, minExtent=38, **numbers, **style)


def title_on_top() -> dict[str, Any]:
    import altair as alt

    place = {"titleAngle": 0, "titleAlign": "left", "titleX": -32, "titleY": -8}
    return {"title": alt.ExprRef("y_title"), "titleLimit": alt.ExprRef("width"), **place}


@template
def _curve(log_x: bool, percent: bool, panels: bool) -> Any:
    import altair as alt

    scale = alt.Scale(type="log", nice=False) if log_x else alt.Scale(zero=False, nice=False)
    along = alt.Axis(
        title=alt.ExprRef("x_title"),
        titleLimit=190 if panels else alt.ExprRef("width"),
        format=",~r",
        grid=False,
        tickCount=4 if panels else 6,
        labelOverlap="greedy",
        labelSeparation=8,
    )
    x = alt.X("x:Q", scale=scale, axis=along)
    axis = value_axis(percent, **({"title": None} if panels else title_on_top()))
    line = alt.Chart().encode(x)
    heights = alt.Scale(domain=alt.ExprRef("span"), zero=False, nice=False)

    def y(field: str) -> Any:
        return alt.Y(f"{field}:Q", scale=heights, axis=axis)

    within = line.transform_calculate(
        **{
            f"{name}_within": f"datum.outside ? null : datum.{name}"
            for name in ("y", "low", "high")
        }
    )
    start = line.transform_filter("datum.start")
    layers = [
        line.mark_area(opacity=0.08, clip=True).encode(y("low"), y2="high"),
        within.mark_area(opacity=0.14).encode(y("low_within"), y2="high_within"),
        start.mark_rule(color=theme.FAINT).encode(y("y"), x=alt.value(0), x2=alt.value("width")),
        line.mark_line(strokeWidth=1.5, strokeDash=[3, 4], clip=True).encode(y("y")),
        within.mark_line(strokeWidth=2.5).encode(y("y_within")),
        start.mark_point(size=60, fill=theme.PAPER, stroke=theme.MUTED, opacity=1).encode(y("y")),
    ]
    if panels:
        header = alt.Header(title=alt.ExprRef("y_title"), titleAnchor="start", labelLimit=190)
        facet = alt.Facet("panel:N", sort=alt.EncodingSortField("rank", "min"), header=header)
        chart = alt.layer(*layers, data=source().data).properties(width=180, height=130)
        return chart.facet(facet, columns=3).resolve_scale(x="independent")
    here = source("scenario").encode(x)
    colour = alt.ExprRef(f"datum.outside ? '{theme.CONTRAST}' : '{theme.ACCENT}'")
    layers += [
        here.mark_rule(strokeWidth=2, stroke=colour, clip=True).encode(y("low"), y2="high"),
        here.mark_point(size=110, fill=colour, stroke=theme.PAPER, opacity=1).encode(y("y")),
    ]
    return alt.layer(*layers, data=source().data).properties(height=150)


def _rows(outcome: Outcome, x: Any, path: Any, difference: bool) -> dict[str, Any]:
    names = paths.DIFFERENCES if difference and not outcome.is_relative else COLUMNS
    values = {field: path[name] for field, name in zip(("y", "low", "high"), names, strict=True)}
    return {"x": x, **values, "outside": path["outside"]}


def _span(rows: Mapping[str, Any], scenario: Mapping[str, Any] | None) -> list[float]:
    """The y axis holds the band within the data, the start and the scenario, and a little more."""
    band = np.array([rows["low"], rows["y"], rows["high"]], dtype=float)
    needed = [band[:, ~np.asarray(rows["outside"])].ravel(), band[1, np.asarray(rows["start"])]]
    values = np.concatenate([*needed, scenario["y"] if scenario else []])
    values, band = values[np.isfinite(values)], band[np.isfinite(band)]
    if not len(band):
        return [0.0, 1.0]
    if not len(values) or np.ptp(values) == 0:
        # The whole path is beyond the data, so its middle half sets the scale.
        values = np.append(values, np.quantile(band, [0.25, 0.75]))
    low, high, room = values.min(), values.max(), _ROOM_BEYOND * np.ptp(values)
    return plain([np.clip(band.min(), low - room, low), np.clip(band.max(), high, high + room)])


def _plot(
    outcome: Outcome,
    rows: Mapping[str, Any],
    title: str,
    x_title: str,
    difference: bool,
    extra: Mapping[str, Any],
) -> Plot:
    y_title = f"Change in {outcome.name}" if difference else capitalised(outcome.name)
    y_title = outcome.with_unit(y_title)
    if outcome.is_relative:
        y_title = f"{outcome.effect_title}, against the start"
    columns = {"panel": "Curve"} if "panel" in rows else {}
    columns |= {"x": x_title, "y": y_title, "low": "Low", "high": "High"}
    chart = _curve(not difference, outcome.is_probability, "panel" in rows)
    params = {"x_title": x_title, "y_title": y_title, "span": _span(rows, extra.get("scenario"))}
    return Plot(chart, rows, title, columns | {"outside": "Beyond the data"}, params, extra)


def scenario_plot(
    outcome: Outcome,
    start: Start,
    x: Floats,
    log_parts: Floats,
    *,
    origin: float,
    x_title: str,
    difference: bool = False,
) -> Plot:
    """One curve. The last of `x` and `log_parts` is the scenario, and is drawn as a point.

    A curve of `difference`s has a linear axis, for amounts moved; any other a logarithmic one.
    """
    rows = _rows(outcome, x, paths.along(outcome, start, log_parts), difference)
    path = {name: values[:-1] for name, values in rows.items()} | {"start": x[:-1] == origin}
    here = {"scenario": {name: values[-1:] for name, values in rows.items()}}
    title = "Reallocation curve" if difference else "Effect curve"
    return _plot(
        outcome,
        path,
        in_group(title, start.group_label, start.result.scope),
        x_title,
        difference,
        here,
    )


def _panels(
    outcome: Outcome, table: Any, x: str, label: str, origin: float, difference: bool
) -> dict[str, Any]:
    rank = table.groupby(label, sort=False).ngroup()
    marks = {"panel": table[label], "rank": rank, "start": table[x] == origin}
    return _rows(outcome, table[x], table, difference) | marks


def reallocation_plot(outcome: Outcome, start: Start, parts: Any, source: Any) -> Plot:
    """See `Result.plot_reallocation`."""
    result = outcome.result
    if parts is None and len(result.parts) > MOST_PANELS:
        strongest = [result.parts[j] for j in np.argsort(-np.abs(log_contrast(result).values))]
        parts = [part for part in strongest if part != source][:MOST_PANELS]
    table = paths.reallocation(outcome, start, parts, source, None)
    names = result.names
    x_title = f"Moved in from {paths.ALL_OTHERS if source is None else names(source)}"
    x_title = names.in_unit_of(x_title, *result.parts)
    table["part"] = names.each(table["part"])
    rows = _panels(outcome, table, "moved", "part", 0, difference=True)
    return _plot(
        outcome,
        rows,
        in_group("Reallocation curves", start.group_label, start.result.scope),
        x_title,
        True,
        {},
    )


def effect_curves_plot(outcome: Outcome, start: Start, terms: Any) -> Plot:
    """See `Result.plot_effect_curves`."""
    result = outcome.result
    if terms is None and len(result.parts) > MOST_PANELS:
        terms = list(result.slopes["term"])
        del terms[MOST_PANELS - 1 : len(result.sbp.ids)]
    table = paths.effect_curves(outcome, start, terms)
    table["label"] = table["term"] + "  " + table["label"]
    rows = _panels(outcome, table, "factor", "label", 1, difference=False)
    return _plot(
        outcome,
        rows,
        in_group("Effect curves", start.group_label, start.result.scope),
        "Multiplied by",
        False,
        {},
    )


@template
def _levels() -> Any:
    import altair as alt

    cases = ["start", "scenario"]
    axis = alt.Axis(title=None, labelAngle=0, ticks=False, labelPadding=5, labelOverlap=True)
    axis.labelLimit = alt.ExprRef("max(bandwidth('x') * 1.2, 24)")
    bars = source().encode(
        alt.X("level:N", sort=alt.EncodingSortField("rank", "min"), axis=axis),
        alt.XOffset("case:N", scale=alt.Scale(domain=cases)),
    )
    palette = alt.Scale(domain=cases, range=[theme.FAINT, theme.ACCENT])
    legend = alt.Legend(title=None, orient="bottom", offset=4, symbolType="square")
    return alt.layer(
        bars.mark_bar(cornerRadiusEnd=2).encode(
            alt.Y("probability:Q", axis=value_axis(True, **title_on_top())),
            alt.Color("case:N", scale=palette, legend=legend),
        ),
        bars.mark_rule(color=theme.INK).encode(y="low:Q", y2="high"),
    ).properties(height=128)


def level_plot(outcome: Outcome, contrast: Mapping[str, Floats]) -> Plot:
    """Each level's probability at the start and in the scenario, from `level_contrast`."""
    response = outcome.result.nested.response
    levels = [str(level) for level in response.levels or ()]
    values = np.vstack([contrast["start"], contrast["scenario"]])
    changes = [
        f"{100 * change:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})".replace("-", "−")
        for change, low, high in contrast["difference"]
    ]
    rows: dict[str, Any] = dict(zip(("probability", "low", "high"), values.T, strict=True)) | {
        "level": levels * 2,
        "rank": [*range(len(levels))] * 2,
        "case": np.repeat(["start", "scenario"], len(levels)),
        "change": [""] * len(levels) + changes,
    }
    rows["tip"] = [
        f"{outcome.response} = {level}, {case}\n{p:.1%} ({low:.1%} to {high:.1%})\n{change}".strip()
        for level, case, (p, low, high), change in zip(
            rows["level"], rows["case"], values, rows["change"], strict=True
        )
    ]
    columns = {"level": "Level", "case": "Case", "probability": "Probability", "low": "Low"}
    columns |= {"high": "High", "change": "Change"}
    params = {"y_title": f"Probability of each level of {outcome.response}"}
    return Plot(_levels(), rows, "Levels", columns, params)
