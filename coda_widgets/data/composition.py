"""The parts of a composition, checked, without zeros, and logged.

The order matters: whether rows are closed is read from the amounts as recorded, then zeros are
replaced, and only then are shares multiplied by a size.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import Caution
from ..spec import CompositionSpec
from ..text import counted, number
from .accounting import RowFilter
from .closed import Closure, NearClosure, find_closure, find_near_closure
from .exclusions import position_mask, without_excluded_text
from .frames import READING_NOTES
from .parts import Parts, given_limits, read_parts
from .reads import are_read_counts, other_reads, other_reads_of_new_rows, sum_of_reads, taxa_among
from .recoding import recoded
from .sizes import log_sizes, whole_of
from .suspects.limits import require_possible_limits
from .suspects.questions import leave_out_summaries
from .suspects.total_column import check_total_column
from .zeros.advice import earlier_replacement, replacement_advice, zeros_error
from .zeros.replacement import COUNT_METHODS, Replacement, require_method, zero_cells

DROPPED_FOR_ZEROS = "with a zero part"
_READS = (
    "the parts look like counts of sequencing reads, whose sum tells how deeply a sample was read "
    "and not how much it held. A measured load, as the size, gives them a total"
)


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a table's columns became log parts, so that new rows can be treated alike."""

    spec: CompositionSpec
    replacement: Replacement | None = None
    whole: float = 1.0  # what shares add up to, if they are multiplied by a size
    by_row_sum: bool = False  # counts with a size: each row is first divided by its own sum
    other_reads: tuple[str, ...] = ()  # the columns that are in that sum without being parts

    def log_parts(self, table: pd.DataFrame) -> Floats:
        """The log parts of new rows: NaN where a part is missing, or the fit would drop the row."""
        # A merged part may be given as it is.
        merge = {
            part: sources
            for part, sources in self.spec.merge.items()
            if part not in table.columns or set(sources) <= set(table.columns)
        }
        spec = self.spec.replace(merge=merge)
        parts, rows = read_parts(recoded(table, spec), spec), RowFilter(table)
        amounts, has_zeros = parts.matrix(rows)
        if has_zeros and self.replacement:
            self.replacement.fill(amounts, parts.limits(rows), rows.names)
        elif has_zeros and spec.zeros == "drop":
            amounts[amounts == 0] = np.nan
        elif has_zeros:
            raise zeros_error(amounts, rows.names, spec, new=True)
        others = other_reads_of_new_rows(table, self.other_reads, parts, rows)
        return self.logs(amounts, others, parts, rows)

    def logs(self, amounts: Floats, others: Floats, parts: Parts, rows: RowFilter) -> Floats:
        """Positive amounts as logs, in place, after multiplying by the size if there is one."""
        if self.by_row_sum:
            amounts /= (amounts.sum(axis=1) + others)[:, None]
        log_parts = np.log(amounts, out=amounts)
        for name, size in parts.size.items():
            log_parts += log_sizes(rows.take(size), rows.names, name)[:, None] - np.log(self.whole)
        return log_parts


@dataclass(frozen=True, eq=False)
class Composition:
    """Positive parts as logs (rows × parts), and whether their size means anything."""

    parts: tuple[str, ...]
    log_parts: Floats
    closed: bool
    sizeless: str | None  # why no total is fitted by default
    recipe: Recipe
    notes: tuple[str, ...] = ()
    cautions: tuple[Caution, ...] = ()
    imputed_rows: Mapping[str, Ints] = field(default_factory=dict)  # by part, among the rows used
    nearly_closed: bool = False  # the sums vary beyond rounding, but too little to be a size

    @property
    def imputed(self) -> dict[str, int]:
        """The number of imputed cells in each part that has any."""
        return {part: len(rows) for part, rows in self.imputed_rows.items()}

    def with_imputed_times(self, factor: float) -> Self:
        """The composition, had every imputed value been `factor` times as large."""
        log_parts = self.log_parts.copy(order="F")
        for part, rows in self.imputed_rows.items():
            log_parts[rows, self.parts.index(part)] += np.log(factor)
        recipe = self.recipe
        is_whole = recipe.by_row_sum and not recipe.other_reads
        if is_whole or (recipe.replacement and recipe.replacement.closed):
            before, after = (np.exp(logs).sum(axis=1) for logs in (self.log_parts, log_parts))
            log_parts += np.log(before / after)[:, None]
        return replace(self, log_parts=log_parts)


def drop_zero_rows(
    table: pd.DataFrame, parts: Parts, rows: RowFilter, spec: CompositionSpec
) -> None:
    """Leave out the rows with zeros, if `spec` says to drop them, or if they have no read."""
    if spec.zeros is not None:
        require_method(spec.zeros, also=("drop",))
    if spec.zeros == "drop":
        holed = np.zeros_like(rows.kept)
        for values in parts.amounts.values():
            holed |= values == 0
        rows.leave_out(holed, DROPPED_FOR_ZEROS)
    elif spec.zeros is not None:
        empty = rows.kept.copy()
        for values in parts.amounts.values():
            empty &= values == 0
        # Of a few sparse taxa a sample may well have none. Elsewhere that is a fault to ask about.
        if empty.any() and (
            spec.reads or taxa_among(table, spec.sources) or are_read_counts(table, spec.sources)
        ):
            rows.leave_out(empty, "without any of the parts")


def composition_alone(table: pd.DataFrame, spec: CompositionSpec) -> tuple[Composition, RowFilter]:
    """The composition on the rows that complete it, apart from any model and its questions."""
    table = without_excluded_text(table, spec)
    parts, rows = read_parts(table, spec), RowFilter(table)
    rows.leave_out(position_mask(len(table), spec, "exclude"), "excluded by you")
    rows.leave_out_missing(parts.needed)
    leave_out_summaries(table, list(parts.sources.values()), [], rows, spec)
    drop_zero_rows(table, parts, rows, spec)
    return make_composition(table, parts, rows, spec), rows


def make_composition(
    table: pd.DataFrame, parts: Parts, rows: RowFilter, spec: CompositionSpec
) -> Composition:
    """The composition on the kept rows."""
    amounts, has_zeros = parts.matrix(rows)
    cautions = check_total_column(amounts, spec)
    if has_zeros and spec.zeros is None:
        are_reads = are_read_counts(table, spec.sources)
        raise zeros_error(amounts, rows.names, spec, are_reads=are_reads)
    closure = find_closure(list(amounts.T)) if spec.closed is None else None
    closed = bool(closure or spec.closed)
    near = find_near_closure(amounts) if spec.closed is None and not closed else None
    notes = [*table.attrs.get(READING_NOTES, ()), *_closure_notes(closure, amounts, rows)]
    method = earlier_replacement(table, spec, notes)
    whole, by_row_sum, others = 1.0, False, tuple[str, ...]()
    reads = not closed and are_read_counts(table, spec.sources)
    are_counts = reads or spec.reads or spec.zeros in COUNT_METHODS or method in COUNT_METHODS
    if spec.size is not None and are_counts:
        by_row_sum, others = True, other_reads(table, spec)
        rest = f" of all reads, with {counted(len(others), 'other column')}" if others else ""
        notes.append(
            f"Each row's counts are turned into shares{rest}, and multiplied by '{spec.size}'."
        )
    elif spec.size is not None:
        whole = whole_of(amounts, spec, notes, closed=closed, nearly_closed=near is not None)

    replacement, imputed = None, {}
    if spec.zeros not in (None, "drop"):
        imputed = zero_cells(amounts, spec.parts)
        limits = given_limits(spec), parts.limits(rows)
        if spec.zeros not in COUNT_METHODS:
            require_possible_limits(amounts, *limits, rows, spec)
        replacement = Replacement.fit(amounts, *limits, rows, spec, closed=closed)
        replacement.fill(amounts, limits[1], rows.names)
        replacement_advice(replacement, imputed, len(amounts), spec, notes, cautions)
        method = spec.zeros if imputed else method

    if spec.size is not None:
        closed, closure, near, method, reads = False, None, None, None, False
    recipe = Recipe(spec, replacement, whole, by_row_sum, others)
    return Composition(
        spec.parts,
        recipe.logs(amounts, sum_of_reads(table, others, rows), parts, rows),
        closed,
        _why_sizeless(closed, closure, near, method) or (_READS if reads else None),
        recipe,
        tuple(notes),
        tuple(cautions),
        imputed,
        nearly_closed=near is not None,
    )


def _closure_notes(closure: Closure | None, amounts: Floats, rows: RowFilter) -> list[str]:
    if closure is None or not len(off := closure.exceptions):
        return []
    return [
        f"The parts do not add up to {closure.constant:,.6g} in {rows.names[off]} "
        f"(the first gives {number(amounts[off[0]].sum(), 5)}). Check for typing errors."
    ]


def _why_sizeless(
    closed: bool, closure: Closure | None, near: NearClosure | None, method: str | None
) -> str | None:
    if closure:
        return f"the parts are closed: rows add up to {closure.constant:,.6g}, up to rounding"
    if closed:
        return "the parts were declared closed (closed=True)"
    if near:
        return (
            "the parts are nearly closed: nine rows in ten add up to within "
            f"{np.ceil(1000 * near.reach + 1e-9) / 10:g}% of {number(near.middle, 4)}, so a total "
            "would mostly measure how even the shares are"
        )
    if method in COUNT_METHODS:
        return f"counts of zero were replaced ({method}), so size would mirror the number of zeros"
    return None
