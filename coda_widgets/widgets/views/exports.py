"""The Export menu of both explorers. Files are made in the kernel, and saved by the browser."""

from functools import partial
from typing import Any

from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context


def export_menu(ui: Context) -> Blocks:
    result = ui.app.result  # never ui.result, which may be out of date
    if result is None:
        return [blocks.text("There is nothing to export until a model is fitted.", "muted")]
    rows = ui.option("rows", False)
    report = partial(result.to_html, rows=rows.value)
    return [
        blocks.download("Report", "report.html", report, "One page to read, send or print"),
        blocks.toggle("Put individual rows in the report", rows),
        blocks.heading("Tables"),
        blocks.row(
            _file(result, "Excel", "tables.xlsx"),
            _file(result, "CSV", "coefficients.csv"),
            _file(result, "Markdown", "tables.md"),
            _file(result, "LaTeX", "tables.tex"),
        ),
        blocks.heading("Scripts, with the data that they read"),
        blocks.row(_script(result, "Python", "analysis.py"), _script(result, "R", "analysis.R")),
        blocks.heading("Data"),
        blocks.download(
            "Table with coordinates",
            "coordinates.csv",
            lambda: _formats().coordinates_csv(result),
            "Every row, with its balances and total",
        ),
        blocks.text("To save a chart as SVG or PNG, use the arrow above it.", "muted"),
    ]


def _formats() -> Any:
    from ...export import formats  # not needed until something is exported

    return formats


def _file(result: Any, label: str, name: str) -> Block:
    return blocks.download(label, name, lambda: _formats().files(result, name)[name])


def _script(result: Any, language: str, name: str) -> Block:
    def archive() -> bytes:
        return _formats().zipped(_formats().files(result, name))

    return blocks.download(language, f"analysis-{language}.zip", archive)
