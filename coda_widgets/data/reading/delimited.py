"""CSV, TSV and their relatives. The C tokenizer of pandas splits them; every cell stays text."""

import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...errors import CodaError
from ...text import counted, listing
from ..cell_bytes import CellBytes, count_byte
from ..limits import require_cells
from .layout import Body, find_body
from .options import Options
from .rows import numeric_cells, texts_at

_SAMPLED_LINES, _SAMPLED_BYTES = 60, 400
# Statistical offices follow every value with a space, and some with the letters of footnotes.
_FLAGGED = r"([-\d.:]+) ([a-z]{0,3}(?:@[A-Z])?)"


def read_delimited(stream: IO[bytes], suffix: str, options: Options) -> Body:
    """The cells of a text file."""
    text = _as_utf8(stream.read(), options)
    lines = (line[0] for line in re.finditer(rb"[^\r\n]+", text))
    sample = list(islice(lines, _SAMPLED_LINES + (options.header or 0)))
    separator = options.separator or _find_separator(sample[-_SAMPLED_LINES:])
    if na_is_text := _na_is_text(text, sample):
        text = _without_bare_na(text, separator)
    columns = _split(text, separator, sample)
    _refuse_swallowed_lines(text, separator, columns)
    if separator == "\t" and _has_flags(sample):
        columns = [pc.replace_substring_regex(cells, f"^{_FLAGGED}$", r"\1") for cells in columns]
        options.notes.append("Dropped any letters that flag a value.")
    body = find_body(columns, options)
    if body.header and not (body.names[-1] and _are_even(text, separator, columns)):
        body = _aligned(body, text, separator, options.notes)
    return replace(body, doubt_points=separator == ";", na_is_text=na_is_text)


def _na_is_text(text: bytes, sample: list[bytes]) -> bool | None:
    """R quotes all text, and so tells the code "NA" from a missing value. Others do not tell."""
    first, *rest = sample
    quotes_names = first.startswith(b'"') and first.endswith(b'"')
    return b'"NA"' in text if quotes_names and any(b'"' in line for line in rest) else None


def _without_bare_na(text: bytes, separator: str) -> bytes:
    """The tokenizer drops the quotation marks that tell the code "NA" from a missing value."""
    ends = re.escape(separator.encode()) + rb"\r\n"
    quoted_or_na = rb'("[^"]*")|(?<![^%b])NA(?![^%b])' % (ends, ends)
    return re.sub(quoted_or_na, lambda cell: cell[1] or b'""', text)


def _as_utf8(raw: bytes, options: Options) -> bytes:
    from bs4.dammit import UnicodeDammit

    expected = [options.encoding.lower()] if options.encoding else ["utf-8", "cp1252"]
    decoded = UnicodeDammit(raw, user_encodings=expected)
    encoding = decoded.original_encoding
    known = [*expected, decoded.detector.sniffed_encoding or ""]  # by its byte-order mark
    if decoded.contains_replacement_characters or encoding not in known:
        raise CodaError(
            f"It is not {listing(expected, quote=False, last='or')} text. Save it as UTF-8.",
            in_python="Or pass encoding=, such as 'cp1250'.",
        )
    if encoding == "cp1252" and not options.encoding:
        options.notes.append(
            "Read as Western European text. If letters look wrong, save the file as UTF-8."
        )
    text = decoded.markup if encoding == "utf-8" else (decoded.unicode_markup or "").encode()
    # Programs from the days of DOS end a file with Ctrl-Z.
    text = text.removesuffix(b"\x1a")
    if b"\0" in text:
        text = text.replace(b"\0", b"")
    if re.search(rb"[\x01-\x08]", text[:1000]):
        raise CodaError("It is not a text file. Give it the ending of its real format.")
    if not re.search(rb"\S", text):
        raise CodaError("It is empty. Save or export it again.")
    return text


def _find_separator(lines: list[bytes]) -> str:
    """The separator that yields the most numbers, in rows of one width."""

    def merit(separator: str) -> tuple[int, int]:
        widths = np.array([_cell_counts(line, separator)[0] for line in lines])
        if widths.max() < 2:
            return 0, 0
        width, rows = Counter(widths[widths > 1].tolist()).most_common(1)[0]
        even = [
            line[:_SAMPLED_BYTES] for line, own in zip(lines, widths, strict=True) if own == width
        ]
        columns = _split(b"\n".join(even).replace(b'"', b""), separator, even)
        return int(numeric_cells(texts_at(columns, np.arange(len(columns[0])))).sum()), rows

    merits = {separator: merit(separator) for separator in "\t;,|"}
    # Cells may hold any other separator, but hardly a tab.
    if merits["\t"][0] and merits["\t"][1] > len(lines) / 2:
        return "\t"
    best = max(merits, key=merits.__getitem__)
    if not merits[best][0] and merits[best][1] < len(lines) and merit(" ")[0] > len(lines):
        return " "
    return best if merits[best][1] else ";"


def _split(text: bytes, separator: str, sample: list[bytes]) -> list[pa.ChunkedArray]:
    """A column of text for each cell of the longest line. Empty cells are null."""
    width = max(int(_cell_counts(line, separator)[0]) for line in sample)
    # Quotation marks may follow a space. Looking for them halves the tokenizer's speed.
    spaced = any(f"{separator} ".encode() in line for line in sample) and b' "' in text
    while True:
        try:
            table = pd.read_csv(
                io.BytesIO(text),
                sep=r"\s+" if separator == " " else separator,
                header=None,
                names=range(width + 1),
                dtype=pd.ArrowDtype(pa.string()),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=spaced,
                skip_blank_lines=False,
            )
        except pd.errors.ParserError as error:
            if start := re.search(r"inside string starting at row (\d+)", str(error)):
                raise _unclosed(int(start[1]) + 1) from error
            if not (longer := re.search(r"saw (\d+)", str(error))):
                raise
            width = max(int(longer[1]), width + width // 2)
        else:
            *columns, spare = [pa.chunked_array(pa.array(c.array)) for _, c in table.items()]
            # Before pandas 3, a long line that opens a chunk is cut, or made an index, silently.
            if spare.null_count == len(spare) and isinstance(table.index, pd.RangeIndex):
                return columns
            width += width // 2 + 1
        require_cells(count_byte(text, "\n"), width)


def _cell_counts(text: bytes, separator: str) -> Ints:
    """How many cells each line has. The tokenizer pads short lines without saying which."""
    mark = re.escape(separator.encode())
    if b'"' in text:
        text = re.sub(rb'(?<![^\r\n%b]) *"[^"]*(?:""[^"]*)*"' % mark, b" x", text)
    if separator == " ":
        return np.array([len(line.split()) for line in text.splitlines()])
    return np.array([line.count(separator.encode()) + 1 for line in text.splitlines()])


def _has_flags(lines: list[bytes]) -> bool:
    cells = [cell for line in lines[1:] for cell in line.decode().split("\t")[1:]]
    unflagged = any(cell.endswith(" ") for cell in cells)
    return unflagged and all(re.fullmatch(_FLAGGED, cell) for cell in cells)


def _are_even(text: bytes, separator: str, columns: list[pa.ChunkedArray]) -> bool:
    """Whether every line plainly has all the cells, which saves counting those of each."""
    if not columns[-1].null_count:
        return True
    marks = count_byte(text, separator)
    if b'"' in text:
        marks -= sum(CellBytes(part).count(separator) for each in columns for part in each.chunks)
    return separator != " " and marks == len(columns[0]) * (len(columns) - 1)


def _aligned(body: Body, text: bytes, separator: str, notes: list[str]) -> Body:
    """The body with each name over its own column. Lines of another length are told or refused."""
    counts = _cell_counts(text, separator)
    width, counts = int(counts[body.header - 1]), counts[body.lines - 1]
    if (counts == width + 1).all() and _has_row_names(body, width, separator):
        notes.append("Took the first cell of each line as its name, as R does.")
        return replace(body, names=["", *body.names[:-1]])
    for extra in body.columns[width:]:
        if len(over := np.flatnonzero(pc.not_equal(pc.utf8_trim(extra, " "), "").fill_null(False))):
            raise CodaError(
                f"Line {body.lines[over[0]]} has {counts[over[0]]} cells, but there are "
                f"{counted(width, 'column')}. Put quotation marks around any cell that contains "
                f"{separator!r}."
            )
    named = max((i + 1 for i, name in enumerate(body.names) if name), default=0)
    if len(short := body.lines[counts < named]):
        notes.append(
            "Took the last cells as missing where a line of the file was short: "
            f"{listing(short, quote=False)}."
        )
    return body


def _has_row_names(body: Body, width: int, separator: str) -> bool:
    """R's `write.table` starts each line with a name that has no heading."""
    first, last = body.columns[0], body.columns[width]
    if last.null_count < len(last):
        return True
    # Otherwise each line may merely end with a separator.
    names = first.to_pylist()
    numbered = names == [str(i + 1) for i in range(len(names))]
    worded = not numeric_cells(texts_at([first], np.arange(min(len(names), 50)))).any()
    return separator == "\t" and len(set(names)) == len(names) and (numbered or worded)


def _refuse_swallowed_lines(text: bytes, separator: str, columns: list[pa.ChunkedArray]) -> None:
    """Two stray quotation marks make one cell of all the lines between them."""
    if len(columns) < 3 or separator == " " or b'"' not in text:
        return
    if count_byte(text, "\n") <= len(columns[0]) - (not text.endswith(b"\n")):
        return
    for cells in columns:
        whole_line = pc.greater_equal(pc.count_substring(cells, separator), len(columns) - 1)
        numbers = pc.match_substring_regex(cells, rf"[{re.escape(separator)}][-\d.]+\r?\n")
        if len(rows := np.flatnonzero(pc.and_(whole_line, numbers).fill_null(False))):
            raise _unclosed(int(rows[0]) + 1)


def _unclosed(line: int) -> CodaError:
    return CodaError(
        f"Line {line} opens a quotation mark that is never closed. Close or delete it."
    )
