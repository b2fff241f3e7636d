"""The triangle of a ternary diagram: where shares fall in it, and its outline, grid and labels.

The corners are the top, the left and the right. The triangle's side is one unit of `x` and `y`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..page import theme
from ..text import percent, round_step
from .plot import Rows, source

_FINEST_STEP = 1e-6
_RISE = math.sqrt(3) / 2
_VERTICES = np.array([[0.5, _RISE], [0.0, 0.0], [1.0, 0.0]])
# Each corner's scale runs along the edge from the next corner: the labels' offsets and alignment.
_TICK_PLACES = [(-6, 0, "right"), (0, 12, "center"), (6, 0, "left")]
# A corner's name moves inwards, in the direction of its dx, where it lacks room on the outside.
_CORNER_PLACES = [(0, -11, "center"), (1, 28, "center"), (-1, 28, "center")]
# The side in pixels: the largest that leaves room for the labels.
SIDE = f"max(min(width - 56, (height - 58) / {_RISE:.6f}), 20)"


@dataclass(frozen=True, eq=False)
class Frame:
    """The part of the simplex in view: all shares above `floor`, or all of it about a `centre`."""

    floor: Floats = field(default_factory=lambda: np.zeros(3))
    centre: Floats | None = None

    @classmethod
    def around(cls, shares: Floats) -> Self:
        """The smallest triangle with round percentages that holds these rows of three shares."""
        least = shares.min(axis=0)
        step = round_step(max((1 - least.sum()) / 10, _FINEST_STEP))
        floor = np.maximum(np.ceil(least / step) - 1, 0) * step
        return cls(floor if floor.sum() > 0.25 else np.zeros(3))

    def project(self, shares: Floats) -> Floats:
        """The `x` and the `y` of rows of three shares, as two arrays."""
        moved = shares if self.centre is None else shares / self.centre
        moved = moved / moved.sum(axis=-1, keepdims=True)
        return ((moved - self.floor) / self._span @ _VERTICES).T

    def cells(self, count: int) -> tuple[Floats, Any]:
        """The shares at the middles of count² small triangles, and whether each points up."""
        steps = [
            (top + third, left + third, count - top - left - 2 * third)
            for third, spare in ((1 / 3, 0), (2 / 3, 1))
            for top in range(count - spare)
            for left in range(count - spare - top)
        ]
        shares = self.floor + np.array(steps) * self._span / count
        shares = shares if self.centre is None else shares * self.centre
        points_up = np.arange(len(steps)) < count * (count + 1) // 2
        return shares / shares.sum(axis=1, keepdims=True), points_up

    def tables(self, names: Sequence[str]) -> dict[str, Rows]:
        """The `extra` tables of a plot that has the layers of `grid` and `outline`."""
        edges = [(*_VERTICES[k], *_VERTICES[k - 1], True) for k in range(3)]
        lines, labels = self._scales() if self.centre is None else (self._medians(), [])
        if self.centre is not None:
            shares = map(percent, self.centre)
            names = [f"{share} {name}" for name, share in zip(names, shares, strict=True)]
        labels += [(*_VERTICES[k], names[k], *_CORNER_PLACES[k], True) for k in range(3)]
        return {
            "frame_lines": _columns(["x", "y", "x2", "y2", "edge"], lines + edges),
            "frame_labels": _columns(["x", "y", "text", "dx", "dy", "align", "corner"], labels),
        }

    @property
    def _span(self) -> float:
        return float(1 - self.floor.sum())

    def _medians(self) -> list[tuple[Any, ...]]:
        return [(*corner, *(_VERTICES.sum(axis=0) - corner) / 2, False) for corner in _VERTICES]

    def _scales(self) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
        step, lines, labels = round_step(max(self._span / 6, _FINEST_STEP)), [], []
        for k, floor in enumerate(self.floor):
            for share in np.arange(math.floor(floor / step), (floor + self._span) / step) * step:
                along = (share - floor) / self._span
                if 0.03 < along < 0.97:
                    ends = along * _VERTICES[k] + (1 - along) * _VERTICES[[k - 2, k - 1]]
                    lines.append((*ends.ravel(), False))
                    labels.append((*ends[0], f"{100 * share:.6g}%", *_TICK_PLACES[k], False))
        return lines, labels


def _columns(fields: list[str], rows: list[tuple[Any, ...]]) -> Rows:
    return dict(zip(fields, map(list, zip(*rows, strict=True)), strict=True))


def position() -> dict[str, Any]:
    """The encodings of `x` and `y`, which keep the triangle equilateral at any width."""
    import altair as alt

    def scale(middle: str, size: str) -> Any:
        half = f"{size} / 2 / {SIDE}"
        ends = [alt.ExprRef(f"{middle} {sign} {half}") for sign in "-+"]
        return alt.Scale(domain=ends, nice=False, zero=False)

    return {
        "x": alt.X("x:Q", scale=scale("0.5", "width"), axis=None),
        "y": alt.Y("y:Q", scale=scale(f"{_RISE / 2:.6f} - 7 / {SIDE}", "height"), axis=None),
    }


def grid(**style: Any) -> Any:
    """The layer of lines along which one corner's share is constant."""
    return _lines("!datum.edge", **({"color": theme.GRID} | style))


def outline() -> list[Any]:
    """The layers of the triangle's edges, its percentages and the corners' names."""
    import altair as alt

    def corner(yes: object, no: object) -> Any:
        return alt.ExprRef(f"datum.corner ? {yes!r} : {no!r}")

    room, outside = f"min({SIDE}, width / 2)", f"(width - {SIDE}) / 2"
    labels = source("frame_labels").mark_text(
        **{name: alt.ExprRef(f"datum.{name}") for name in ("dy", "align")},
        dx=alt.ExprRef(f"datum.dx * (datum.corner ? max({room} / 2 - {outside}, 0) : 1)"),
        fontSize=corner(12, 10),
        fontWeight=corner(600, 400),
        color=corner(theme.INK, theme.MUTED),
        limit=alt.ExprRef(f"datum.y > 0 ? width : {room} - 10"),
    )
    return [_lines("datum.edge", color=theme.FAINT), labels.encode(text="text:N", **position())]


def _lines(which: str, **style: Any) -> Any:
    lines = source("frame_lines").transform_filter(which).mark_rule(**style)
    return lines.encode(x2="x2", y2="y2", **position())
