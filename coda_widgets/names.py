"""What people call the columns. Programs keep to the columns' own names.

Text for people names a column in one of two ways. A sentence, heading or chart asks `Names`. A
note, caution or error quotes the column's own name, as in 'age', because it may be kept with a fit
that outlasts the labels; `Names.in_message` rewrites it where it is shown.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from .lineages import short_names
from .text import listing

Content = TypeVar("Content")

# Keys in `DataFrame.attrs`, for the labels and units that come with a table.
LABELS, UNITS = "labels", "units"


@dataclass(frozen=True)
class Names:
    """`names("sleep_min")` is `Sleep`. A name without a label stands for itself."""

    labels: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        table: pd.DataFrame | None,
        labels: Mapping[str, str] | None = None,
        units: Mapping[str, str] | None = None,
        made: Collection[str] = (),
    ) -> "Names":
        """The table's own, under those given. An empty text takes one away.

        `made` are the names in use that are no columns, such as those of merged parts.
        """
        attrs = {} if table is None else table.attrs
        own = () if table is None else tuple(table.columns.tolist())
        taxa = short_names(own)
        if not (labels or units or taxa or LABELS in attrs or UNITS in attrs):
            return cls()
        columns = [*own, *made]
        labels = _in_force({**taxa, **_as_mapping(attrs.get(LABELS))}, labels, columns)
        return cls(_told_apart(labels, columns), _in_force(attrs.get(UNITS), units, columns))

    def __call__(self, column: str | None) -> str:
        return self.labels.get(str(column), str(column))

    def each(self, columns: Iterable[str]) -> list[str]:
        return [self(column) for column in columns]

    def listing(self, columns: Iterable[str], most: int = 6, last: str = "and") -> str:
        """`Sleep, Work and Exercise`."""
        return listing(self.each(columns), most=most, quote=False, last=last)

    def unit(self, *columns: str | None) -> str:
        """The unit that all of these have, or nothing."""
        units = {self.units.get(str(column), "") for column in columns}
        return units.pop() if len(units) == 1 else ""

    def titled(self, column: str | None) -> str:
        """`Sleep, min/day`, for an axis, a heading or a control that shows the column's values."""
        return self.in_unit_of(self(column), column)

    def in_unit_of(self, title: str, *columns: str | None) -> str:
        """`Amount moved, min/day`."""
        return ", ".join(filter(None, [title, self.unit(*columns)]))

    def amount(self, number: str, *columns: str | None) -> str:
        """`10 min/day`."""
        return " ".join(filter(None, [number, self.unit(*columns)]))

    def choices(self, columns: Iterable[str]) -> dict[str, str]:
        """For a control that chooses among columns."""
        return {column: self(column) for column in columns}

    def in_message(self, message: str) -> str:
        """With the label of each column that the message quotes."""
        if not self.labels or "'" not in message:
            return message
        # A pattern of every label would take seconds to compile for thousands of taxa.
        if not (named := [column for column in self.labels if column in message]):
            return message
        return re.sub(rf"(?<!\w)'({_any_of(named)})'(?!\w)", lambda x: f"'{self(x[1])}'", message)

    def on_button(self, words: str, columns: Iterable[str]) -> str:
        """For words that name some of these columns without quotes: `Take age out`."""
        if not (named := self.labels.keys() & set(columns)):
            return words
        return re.sub(rf"(?<![\w'])({_any_of(named)})(?![\w'])", lambda x: self(x[1]), words)

    def in_messages(self, content: Content) -> Content:
        """`in_message` for every text in a table, a report or a list."""
        found: Any = content
        if not self.labels:
            return content
        if isinstance(content, str):
            found = self.in_message(content)
        elif isinstance(content, list | tuple):
            found = type(content)(map(self.in_messages, content))
        elif is_dataclass(content) and not isinstance(content, type):
            own = {each.name: getattr(content, each.name) for each in fields(content)}
            found = replace(content, **{name: self.in_messages(x) for name, x in own.items()})
        return found


UNLABELLED = Names()


def _any_of(columns: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(columns, key=len, reverse=True)))


def _as_mapping(texts: object) -> Mapping[str, str]:
    return texts if isinstance(texts, Mapping) else {}


def _in_force(own: object, given: Mapping[str, str] | None, columns: list[str]) -> dict[str, str]:
    texts = {**_as_mapping(own), **(given or {})}
    tidy = {column: " ".join(str(texts.get(column) or "").split()) for column in columns}
    return {column: text for column, text in tidy.items() if text}


def _told_apart(labels: dict[str, str], columns: list[str]) -> dict[str, str]:
    """A label that could be taken for another column is followed by its own column's name."""
    labels = {column: label for column, label in labels.items() if label != column}
    while True:
        uses = Counter(labels.get(column, column) for column in set(columns))
        shared = [column for column, label in labels.items() if uses[label] > 1]
        if not shared:
            return labels
        labels |= {column: f"{labels[column]} ({column})" for column in shared}
