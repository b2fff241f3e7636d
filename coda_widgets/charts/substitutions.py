"""A grid of substitution curves: a row for each source, and a column for each target."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..design.terms import in_scope
from ..errors import CodaError
from ..interpret.outcome import Outcome
from ..interpret.scenarios import COLUMNS
from ..interpret.start import Start
from ..interpret.substitutions import amounts_or_usual, chosen_parts, every_move, strongest_parts
from ..page import theme
from ..text import number
from .names import abbreviated, in_group
from .plot import Plot, plain, source, template

MOST_PARTS, USUAL_PARTS = 8, 6
_POINTS = 12
_GRID_WIDTH = 470


@template
def _grid(parts: int, is_ratio: bool, percent: bool) -> Any:
    import altair as alt

    width = min(_GRID_WIDTH // parts - 8, 170)
    along = alt.Axis(title=None, format=",~r", grid=False, tickCount=2, labelOverlap="greedy")
    x = alt.X("amount:Q", scale=alt.Scale(nice=False), axis=along)
    kind: Any = "log" if is_ratio else "linear"
    heights = alt.Scale(type=kind, domain=alt.ExprRef("span"), nice=False)
    axis = alt.Axis(title=None, domain=False, ticks=False, grid=False, values=alt.ExprRef("ticks"))
    axis.format = ".2~p" if percent else ",.6~r"

    def y(field: str) -> Any:
        return alt.Y(f"{field}:Q", scale=heights, axis=axis)

    def header(field: str, **style: Any) -> dict[str, Any]:
        labels = alt.Header(labelExpr="labels[datum.value]", labelFontSize=11, **style)
        return {"shorthand": f"{field}_rank:O", "header": labels}

    line = alt.Chart().encode(x)
    within = line.transform_filter("!datum.outside")
    none = line.transform_filter("datum.amount === 0")
    layers = [
        line.mark_area(opacity=0.08, clip=True).encode(y("ci_low"), y2="ci_high"),
        within.mark_area(opacity=0.16, clip=True).encode(y("ci_low"), y2="ci_high"),
        none.mark_rule(color=theme.FAINT).encode(
            y("estimate"), x=alt.value(0), x2=alt.value(width)
        ),
        line.mark_line(strokeWidth=1.2, strokeDash=[3, 3], clip=True).encode(y("estimate")),
        within.mark_line(strokeWidth=2, clip=True).encode(y("estimate")),
        line.mark_point(opacity=0, size=200, clip=True).encode(y("estimate"), tooltip="tip:N"),
    ]
    panel = alt.layer(*layers, data=source().data).properties(width=width, height=0.6 * width)
    panel.view = alt.ViewBackground(stroke=theme.GRID)
    side = {"labelAngle": 0, "labelAlign": "left", "labelLimit": 110}
    return panel.facet(
        row=alt.Row(**header("source", title="From", **side)),
        column=alt.Column(**header("target", title=alt.ExprRef("heading"), labelLimit=width)),
        spacing=10,
    )


def substitution_plot(outcome: Outcome, start: Start, wanted: Any, amounts: Any) -> Plot:
    """Each curve runs from no move to the largest of `amounts`, or until its source runs out."""
    result = outcome.result
    [(_, parts)] = chosen_parts(
        result, strongest_parts(result, USUAL_PARTS) if wanted is None else wanted
    )
    if len(parts) > MOST_PARTS:
        raise CodaError(f"The grid has room for {MOST_PARTS} parts. Give fewer in parts=.")
    most = max(map(abs, amounts_or_usual(result, amounts)))
    names, no_effect = outcome.result.names, 1.0 if outcome.ratio else 0.0
    steps = np.linspace(0, most, _POINTS + 1)[1:].tolist()
    moves = every_move(outcome, start, parts, steps, judge=False)
    origins = moves.drop_duplicates(["source", "target"]).assign(
        amount=0.0, outside=False, **dict.fromkeys(COLUMNS, no_effect)
    )
    moves = pd.concat([origins, moves.dropna(subset="estimate")], ignore_index=True)
    rows: dict[str, Any] = {name: moves[name] for name in ("amount", *COLUMNS, "outside")}
    for end in ("source", "target"):
        rows |= {end: names.each(moves[end]), f"{end}_rank": list(map(parts.index, moves[end]))}
    rows["tip"] = [
        f"{number(amount)} from {giver} to {taker}\n"
        f"{outcome.measure} {number(estimate)} ({number(low)} to {number(high)})"
        for giver, taker, amount, estimate, low, high in zip(
            *(rows[name] for name in ("source", "target", "amount", *COLUMNS)), strict=True
        )
    ]
    amount = names.in_unit_of("Amount", *parts)
    moved = f"{unit} moved" if (unit := names.unit(*parts)) else "the amount moved"
    columns = {"source": "From", "target": "To", "amount": amount}
    columns |= {"estimate": outcome.effect_title, "ci_low": "Low", "ci_high": "High"}
    span = _span(moves, no_effect)
    params = {
        "labels": abbreviated(names.each(parts), names.each(parts)),
        "heading": f"{outcome.effect_title}, by {moved} to",
        "span": span,
        "ticks": _ticks(span, no_effect),
    }
    chart = _grid(len(parts), bool(outcome.ratio), outcome.is_probability and not outcome.ratio)
    title = in_group(
        in_scope("Substitution curves", result.scope), start.group_label, start.result.scope
    )
    return Plot(chart, rows, title, columns | {"outside": "Beyond the data"}, params)


def _span(moves: pd.DataFrame, no_effect: float) -> list[float]:
    """The bands within the data set the scale, if any curve is. Ratios stay drawable on a log."""
    within = moves[~moves["outside"] & (moves["amount"] != 0)]
    values = (within if len(within) else moves)[COLUMNS].to_numpy().ravel()
    if no_effect:
        values = np.clip(values, 1e-6, 1e6)
    values = np.append(values[np.isfinite(values)], no_effect)
    return plain([values.min(), values.max()])


def _ticks(span: Sequence[float], no_effect: float) -> list[float]:
    """No effect, and a round value most of the way to either end."""
    low, high = np.log(span) if no_effect else span
    ends = [0.7 * end for end in (low, high) if abs(end) > 0.25 * (high - low)]
    if not no_effect:
        return [0.0, *(float(f"{end:.1g}") for end in ends)]
    changes = np.expm1(ends)
    return [
        1.0,
        *(1 + float(f"{x:.1g}") if abs(x) < 0.5 else float(f"{1 + x:.2g}") for x in changes),
    ]
