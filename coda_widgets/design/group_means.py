"""What is usual in each row's group, from which a balance between or within groups is made."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..data.columns import categories
from ..data.sample import Sample
from ..geometry.totals import log_sum, with_log_sum

BETWEEN, WITHIN = SCOPES = ("between", "within")

_known: "WeakKeyDictionary[Sample, GroupMeans]" = WeakKeyDictionary()


class _Tables(dict[str, Floats]):
    """A sample's means, made when first read: only `within=True` needs them."""

    def __init__(self, sample: Sample) -> None:
        self._compositions, self._means = sample.compositions, sample.grouping.means

    def __missing__(self, name: str) -> Floats:
        logs = self._compositions[name].log_parts
        return self.setdefault(
            name, np.column_stack([self._means(logs), self._means(log_sum(logs))])
        )


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """For each composition, groups × the means of its log parts and then of the log of its sum.

    If they `follow`, a change of a row is one of its whole group.
    """

    tables: Mapping[str, Floats]
    codes: Ints  # of each row's group
    follow: bool = False

    @classmethod
    def of(cls, sample: Sample) -> "GroupMeans":
        if sample not in _known:
            _known[sample] = cls(_Tables(sample), sample.grouping.codes)
        return _known[sample]

    @classmethod
    def alone(cls, log_parts: Mapping[str, Floats]) -> Self:
        """Each row is just what is usual in its group."""
        tables = {name: with_log_sum(logs) for name, logs in log_parts.items()}
        return cls(tables, np.arange(len(next(iter(tables.values())))))

    @classmethod
    def of_new_rows(
        cls, sample: Sample, table: pd.DataFrame, log_parts: Mapping[str, Floats]
    ) -> Self:
        """A fitted group keeps its means, and a new one has those of its rows in `table`."""
        alone, grouping = cls.alone(log_parts), sample.grouping
        if grouping.name not in table:
            return alone
        groups = categories(table, grouping.name, "group")
        fitted = np.append(grouping.labels.get_indexer(groups.categories), -1)[groups.codes]
        codes, tables = np.where(groups.codes < 0, -1 - alone.codes, groups.codes), {}
        for name, values in alone.tables.items():
            own = pd.DataFrame(values).groupby(codes).transform("mean").to_numpy()
            tables[name] = np.where(fitted[:, None] < 0, own, cls.of(sample).tables[name][fitted])
        return cls(tables, alone.codes)

    def log_parts(self, composition: str) -> Floats:
        return self.tables[composition][self.codes, :-1]

    def log_sums(self, composition: str) -> Floats:
        return self.tables[composition][self.codes, -1]

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, codes=self.codes[rows])

    def after(self, composition: str, before: Floats, after: Floats) -> Self:
        """Once the rows' log parts have changed from `before` to `after`."""
        if not self.follow:
            return self
        tables = {name: table[self.codes] for name, table in self.tables.items()}
        tables[composition] += with_log_sum(after) - with_log_sum(before)
        return replace(self, tables=tables, codes=np.arange(len(after)))
