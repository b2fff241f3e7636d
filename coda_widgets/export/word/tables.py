"""A table as journals set it: three rules, and columns as wide as their contents need."""

import re
from collections.abc import Sequence

import numpy as np
from docx.shared import Emu, Pt

from ...arrays import Floats
from ...errors import CodaError
from ...table import Column, Table
from ...text import xml_text
from .paper import SMALL_TABLE_POINTS, TABLE_POINTS, TEXT_HEIGHT, TEXT_WIDTH, Paper, element

MOST_COLUMNS = 63  # Word's own limit
MOST_CELLS = 200_000
_LETTER = Pt(0.53)  # the width of an average one, for each point of its size
_PADDING = Pt(3)
_LONGEST_WORD = 22
_USUAL_LINES, _LONGEST_LINE = 4, 24  # for a long cell, before its column is widened
_ON_ONE_LINE = re.compile(r"\(([−\d.,∞]+ to [−\d.,∞]+|n = [\d,]+)\)")  # an interval, or a count
_KEPT_ON_ONE_PAGE = 25  # rows


def add_table(paper: Paper, table: Table) -> None:
    """With its caption and notes. A wide one gets smaller type, or else turns the page."""
    table = table.for_page()
    columns, rows = table.columns, [table.header, *table.rows]
    if len(columns) > MOST_COLUMNS or len(columns) * len(rows) > MOST_CELLS:
        raise CodaError(
            f"A table of {len(rows) - 1:,} rows and {len(columns):,} columns is too large for "
            "Word. Export it for Excel instead."
        )
    if not fits_upright(table):
        paper.turn(landscape=True)
    room = TEXT_HEIGHT if paper.is_turned else TEXT_WIDTH
    is_small = _least_widths(columns, TABLE_POINTS).sum() > room
    widths = _widths(columns, room, SMALL_TABLE_POINTS if is_small else TABLE_POINTS)
    paper.caption("Table", table.caption).paragraph_format.keep_with_next = True
    grid = paper.document.add_table(0, len(columns))
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Emu(int(width))
    rules = element("tblBorders", _rule("top", 8), _rule("bottom", 8))
    sides = (element(side, w=_PADDING.twips, type="dxa") for side in ("left", "right"))
    layout = grid._tbl.tblPr.find("{*}tblLayout")
    layout.addprevious(rules)
    layout.addnext(element("tblCellMar", *sides))
    # By their ids, since a look-up for each cell would take most of the time.
    kind = "Small Table" if is_small else "Table"
    styles = [
        paper.document.styles[f"{kind} Number" if column.style else f"{kind} Text"].style_id
        for column in columns
    ]
    for position, texts in enumerate(rows):
        row, is_header = grid.add_row(), position == 0
        row._tr.get_or_add_trPr().append(element("cantSplit"))
        if is_header:
            row._tr.get_or_add_trPr().append(element("tblHeader"))
        for cell, text, style in zip(row.cells, texts, styles, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style
            paragraph.add_run(_unbroken(xml_text(text)), "Strong" if is_header else None)
            if is_header or len(rows) <= _KEPT_ON_ONE_PAGE:
                paragraph.paragraph_format.keep_with_next = True
            if is_header:
                under = element("tcBorders", _rule("bottom", 4))
                cell._tc.get_or_add_tcPr().extend([under, element("vAlign", val="bottom")])
    paper.paragraph(" ".join(table.notes), "Note")


def fits_upright(table: Table) -> bool:
    return bool(_least_widths(table.for_page().columns, SMALL_TABLE_POINTS).sum() <= TEXT_WIDTH)


def _unbroken(text: str) -> str:
    return _ON_ONE_LINE.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def _rule(side: str, eighths_of_a_point: int) -> object:
    return element(side, val="single", sz=eighths_of_a_point, color="000000")


def _widths_of(letters: Sequence[int], points: int) -> Floats:
    return np.array(letters, float) * points * _LETTER + 2 * _PADDING


def _least_widths(columns: Sequence[Column], points: int) -> Floats:
    return _widths_of([_fewest_letters(column) for column in columns], points)


def _fewest_letters(column: Column) -> int:
    """Text wraps between words, and a number only before its interval."""
    between = r"\s(?=\()" if column.style else r"\s"
    pieces = [
        *_unbroken(column.header).split(" "),
        *(x for text in column.texts for x in re.split(between, text)),
    ]
    word = min(max(map(len, pieces), default=1), _LONGEST_WORD)
    line = min(max(map(len, column.texts), default=0) // _USUAL_LINES, _LONGEST_LINE)
    return max(word, line)


def _widths(columns: Sequence[Column], room: int, points: int) -> Floats:
    """Each column gets what it must have, and an equal share of the rest while it can use it."""
    least = _least_widths(columns, points)
    if least.sum() >= room:
        return least * room / least.sum()
    unwrapped = _widths_of([max(map(len, each.texts), default=0) for each in columns], points)
    wanted = np.maximum(unwrapped - least, 0) + points * _LETTER
    widths = least.copy()
    for served, position in enumerate(np.argsort(wanted)):
        widths[position] += min(wanted[position], (room - widths.sum()) / (len(columns) - served))
    return widths + (room - widths.sum()) / len(columns)
