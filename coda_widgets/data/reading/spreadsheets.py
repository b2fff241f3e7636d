"""Excel and OpenDocument workbooks."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import time, timedelta
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ...errors import CodaError
from ...text import listing
from ..origin import UNCALCULATED
from .layout import Body, find_body
from .options import Options
from .rows import numeric_cells
from .sources import extra_module
from .workbook_xml import has_uncalculated_formulas, spanned_cells


def read_spreadsheet(stream: IO[bytes], suffix: str, options: Options) -> Body:
    """The cells of one sheet of a workbook."""
    calamine = extra_module("python_calamine", extra=None)
    try:
        book = calamine.CalamineWorkbook.from_filelike(stream)
        offered = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ] or book.sheet_names
        if options.sheet is None and len(offered) > 1:
            first = next((name for name in offered if _holds_table(book, name)), offered[0])
            offered.sort(key=lambda name: name != first)
        name = options.choose_sheet(book.sheet_names, offered, "sheet")
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            merged = spanned_cells(stream, name)
    except calamine.CalamineError as error:
        raise CodaError(
            f"It is damaged, protected by a password or not a workbook ({error}). Save it again."
        ) from error
    cells = np.array(sheet.to_python(skip_empty_area=False), object, ndmin=2)
    for (top, left), (bottom, _) in merged:
        if top < cells.shape[0] and left < cells.shape[1]:
            cells[top : bottom + 1, left] = cells[top, left]
    for column in cells.T:
        _restore_durations(column)
    body = find_body([as_text(column) for column in cells.T], options)
    columns = zip(body.names, body.columns, strict=True)
    empty = [name for name, column in columns if name and column.null_count]
    if empty and has_uncalculated_formulas(stream):
        options.attrs[UNCALCULATED] = empty
        options.notes.append(
            f"The workbook has formulas that were never calculated, and cells of "
            f"{listing(empty)} came out empty. Open it in Excel or LibreOffice, and save it."
        )
    return replace(body, stored=cells[body.lines - 1])


def _restore_durations(cells: np.ndarray) -> None:
    """A sum of durations loses their format, and shows as a long fraction of days."""
    if {time, timedelta}.isdisjoint(map(type, cells)):
        return
    bare = [i for i, cell in enumerate(cells) if isinstance(cell, float)]
    days = cells[bare].astype(float)
    seconds = days * timedelta(days=1).total_seconds()
    if (days.round(6) != days).any() and np.allclose(seconds, seconds.round(), 0, 1e-3):
        cells[bare] = [timedelta(seconds=each) for each in seconds.round()]


def as_text(cells: Iterable[object]) -> pa.ChunkedArray:
    """Cells of any type as a person would write them, and null where empty."""
    return pa.chunked_array([[_written(cell) or None for cell in cells]], pa.string())


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    if isinstance(cell, time):
        cell = timedelta(0, cell.second, cell.microsecond, 0, cell.minute, cell.hour)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        sign = "-" if cell < timedelta() else ""
        clock = f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
        return clock.removesuffix(".000")
    return str(cell)


def _holds_table(book: Any, name: str) -> bool:
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=40)
    texts = np.array([[_written(cell) for cell in row] for row in rows], object, ndmin=2)
    return bool((numeric_cells(texts).sum(axis=1) >= 2).sum() >= 3)
