"""One HTML file that needs no network, and its charts one at a time."""

import json
import platform
import re
from datetime import date
from importlib import metadata, resources
from textwrap import fill
from typing import Any

import pandas as pd

from ..charts.plot import Plot
from ..data.row_names import row_names
from ..errors import CodaError
from ..table import ESTIMATE, Column, Style, Table
from ..text import did_you_mean, listing
from .analysis import Analysis
from .citations import cited
from .contents import Contents
from .document import Options, Section
from .preparation import row_status
from .rendering import render

MOST_LISTED_ROWS = 2_000

_LIBRARIES = ("numpy", "pandas", "scipy", "altair")
_NAMES_ROWS = re.compile(r"\b(in|without) rows? (?!used).*", re.DOTALL)
_CELL = Style("{:.6g}".format, ESTIMATE.spreadsheet)


def report_html(result: Analysis, contents: Contents, options: Options) -> str:
    """See `Result.to_html`."""
    title, rows = options.title, options.rows
    tables = {table.name: table for table in contents.tables()}
    document = contents.document(tables, options)
    answers = document.answers
    accounting = str(result.accounting)
    notes = [note for note in result.notes if note != accounting]
    cautions = [caution.text for caution in result.cautions]
    if not rows:
        notes, cautions = ([_without_rows(text) for text in each] for each in (notes, cautions))
    methods = " ".join(document.methods)
    static = resources.files("coda_widgets") / "widgets" / "static"
    return render(
        "report.html",
        title=title or document.question,
        subtitle=f"{contents.title}.",
        question=document.question if title else None,
        accounting=accounting,
        cautions=cautions,
        answers=answers,
        sections=[Section("Data", [tables["accounting"], *notes]), *document.sections],
        methods=methods,
        references=cited(methods),
        appendix=_listing(result, contents) if rows else None,
        today=date.today().isoformat(),
        versions={"Python": platform.python_version()}
        | {name: metadata.version(name) for name in _LIBRARIES},
        specification=specification,
        vega=(static / "vega.js").read_text("utf-8"),
        notices=(static / "THIRD_PARTY_NOTICES.txt").read_text("utf-8"),
    )


def specification(plot: Plot, width: int = 720) -> dict[str, Any]:
    """A chart as Vega-Lite, with its data. Unless it has a width of its own, it gets this one."""
    spec = plot.chart().to_dict(validate=False, context={"pre_transform": False})
    if ("mark" in spec or "layer" in spec) and "width" not in json.loads(plot.template.json):
        spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    return spec


def chart_image(result: Analysis, contents: Contents, name: str, png: bool) -> bytes:
    """One of the report's charts, with the accounting under it."""
    try:
        import vl_convert
    except ImportError as error:
        raise CodaError(
            "Saving a chart from Python needs one more package: pip install vl-convert-python. "
            "In the explorer, each chart has a button that saves it."
        ) from error
    figures = contents.charts()
    if name not in figures:
        raise CodaError(
            f"There is no chart '{name}'.{did_you_mean(name, figures)} "
            f"Choose {listing(figures, most=12, last='or')}."
        )
    spec = specification(figures[name]())
    footnote = {"orient": "bottom", "fontWeight": "normal", "fontSize": 10, "offset": 10}
    spec["title"] = {"text": fill(str(result.accounting), 120).splitlines(), **footnote}
    text = json.dumps(spec)
    if png:
        return vl_convert.vegalite_to_png(text, scale=3, allowed_base_urls=[])
    return vl_convert.vegalite_to_svg(text, allowed_base_urls=[]).encode()


def _without_rows(text: str) -> str:
    """A note up to where it starts to name rows, whose labels may identify people."""
    return _NAMES_ROWS.sub(r"\1 some rows.", text)


def _listing(result: Analysis, contents: Contents) -> Table:
    """The first rows of the columns that the analysis read."""
    table, status = result.fitter.table, row_status(result.accounting)
    shown = slice(MOST_LISTED_ROWS)
    columns = [Column("Row", row_names(table)[shown].tolist())]
    for name, values in contents.columns_used().items():
        if isinstance(values, pd.Categorical):
            columns.append(Column(name, ["" if pd.isna(v) else str(v) for v in values[shown]]))
        else:
            columns.append(Column(name, values[shown].tolist(), _CELL))
    if result.accounting.omissions:
        columns.append(Column("Status", list(status[shown])))
    which = f"The first {MOST_LISTED_ROWS:,}" if len(table) > MOST_LISTED_ROWS else "All"
    return Table(f"{which} rows of the table, before any zero was replaced.", columns, name="rows")
