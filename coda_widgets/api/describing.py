"""`describe`: a composition's tables and charts, with no response."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..charts.zeros import zero_pattern_plot
from ..data.given import as_table
from ..design.terms import named
from ..diagnose.centres import GroupCentres
from ..diagnose.description import Description
from ..diagnose.zeros import had_zeros, zero_pattern
from ..errors import CodaError
from ..export.printed import PrintedTable
from ..export.table_one import ALL, answer, table_one
from ..geometry.simplex import shares_of
from ..inference.centres import CentresTest
from ..interpret.summary import Summarised, Summary
from ..models.described import DescriptionSpec
from ..models.idle import refuse_idle
from ..models.sample_fits import TableFits
from ..spec import Spec
from .descriptive import Descriptive, column_name

if TYPE_CHECKING:
    from altair import TopLevelMixin as Chart

_NO_TEST = CentresTest(np.nan, np.nan, np.nan, np.nan, np.nan, "")


class SampleDescription(Descriptive, Summarised):
    """The compositions of some rows, in the groups of the column `by`. It never changes.

    With several compositions, tables cover them all, and `of("food")` speaks of one alone, as
    charts need. Charts are coloured by `by`, unless they are given another `colour`.
    """

    def __init__(self, fitter: TableFits, spec: Spec, by: Any = None) -> None:
        super().__init__(fitter, spec)
        self.by = column_name(by)
        if self.by is not None:
            self._centres()  # so that a column that cannot make groups is refused at once

    @property
    def geometric_means(self) -> pd.DataFrame:
        """Parts × groups, in the parts' own units. Without groups, the one column is "All"."""
        return self._of_each(lambda each: each._by_group(np.exp(each._mean_logs())))

    @property
    def shares(self) -> pd.DataFrame:
        """The centres: `geometric_means`, scaled so that each composition adds up to 1."""
        return self._of_each(lambda each: each._by_group(shares_of(each._mean_logs())))

    @property
    def counts(self) -> pd.Series:
        """The rows in each group; with frequencies, the cases that they stand for."""
        counts = [self.sample.observations] if self.by is None else self._centres()[0].counts
        return pd.Series(counts, self._groups(), name="n", copy=True)

    @property
    def total_variance(self) -> float:
        """The variances of the balances of any partition, added up."""
        return float(Description.of(self).covariance.trace())

    @property
    def tests(self) -> pd.DataFrame:
        """For each composition, the test that the groups have the same centre."""
        return self._by_test([(each.test or _NO_TEST)._asdict() for each in self._centres()])

    def answers(self) -> pd.DataFrame:
        """Each of `tests` as a `question`, a short `answer` and the `evidence` for it.

        The answer is "Yes", "No clear evidence", "Cannot be tested", or "Unclear" if the second
        opinion `p_robust` or another treatment of zeros disagrees.
        """
        return self._by_test([answer(each) for each in self._centres()])

    @property
    def table(self) -> PrintedTable:
        """A paper's Table 1, with the tests in its notes. `export` saves it."""
        return PrintedTable.of(table_one(self, self.by), self)

    def summary(self) -> Summary:
        """`table` and `notes` as text, which a notebook shows as a table."""
        table = self.table
        notes = dict.fromkeys([*table.notes, *map(self.names.in_message, self.notes)])
        return Summary.of("Description", [replace(table.for_page(), notes=()), *notes])

    def plot_zeros(self) -> "Chart":
        """Where the zeros were, before they were replaced or their rows dropped."""
        if not had_zeros(self):
            raise CodaError("These parts have no zeros in the rows used.")
        return zero_pattern_plot(zero_pattern(self), self.names).chart()

    def with_sbp(self, sbp: Any) -> Self:
        """The same rows with another partition of the same parts."""
        changes = {"sbp": sbp}
        if self._focus is not None and not isinstance(sbp, dict):
            changes = self.spec.for_composition(self._focus, changes)
        other = type(self)(self.fitter, self.spec.amend(**changes), self.by)
        return other._with(_focus=self._focus)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the columns that it does not use, which may name people."""
        table, used = self.fitter.table, {*self.spec.columns, self.by}
        fitter = TableFits(table[[name for name in table.columns if name in used]])
        positions = self.sample.positions
        left_out = np.setdiff1d(np.arange(len(table)), positions)
        spec = self.spec.replace(exclude=left_out, real_rows=positions)
        return type(self), (fitter, spec, self.by), {"_focus": self._focus}

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _colour(self, column: Any) -> str | None:
        return self.by if column is None else column_name(column)

    def _centres(self) -> list[GroupCentres]:
        if self.by is None:
            raise CodaError("There are no groups to compare. Name their column with by=.")
        return [GroupCentres.of(each, self.by) for each in self.each_composition()]

    def _mean_logs(self) -> Floats:
        if self.by is None:
            return Description.of(self).mean_logs[None]
        return GroupCentres.of(self, self.by).mean_logs

    def _groups(self) -> pd.Index:
        return pd.Index([ALL] if self.by is None else self._centres()[0].levels, name=self.by)

    def _by_group(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values.T, pd.Index(self.parts, name="part"), self._groups())

    def _by_test(self, rows: list[dict[str, Any]]) -> pd.DataFrame:
        names = [named(each.focus, "composition") for each in self.each_composition()]
        return pd.DataFrame(rows, pd.Index(names, name="test"))


def describe(
    data: Any,
    parts: Iterable[Any] | Mapping[str, Iterable[Any]] | None = None,
    by: Any = None,
    *,
    sbp: Any = None,
    closed: bool | Mapping[str, bool | None] | None = None,
    zeros: str | Mapping[str, str | None] | None = None,
    detection_limits: Mapping[Any, float] | None = None,
    size: Any = None,
    reads: Any = None,
    merge: Mapping[str, Sequence[Any]] | None = None,
    exclude: Iterable[int] = (),
    categorical: Iterable[Any] = (),
    cluster: Any = None,
    weights: Any = None,
    strata: Any = None,
    subpopulation: Any = None,
    frequencies: Any = None,
    confidence: float = 0.95,
    missing_codes: Mapping[Any, Iterable[float]] | None = None,
    real_rows: Iterable[int] = (),
    real_values: Mapping[Any, Iterable[float]] | None = None,
    labels: Mapping[Any, str] | None = None,
    units: Mapping[Any, str] | None = None,
) -> SampleDescription:
    """Describe compositions: their centres by group, variation, balances and charts.

    `by` is the column of the groups. A number with more than ten values is cut at its quartiles,
    unless `categorical` lists it. The other arguments are those of `fit`.

    >>> data = cw.datasets.load("abalone")
    >>> cw.describe(data, ["shucked", "viscera", "shell"], by="sex").shares
    """
    arguments = dict(locals())
    del arguments["data"], arguments["by"]
    spec, by = DescriptionSpec(**arguments), column_name(by)
    with_groups = spec.replace(covariates=by)
    table = as_table(data, with_groups.columns)
    refuse_idle(with_groups, table)
    return SampleDescription(TableFits(table), spec, by)
