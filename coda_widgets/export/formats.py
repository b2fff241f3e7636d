"""Every export of a result, as text or as files."""

import io
import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from ..data.given import as_table
from ..data.reading import read_upload
from ..errors import CodaError
from ..models.regression import Regression
from ..standard import column_names
from ..table import Table
from ..text import did_you_mean, listing
from .analysis import Analysis, contents_of
from .document import Options, Report
from .escaping import spreadsheet_text
from .files import PathLike, holds_data_error, require_replaceable, write_whole
from .preparation import dropped_rows, row_status
from .rendering import render_code
from .report import chart_image, report_html, report_of
from .script_data import ScriptData
from .table_formats import as_csv, as_excel, as_latex, as_markdown

Files = dict[str, bytes]  # by name
Names = str | Sequence[str] | None
Also = Table | Sequence[Table]


def script(result: Analysis, name: str, data: PathLike | None = None) -> tuple[str, ScriptData]:
    """The script to be called `name`, in the language of its suffix, and the file that it reads."""
    contents, language = contents_of(result), "py" if name.lower().endswith(".py") else "R"
    path = f"{name}.csv" if data is None else os.path.expanduser(data)
    file = ScriptData(contents.columns_used(), path, own=data is not None)
    text = render_code(
        f"{contents.script_template}.{language}",
        result=result.whole() if isinstance(result, Regression) else result,
        title=contents.title,
        data=file,
        dropped=dropped_rows(result.accounting),
        **contents.script_context(file),
    )
    return text, file


def chosen_tables(result: Analysis, names: Names) -> list[Table]:
    """Some tables by name, or all. Each states the accounting, since it may be copied alone."""
    tables = {table.name: table for table in contents_of(result).tables()}
    wanted = list(dict.fromkeys(column_names(names))) or list(tables)
    for name in wanted:
        if name not in tables:
            raise CodaError(
                f"There is no table '{name}'.{did_you_mean(name, tables)} "
                f"Choose {listing(tables, last='or')}."
            )
    cautions = [f"Caution: {caution.text}" for caution in result.cautions]

    def annotated(table: Table) -> Table:
        doubts = cautions if table.name in ("coefficients", "groups", "scopes", "tests") else []
        return replace(table, notes=[str(result.accounting), *doubts, *table.notes])

    return result.names.in_messages([annotated(tables[name]) for name in wanted])


def csv_text(result: Analysis, table: str = "coefficients") -> str:
    """One table."""
    return as_csv(chosen_tables(result, str(table))[0])


def markdown_text(result: Analysis, tables: Names = None) -> str:
    """Some tables, or all."""
    return "\n".join(map(as_markdown, chosen_tables(result, tables)))


def latex_text(result: Analysis, tables: Names = None) -> str:
    """Some tables, or all."""
    return "\n".join(map(as_latex, chosen_tables(result, tables)))


def _report(result: Analysis, scheffe: bool, options: Options) -> Report:
    return report_of(result, contents_of(result, scheffe), options)


def _tables_in(also: Also) -> list[Table]:
    tables = list(also) if isinstance(also, list | tuple) else [also]
    if not all(isinstance(table, Table) for table in tables):
        raise CodaError(
            "also= takes the tables that cw.side_by_side, result.substitution_table and "
            "result.optimum().table give: one, or a list of them."
        )
    return cast(list[Table], tables)


def html_text(
    result: Analysis, title: str | None = None, rows: bool = False, scheffe: bool = False
) -> str:
    """The report."""
    return report_html(_report(result, scheffe, Options(title, rows)))


def with_coordinates(result: Analysis) -> pd.DataFrame:
    """See `Result.with_coordinates`."""
    table, status = result.fitter.table, row_status(result.accounting)
    coordinates = contents_of(result).coordinates()
    values = np.full((len(table), coordinates.shape[1]), np.nan)
    values[status == "used"] = coordinates
    added = [*zip(coordinates, values.T, strict=True), ("row_status", status)]
    columns = {_free_name(str(name), table): column for name, column in added}
    return pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)


def coordinates_csv(result: Analysis) -> bytes:
    """`with_coordinates` as a file in which no text is a formula."""
    table = with_coordinates(result)
    if not isinstance(table.index, pd.RangeIndex):
        table = table.reset_index(allow_duplicates=True)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind not in "fiubmM":
            table.isetitem(position, table.iloc[:, position].astype(object).map(_inert).to_numpy())
    return table.rename(columns=_inert).to_csv(index=False).encode("utf-8-sig")


def _inert(cell: Any) -> Any:
    return spreadsheet_text(cell) if isinstance(cell, str) else cell


def _free_name(name: str, table: pd.DataFrame) -> str:
    while name in table.columns:
        name += " (new)"
    return name


def _script_files(result: Analysis, name: str, data: PathLike | None = None) -> Files:
    text, file = script(result, name, data)
    return ({file.path: file.content()} if data is None else {}) | {name: text.encode()}


def _csv_files(result: Analysis, name: str, table: str = "coefficients") -> Files:
    return {name: csv_text(result, table).encode("utf-8-sig")}  # the mark tells Excel it is UTF-8


def _excel_files(result: Analysis, name: str, tables: Names = None) -> Files:
    return {name: as_excel(chosen_tables(result, tables))}


def _report_files(
    result: Analysis,
    name: str,
    title: str | None = None,
    rows: bool = False,
    scheffe: bool = False,
    also: Also = (),
    amounts: Any = None,
    parts: Any = None,
) -> Files:
    if not isinstance(result, Regression) and not (amounts is None and parts is None):
        raise CodaError("This report has no substitutions. Leave out amounts= and parts=.")
    report = _report(result, scheffe, Options(title, rows, _tables_in(also), amounts, parts))
    if name.lower().endswith(".html"):
        return {name: report_html(report).encode()}
    from .word.writing import report_docx

    return {name: report_docx(report)}


def _image_files(
    result: Analysis, name: str, chart: str = "coefficients", scheffe: bool = False
) -> Files:
    png = name.lower().endswith(".png")
    return {name: chart_image(result, contents_of(result, scheffe), chart, png)}


_WRITERS: dict[str, Callable[..., Files]] = {
    ".html": _report_files,
    ".docx": _report_files,
    ".py": _script_files,
    ".r": _script_files,
    ".csv": _csv_files,
    ".xlsx": _excel_files,
    ".md": lambda result, name, tables=None: {name: markdown_text(result, tables).encode()},
    ".tex": lambda result, name, tables=None: {name: latex_text(result, tables).encode()},
    ".svg": _image_files,
    ".png": _image_files,
}


def files(result: Analysis, name: str, **options: Any) -> Files:
    """The export that a file's name asks for, after any file that it needs."""
    suffix = Path(name).suffix.lower()
    if suffix not in _WRITERS:
        suffixes = listing([".R" if s == ".r" else s for s in _WRITERS], most=12, last="or")
        raise CodaError(f"Cannot export to '{name}'. End its name with {suffixes}.")
    known = list(signature(_WRITERS[suffix]).parameters)[2:]
    if unknown := [option for option in options if option not in known]:
        takes = listing(known) or "none"
        raise CodaError(f"A {suffix} export has no option {listing(unknown)}. It takes {takes}.")
    return _WRITERS[suffix](result, name, **options)


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """Several files as one."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as writer:
        for name, content in contents.items():
            writer.writestr(name, content)
    return archive.getvalue()


def export(result: Analysis, path: PathLike, **options: Any) -> Path:
    """See `Result.export`."""
    if not isinstance(path, str | os.PathLike):
        raise CodaError(
            f"export takes a path, whose ending says what to write, not {type(path).__name__}. For "
            "text in memory use to_html, to_csv, to_markdown, to_latex, to_python or to_r."
        )
    target = Path(path).expanduser()
    contents = files(result, target.name, **options)
    for name in contents:
        require_replaceable(target.with_name(name))
    if _is_table_of(result, target):
        raise holds_data_error(target)
    for name, content in contents.items():
        write_whole(target.with_name(name), content)
    return target


def _is_table_of(result: Analysis, file: Path) -> bool:
    """Whether a file has the analysis's columns, as one does that pandas or Polars read."""
    if file.suffix.lower() not in (".csv", ".xlsx") or not os.path.isfile(file):
        return False
    columns = result.spec.columns
    try:
        table = as_table(read_upload(file.name, file.read_bytes()), columns)
    except (CodaError, OSError):
        return False
    return 2 * sum(name in table.columns for name in columns) > len(columns)
