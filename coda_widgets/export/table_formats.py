"""Tables as CSV, Markdown, LaTeX and Excel. Each ends with the notes that it is given."""

import csv
import io
import math
import re
from collections.abc import Sequence
from unicodedata import name as character_name

from ..table import Column, Table
from .escaping import markdown_text, one_line, spreadsheet_text

_FITS_A_PAGE = 30
_CHARACTERS_A_LINE = 100
_LATEX = (
    {c: f"\\{c}" for c in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "<": "$<$",
        ">": "$>$",
        "|": "$|$",
        "[": "{[}",  # after the \\ that ends a row, [ and * would be its options
        "]": "{]}",
        "*": "{*}",
        "−": "$-$",
        "√": r"$\surd$",
        "∞": r"$\infty$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "†": r"\dag{}",
    }
    | {c: f"$_{digit}$" for digit, c in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
for _letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ":
    _word = character_name(_letter).split()[-1].replace("LAMDA", "LAMBDA")
    _LATEX[_letter] = f"$\\{_word.lower() if _letter.islower() else _word.title()}$"


def as_csv(table: Table) -> str:
    """One rectangle with every digit. The caption and notes share a cell in the last column."""
    columns = table.columns
    cells = [list(map(_csv_cell, column.values)) for column in columns]
    notes = [" ".join([table.caption, *table.notes])] + [""] * (len(cells[0]) - 1)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow([*(spreadsheet_text(column.header) for column in columns), "Notes"])
    writer.writerows(zip(*cells, map(spreadsheet_text, notes), strict=True))
    return text.getvalue()


def as_markdown(table: Table) -> str:
    """A pipe table, padded so that it also reads well as it is."""
    columns = []
    for column in table.for_page().columns:
        header, *cells = map(markdown_text, [column.header, *column.texts])
        width = max(3, len(header), *map(len, cells))
        pad = str.rjust if column.style else str.ljust
        rule = pad(":", width, "-")
        columns.append([pad(cell, width) for cell in (header, rule, *cells)])
    rows = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    notes = [f"Note. {markdown_text(' '.join(table.notes))}"] if table.notes else []
    return "\n\n".join([f"**{markdown_text(table.caption)}**", rows, *notes]) + "\n"


def as_latex(table: Table) -> str:
    """A booktabs table; a longtable if it may not fit a page."""
    table = table.for_page()
    columns, rows = table.columns, table.rows
    texts = sum(column.style is None for column in columns)
    width = min(0.9 - 0.09 * (len(columns) - texts), 0.8) / max(texts, 1)
    layout = "".join("r" if column.style else "l" for column in columns)
    cells = [_latex_cells(column, width) for column in columns]
    header = " & ".join(_latex_header(c.header, "r" if c.style else "l") for c in columns)
    head = ["\\toprule", rf"{header} \\", "\\midrule"]
    body = [" & ".join(row) + r" \\" for row in zip(*cells, strict=True)]
    caption, notes = rf"\caption{{{_latex(table.caption)}}}", _latex(" ".join(table.notes))
    compact = r"\footnotesize\setlength{\tabcolsep}{3pt}"
    if len(rows) > _FITS_A_PAGE:
        lines = [r"% Needs \usepackage{booktabs,longtable}", rf"{{{compact}"]
        lines += [rf"\begin{{longtable}}{{{layout}}}", rf"{caption} \\", *head, r"\endfirsthead"]
        lines += [*head, r"\endhead", *body, r"\bottomrule", r"\end{longtable}"]
        lines += [rf"\noindent {notes}\par}}"]
    else:
        lines = [r"% Needs \usepackage{booktabs}", r"\begin{table}[htbp]", caption]
        lines += [rf"\smallskip\centering{compact}", rf"\begin{{tabular}}{{{layout}}}"]
        lines += [*head, *body, r"\bottomrule", r"\end{tabular}"]
        lines += [rf"\par\smallskip\parbox{{\linewidth}}{{{notes}}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def as_excel(tables: Sequence[Table]) -> bytes:
    """A sheet for each table. Numbers keep every digit, and text is never a formula."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        prose = book.add_format({"text_wrap": True, "valign": "top"})
        bold = {"bold": True, "text_wrap": True}
        for table in tables:
            sheet, columns = book.add_worksheet(table.name.title() or None), table.columns
            widths = [min(max(12, *map(len, column.texts)), 48) + 2 for column in columns]
            for j, (column, width) in enumerate(zip(columns, widths, strict=True)):
                side = "right" if column.style else "left"
                heading = book.add_format(bold | {"top": 1, "bottom": 1, "align": side})
                style = column.style and book.add_format({"num_format": column.style.spreadsheet})
                sheet.set_column(j, j, width)
                sheet.write_string(1, j, column.header, heading)
                for i, (value, text) in enumerate(zip(column.values, column.texts, strict=True), 2):
                    if style and not isinstance(value, str) and math.isfinite(value):
                        sheet.write_number(i, j, value, style)
                    elif text:
                        sheet.write_string(i, j, text, prose)
            paragraphs = {0: table.caption} | dict(enumerate(table.notes, len(table.rows) + 3))
            for i, text in paragraphs.items():
                look = prose if i else book.add_format(bold)
                sheet.merge_range(i, 0, i, max(len(columns) - 1, 1), "", look)
                sheet.write_string(i, 0, text, look)
                sheet.set_row(i, 15 * math.ceil(len(text) / sum(widths) + 0.1))
            sheet.freeze_panes(2, 0)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
    return file.getvalue()


def _csv_cell(value: float | str) -> float | str:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return "" if math.isnan(value) else value


def _latex(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", "".join(_LATEX.get(c, c) for c in one_line(text)))


def _latex_cells(column: Column, width: float) -> list[str]:
    """Long text wraps, in a way that needs no package."""
    if column.style or max(map(len, column.texts)) <= 12:
        return list(map(_latex, column.texts))

    def breakable(word: str) -> str:
        fits = len(word) <= width * _CHARACTERS_A_LINE
        pieces = [word] if fits else re.split(r"(?<=[_/.>])(?=.)", word)
        return r"\allowbreak{}".join(map(_latex, pieces))

    cells = (" ".join(map(breakable, one_line(text).split())) for text in column.texts)
    return [rf"\parbox[t]{{{width:.2f}\linewidth}}{{\raggedright {cell}\strut}}" for cell in cells]


def _latex_header(header: str, side: str) -> str:
    """On two lines if it is long, so that its column stays narrow."""
    lines = header.replace(" / ", "/\n") if "/" in header else header.replace(" ", "\n", 1)
    if len(header) < 9 or "\n" not in lines:
        return _latex(header)
    return rf"\shortstack[{side}]{{" + r"\\".join(map(_latex, lines.split("\n"))) + "}"
