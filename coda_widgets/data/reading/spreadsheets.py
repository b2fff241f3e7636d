"""Excel and OpenDocument workbooks."""

from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...errors import CodaError
from ...text import listing
from .cells import typed_table
from .layout import HEAD_ROWS, as_texts, find_layout, numeric_cells

# The key in `DataFrame.attrs` that lists the sheets passed over when none was named.
OTHER_SHEETS = "other_sheets"


def read_spreadsheet(
    file: Path, sheet: str | int | None, header: int | None, decimal: str | None, notes: list[str]
) -> pd.DataFrame:
    """The table on one sheet of a workbook."""
    try:
        with file.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        name, *others = (
            _visible_sheets(book) if sheet is None else [_named(book.sheet_names, sheet)]
        )
        rows = _rows(book, name)
    except CalamineError as error:
        raise CodaError(
            f"It is damaged, protected by a password or not a workbook ({error}). Save it again."
        ) from error
    layout = find_layout(rows[: HEAD_ROWS + (header or 0)], header, notes)
    table = typed_table(list(zip(*rows[layout.start :], strict=True)), layout, decimal, notes)
    if others:
        notes.append(f"Read the sheet '{name}', and not {listing(others, last='or')}.")
        table.attrs[OTHER_SHEETS] = others
    return table


def _rows(book: CalamineWorkbook, name: str, most: int | None = None) -> list[list[Any]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return sheet.to_python(skip_empty_area=False, nrows=most)


def _named(names: list[str], sheet: str | int) -> str:
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    if sheet not in names:
        raise CodaError(f"It has no sheet {sheet!r}. Choose {listing(names, most=12, last='or')}.")
    return str(sheet)


def _visible_sheets(book: CalamineWorkbook) -> list[str]:
    """Their names, starting with the first that holds a table."""
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ] or book.sheet_names
    if len(visible) == 1:
        return visible
    holding = (name for name in visible if _holds_table(_rows(book, name, 40)))
    chosen = next(holding, visible[0])
    return [chosen, *(name for name in visible if name != chosen)]


def _holds_table(rows: list[list[Any]]) -> bool:
    return bool((numeric_cells(as_texts(rows)).sum(axis=1) >= 2).sum() >= 3)
