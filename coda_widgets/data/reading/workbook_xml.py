"""Two facts about a workbook that calamine does not report."""

import re
import zipfile
from typing import IO
from xml.etree import ElementTree

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# A formula that gives the empty text has a result, of the type "str".
_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(<v ?/>|<v></v>)?</c>')


def has_uncalculated_formulas(stream: IO[bytes]) -> bool:
    """Whether an Excel file has a formula without its result, as programs write them."""
    if not zipfile.is_zipfile(stream):
        return False
    archive = zipfile.ZipFile(stream)
    sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    return any(_NO_RESULT.search(archive.read(name)) for name in sheets)


def spanned_cells(stream: IO[bytes], sheet: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The top and the bottom of each cell of an OpenDocument sheet that spans several rows."""
    content = zipfile.ZipFile(stream).read("content.xml")
    if b"number-rows-spanned" not in content:
        return []
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table")
    table = next(table for table in tables if table.get(f"{_TABLE}name") == sheet)
    found, top = [], 0
    for row in table.iter(f"{_TABLE}table-row"):
        left = 0
        for cell in row:
            if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                found.append(((top, left), (top + height - 1, left)))
            left += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        top += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return found
