"""The variation matrix as a heat map, in the tree's order: each balance is then a rectangle."""

from typing import Any

import numpy as np

from ...diagnose.description import Description
from ...diagnose.thinning import largest
from ...models.described import DescribedSample
from ...page import theme
from ...text import number
from ..names import abbreviated
from ..plot import IS_LIT, IS_SELECTED, Plot, source, template
from .layout import tree_order

_MOST_PARTS = 200
_MOST_LISTED = 300  # pairs in the table view
_MOST_WRITTEN = 12  # parts, for the cells to have room for their numbers


@template
def _matrix(height: int, upright_names: bool) -> Any:
    import altair as alt

    def channel(kind: Any, field: str, first: int, size: str, **axis: Any) -> Any:
        ends: list[Any] = [first, alt.ExprRef(f"count - 1 + {first}")]
        scale = alt.Scale(domain=ends, nice=False, zero=False, reverse=bool(first))
        every = f"ceil(count * 12 / {size})"
        style = alt.Axis(
            values=alt.ExprRef(f"sequence({first} + 0.5, count - 1 + {first}, {every})"),
            tickCount=_MOST_PARTS,
            labelExpr="labels[floor(datum.value)]",
            title=None,
            grid=False,
            domain=False,
            ticks=False,
            labelPadding=5,
            **{"labelColor": theme.INK, "labelFlush": False, "labelOverlap": False, **axis},
        )
        return kind(f"{field}:Q", scale=scale, axis=style)

    fits = {"labelAngle": 0, "labelLimit": alt.ExprRef("width / (count - 1) - 6")}
    slanted = {"labelAngle": -50, "labelLimit": 90}
    x = channel(alt.X, "column", 0, "width", **(fits if upright_names else slanted))
    y = channel(alt.Y, "row", 1, "height", labelLimit=130)
    cells = (
        source("cells")
        .transform_calculate(column="sequence(datum.row)")
        .transform_flatten(["column", "value"])
        .transform_calculate(right="datum.column + 1", below="datum.row + 1")
    )
    tip = "names[datum.row] + ' / ' + names[datum.column] + '\\nVariance of the log-ratio: '"
    legend = alt.Legend(title=None, gradientLength=min(height, 140), gradientThickness=10)
    shade = alt.Color("value:Q", scale=alt.Scale(range=theme.SEQUENTIAL, zero=True), legend=legend)
    is_dark = "datum.value > 0.5 * domain('color')[1]"
    active = f"({IS_LIT} || {IS_SELECTED})"
    return alt.layer(
        cells.transform_calculate(tip=f"{tip} + datum.value")
        .mark_rect()
        .encode(x, y, shade, x2="right", y2="below", tooltip="tip:N"),
        cells.transform_filter(f"count <= {_MOST_WRITTEN} && width / (count - 1) > 34")
        .transform_calculate(x="datum.column + 0.5", y="datum.row + 0.5")
        .mark_text(fontSize=11, color=alt.ExprRef(f"{is_dark} ? '{theme.PAPER}' : '{theme.INK}'"))
        .encode(x="x:Q", y="y:Q", text=alt.Text("value:Q", format=".2r")),
        *(
            marks.encode(x="left:Q", x2="right", y="top:Q", y2="below")
            for marks in (
                source("blocks").mark_rect(
                    filled=False, stroke=theme.PAPER, strokeWidth=alt.ExprRef("count > 40 ? 1 : 4")
                ),
                source("blocks")
                .transform_filter(active)
                .mark_rect(filled=False, stroke=theme.CONTRAST, strokeWidth=2.5),
            )
        ),
    ).properties(height=height)


def variation_plot(described: DescribedSample) -> Plot:
    """The variance of each pair's log-ratio. Of more than 200 parts, those that vary most."""
    description = Description.of(described).varying()
    order, splits = tree_order(described.sbp)
    column_of = {part: column for column, part in enumerate(description.parts)}
    columns = np.array([column_of[part] for part in order])
    kept = np.sort(largest(np.diag(description.covariance)[columns], _MOST_PARTS))
    names = described.names.each(order[place] for place in kept)
    matrix = description.variation[np.ix_(columns[kept], columns[kept])]
    left, middle, stop = np.searchsorted(kept, [[s.start, s.middle, s.stop] for s in splits]).T
    keys = [balance.key for balance in described.sbp.balances]
    blocks = {"key": keys, "left": left, "right": middle, "top": middle, "below": stop}
    rounded = _three_digits(matrix)
    cells = {
        "row": range(1, len(names)),
        "value": [rounded[row, :row].tolist() for row in range(1, len(names))],
    }
    row, column = np.tril_indices(len(names), -1)
    closest = largest(-matrix[row, column], _MOST_LISTED)
    closest = closest[np.argsort(matrix[row, column][closest], kind="stable")]
    pairs = {
        "pair": [f"{names[column[each]]} / {names[row[each]]}" for each in closest],
        "variance": [number(each) for each in matrix[row[closest], column[closest]].tolist()],
        "key": [""] * len(closest),
    }
    cut = f" ({len(names)} most variable of {len(order)} parts)" if len(names) < len(order) else ""
    labels = abbreviated(names, described.names.each(order))
    return Plot(
        _matrix(
            min(max(42 * (len(names) - 1), 100), 250 if len(names) < 18 else 380), len(names) <= 6
        ),
        pairs,
        f"Variation matrix{cut}",
        {"pair": "Pair, most proportional first", "variance": "Variance of the log-ratio"},
        {"names": names, "labels": labels, "count": len(names)},
        {"cells": cells, "blocks": blocks},
    )


def _three_digits(values: Any) -> Any:
    scale = 10.0 ** (2 - np.floor(np.log10(np.maximum(values, 1e-12))))
    return np.round(values * scale) / scale
