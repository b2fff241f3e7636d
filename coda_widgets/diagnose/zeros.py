"""The zeros that a described composition had, before they were replaced or their rows dropped."""

import numpy as np

from ..arrays import Floats, Ints
from ..data.accounting import RowFilter
from ..data.composition import DROPPED_FOR_ZEROS
from ..data.exclusions import without_excluded_text
from ..data.parts import read_parts
from ..data.zeros.pattern import ZeroPattern
from ..models.described import DescribedSample
from .centres import GroupCentres


def had_zeros(described: DescribedSample) -> bool:
    dropped = (each.reason == DROPPED_FOR_ZEROS for each in described.accounting.omissions)
    return bool(described.composition.imputed) or any(dropped)


def zero_pattern(described: DescribedSample) -> ZeroPattern:
    """Over the rows used, and those that were dropped for their zeros."""

    def find() -> ZeroPattern:
        own = described.composition.recipe.spec
        table = without_excluded_text(described.fitter.table, own)
        rows = RowFilter(table)
        for omission in described.accounting.omissions:
            if omission.reason != DROPPED_FOR_ZEROS:
                rows.leave_out(np.isin(np.arange(len(table)), omission.rows), omission.reason)
        return ZeroPattern.of(read_parts(table, own).matrix(rows)[0] == 0, described.parts)

    return described.remember(("zeros", described.focus), find)


def imputed_shares(centres: GroupCentres) -> dict[str, Floats]:
    """For each part with replaced zeros, the share of each group's rows that had one."""

    def by_group(codes: Ints) -> Floats:
        return np.bincount(codes + 1, minlength=len(centres.levels) + 1)[1:].astype(float)

    imputed, sizes = centres.described.composition.imputed_rows, by_group(centres.codes)
    return {part: by_group(centres.codes[rows]) / sizes for part, rows in imputed.items()}
