"""A table for people to read, before the summary, an export or the screen lays it out."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .text import formatted, number, p_value


@dataclass(frozen=True)
class Style:
    """How a number is printed, and the spreadsheet format that comes closest."""

    text: Callable[[Any], str]
    spreadsheet: str = "General"


def decimals(places: int) -> Style:
    """A fixed number of decimal places."""
    return Style(lambda x: formatted(x, f".{places}f"), f"{0:.{places}f}")


def digits(count: int) -> Style:
    """At least so many significant digits."""
    return Style(lambda x: number(x, count))


# Three places, as journals print them, unless that would hide the digits or run on.
ESTIMATE = Style(
    lambda x: decimals(3).text(x) if 0.01 <= abs(x) < 1e5 else number(x),
    "[>=0.01]0.000;[<=-0.01]-0.000;0.00E+00",
)
P_VALUE = Style(p_value, '[<0.001]"< 0.001";0.000')
COUNT = decimals(0)
# Set right, as numbers are: `1.2 to 3.4`.
AS_GIVEN = Style(lambda x: number(x, 5) if isinstance(x, float) else str(x))


def is_blank(value: Any) -> bool:
    return math.isnan(value) if isinstance(value, float) else value == ""


@dataclass(frozen=True)
class Column:
    """Text, set left; or with a style, numbers, set right. NaN is an empty cell."""

    header: str
    values: Sequence[Any]
    style: Style | None = None

    @property
    def texts(self) -> list[str]:
        write = self.style.text if self.style else str
        return ["" if is_blank(value) else write(value) for value in self.values]


@dataclass(frozen=True)
class Table:
    """`notes` go under the table. `name` is what an export's `tables=` calls it.

    Spreadsheets get the `columns`. A page gets the `page_columns` instead, if there are any.
    """

    caption: str
    columns: Sequence[Column]
    notes: Sequence[str] = ()
    name: str = ""
    page_columns: Sequence[Column] = ()

    @classmethod
    def of_rows(
        cls,
        caption: str,
        header: Sequence[str],
        rows: Iterable[Sequence[Any]],
        text_columns: int = 1,
    ) -> "Table":
        """Of cells as they are. The first `text_columns` are set left."""
        lines = zip(header, *rows, strict=True)
        columns = [
            Column(heading, values, None if position < text_columns else AS_GIVEN)
            for position, (heading, *values) in enumerate(lines)
        ]
        return cls(caption, columns)

    def for_page(self) -> "Table":
        return replace(self, columns=self.page_columns or self.columns, page_columns=())

    @property
    def header(self) -> list[str]:
        return [column.header for column in self.columns]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        """The cells as they are printed."""
        return list(zip(*(column.texts for column in self.columns), strict=True))


# Which fields a table shows, in order, each with its header and style.
Layout = Mapping[str, tuple[str, Style | None]]


def laid_out(fields: Mapping[str, Iterable[Any]], layout: Layout) -> list[Column]:
    """The layout's columns, without those that are missing or hold no value."""
    present = ((name, look) for name, look in layout.items() if name in fields)
    columns = (Column(header, list(fields[name]), style) for name, (header, style) in present)
    return [column for column in columns if not all(map(is_blank, column.values))]


def by_field(rows: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Rows as columns. A field that a row lacks is blank there."""
    rows = list(rows)
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name, math.nan) for row in rows] for name in names}
