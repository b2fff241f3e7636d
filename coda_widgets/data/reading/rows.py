"""What the cells in a few rows of a file look like: numbers, words or nothing."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ...arrays import Ints, Mask
from ..numerals import is_missing, is_numeral
from ..spellings import tidy

_LIMITS = re.compile(r"(?i)lo[dq]|mdl|(lower )?detection limits?|limits? of detection")


class Rows:
    """Some rows of a file, with what each cell and each row looks like."""

    def __init__(self, columns: Sequence[pa.ChunkedArray], positions: Ints) -> None:
        self.texts = texts_at(columns, positions)
        self.filled = self.texts != ""
        self.numeric = numeric_cells(self.texts)
        self.words = ~self.numeric
        self.words[self.words] = ~_each_cell(is_missing, self.texts[self.words])
        widths = self.filled.sum(axis=1)
        self.wide = widths > np.median(widths[widths > 0] if widths.any() else 0) / 2

    def measures(self) -> Mask:
        """The columns that mostly hold numbers."""
        words = self.words[self.wide].sum(axis=0)
        return self.numeric[self.wide].sum(axis=0) >= np.maximum(words, 1)

    def names_limits(self, row: int) -> bool:
        """Whether the row's label plainly says that its numbers are detection limits."""
        return any(map(_LIMITS.fullmatch, self.texts[row][self.words[row]][:1]))

    def data_like(self, measures: Mask) -> Mask:
        return self.wide & (2 * self.numeric[:, measures].sum(axis=1) > measures.sum())


def texts_at(columns: Sequence[pa.ChunkedArray], positions: Ints) -> np.ndarray:
    """A few rows, in rising order, as a rectangle of tidy text."""
    start, length = positions[0], positions[-1] - positions[0] + 1
    chunks = [chunk for each in columns for chunk in each.slice(start, length).chunks]
    encoded = pa.concat_arrays(chunks).fill_null("").dictionary_encode()
    distinct = np.array([tidy(cell) for cell in encoded.dictionary.to_pylist()], object)
    codes = np.asarray(encoded.indices).reshape(len(columns), length)
    return distinct[codes.T[positions - start]]


def numeric_cells(texts: np.ndarray) -> Mask:
    """Which cells are numbers under either decimal mark."""
    return _each_cell(is_numeral, texts)


def _each_cell(test: Callable[[str], bool], texts: np.ndarray) -> Mask:
    codes, distinct = pd.factorize(texts.ravel())
    return np.array([test(cell) for cell in distinct], bool)[codes].reshape(texts.shape)


def label_shape(label: str) -> str:
    """`a0` for `S12`, and `a a` for `New York`."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", label))
