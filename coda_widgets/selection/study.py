"""A table and a specification, read and checked as a fit would, as a problem for the search."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, Mask
from ..data.accounting import RowFilter
from ..data.exclusions import without_excluded_text
from ..data.limits import FEWEST_ROWS_TO_SELECT, MAX_PARTS_TO_SELECT
from ..data.parts import read_parts
from ..data.reads import other_reads_of_new_rows, sum_of_reads
from ..data.sample import Sample, make_sample
from ..data.zeros.advice import zeros_error
from ..data.zeros.replacement import AbsentPartsError
from ..design.design import make_design
from ..design.inputs import Inputs
from ..design.terms import coordinates
from ..errors import CodaError
from ..models.sample_fits import SampleFits
from ..spec import Spec
from ..text import counted
from .families import loss_for
from .preparation import Amounts, Preparation
from .validation import Columns

_NO_BEARING = (
    *("sbp", "by", "curved", "random", "within", "estimator"),
    *("cov_type", "explored", "confidence", "inference", "labels", "units"),
)
_FEWEST_FOLDS = 5
_MOST_CELLS = 100_000_000  # the search holds about six copies


class Study:
    """The search among the parts of the composition `name`. Any others stay in every model."""

    def __init__(
        self, table: pd.DataFrame, spec: Spec, name: str = "", prevalence: float | None = None
    ) -> None:
        _require_size(len(table), len(spec.compositions[name].parts))
        self.name, self._prevalence = name, prevalence
        self.tried = spec.compositions[name].parts
        self.sample, self.spec = _sample_without_absent_parts(table, searched(spec))
        self.composition = self.sample.compositions[name]
        self.family, self.response, self.loss = loss_for(self.sample, self.spec)
        totals = SampleFits(table, self.sample).totals(self.spec)
        self.total = totals.pop(name)

        others = {other: self.sample.compositions[other] for other in totals}
        self._rest = replace(self.sample, compositions=others)
        self._terms = make_design(self._rest, self.spec, totals).terms[1:]
        self._adjusted_for = self._adjusting(Inputs.of(self._rest), len(self.sample))
        self._require_enough_rows()

        rows, own = RowFilter(table), self.composition.recipe.spec
        rows.leave_out(~np.isin(np.arange(len(table)), self.sample.positions), "not used")
        parts = read_parts(without_excluded_text(table, own), own, most_parts=MAX_PARTS_TO_SELECT)
        other_reads = sum_of_reads(table, self.composition.recipe.other_reads, rows)
        self._amounts = Amounts.of(parts, rows, other_reads)
        self.preparation = self._learn(np.ones(len(self.sample), bool))

    @cached_property
    def units(self) -> Ints:
        clusters = self.sample.clusters
        return np.arange(len(self.sample)) if clusters is None else clusters

    def columns(self, rows: Mask) -> Columns:
        """Of every row, by what `rows` teach."""
        if not self.composition.imputed_rows:  # there is nothing to learn
            return self._as_recorded
        return self._columns(self._learn(rows), self._amounts, self._adjusted_for)

    def columns_of(self, table: pd.DataFrame) -> Columns:
        """Of new, `recoded` rows, by what all rows teach. A missing value gives NaN."""
        own = self.composition.recipe.spec
        parts, rows = read_parts(table, own, most_parts=MAX_PARTS_TO_SELECT), RowFilter(table)
        others = other_reads_of_new_rows(table, self.composition.recipe.other_reads, parts, rows)
        amounts = Amounts.of(parts, rows, others)
        if own.zeros is None and (amounts.values == 0).any():
            raise zeros_error(amounts.values, amounts.names, own, new=True)
        inputs = Inputs.of_new_rows(self._rest, table)
        return self._columns(self.preparation, amounts, self._adjusting(inputs, len(table)))

    def rows_without(self, parts: Collection[str]) -> int:
        """The number of rows in which all of these parts are zero."""
        among = np.array([part in parts for part in self.composition.parts])
        return int(np.count_nonzero(~self._amounts.values[:, among].any(axis=1)))

    @property
    def notes(self) -> list[str]:
        notes = [*self.response.notes, *self.sample.notes]
        if absent := len(self.tried) - len(self.composition.parts):
            notes.append(f"Left out for being zero in every row: {counted(absent, 'part')}.")
        if rare := len(self.composition.parts) - len(self.preparation.parts):
            notes.append(f"Summed into one and not offered, being rare: {counted(rare, 'part')}.")
        return notes

    @cached_property
    def _as_recorded(self) -> Columns:
        return self._columns(self.preparation, self._amounts, self._adjusted_for)

    def _learn(self, rows: Mask) -> Preparation:
        return Preparation.learn(self._amounts, rows, self.composition, self._prevalence)

    def _columns(self, preparation: Preparation, amounts: Amounts, fixed: Floats) -> Columns:
        logs = preparation.logs(amounts)
        if self.total.kind != "none":
            fixed = np.column_stack([fixed, self.total.values(logs, preparation.columns)])
        return Columns(logs[:, : np.count_nonzero(preparation.common)], fixed)

    def _adjusting(self, inputs: Inputs, rows: int) -> Floats:
        return np.hstack([np.empty((rows, 0)), *(coordinates(x, inputs) for x in self._terms)])

    def _require_enough_rows(self) -> None:
        sample, spec = self.sample, self.spec
        fewest = FEWEST_ROWS_TO_SELECT + 2 * self._adjusted_for.shape[1]
        if len(sample) < fewest:
            left_out = sample.accounting.reasons
            raise CodaError(
                f"Too few rows: to choose parts on some and test them on others takes at least "
                f"{fewest}, but there are {len(sample)}"
                f"{f' (left out: {left_out})' if left_out else ''}. Add rows"
                f"{', or use fewer covariates' if self._terms else ''}."
            )
        unit = "row" if sample.clusters is None else "cluster"
        kinds = {f"in '{spec.cluster}'": np.ones(len(sample), bool)} if spec.cluster else {}
        for kind, rows in (kinds | self.loss.needs()).items():
            if (count := len(np.unique(self.units[rows]))) < _FEWEST_FOLDS:
                raise CodaError(
                    f"The search needs at least {_FEWEST_FOLDS} {unit}s {kind}, but there "
                    f"{'is' if count == 1 else 'are'} {count}. Add rows."
                )


def searched(spec: Spec) -> Spec:
    """What of an analysis bears on a search: main effects, with any groups kept whole."""
    changes = {"covariates": spec.all_covariates, "cluster": spec.cluster or spec.random}
    return spec.replace(**changes, **{name: getattr(Spec, name) for name in _NO_BEARING})


def _require_size(rows: int, parts: int) -> None:
    if parts <= MAX_PARTS_TO_SELECT and rows * parts > _MOST_CELLS:
        raise CodaError(
            f"{rows:,} rows of {parts:,} parts are more than the {_MOST_CELLS:,} cells that can be "
            "searched. Sample the rows, or leave out the rare parts."
        )


def _sample_without_absent_parts(table: pd.DataFrame, spec: Spec) -> tuple[Sample, Spec]:
    """A part that no row has cannot be chosen, so it is no reason to stop."""
    try:
        return make_sample(table, spec, MAX_PARTS_TO_SELECT), spec
    except AbsentPartsError as error:
        return _sample_without_absent_parts(table, spec.replace(**error.remedies[0].changes))
