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
    | {"std", "stdev", "deviation", "variance", "minimum", "maximum"}
)
# These count only as a whole name.
_ABBREVIATIONS = frozenset({"sd", "se", "sem", "cv", "range", "count", "n", "min", "max"})
_LIMITS = frozenset({"dl", "mdl", "lod", "loq", "lld", "lor", "rl", "limit", "limits", "detection"})
_WORD = re.compile(r"[^\W_]+")
_MOST_COLUMNS = 4


def is_called_total(column: str) -> bool:
    """Whether a column's name has a word for a total in it."""
    return not _TOTALS.isdisjoint(_words(column))


def is_total_word(cell: object) -> bool:
    """Whether a cell says "Total", and nothing else."""
    return isinstance(cell, str) and " ".join(_words(cell)) in _TOTALS


def _words(text: str) -> list[str]:
    return _WORD.findall(text.replace(".", "").casefold())


@dataclass(frozen=True, eq=False)
class Labels:
    """The text of a table's index and first text columns, where a spreadsheet names its rows."""

    table: pd.DataFrame

    @cached_property
    def summaries(self) -> Mask:
        """The rows called a total, a mean or some other statistic."""
        return self._called(_SUMMARIES, _ABBREVIATIONS)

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

    def _called(self, words: frozenset[str], names: frozenset[str] = frozenset()) -> Mask:
        called = np.zeros(len(self.table), bool)
        for codes, texts in self._columns:
            if (words | names).isdisjoint(_words(" ".join(texts))):
                continue
            hits = np.zeros(len(texts) + 1, bool)  # the last stands for a missing cell
            for code, text in enumerate(texts):
                bare = text.partition("(")[0]
                hits[code] = not words.isdisjoint(_words(text)) or " ".join(_words(bare)) in names
            # What many rows, or two in a row, are called is a level, as in "poor, average, good".
            hits[:-1] &= np.bincount(codes + 1, minlength=len(hits))[1:] <= max(len(codes) / 4, 1)
            hits[codes[1:][codes[1:] == codes[:-1]]] = False
            called |= hits[codes]
        return called
