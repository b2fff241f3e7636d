"""Pieces of the charts that read like a table: one row for each term, test or model."""

from typing import Any

from ..page import theme
from .plot import IS_LIT, IS_SELECTED, source


def at(pixels: str | float) -> Any:
    """A position that does not depend on the data: pixels, or an expression such as "width - 8"."""
    import altair as alt

    return alt.value({"expr": pixels} if isinstance(pixels, str) else pixels)


def row_chart() -> Any:
    """A chart with one band for each row, in the order of the field `position`."""
    import altair as alt

    scale = alt.Scale(type="band", paddingInner=0, paddingOuter=0)
    return source().encode(y=alt.Y("position:O", axis=None, scale=scale))


def backdrop() -> Any:
    """A band behind each row, which catches the pointer and lights up. It shows the field `tip`."""
    import altair as alt

    return (
        row_chart()
        .mark_rect(
            cornerRadius=4,
            fill=alt.ExprRef(f"{IS_LIT} ? '{theme.LIT}' : '{theme.GRID}'"),
            fillOpacity=alt.ExprRef(f"datum.key === lit || {IS_SELECTED} ? 1 : {IS_LIT} ? 0.5 : 0"),
        )
        .encode(x=at(0), x2=at("width"), tooltip="tip:N")
    )


def text(field: str, x: str | float, **style: Any) -> Any:
    """A column of text."""
    style = {"fontSize": 12, "align": "left"} | style
    return row_chart().mark_text(**style).encode(x=at(x), text=f"{field}:N")


def heading(label: str, x: str | float, align: str = "right") -> Any:
    """A column's heading. `label` is ours, never a user's."""
    import altair as alt

    style = {"align": align, "baseline": "bottom", "fontSize": 11, "color": theme.MUTED}
    once = source().transform_filter("datum.position === 0")
    return once.mark_text(**style).encode(x=at(x), y=at(-3), text=alt.value(label))


def upright(value: int) -> Any:
    """A faint line across all the rows, at the value on the x axis that means no effect."""
    once = source().transform_filter("datum.position === 0").transform_calculate(mark=str(value))
    return once.mark_rule(color=theme.FAINT).encode(x="mark:Q", y=at(0), y2=at("height"))


def dividers(field: str, step: int) -> Any:
    """A faint line above each row in which `field` is true. `step` is the height of a row."""
    firsts = row_chart().transform_filter(f"datum.{field}")
    lines = firsts.mark_rule(color=theme.FAINT, opacity=0.4, yOffset=-step / 2)
    return lines.encode(x=at(0), x2=at("width"))


def palette() -> Any:
    """The scale of the field `colour`: a place in the theme's categories, or −1 for ink."""
    import altair as alt

    places = list(range(-1, len(theme.CATEGORIES)))
    return alt.Scale(domain=places, range=[theme.INK, *theme.CATEGORIES])
