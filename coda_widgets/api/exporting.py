"""The exports that every kind of result has."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from ..export.files import PathLike

if TYPE_CHECKING:
    from ..export.analysis import Analysis


class Exportable:
    """Each export states the rows used and left out, and loads its code only when called."""

    def export(self, path: PathLike, **options: Any) -> Path:
        """Write the file that the suffix asks for. An old file is replaced only by a whole one.

        ========== ============================================== ======================
        suffix     content                                        options
        ========== ============================================== ======================
        .html      the report                                     title, rows, scheffe,
        .docx      the report, for Word                           also, amounts, parts
        .py, .R    a script, and beside it the CSV file it reads  data
        .xlsx      the tables, a sheet each                       tables
        .md, .tex  the tables                                     tables
        .csv       one table                                      table
        .svg, .png one of the report's charts                     chart, scheffe
        ========== ============================================== ======================

        A file that holds the data is never replaced. `also` adds printed tables to the report,
        and `amounts` and `parts` are those of its substitutions.
        The options are those of `to_html`, `to_python`, `to_markdown` and `to_csv`.
        """
        from ..export import formats

        return formats.export(self._analysis, path, **options)

    def to_html(self, title: str | None = None, rows: bool = False, scheffe: bool = False) -> str:
        """The report: one page that needs no network, and prints well.

        It holds only summaries, unless `rows` adds the rows themselves and their points in charts.
        `scheffe` says that the balances were found by exploring, and words the findings so.
        """
        from ..export import formats

        return formats.html_text(self._analysis, title, rows, scheffe)

    def to_python(self, data: PathLike | None = None) -> str:
        """A script that repeats the analysis with pandas, NumPy and statsmodels alone.

        It reads the CSV file `data`: the table, saved plainly. By default it reads the clean copy
        that `export("analysis.py")` writes beside it.
        """
        from ..export import formats

        return formats.script(self._analysis, "analysis.py", data)[0]

    def to_r(self, data: PathLike | None = None) -> str:
        """A script that repeats the analysis in R. `data` is as in `to_python`."""
        from ..export import formats

        return formats.script(self._analysis, "analysis.R", data)[0]

    def to_markdown(self, tables: str | Sequence[str] | None = None) -> str:
        """All tables, or some of "coefficients", "tests", "models", "partition", "accounting".

        With a moderator there is also "groups", and with `within=True` "scopes".
        """
        from ..export import formats

        return formats.markdown_text(self._analysis, tables)

    def to_latex(self, tables: str | Sequence[str] | None = None) -> str:
        """The tables for LaTeX with booktabs. `tables` is as in `to_markdown`."""
        from ..export import formats

        return formats.latex_text(self._analysis, tables)

    def to_csv(self, table: str = "coefficients") -> str:
        """One of the tables of `to_markdown`, with every digit."""
        from ..export import formats

        return formats.csv_text(self._analysis, table)

    def with_coordinates(self) -> pd.DataFrame:
        """A copy of the table, with the balances, the total and each row's `row_status` added."""
        from ..export import formats

        return formats.with_coordinates(self._analysis)

    @property
    def _analysis(self) -> "Analysis":
        return cast("Analysis", self)
