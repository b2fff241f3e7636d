"""A heat map of the effect of every ratio of two parts."""

from typing import Any

import numpy as np

from ..geometry.balance import Balance
from ..interpret.evidence import interval
from ..interpret.outcome import Outcome
from ..interpret.parts import log_contrast, pair_measure, pair_terms
from ..interpret.sentences import action
from ..models.regression import Regression
from ..page import theme
from ..text import level_text, number
from .names import abbreviated, in_group
from .plot import IS_LIT, Plot, source, template

MOST_PARTS = 30
_MOST_WITH_NUMBERS = 8
_LETTERS_ACROSS = 40  # that the narrowest panel holds
_LAST_COLUMNS = {
    "scheffe": "Scheffé",
    "verdict": "If chosen beforehand",
    "verdict_explored": "If picked from the map",
}
_MARKS = {"Yes": "*", "Unclear": "?"}


def _marks(verdict: str, explored: str) -> str:
    """A mark for a pair chosen beforehand and, after a star, another for one found by exploring."""
    first = _MARKS.get(verdict, "")
    return first + _MARKS.get(explored, "") if verdict == "Yes" else first


@template
def _heat_map(with_numbers: bool, slanted: bool) -> Any:
    import altair as alt

    def side(channel: Any, field: str, **style: Any) -> Any:
        style |= {"labelColor": theme.INK, "labelFontSize": 12 if with_numbers else 10}
        style["labelExpr"] = "labels[datum.value]"
        axis = alt.Axis(title=None, ticks=False, domain=False, labelPadding=6, **style)
        return channel(f"{field}_rank:O", axis=axis)

    cells = source().encode(
        side(
            alt.X,
            "denominator",
            orient="top",
            labelLimit=150,
            labelAngle=(35 if with_numbers else 90) if slanted else 0,
            labelAlign="right" if slanted else "center",
            labelBaseline="bottom" if with_numbers else "middle",
        ),
        side(alt.Y, "numerator", labelLimit=150),
    )
    shades = alt.Scale(domain=[-1, 0, 1], range=theme.DIVERGING, interpolate="lab")
    tiles = cells.mark_rect(
        cornerRadius=3,
        strokeWidth=2 if with_numbers else 1,
        stroke=alt.ExprRef(f"{IS_LIT} ? '{theme.INK}' : '{theme.PAPER}'"),
    ).encode(color=alt.Color("shade:Q", scale=shades, legend=None))
    labels = cells.mark_text(
        fontSize=12 if with_numbers else 9,
        fill=alt.ExprRef(f"abs(datum.shade) > 0.72 ? '{theme.PAPER}' : '{theme.INK}'"),
    ).encode(text="text:N")
    return alt.layer(tiles, labels).properties(height=alt.Step(34 if with_numbers else 14))


def pairwise_plot(result: Regression, factor: float = 2) -> Plot:
    """Parts run from the highest log-contrast to the lowest. Of many, the two ends are shown."""
    order = np.argsort(-log_contrast(result).values)
    if len(order) > MOST_PARTS:
        order = np.append(order[: MOST_PARTS // 2], order[-MOST_PARTS // 2 :])
    pairs = pair_terms(result, factor, order)
    rank = {result.parts[part]: position for position, part in enumerate(order)}
    strength = np.log(pairs["estimate"]) if Outcome.of(result).ratio else pairs["estimate"]
    level = level_text(result.spec.confidence)
    marks = map(_marks, pairs["verdict"], pairs["verdict_explored"])
    with_numbers, measure = len(order) <= _MOST_WITH_NUMBERS, pair_measure(result)
    names = list(zip(pairs["numerator"], pairs["denominator"], strict=True))
    texts = [number(estimate) for estimate in pairs["estimate"]]
    rows: dict[str, Any] = {
        "numerator": result.names.each(pairs["numerator"]),
        "denominator": result.names.each(pairs["denominator"]),
        "estimate": pairs["estimate"],
        "numerator_rank": [rank[top] for top, _ in names],
        "denominator_rank": [rank[bottom] for _, bottom in names],
        "key": [Balance((top,), (bottom,)).key for top, bottom in names],
        "shade": np.round(strength / max(np.abs(strength).max(), 1e-300), 3),
        "text": [
            text + mark if with_numbers else mark for text, mark in zip(texts, marks, strict=True)
        ],
        "verdict": pairs["verdict"],
        "verdict_explored": pairs["verdict_explored"],
        "ordinary": list(map(interval, pairs["ci_low"], pairs["ci_high"])),
        "scheffe": list(map(interval, pairs["scheffe_low"], pairs["scheffe_high"])),
    }
    in_tip = ("numerator", "denominator", "ordinary", *_LAST_COLUMNS)
    rows["tip"] = [
        f"{top} / {bottom}\n{measure} {text}\n{level} interval {ordinary}\nScheffé {scheffe}\n"
        f"If chosen beforehand: {verdict}\nIf picked from this map: {explored}"
        for text, top, bottom, ordinary, scheffe, verdict, explored in zip(
            texts, *(rows[field] for field in in_tip), strict=True
        )
    ]
    columns = {"numerator": "Numerator", "denominator": "Denominator"}
    columns |= {"estimate": measure.capitalize(), "ordinary": f"{level} interval"}
    title = in_group(action("the ratio of row to column", factor), result.group_label, result.scope)
    labels = abbreviated(result.names.each(rank), result.names.each(result.parts))
    # Vega makes room for the labels before it knows the cells' width, so that cannot set the slant.
    slanted = not with_numbers or len(labels) * max(map(len, labels)) > _LETTERS_ACROSS
    chart = _heat_map(with_numbers, slanted)
    return Plot(chart, rows, title, columns | _LAST_COLUMNS, {"labels": labels})
