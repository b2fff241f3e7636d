"""What the caller says about a file, and what reading it has to say back."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...errors import CodaError
from ...text import listing
from ..origin import OTHER_SHEETS


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table`. Readers add to `notes`, and to the table's `attrs`."""

    sheet: str | int | None
    header: int | None
    separator: str | None
    decimal: str | None
    encoding: str | None
    parts_in_rows: bool
    notes: list[str] = field(default_factory=list)
    attrs: dict[Hashable, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        header, separator = self.header, self.separator
        if header is not None and not (hasattr(header, "__index__") and header >= 0):
            raise CodaError(f"header must be a row number from 1, or 0 for none, not {header!r}.")
        if separator is not None and not (
            isinstance(separator, str) and len(separator.encode()) == 1
        ):
            raise CodaError(f"separator must be one ASCII character, not {separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise CodaError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.parts_in_rows not in (True, False):
            raise CodaError(f"parts_in_rows must be True or False, not {self.parts_in_rows!r}.")

    @property
    def stated(self) -> dict[str, Any]:
        """The arguments that are not at their default."""
        names = ("sheet", "header", "separator", "decimal", "encoding")
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        return given | ({"parts_in_rows": True} if self.parts_in_rows else {})

    @property
    def unit(self) -> str:
        """What a row of the table is in the file."""
        return "column" if self.parts_in_rows else "row"

    def choose_sheet(self, names: Sequence[str], offered: Sequence[str], noun: str) -> str:
        """The one of `names` that was asked for, or else the first of those `offered`."""
        if self.sheet is None and offered:
            chosen, *others = offered
            if others:
                self.notes.append(
                    f"Read the {noun} '{chosen}', and not {listing(others, last='or')}."
                )
        elif isinstance(self.sheet, int) and 0 <= self.sheet < len(names):
            chosen = names[self.sheet]
        elif self.sheet in names:
            chosen = str(self.sheet)
        elif names:
            choices = listing(names, most=12, last="or")
            raise CodaError(f"It has no {noun} {self.sheet!r}. Choose {choices}.")
        else:
            raise CodaError("It holds no table.")
        if others := [name for name in offered if name != chosen]:
            self.attrs[OTHER_SHEETS] = others
        return chosen
