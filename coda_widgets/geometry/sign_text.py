"""Sign matrices read from text, as people paste them."""

import csv
import io
import re

import pandas as pd

from ..errors import CodaError
from ..text import listing
from .balance import Group
from .sign_code import Grid, looks_like_code, read_code
from .signs import require_rectangle, sign_of

_LONGEST_TEXT = 5_000_000
_R_INDEX = re.compile(r"\[,?\s*(\d+),?\]")


def parse_signs(text: str, parts: Group = ()) -> pd.DataFrame:
    """The cells and labels of pasted text. Known `parts` help to tell labels from signs."""
    if len(text) > _LONGEST_TEXT:
        raise CodaError("The text is too long to be a sign matrix.")
    text = text.removeprefix("\ufeff")
    if looks_like_code(text):
        # R's console puts a prompt before each line.
        grid = read_code(re.sub(r"(?m)^[>+] ", "", text) if text.lstrip()[0] == ">" else text)
    else:
        grid = _read_table(text, parts)
    require_rectangle([len(row) for row in grid.cells])
    shape = len(grid.cells), len(grid.cells[0])
    for labels, count, axis in zip(
        (grid.rows, grid.columns), shape, ("rows", "columns"), strict=True
    ):
        if labels and len(labels) != count:
            raise CodaError(
                f"The sign matrix has {count} {axis}, but {len(labels)} labels for them: "
                f"{listing(labels)}. Separate labels with tabs or commas."
            )
    cells = [[str(cell) for cell in row] for row in grid.cells]
    table = pd.DataFrame(cells, grid.rows or None, grid.columns or None, dtype=object)
    # Textbooks end each step with its counts of parts above and below.
    has_counts = grid.columns[-2:] == ["r", "s"] and shape[1] == shape[0] + 3
    return table.iloc[:, :-2] if has_counts else table


def _read_table(text: str, parts: Group) -> Grid:
    lines = [
        line
        for line in text.splitlines()
        if line.strip(" \t,;") and not line.startswith("> ") and not _is_rule(line)
    ]
    if not lines:
        raise CodaError("There is no sign matrix in the text. Paste rows of +1, −1 and 0.")
    if len(lines) == 1:
        lines = lines[0].strip("[] ").split(";") if re.search(r"\d[ ,]+\S+;", lines[0]) else lines
        lines = [line for line in lines if line.strip()]
    last = _R_INDEX.sub("", re.sub(r'"[^"]*"', "", lines[-1]))
    # A spaced row ends in two signs, whatever punctuation its label has.
    spaced = re.search(r"(^|\s)[-+−]?[01.+−-] +[-+−]?[01.+−-]\s*$", last) and "\t" not in last
    separator = None if spaced else next((mark for mark in "\t|;," if mark in last), None)
    if separator is None:
        return _unwrapped([_words(line, parts) for line in lines], parts)
    return _labelled_grid(_delimited(lines, separator), parts)


def _is_rule(line: str) -> bool:
    return (
        "---" in line.replace("=", "-").replace("─", "-")
        and not line.strip(" |:-=─")
        and "|" in line
    )


def _delimited(lines: list[str], separator: str) -> list[list[str]]:
    if separator == "|":
        lines = [line.strip().removeprefix("|").removesuffix("|") for line in lines]
    try:
        reader = csv.reader(
            io.StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True
        )
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise CodaError(f"The sign matrix cannot be read: {error}.") from error
    while len(rows) > 1 and sum(map(bool, rows[0])) == 1 and _is_title(rows[0], rows[1]):
        del rows[0]
    width = max(map(len, rows))
    if len(rows[0]) == width - 1 and rows[0][0] and not _are_signs(rows[0]):
        rows[0].insert(0, "")  # R writes no corner cell.
    if separator == "\t" and any("" in row or "+" in row for row in rows[1:]):
        rows = [row + [""] * (width - len(row)) for row in rows]  # Editors trim trailing tabs.
    filled = {column for row in rows for column, cell in enumerate(row) if cell}
    return [[cell for column, cell in enumerate(row) if column in filled] for row in rows]


def _is_title(row: list[str], following: list[str]) -> bool:
    return not _are_signs(row) and (bool(row[0]) or not _are_signs(following[1:]))


def _words(line: str, parts: Group) -> list[str]:
    """A line split at spaces, except those inside quotes or inside a known part's name."""
    whole = sorted((part for part in parts if " " in part), key=len, reverse=True)
    pattern = "|".join([r'"[^"]*"', *(rf"{re.escape(part)}(?!\S)" for part in whole), r"\S+"])
    words = [word.strip('"') for word in re.findall(pattern, _R_INDEX.sub(r"V\1", line))]
    if re.fullmatch(r"[-+−0.]{2,}", words[-1]) and (
        len(words) == 1 or not _are_signs(words[-2:-1])
    ):
        return [*words[:-1], *words[-1]]
    return words


def _unwrapped(lines: list[list[str]], parts: Group) -> Grid:
    """Spaced rows, which R and pandas print in several blocks when they are wide."""
    blocks: list[list[list[str]]] = []
    for words in lines:
        words = [word for word in words if word != "\\"]
        start = len(words)
        while start and sign_of(words[start - 1]) is not None:
            start -= 1
        # A typo among signs is not the end of a label, nor the start of a new block.
        mistyped = len(words) > 2 and _are_signs(words[:1]) and words[0] not in parts
        is_header = start == len(words) and not mistyped
        if is_header and blocks and len(blocks[-1]) == 1 and not _are_signs(blocks[-1][0][-1:]):
            blocks.pop()  # A title above the header.
        if is_header or not blocks:
            blocks.append([])
        blocks[-1].append(
            words
            if is_header or mistyped or start < 2
            else [" ".join(words[:start]), *words[start:]]
        )
    if len({len(block) for block in blocks}) > 1:
        blocks = [[row for block in blocks for row in block]]
    first, *others = (_labelled_grid(block, parts) for block in blocks)
    for block in others:
        first.cells = [left + right for left, right in zip(first.cells, block.cells, strict=True)]
        first.columns += block.columns
    return first


def _are_signs(cells: list[str]) -> bool:
    return all(sign_of(cell) in (-1, 0, 1) for cell in cells)


def _are_labels(cells: list[str], parts: Group) -> bool:
    """Mostly text, the parts themselves, or a count; a lone typo among signs is none of those."""
    counts = ([str(start + i) for i in range(len(cells))] for start in (0, 1))
    if (cells in counts and len(cells) > 2) or (set(cells) == set(parts) and not _are_signs(cells)):
        return True
    return 2 * sum(sign_of(cell) is None for cell in cells) > len(cells)


def _labelled_grid(rows: list[list[str]], parts: Group) -> Grid:
    top = rows[0]
    has_header = len(rows) > 1 and any(
        _are_labels(cells, parts) for cells in (top, top[1:]) if cells
    )
    header, body = (top, rows[1:]) if has_header else ([], rows)
    if not all(body):
        raise CodaError("There is no sign matrix in the text. Paste rows of +1, −1 and 0.")
    names = [row[0] for row in body]
    no_corner = bool(header) and (not header[0] or all(len(row) > len(header) for row in body))
    if not (no_corner or _are_labels(names, parts)):
        return Grid(body, [], header)
    cells = [row[1:] for row in body]
    return Grid(cells, names, header[1:] if len(header) == len(body[0]) else header)
