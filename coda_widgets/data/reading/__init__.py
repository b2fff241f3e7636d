"""A file as users really save it, as a clean DataFrame."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from ...errors import CodaError
from ...text import did_you_mean
from ..origin import remember_origin
from ..tables import READING_NOTES, as_table
from .delimited import read_delimited
from .labelled import read_labelled
from .spreadsheets import read_spreadsheet

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", "")
_SPREADSHEET = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
_LABELLED = (".sav", ".zsav", ".dta")
SUFFIXES = tuple(filter(None, _TEXT + _SPREADSHEET + _PARQUET + _LABELLED))


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, Parquet, SPSS or Stata file.

    The separator, the decimal mark and the place of the table are found from the file. Titles,
    a row of units, empty rows, footnotes and a closing "Total" row are left out, and every fit
    to the table says so in its notes. A column with a spoiled cell or with cells like `<0.05`
    stays text, which `cw.fit` reads or reports.

    Parameters
    ----------
    sheet : name or position (from 0) of a sheet. By default, the first that holds a table.
    header : the row of the file (from 1) that holds the column names, or 0 if none does.
    separator, decimal, encoding : needed only if a message asks for them.
    """
    file = Path(path).expanduser()
    suffix = file.suffix.lower()
    if not file.is_file():
        beside = [other.name for other in file.parent.iterdir()] if file.parent.is_dir() else []
        raise CodaError(f"There is no file '{file}'.{did_you_mean(file.name, beside)}")
    if suffix and suffix not in SUFFIXES:
        raise CodaError(f"Cannot read '{file.name}': save it as one of {', '.join(SUFFIXES)}.")
    if decimal not in (None, ".", ","):
        raise CodaError(f"decimal must be '.' or ',', not {decimal!r}.")
    notes: list[str] = []
    try:
        if not file.stat().st_size:
            raise CodaError("It is empty. Save or export it again.")
        if suffix in _TEXT:
            table = read_delimited(file, header, separator, decimal, encoding, notes)
        elif suffix in _SPREADSHEET:
            table = read_spreadsheet(file, sheet, header, decimal, notes)
        elif suffix in _LABELLED:
            table = read_labelled(file)
        else:
            table = as_table(pd.read_parquet(file))
    except (OSError, ValueError) as error:
        remedies = getattr(error, "remedies", ())
        raise CodaError(f"Cannot read '{file.name}'. {error}", remedies) from error
    if notes:
        table.attrs[READING_NOTES] = notes
    remember_origin(table, [file])
    return table


def read_upload(filename: str, content: bytes | memoryview, **options: Any) -> pd.DataFrame:
    """A file that a page sent, read as the same file on disk would be."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload{Path(filename).suffix}")
        path.write_bytes(content)
        try:
            return read_table(path, **options)
        except CodaError as error:
            raise CodaError(str(error).replace(path.name, filename, 1), error.remedies) from error
