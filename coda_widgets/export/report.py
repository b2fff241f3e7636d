"""The report: what it holds, and as one HTML file that needs no network."""

import platform
from datetime import date
from importlib import metadata, resources

import pandas as pd

from ..data.row_names import row_names
from ..errors import CodaError
from ..table import ESTIMATE, Column, Style, Table
from ..text import did_you_mean, listing
from ..version import __version__
from .analysis import Analysis
from .citations import cited
from .contents import Contents
from .document import Options, Report, Section
from .images import image_of, specification
from .notes import without_rows
from .preparation import row_status
from .rendering import render

MOST_LISTED_ROWS = 2_000

_LIBRARIES = ("numpy", "pandas", "scipy", "altair")
_CELL = Style("{:.6g}".format, ESTIMATE.spreadsheet)


def report_of(result: Analysis, contents: Contents, options: Options) -> Report:
    """See `Result.to_html`."""
    title, rows = options.title, options.rows
    tables = {table.name: table for table in contents.tables()}
    document = contents.document(tables, options)
    accounting = str(result.accounting)
    notes = [note for note in result.notes if note != accounting]
    cautions = [caution.text for caution in result.cautions]
    if not rows:
        notes, cautions = ([without_rows(text) for text in each] for each in (notes, cautions))
    methods = " ".join(document.methods)
    sections = [Section("Data", [tables["accounting"], *notes]), *document.sections]
    if options.also:
        sections.append(Section("Further tables", options.also))
    report = Report(
        title=str(title or document.question),
        question=document.question if title else None,
        subtitle=f"{contents.title}.",
        accounting=accounting,
        cautions=cautions,
        answers=document.answers,
        sections=sections,
        methods=f"{methods} The analysis was made with coda_widgets {__version__}.",
        references=cited(methods),
        appendix=_listing(result, contents) if rows else None,
        colophon=_colophon(rows),
    )
    return result.names.in_messages(report)


def _colophon(has_rows: bool) -> str:
    versions = [f"Python {platform.python_version()}"]
    versions += [f"{name} {metadata.version(name)}" for name in _LIBRARIES]
    holds = "individual rows of the data" if has_rows else "summaries only, and no individual rows"
    return (
        f"Written on {date.today().isoformat()} by coda_widgets {__version__}, with "
        f"{', '.join(versions)}. This file holds {holds}."
    )


def report_html(report: Report) -> str:
    static = resources.files("coda_widgets") / "widgets" / "static"
    return render(
        "report.html",
        **vars(report),
        specification=specification,
        vega=(static / "vega.js").read_text("utf-8"),
        notices=(static / "THIRD_PARTY_NOTICES.txt").read_text("utf-8"),
    )


def chart_image(result: Analysis, contents: Contents, name: str, png: bool) -> bytes:
    """One of the report's charts, with the accounting under it."""
    figures = contents.charts()
    if name not in figures:
        raise CodaError(
            f"There is no chart '{name}'.{did_you_mean(name, figures)} "
            f"Choose {listing(figures, most=12, last='or')}."
        )
    return image_of(figures[name](), [result.names.in_message(str(result.accounting))], png)


def _listing(result: Analysis, contents: Contents) -> Table:
    """The first rows of the columns that the analysis read."""
    table, status = result.fitter.table, row_status(result.accounting)
    shown = slice(MOST_LISTED_ROWS)
    columns = [Column("Row", row_names(table)[shown].tolist())]
    for name, values in contents.columns_used().items():
        title = result.names.titled(name)
        if isinstance(values, pd.Categorical):
            columns.append(Column(title, ["" if pd.isna(v) else str(v) for v in values[shown]]))
        else:
            columns.append(Column(title, values[shown].tolist(), _CELL))
    if result.accounting.omissions:
        columns.append(Column("Status", list(status[shown])))
    which = f"The first {MOST_LISTED_ROWS:,}" if len(table) > MOST_LISTED_ROWS else "All"
    return Table(f"{which} rows of the table, before any zero was replaced.", columns, name="rows")
