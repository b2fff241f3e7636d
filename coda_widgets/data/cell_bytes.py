"""A look at the bytes of a column of text, which is far quicker than a search of its cells."""

from functools import reduce

import numpy as np
import pyarrow as pa

from ..arrays import Ints, Mask

_BLOCK = 2**15  # what NumPy makes of so many stays in the processor's cache


class CellBytes:
    """The bytes of all cells end to end. What it says of an empty or null cell means nothing."""

    def __init__(self, text: pa.StringArray) -> None:
        _, offsets, data = text.buffers()
        bounds = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
        self._text = text
        self._data = np.frombuffer(data or b"\0", np.uint8)
        self._used = self._data[bounds[0] : bounds[-1]]
        self.starts, self.ends = bounds[:-1], bounds[1:]

    def count(self, character: str) -> int:
        """How often an ASCII character occurs in the whole column."""
        return count_byte(self._used, character)

    def has(self, character: str) -> bool:
        """Whether any cell has an ASCII character."""
        blocks = _blocks(len(self._used), 8 * _BLOCK)
        return any((self._used[block] == ord(character)).any() for block in blocks)

    def is_at(self, positions: np.ndarray, characters: str) -> Mask:
        """Whether one of these ASCII characters stands at each position, such as `starts`."""
        found = np.empty(len(positions), np.uint8)
        for block in _blocks(len(positions), _BLOCK):
            self._data.take(positions[block], mode="clip", out=found[block])
        return reduce(np.logical_or, (found == code for code in characters.encode()))

    def translated(self, table: bytes) -> pa.StringArray:
        """The column with single bytes swapped, by a table from `bytes.maketrans`."""
        text = self._text
        valid, offsets, _ = text.buffers()
        data = pa.py_buffer(self._data.tobytes().translate(table))
        return pa.StringArray.from_buffers(len(text), offsets, data, valid, offset=text.offset)


def count_byte(data: bytes | np.ndarray, character: str) -> int:
    """Like `bytes.count`, and several times as fast."""
    codes = np.frombuffer(data, np.uint8)
    blocks = _blocks(len(codes), 8 * _BLOCK)
    return sum(int(np.count_nonzero(codes[block] == ord(character))) for block in blocks)


def _blocks(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


def emptied(text: pa.StringArray, rows: Ints) -> pa.StringArray:
    """The column with these rows null. Its bytes are not copied."""
    valid = np.ones(text.offset + len(text), bool)
    valid[text.offset :] = text.is_valid()
    valid[text.offset + rows] = False
    bits = pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.StringArray.from_buffers(len(text), *text.buffers()[1:], bits, offset=text.offset)
