"""Which rows are set aside. A row's name or its cluster decides, and never its measurements."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...arrays import Mask
from ...data.columns import categories
from ...data.row_names import identifier_column
from ...errors import CodaError, Remedy, invalid
from ...spec import Spec
from ...text import counted, listing

_FEWEST_ON_A_SIDE = 2
# With fewer clusters than this in a stratum, a side would soon be left with only one.
_CLUSTERS_TO_SHARE = 8


def checked_share(share: Any) -> float | None:
    """The value of `holdout=`, with None for no rows."""
    if share is None or (isinstance(share, Real) and share == 0):
        return None
    if not (isinstance(share, Real) and 0 < float(share) < 1):
        raise invalid("holdout", share, "the share of rows to set aside, such as 0.3")
    return float(share)


@dataclass(frozen=True)
class Split:
    """Each row, or each group of the columns `by`, draws a fixed lot. Those under `cut` are held.

    So a row keeps its side when the table is sorted or filtered, and a larger share holds all the
    rows that a smaller one does.
    """

    share: float
    by: tuple[str, ...]
    cut: int

    @classmethod
    def of(cls, table: pd.DataFrame, share: float, by: tuple[str, ...]) -> Self:
        """The split that comes nearest to this share of the rows."""
        lots, sizes = np.unique(_lots(table, by), return_counts=True)
        sizes, lots = sizes[lots < _NEVER], lots[lots < _NEVER]
        held = int(np.abs(np.cumsum([0, *sizes]) - share * sizes.sum()).argmin())
        if min(held, len(lots) - held) < _FEWEST_ON_A_SIDE:
            units = f"{counted(len(lots), 'group')} of {listing(by)}" if by else "rows"
            raise CodaError(
                f"Setting {100 * share:g}% aside leaves too few of the {units} on one side.",
                [Remedy("Set no rows aside", {"holdout": None})],
                in_python="Give another holdout=, or none.",
            )
        # Halfway between two lots, so that a program that rounds JSON's numbers moves no row.
        return cls(share, by, (int(lots[held - 1]) + int(lots[held]) + 1) // 2)

    def held(self, table: pd.DataFrame) -> Mask:
        return _lots(table, self.by) < np.uint64(self.cut)


def kept_together(table: pd.DataFrame, spec: Spec) -> tuple[str, ...]:
    """The columns whose groups of rows must not be parted."""
    group = spec.cluster or spec.random
    if group not in table.columns:
        return ()
    if not (spec.cluster and spec.strata in table.columns):
        return (str(group),)
    clusters = table.groupby(spec.strata, observed=True)[str(group)].nunique()
    if clusters.min() < _CLUSTERS_TO_SHARE <= len(clusters):
        return (str(spec.strata),)
    return str(spec.strata), str(group)  # a survey numbers its clusters within strata


def whole_groups(rows: Mask, table: pd.DataFrame, by: tuple[str, ...]) -> Mask:
    """These rows, and all that share a group with one of them."""
    if not by:
        return rows
    lots = _lots(table, by)
    return rows | np.isin(lots, lots[rows & (lots < _NEVER)])


# The lots are part of the saved format: the same names must draw the same in every release.
_NEVER = np.iinfo(np.uint64).max  # that of a row without a group


def _lots(table: pd.DataFrame, by: tuple[str, ...]) -> NDArray[np.uint64]:
    if not by:
        return _hashed(_row_keys(table))
    lots, missing = np.zeros(len(table), np.uint64), np.zeros(len(table), bool)
    for name in by:
        groups = categories(table, name, "cluster")
        labels = [str(label).removesuffix(".0").casefold() for label in groups.categories]
        own = np.append(_hashed(np.array(labels, object)), np.uint64(0))
        lots = pd.util.hash_array(lots ^ own[groups.codes])
        missing |= groups.isna()
    return np.where(missing, np.uint64(_NEVER), lots)


def _row_keys(table: pd.DataFrame) -> np.ndarray:
    name = identifier_column(table)
    for keys in (None if name is None else pd.Index(table[name]), table.index):
        if keys is not None and keys.is_unique and not any(keys.to_frame().isna().any()):
            return (
                keys.to_numpy(np.int64)
                if keys.dtype.kind in "iu"
                else np.array([*map(str, keys)], object)
            )
    return np.arange(len(table))


def _hashed(keys: np.ndarray) -> NDArray[np.uint64]:
    # Left as it is, 0 would hash to 0, and the first row would always be held.
    return pd.util.hash_array(keys if keys.dtype == object else keys + 7919)
