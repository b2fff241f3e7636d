"""From amounts to log parts, by what some rows teach: which parts are rare, and what a zero is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..data.accounting import RowFilter
from ..data.composition import Composition
from ..data.parts import Parts, given_limits
from ..data.prevalence import name_for_rare, rare_parts
from ..data.row_names import RowNames
from ..data.sizes import log_sizes
from ..data.zeros.replacement import Replacement
from ..errors import CodaError


@dataclass(frozen=True, eq=False)
class Amounts:
    """Rows × parts as recorded, with the limits that cells state by the position of their part."""

    values: Floats
    limits: Mapping[int, Floats]
    log_size: Floats  # zero without a size column
    other_reads: Floats  # those that share in the size without being parts
    names: RowNames

    @classmethod
    def of(cls, parts: Parts, rows: RowFilter, other_reads: Floats) -> Self:
        log_size = np.zeros(len(rows.positions))
        for name, size in parts.size.items():
            log_size = log_sizes(rows.take(size), rows.names, name)
        values = np.ascontiguousarray(parts.matrix(rows)[0])  # folds take rows
        return cls(values, parts.limits(rows), log_size, other_reads, rows.names)


@dataclass(frozen=True, eq=False)
class Preparation:
    """The `common` parts can be chosen. The others are one last column, if they `are_summed`."""

    composition: Composition
    common: Mask
    are_summed: bool
    replacement: Replacement | None = None

    @classmethod
    def learn(
        cls, amounts: Amounts, rows: Mask, composition: Composition, prevalence: float | None
    ) -> Self:
        """`composition` says how the amounts are to be read. Its own log parts are not used."""
        values, spec = amounts.values[rows], composition.recipe.spec
        is_seen = values.max(axis=0) > 0
        common = is_seen if prevalence is None else is_seen & ~rare_parts(values, prevalence)
        if np.count_nonzero(common) < 2:
            raise CodaError(
                "Fewer than two parts are present in enough rows, so there is no ratio to choose. "
                "Lower the prevalence, or merge parts."
            )
        plain = cls(composition, common, bool((is_seen & ~common).any()))
        if composition.recipe.replacement is None:
            return plain
        values = plain._gathered(values)
        given = np.append(given_limits(spec)[common], np.nan)[: values.shape[1]]
        limits = {place: cells[rows] for place, cells in plain._limits(amounts).items()}
        # All that could be refused about these rows, by name, was refused with the whole table.
        unnamed = RowFilter(pd.DataFrame(index=range(len(values))))
        spec = spec.replace(parts=plain.columns)
        replacement = Replacement.fit(
            values, given, limits, unnamed, spec, closed=composition.closed
        )
        return cls(composition, common, plain.are_summed, replacement)

    @property
    def parts(self) -> tuple[str, ...]:
        """Those that can be chosen."""
        return tuple(np.array(self.composition.parts, object)[self.common])

    @property
    def columns(self) -> tuple[str, ...]:
        parts = self.parts
        return (*parts, name_for_rare(set(self.composition.parts))) if self.are_summed else parts

    def logs(self, amounts: Amounts) -> Floats:
        """Rows × `columns`. A zero that nothing replaces gives NaN."""
        values = self._gathered(amounts.values)
        # A row that has only parts that were never seen says nothing for or against any other.
        values[~values.any(axis=1) & amounts.values.any(axis=1)] = 1
        if self.replacement:
            self.replacement.fill(values, self._limits(amounts), amounts.names)
        else:
            values[values == 0] = np.nan
        if self.composition.recipe.by_row_sum:
            values /= (values.sum(axis=1) + amounts.other_reads)[:, None]
        logs = np.log(values, out=values)
        logs += amounts.log_size[:, None]
        return logs

    def _gathered(self, values: Floats) -> Floats:
        common = values.compress(self.common, axis=1)
        if not self.are_summed:
            return common
        return np.column_stack([common, values.sum(axis=1, where=~self.common)])

    def _limits(self, amounts: Amounts) -> dict[int, Floats]:
        places = np.cumsum(self.common) - 1
        return {int(places[i]): cells for i, cells in amounts.limits.items() if self.common[i]}
