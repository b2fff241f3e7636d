"""A heat map of the effect of every ratio of two parts."""

from typing import Any

import numpy as np

from ..geometry.balance import Balance
from ..models.effects.outcome import Outcome
from ..models.effects.parts import log_contrast, pair_measure, pair_terms
from ..models.effects.sentences import action
from ..models.result import Result
from ..models.summary import interval
from ..text import number
from . import theme
from .names import abbreviated
from .plot import IS_LIT, Plot, source, template

MOST_PARTS = 30
_MOST_WITH_NUMBERS = 8
_LETTERS_ACROSS = 40  # that the narrowest panel holds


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


def pairwise_plot(result: Result, factor: float = 2) -> Plot:
    """Parts run from the highest log-contrast to the lowest. Of many, the two ends are shown."""
    order = np.argsort(-log_contrast(result).values)
    if len(order) > MOST_PARTS:
        order = np.append(order[: MOST_PARTS // 2], order[-MOST_PARTS // 2 :])
    pairs = pair_terms(result, factor, order)
    rank = {result.parts[part]: position for position, part in enumerate(order)}
    strength = np.log(pairs["estimate"]) if Outcome.of(result).ratio else pairs["estimate"]
    alpha, level = 1 - result.spec.confidence, f"{result.spec.confidence * 100:g}%"
    stars = (pairs["p_value"] < alpha).astype(int) + (pairs["p_scheffe"] < alpha)
    with_numbers, measure = len(order) <= _MOST_WITH_NUMBERS, pair_measure(result)
    names = list(zip(pairs["numerator"], pairs["denominator"], strict=True))
    texts = [number(estimate) for estimate in pairs["estimate"]]
    rows: dict[str, Any] = {
        name: pairs[name] for name in ("numerator", "denominator", "estimate")
    } | {
        "numerator_rank": [rank[top] for top, _ in names],
        "denominator_rank": [rank[bottom] for _, bottom in names],
        "key": [Balance((top,), (bottom,)).key for top, bottom in names],
        "shade": np.round(strength / max(np.abs(strength).max(), 1e-300), 3),
        "text": [text * with_numbers + "*" * n for text, n in zip(texts, stars, strict=True)],
        "ordinary": list(map(interval, pairs["ci_low"], pairs["ci_high"])),
        "scheffe": list(map(interval, pairs["scheffe_low"], pairs["scheffe_high"])),
    }
    rows["tip"] = [
        f"{top} / {bottom}\n{measure} {text}\n{level} interval {ordinary}\nScheffé {scheffe}"
        for (top, bottom), text, ordinary, scheffe in zip(
            names, texts, rows["ordinary"], rows["scheffe"], strict=True
        )
    ]
    columns = {"numerator": "Numerator", "denominator": "Denominator"}
    columns |= {"estimate": measure.capitalize(), "ordinary": f"{level} interval"}
    title = action("the ratio of row to column", factor)
    labels = abbreviated(rank, result.parts)
    # Vega makes room for the labels before it knows the cells' width, so that cannot set the slant.
    slanted = not with_numbers or len(labels) * max(map(len, labels)) > _LETTERS_ACROSS
    chart = _heat_map(with_numbers, slanted)
    return Plot(chart, rows, title, columns | {"scheffe": "Scheffé"}, {"labels": labels})
