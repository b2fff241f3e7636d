"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from ...errors import CodaError
from ...text import counted, listing
from .cells import typed_table
from .layout import HEAD_ROWS, as_texts, find_layout, is_footnote, numeric_cells

# A table of numbers has too few letters to tell one single-byte encoding from another.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SEPARATORS = "\t;|,"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def read_delimited(
    file: Path,
    header: int | None,
    separator: str | None,
    decimal: str | None,
    encoding: str | None,
    notes: list[str],
) -> pd.DataFrame:
    """The table in a text file."""
    if separator is not None and len(separator) != 1:
        raise CodaError(f"separator must be one character, not {separator!r}.")
    text = _decode(file.read_bytes(), encoding, notes)
    lines = [line[0] for line in islice(_LINE.finditer(text), HEAD_ROWS + (header or 0))]
    try:
        separator = separator or _find_separator(lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        head, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
        layout = find_layout(head, header, notes)
        skipped = (0, *ends)[layout.start]
        body = text[sum(map(len, lines[:skipped])) :]
        del text
        names = layout.names[: len(head[layout.top])]
        if layout.names and _has_row_names(head[layout.start :], names):
            names = ["", *names]
        layout = replace(layout, names=names)
        width = len(names) or max(map(len, head))
        columns = _split(body, separator, width, skipped, notes)
    except (csv.Error, pa.ArrowInvalid) as error:
        raise CodaError(f"It may have a quotation mark that is never closed ({error}).") from error
    return typed_table(columns, layout, decimal, notes, doubt_points=separator == ";")


def _decode(raw: bytes, encoding: str | None, notes: list[str]) -> str:
    import chardet  # slow to import

    found = (
        encoding
        or chardet.detect(raw, max_bytes=len(raw), include_encodings=_ENCODINGS)["encoding"]
    )
    if found is None:
        raise CodaError("It is not a text file. Give it the ending of its real format.")
    try:
        text = raw.decode(found)
    except (UnicodeError, LookupError) as error:
        raise CodaError(
            f"It is not {found} text. Save it as UTF-8, or pass encoding=, such as 'cp1250'."
        ) from error
    if not (encoding or text.isascii() or found.lower().startswith("utf")):
        notes.append(
            "Read as Western European text. If letters look wrong, save the file as UTF-8."
        )
    # Programs from the days of DOS end a file with Ctrl-Z.
    return text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", "")


def _find_separator(lines: list[str]) -> str:
    """The separator that yields the most numbers, in rows of one width."""

    def merit(separator: str) -> tuple[int, int]:
        rows = list(csv.reader(lines[:40], delimiter=separator, skipinitialspace=True))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0, 0
        return int(numeric_cells(as_texts(rows)).sum()), max(widths.values())

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return " " if not merits[best][0] and merit(" ")[0] > len(lines[:40]) else best


def _has_row_names(rows: tuple[list[str], ...], names: list[str]) -> bool:
    """R's `write.table` starts each row with a name that has no heading."""
    return bool(rows) and all(len(row) == len(names) + 1 and row[-1].strip() for row in rows)


def _split(
    body: str, separator: str, width: int, skipped: int, notes: list[str]
) -> list[pa.ChunkedArray]:
    """The columns of text. `skipped` lines lie above the body."""
    quoted = '"' in body
    # To Arrow, a quotation mark after a space is text, and each space separates.
    if separator == " ":
        body = re.sub(r"(?m)^ +| +(?= |\r?$)", "", body)
    elif quoted:
        body = re.sub(f'{re.escape(separator)} +"', f'{separator}"', body)
    uneven: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    types = {str(i): pa.string() for i in range(width)}
    table = arrow_csv.read_csv(
        pa.BufferReader(body.encode() or b"\n"),
        # Rows are numbered only without threads.
        arrow_csv.ReadOptions(use_threads=False, column_names=list(types)),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=types),
    )
    if uneven:
        lines = {skipped + position + 1: text for position, text in uneven.items()}
        mended = pa.table(_evened(lines, separator, width, notes), schema=table.schema)
        is_mended = np.zeros(len(table) + len(mended), bool)
        is_mended[list(uneven)] = True
        order = np.where(is_mended, len(table) + is_mended.cumsum(), (~is_mended).cumsum()) - 1
        table = pa.concat_tables([table, mended]).take(order)
    if quoted and body.count('"') % 2 and "\n" in table.columns[-1][-1].as_py().strip():
        raise _unclosed(skipped + len(table))
    return table.columns


def _evened(
    lines: dict[int, str], separator: str, width: int, notes: list[str]
) -> list[tuple[str, ...]]:
    """The columns of lines that have too few or too many cells, by line number."""
    rows, short = [], []
    for line, text in lines.items():
        if text.count('"') % 2 and "\n" in text.strip():
            raise _unclosed(line)
        row = [text] if is_footnote(text) else next(csv.reader([text], delimiter=separator))
        if any(map(str.strip, row[width:])):
            raise CodaError(
                f"Line {line} has {len(row)} cells, but there are {counted(width, 'column')}. Put "
                f"quotation marks around any cell that contains {separator!r}."
            )
        if 1 < len(row) < width:
            short.append(line)
        rows.append(row[:width] + [""] * (width - len(row)))
    if short:
        notes.append(
            f"Took the last cells as missing where a line of the file was short: "
            f"{listing(short, quote=False)}."
        )
    return list(zip(*rows, strict=True))


def _unclosed(line: int) -> CodaError:
    return CodaError(
        f"Line {line} opens a quotation mark that is never closed. Close or delete it."
    )
