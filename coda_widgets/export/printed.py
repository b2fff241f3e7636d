"""A finished table in a user's hands: it shows in a notebook, and goes into any file."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..interpret.summary import Summary
from ..models.described import DescribedSample
from ..table import Table
from .files import PathLike, write_whole
from .items import item_file
from .notes import standing_notes
from .table_formats import as_latex, as_markdown


@dataclass(frozen=True, repr=False)
class PrintedTable(Table):
    """A table as a paper prints it, with its `caption` and `notes`."""

    @classmethod
    def of(cls, table: Table, result: DescribedSample | None = None) -> "PrintedTable":
        """With the notes that any table of this `result` needs when it stands alone."""
        notes = [*(standing_notes(result) if result else ()), *table.notes]
        return cls(table.caption, table.columns, notes, table.name, table.page_columns)

    def export(self, path: PathLike) -> Path:
        """Write a .docx, .md or .tex file as printed, or a .xlsx or .csv file with every digit."""
        return write_whole(path, item_file(self, Path(path).suffix))

    def to_frame(self) -> pd.DataFrame:
        """The numbers, as a spreadsheet gets them."""
        values = zip(*(column.values for column in self.columns), strict=True)
        return pd.DataFrame(values, columns=self.header)

    def to_markdown(self) -> str:
        return as_markdown(self)

    def to_latex(self) -> str:
        return as_latex(self)

    def _summary(self) -> Summary:
        return Summary.of("", [self.for_page(), *self.notes])

    def __repr__(self) -> str:
        return str(self._summary()).strip("\n")

    def _repr_html_(self) -> str:
        return self._summary().html
