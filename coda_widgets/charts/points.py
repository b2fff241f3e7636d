"""Charts with a point for each row, which can be hovered, clicked and brushed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..data.row_names import row_names as names_in
from ..diagnose.outliers import DOWN_WEIGHTED
from ..models.described import DescribedSample
from ..models.regression import Regression
from ..page import theme
from .plot import Plot, Rows, source

HEIGHT = 190
_CROWD = 300
_ROW_KEY = "row:"
_CROSS = "M-1,-1L1,1M-1,1L1,-1"
_IS_LIT = "datum.key === lit"

# The position in the table, the x and the y of every row, drawn or not.
Places = tuple[Ints, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Scatter:
    """A plot of some rows, at `drawn` positions in the table, that can `locate` all the others."""

    plot: Plot
    drawn: Ints
    locate: Callable[[], Places]

    def within(self, ranges: Mapping[str, Sequence[float]]) -> Ints:
        """The positions of all the rows in a brushed rectangle."""
        positions, *places = self.locate()
        inside = np.ones(len(positions), dtype=bool)
        for values, name in zip(places, "xy", strict=True):
            inside &= (values >= min(ranges[name])) & (values <= max(ranges[name]))
        return np.flatnonzero(np.bincount(positions[inside]))  # np.unique is 50 times slower

    def marked(self, positions: Ints) -> Plot:
        """The plot, with these rows standing out."""
        if not len(positions):
            return self.plot
        rows = {**self.plot.rows, "marked": np.isin(self.drawn, positions).astype(int)}
        return replace(self.plot, rows=rows)


def position_of(key: str) -> int | None:
    """The position in the table of the row with this key; None for a balance's key."""
    return int(key.removeprefix(_ROW_KEY)) if key.startswith(_ROW_KEY) else None


def point_rows(described: DescribedSample, rows: Ints, x: Floats, y: Floats) -> dict[str, Any]:
    """The fields that `points` needs, for some of the rows used."""
    positions = described.sample.positions[rows]
    fields = {"name": row_names(described, positions), "key": row_keys(positions), "x": x, "y": y}
    weights = (
        described.nested.main.robustness_weights if isinstance(described, Regression) else None
    )
    return fields if weights is None else fields | {"trust": weights[rows].round(4)}


def row_keys(positions: Ints) -> list[str]:
    """What links a row across charts and tables."""
    return [f"{_ROW_KEY}{position}" for position in positions.tolist()]


def row_names(described: DescribedSample, positions: Ints) -> list[str]:
    """The names of the rows at these positions in the table."""
    return names_in(described.fitter.table, positions).tolist()


def axes(x_title: str, y_title: str) -> dict[str, str]:
    """The parameters that `position` reads."""
    return {"x_title": x_title, "y_title": y_title}


def scatter_params(described: DescribedSample, x_title: str, y_title: str) -> dict[str, Any]:
    """The parameters that `position` and `points` read."""
    return axes(x_title, y_title) | crowding(described)


def crowding(described: DescribedSample) -> dict[str, Any]:
    """The parameter that `points` reads."""
    return {"crowded": described.n > _CROWD}


def headings(params: Mapping[str, Any]) -> dict[str, str]:
    """The columns of a scatter's table view."""
    return {"name": "Row", "x": params["x_title"], "y": params["y_title"]}


def position(x_scale: str = "linear", y_scale: str = "linear") -> dict[str, Any]:
    """Encodings of the fields `x` and `y`, titled by the parameters of `axes`."""
    import altair as alt

    def channel(name: str, kind: Any, room: Any, ticks: Any) -> dict[str, Any]:
        axis = alt.Axis(title=alt.ExprRef(f"{name}_title"), titleLimit=room, tickCount=ticks)
        axis.labelOverlap, axis.labelSeparation = "greedy", 6
        axis.labelFlush = axis.grid = False
        scale = alt.Scale(type=kind, nice=False, padding=8)
        if kind == "log":
            axis.format, axis.tickCount = ",~r", 4
        else:
            scale.zero = False
        return {"axis": axis, "scale": scale}

    # Charts that are set side by side have no width of their own to read.
    across = alt.ExprRef("max(width, 240)"), alt.ExprRef("max(width / 70, 4)")
    return {
        "x": alt.X("x:Q", **channel("x", x_scale, *across)),
        "y": alt.Y("y:Q", **channel("y", y_scale, 210, 5)),
    }


def readings(**labels: str) -> str:
    """An expression for the lines of a tooltip. The labels are ours, never a user's."""
    lines = (f"\"{label}: \" + format(datum.{name}, ',.4~r')" for name, label in labels.items())
    return " + '\\n' + ".join(lines)


def points(place: Mapping[str, Any], tip: str, **style: Any) -> list[Any]:
    """The layers of the rows: rings around those marked or pointed at, and the points themselves.

    `tip` is an expression for the tooltip after the row's name. A row that a resistant fit all but
    ignores is crossed out.
    """
    import altair as alt

    brush = alt.selection_interval(
        name="brush",
        encodings=["x", "y"],
        # By default a brush starts only on what is hovered, and a finger hovers over nothing.
        on="[view:pointerdown, window:pointerup] > window:pointermove!",
        zoom=False,
        translate=False,
        mark=alt.BrushConfig(fill=theme.CONTRAST, fillOpacity=0.12, stroke=theme.CONTRAST),
    )
    style = {"size": alt.ExprRef("crowded ? 16 : 30"), "opacity": 0.5} | style
    weight = "(isValid(datum.trust) ? '\\nWeight: ' + format(datum.trust, '.2f') : '')"
    every = source().transform_calculate(tip=f"datum.name + '\\n' + {tip} + {weight}")
    crosses = source().transform_filter(f"isValid(datum.trust) && datum.trust < {DOWN_WEIGHTED}")
    cross = {"shape": _CROSS, "size": alt.ExprRef("crowded ? 45 : 70"), "stroke": theme.CONTRAST}
    rings = source().transform_filter(f"datum.marked || {_IS_LIT}")
    ring = {
        "stroke": alt.ExprRef(f"{_IS_LIT} ? '{theme.INK}' : '{theme.CONTRAST}'"),
        "size": alt.ExprRef(f"{_IS_LIT} ? 120 : crowded ? 36 : 60"),
    }
    return [
        rings.mark_point(strokeWidth=1.5, opacity=1, **ring).encode(x=place["x"], y=place["y"]),
        crosses.mark_point(strokeWidth=1.5, opacity=1, **cross).encode(x=place["x"], y=place["y"]),
        every.mark_circle(**style).encode(tooltip="tip:N", **place).add_params(brush),
    ]


def line(table: str, **style: Any) -> Any:
    """A line through the `x` and `y` of an extra table."""
    style = {"color": theme.MUTED, "strokeWidth": 1, "strokeDash": [4, 3]} | style
    return source(table).mark_line(**style).encode(x="x:Q", y="y:Q")


def means(table: str) -> list[Any]:
    """The layers of group means `y` along `x`, with intervals from `low` to `high`."""
    groups = source(table).encode(x="x:Q")
    return [
        groups.mark_rule(color=theme.INK, strokeWidth=1.25).encode(y="low:Q", y2="high"),
        groups.mark_line(color=theme.INK, strokeWidth=1.5).encode(y="y:Q"),
        groups.mark_circle(color=theme.INK, size=22, opacity=1).encode(y="y:Q"),
    ]


def mean_rows(x: Floats, y: Floats, margin: Floats) -> Rows:
    """The table that `means` draws."""
    return {"x": x, "y": y, "low": y - margin, "high": y + margin}


def span(*values: Floats) -> Floats:
    """The least and the greatest of some values."""
    return np.array([min(map(np.min, values)), max(map(np.max, values))])
