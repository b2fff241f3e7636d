"""A file as users really save it, as a clean DataFrame."""

from collections.abc import Callable
from dataclasses import replace
from typing import IO, Any

import pandas as pd

from ...arrays import Ints
from ...errors import CodaError
from ..frames import READING_NOTES, as_frame
from ..origin import ALWAYS_TURNED, Reading, reading_of, remember_origin, source_files
from ..row_names import row_names
from ..suspects.labels import Labels
from ..suspects.summaries import certain_summaries
from .biom import biom_text_header, read_biom
from .cells import column_names, typed_table
from .delimited import read_delimited
from .joining import joined
from .labelled import LABELLED, read_labelled
from .layout import Body
from .options import Options
from .parquet import read_parquet
from .sources import COMPRESSED, Source, Upload, file_name, is_open, opened, path_of
from .spreadsheets import read_spreadsheet
from .taxa import with_taxonomy
from .turning import turned
from .workspaces import read_codapack, read_r

_READERS: dict[str, Callable[[IO[bytes], str, Options], Body | pd.DataFrame]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".dat", ".shared", ""], read_delimited),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], read_spreadsheet),
    **dict.fromkeys([".parquet", ".pq"], read_parquet),
    **dict.fromkeys(LABELLED, read_labelled),
    **dict.fromkeys([".rds", ".rda", ".rdata"], read_r),
    ".cdp": read_codapack,
    ".biom": read_biom,
}
_CLOSING_ROWS = 12
SUFFIXES = (*filter(None, _READERS), *COMPRESSED)


def read_table(
    path: Source,
    *,
    sheet: str | int | None = None,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    parts_in_rows: bool = False,
    join: Any = None,
) -> pd.DataFrame:
    """Read a text, Excel, Parquet, SPSS, Stata, SAS, R, CoDaPack or BIOM file, compressed or not.

    The separator, the decimal mark and the place of the table are found from the file. Titles,
    rows of units, empty rows and footnotes are left out, and every fit to the table says so in
    its notes. A column becomes numbers only if that loses nothing: identifiers such as `007`, or
    `1.1` beside `1.10`, and columns with cells like `<0.05` stay text, which `cw.fit` reads.

    Parameters
    ----------
    path : a path, or an open file.
    sheet : name or position (from 0) of a sheet, or of a table in an R or CoDaPack workspace.
        By default, the first that holds a table.
    header : the row of the file (from 1) that holds the column names, or 0 if none does.
    separator, decimal, encoding : needed only if a message asks for them.
    parts_in_rows : turn a file that has a row for each part and a column for each sample. A BIOM
        table is always turned. Any taxonomy is kept: see `taxonomy`.
    join : a second file, or a table, whose columns are added by the identifiers that both have.
    """
    options = Options(sheet, header, separator, decimal, encoding, parts_in_rows)
    try:
        table, lines, unit = _read(path, options)
    except FileNotFoundError as error:
        raise CodaError(str(error)) from None
    except (OSError, EOFError, ValueError) as error:
        cause = error if isinstance(error, CodaError) else CodaError(str(error))
        message = f"Cannot read '{file_name(path)}'. {cause.on_screen}"
        advice = str(cause).removeprefix(cause.on_screen).strip()
        raise CodaError(message, cause.remedies, advice) from error
    files = list(filter(None, [path_of(path)]))
    other = None
    if join is not None:
        other = read_table(join) if path_of(join) or is_open(join) else as_frame(join)
        table = joined(table, other, _joined_name(join, other), options.notes)
        files += source_files(other)
    if options.notes:
        table.attrs[READING_NOTES] = options.notes
    remember_origin(table, files, lines, unit, _reading(path, options, other))
    return table


def _joined_name(join: object, other: pd.DataFrame) -> str:
    reading = reading_of(other)
    return file_name(reading.source if reading else join)


def _reading(path: Source, options: Options, other: pd.DataFrame | None) -> Reading | None:
    """The call, if it can be made again: an open file cannot be read twice."""
    second = None if other is None else reading_of(other)
    if is_open(path) or (other is not None and second is None):
        return None
    return Reading(path, options.stated, second)


def _read(path: Source, options: Options) -> tuple[pd.DataFrame, Ints | None, str]:
    """The table, where its rows stand in the file, and what they are there."""
    with opened(path) as (stream, suffix):
        if suffix not in _READERS:
            raise CodaError(f"Save it as one of {', '.join(SUFFIXES)}.")
        reader = _READERS[suffix]
        if reader in (read_delimited, read_biom) and (header := biom_text_header(stream)):
            reader = read_delimited
            options = replace(options, header=options.header or header, parts_in_rows=True)
            options.attrs[ALWAYS_TURNED] = True
        found = reader(stream, suffix, options)
    if options.sheet and reader in (read_delimited, read_parquet, read_labelled, read_biom):
        raise CodaError("It holds one table and no sheets. Leave out sheet=.")
    if reader is read_biom:
        options.attrs[ALWAYS_TURNED] = True
    if options.parts_in_rows and reader is not read_biom:
        table, lines = _turned_and_typed(found, options)
    else:
        table, lines = _typed(found, options) if isinstance(found, Body) else (found, None)
    table.attrs |= options.attrs
    return table, lines, options.unit


def _turned_and_typed(
    found: Body | pd.DataFrame, options: Options
) -> tuple[pd.DataFrame, Ints | None]:
    body, described = turned(found)
    table, lines = _typed(body, options)
    return with_taxonomy(table, column_names(body)[1:], described, options.notes), lines


def _typed(body: Body, options: Options) -> tuple[pd.DataFrame, Ints]:
    """The table without closing rows, such as Total, whose numbers show them to be summaries."""
    notes: list[str] = []
    table = typed_table(body, options.decimal, notes)
    found = certain_summaries(table) if Labels(table.tail(_CLOSING_ROWS)).summaries.any() else []
    summaries = {row for rows, _ in found for row in rows.tolist()}
    end = len(table)
    while end - 1 in summaries:
        end -= 1
    if end < len(table):
        remember_origin(table, [], body.lines, options.unit)
        closing = row_names(table)[end:]
        notes = [f"Left out the closing summary of the other rows: {closing}."]
        # Their labels and decimals must not decide the columns' types.
        table = typed_table(body.first(end), options.decimal, notes)
    options.notes.extend(notes)
    return table, body.lines[:end]


def read_upload(filename: str, content: bytes | memoryview, **options: Any) -> pd.DataFrame:
    """A file that a page sent, read as the same file on disk would be."""
    return read_table(Upload(filename, bytes(content)), **options)
