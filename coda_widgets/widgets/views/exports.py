"""The Export menu of both explorers. Files are made in the kernel, and saved by the browser."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context

if TYPE_CHECKING:
    from ...export.analysis import Analysis


def export_menu(
    ui: Context, choices: Sequence[Block] = (), options: Callable[[], dict[str, Any]] = dict
) -> Blocks:
    """`choices` are further controls of the report, and `options` what it takes from them."""
    result = ui.app.result  # never ui.result, which may be out of date
    if result is None:
        text = "Until a model is fitted, save a table or chart with the arrow beside it."
        return [blocks.text(text, "muted")]
    rows = ui.option("rows", False)
    return [
        *report_downloads(result, "report", lambda: {"rows": rows.value, **options()}),
        *choices,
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
            partial(_coordinates, result),
            "Every row, with its balances and total",
        ),
        blocks.text("To copy or save one table or chart, use the arrow beside it.", "muted"),
    ]


def report_downloads(
    result: "Analysis", stem: str, options: Callable[[], dict[str, Any]] = dict
) -> list[Block]:
    """The report as a page and for Word. Its `options` are made on the click."""

    def report(name: str) -> bytes:
        return _content(result, name, **options())

    kinds = [
        ("Report", f"{stem}.html", "One page to read, send or print"),
        ("Word", f"{stem}.docx", "The same, with tables that you can edit"),
    ]
    return [
        blocks.download(label, name, partial(report, name), hint) for label, name, hint in kinds
    ]


# The exports are slow to import, so each of these loads them only when its button is pressed.


def _coordinates(result: "Analysis") -> bytes:
    from ...export.formats import coordinates_csv

    return coordinates_csv(result)


def _content(result: "Analysis", name: str, **options: Any) -> bytes:
    from ...export.formats import files

    return files(result, name, **options)[name]


def _file(result: "Analysis", label: str, name: str) -> Block:
    return blocks.download(label, name, partial(_content, result, name))


def _script(result: "Analysis", language: str, name: str) -> Block:
    def archive() -> bytes:
        from ...export.formats import files, zipped

        return zipped(files(result, name))

    return blocks.download(language, f"analysis-{language}.zip", archive)
