"""Observed against fitted shares, by part and in a ternary diagram. A row lights up in both."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ...models.compositions.pairing import without_shared_words
from ...models.compositions.regression import CompositionsRegression
from ...page import theme
from ...text import number, percent
from .. import ternary_frame
from ..plot import Plot, source, template
from ..ternary_frame import Frame

MOST_POINTS = 300
_WORST = 12
_MOST_MARKS = 2_400
_HEIGHT = 310
_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross"]
_IS_LIT = "datum.key === lit"


def drawn_rows(result: CompositionsRegression) -> int:
    """How many rows the charts draw."""
    return min(result.n, MOST_POINTS, max(_MOST_MARKS // len(result.spec.response), _WORST))


def _rows(result: CompositionsRegression) -> tuple[dict[str, Any], Floats, Floats]:
    """The rows to draw, the worst fitted last and so on top, with observed and fitted shares."""
    solution, distances = result.solution, result.residual_distances.to_numpy()
    worst = np.argpartition(-distances, min(_WORST, result.n - 1))[: min(_WORST, result.n // 5)]
    spread = np.random.default_rng(0).choice(result.n, drawn_rows(result), replace=False)
    rows = np.append(worst, spread[~np.isin(spread, worst)])[: len(spread)]
    rows = rows[np.argsort(distances[rows])]
    observed = result.problem.observed(rows)
    table = {
        "key": [f"row:{row}" for row in rows.tolist()],
        "row": result.sample.names[rows].tolist(),
        "distance": distances[rows],
        "worst": np.isin(rows, worst),
    }
    fitted = observed - solution.residuals[rows]
    return table, result.problem.shares_at(observed), result.problem.shares_at(fitted)


@template
def _fitted(log: bool, legend: bool) -> Any:
    import altair as alt

    scale = alt.Scale(type="log" if log else "linear", domain=alt.ExprRef("span"), nice=False)
    axis = alt.Axis(format="~%" if log else "%", tickCount=3 if log else 5, labelOverlap=True)
    x = alt.X("fitted:Q", scale=scale, axis=axis, title="Fitted share")
    y = alt.Y("observed:Q", scale=scale, axis=axis, title="Observed share")
    key = alt.Legend(orient="top", title=None, columns=3, labelLimit=80, symbolOpacity=1, offset=4)
    by_part: dict[str, Any] = {
        "field": "part",
        "type": "nominal",
        "legend": key if legend else None,
    }
    by_part["sort"] = alt.EncodingSortField("order", op="min")
    looks = alt.Color(**by_part), alt.Shape(**by_part, scale=alt.Scale(range=_SHAPES))
    return alt.layer(
        source("diagonal").mark_line(color=theme.FAINT, strokeWidth=1).encode(x, y),
        source().mark_point(filled=True, size=24, opacity=0.5).encode(x, y, *looks),
        source()
        .transform_filter(_IS_LIT)
        .mark_point(size=110, color=theme.INK, strokeWidth=1.5, opacity=1)
        .encode(x, y),
    ).properties(height=_HEIGHT - 55)


def fitted_plot(result: CompositionsRegression) -> Plot:
    """A point for each part of each row. The axes are logarithmic if some part is a trace."""
    table, observed, fitted = _rows(result)
    names = without_shared_words(result.names.each(result.spec.response))
    rows: dict[str, Any] = {name: np.repeat(table[name], len(names)) for name in ("key", "row")}
    rows |= {"part": names * len(observed), "order": list(range(len(names))) * len(observed)}
    rows |= {"observed": observed.ravel(), "fitted": fitted.ravel()}
    rows["tip"] = [
        f"{row}, {part}\nObserved {percent(seen)}, fitted {percent(expected)}"
        for row, part, seen, expected in zip(*map(rows.__getitem__, _COLUMNS), strict=True)
    ]
    log = bool(np.median(observed, axis=0).min() < 0.02)
    low, high = float(min(observed.min(), fitted.min())), float(max(observed.max(), fitted.max()))
    span = [low * 0.8 if log else 0, min(high * 1.05, 1)]
    extra = {"diagonal": {"observed": span, "fitted": span}}
    chart = _fitted(log, len(names) <= len(theme.CATEGORIES))
    return Plot(chart, rows, "Observed and fitted shares", _COLUMNS, {"span": span}, extra)


_COLUMNS = {"row": "Row", "part": "Part", "observed": "Observed", "fitted": "Fitted"}


@template
def _arrows() -> Any:
    import altair as alt

    place = ternary_frame.position()
    colour = f"{_IS_LIT} ? '{theme.INK}' : datum.worst ? '{theme.CONTRAST}' : '{theme.ACCENT}'"
    looks = {
        "color": alt.ExprRef(colour),
        "opacity": alt.ExprRef(f"{_IS_LIT} || datum.worst ? 1 : 0.45"),
    }
    shafts = source().mark_rule(strokeWidth=alt.ExprRef(f"{_IS_LIT} ? 2.5 : 1"), **looks)
    heads = source().mark_point(
        shape="M0,0L0.55,1.7L-0.55,1.7Z",
        filled=True,
        size=alt.ExprRef(f"{_IS_LIT} ? 170 : 55"),
        angle=alt.ExprRef("atan2(datum.x - datum.x2, datum.y - datum.y2) * 180 / PI"),
        **looks,
    )
    return alt.layer(
        ternary_frame.grid(),
        *ternary_frame.outline(),
        shafts.encode(x2="x2", y2="y2", **place),
        heads.encode(**place),
    ).properties(height=_HEIGHT)


def ternary_plot(result: CompositionsRegression, corners: Sequence[str] | None = None) -> Plot:
    """An arrow from each row's fitted shares to its observed ones, among three of the parts."""
    parts = result.spec.response
    chosen = [parts.index(part) for part in corners or parts[:3]]
    rows, *both = _rows(result)
    observed, fitted = (x[:, chosen] / x[:, chosen].sum(axis=1, keepdims=True) for x in both)
    middle = np.median(observed, axis=0)
    # A trace part would leave every arrow on one edge, so the view is then centred.
    frame = (
        Frame(centre=middle / middle.sum())
        if middle.min() < 0.03
        else Frame.around(np.vstack([observed, fitted]))
    )
    names = [without_shared_words(result.names.each(parts))[index] for index in chosen]
    rows["x"], rows["y"] = frame.project(observed)
    rows["x2"], rows["y2"] = frame.project(fitted)
    rows["tip"] = [
        f"{row}: Aitchison distance {number(distance)}"
        + "".join(
            f"\n{name}: fitted {percent(a)}, observed {percent(b)}"
            for name, a, b in zip(names, expected, seen, strict=True)
        )
        for row, distance, expected, seen in zip(
            rows["row"], rows["distance"], fitted, observed, strict=True
        )
    ]
    columns = {"row": "Row", "distance": "Aitchison distance"}
    return Plot(_arrows(), rows, "From fitted to observed", columns, extra=frame.tables(names))
