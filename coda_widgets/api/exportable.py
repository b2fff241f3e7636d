"""The export methods of every kind of result. Each loads `coda_widgets.export` when called."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Self

import pandas as pd

from .pickling import reduced

PathLike = str | os.PathLike[str]


def _formats() -> Any:
    return import_module("..export.formats", __package__)


class Exportable:
    """Scripts, tables and a report. All state the rows used and left out, and the cells imputed."""

    export_kind: ClassVar[str]  # the package under `export` that knows this result

    def export(self, path: PathLike, **options: Any) -> Path:
        """Write the file that the suffix asks for. An old file is replaced only by a whole one.

        ========== ============================================== ======================
        suffix     content                                        options
        ========== ============================================== ======================
        .html      the report                                     title, rows, scheffe
        .py, .R    a script, and beside it the CSV file it reads  data
        .xlsx      the tables, a sheet each                       tables
        .md, .tex  the tables                                     tables
        .csv       one table                                      table
        .svg, .png one of the report's charts                     chart, scheffe
        ========== ============================================== ======================

        A file that holds the data is never replaced.
        The options are those of `to_html`, `to_python`, `to_markdown` and `to_csv`.
        """
        return _formats().export(self, path, **options)

    def to_html(self, title: str | None = None, rows: bool = False, scheffe: bool = False) -> str:
        """The report: one page that needs no network, and prints well.

        It holds only summaries, unless `rows` adds the rows themselves and their points in charts.
        `scheffe` says that the balances were found by exploring, and words the findings so.
        """
        return _formats().html_text(self, title, rows, scheffe)

    def to_python(self, data: PathLike | None = None) -> str:
        """A script that repeats the analysis with pandas, NumPy and statsmodels alone.

        It reads the CSV file `data`: the table, saved plainly. By default it reads the clean copy
        that `export("analysis.py")` writes beside it.
        """
        return _formats().script(self, "analysis.py", data)[0]

    def to_r(self, data: PathLike | None = None) -> str:
        """A script that repeats the analysis in R. `data` is as in `to_python`."""
        return _formats().script(self, "analysis.R", data)[0]

    def to_markdown(self, tables: str | Sequence[str] | None = None) -> str:
        """All tables, or some of "coefficients", "tests", "models", "partition", "accounting"."""
        return _formats().markdown_text(self, tables)

    def to_latex(self, tables: str | Sequence[str] | None = None) -> str:
        """The tables for LaTeX with booktabs. `tables` is as in `to_markdown`."""
        return _formats().latex_text(self, tables)

    def to_csv(self, table: str = "coefficients") -> str:
        """One of the tables of `to_markdown`, with every digit."""
        return _formats().csv_text(self, table)

    def to_statsmodels(self) -> Any:
        """The main model as a statsmodels results object, with the same standard errors.

        The matrix model gives a dict of them, one for each coordinate of the response.
        """
        return import_module("..export.compositions.handover", __package__).statsmodels_results(
            self
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self)

    def __copy__(self) -> Self:
        return self  # it never changes, and a copy made as a pickle is would lose columns

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def with_coordinates(self) -> pd.DataFrame:
        """A copy of the table, with the balances, the total and each row's `row_status` added."""
        return _formats().with_coordinates(self)
