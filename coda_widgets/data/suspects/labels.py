"""What rows are called. A name never decides: it says where to look, and adds to the evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Mask

_TOTALS = frozenset(
    {"total", "totals", "subtotal", "subtotals", "totale", "totales", "totaal", "totalt", "sum"}
    | {"summe", "suma", "somme", "soma", "gesamt", "gesamtergebnis", "ergebnis", "insgesamt"}
    | {"razem", "итого", "всего", "合計", "合计", "总计"}
)
_SUMMARIES = _TOTALS | (
    {"mean", "average", "avg", "mitjana", "promedio", "moyenne", "mittelwert", "median"}
    | {"sd", "std", "stdev", "deviation", "se", "sem", "cv", "variance", "range", "count", "n"}
    | {"min", "max", "minimum", "maximum"}
)
_LIMITS = frozenset({"dl", "mdl", "lod", "loq", "lld", "lor", "rl", "limit", "limits", "detection"})
_WORD = re.compile(r"[^\W\d_]+")
_MOST_COLUMNS = 4


def is_called_total(column: str) -> bool:
    """Whether a column's name has a word for a total in it."""
    return not _TOTALS.isdisjoint(_words(column))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.replace(".", "").casefold())


@dataclass(frozen=True, eq=False)
class Labels:
    """The text of a table's index and first text columns, where a spreadsheet names its rows."""

    table: pd.DataFrame

    @cached_property
    def summaries(self) -> Mask:
        """The rows called a total, a mean or some other statistic."""
        return self._called(_SUMMARIES)

    @cached_property
    def totals(self) -> Mask:
        """The rows called a total, and nothing else."""
        return self._called(_TOTALS, alone=True)

    @cached_property
    def limits(self) -> Mask:
        """The rows called a detection limit."""
        return self._called(_LIMITS)

    @cached_property
    def nameless(self) -> Mask:
        """The rows without a name, where most have one."""
        for codes, _ in self._columns[:1]:
            if np.mean(codes < 0) <= 0.4:
                return codes < 0
        return np.zeros(len(self.table), bool)

    @cached_property
    def _columns(self) -> list[tuple[np.ndarray, list[str]]]:
        return [(codes, list(map(str, texts.tolist()))) for codes, texts in self._factorized()]

    def _factorized(self) -> Iterator[tuple[np.ndarray, Any]]:
        table = self.table
        names = [name for name, dtype in table.dtypes.items() if dtype.kind in "OU"]
        columns: list[Any] = [table[name] for name in names[:_MOST_COLUMNS]]
        if table.index.dtype.kind in "OU":
            columns.insert(0, table.index.to_flat_index())
        for column in columns:
            try:
                codes, texts = pd.factorize(column)
            except (TypeError, NotImplementedError):  # lists, which name nothing
                continue
            texts = np.asarray(texts, object)
            for blank in np.flatnonzero(texts == ""):
                codes[codes == blank] = -1
            yield codes, texts

    def _called(self, vocabulary: frozenset[str], alone: bool = False) -> Mask:
        called = np.zeros(len(self.table), bool)
        for codes, texts in self._columns:
            if vocabulary.isdisjoint(_words(" ".join(texts))):
                continue
            hits = np.zeros(len(texts) + 1, bool)  # the last stands for a missing cell
            for code, words in enumerate(map(_words, texts)):
                hits[code] = not vocabulary.isdisjoint(words) and (len(words) == 1 or not alone)
            # What two rows in a row are called is an ordinary level, as in "poor, average, good".
            hits[codes[1:][codes[1:] == codes[:-1]]] = False
            called |= hits[codes]
        return called
