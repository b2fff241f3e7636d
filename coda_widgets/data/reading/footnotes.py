"""The remarks below a table."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ...arrays import Ints, Mask
from .rows import Rows, label_shape

_TAIL_ROWS = 30
_CAPTION = re.compile(r"\W*[^\W\d][\w ]{0,30}:(\s|$)|[#*©†]")


def count_footnotes(
    columns: Sequence[pa.ChunkedArray], kept: Ints, measures: Mask, notes: list[str]
) -> int:
    """How many of the last rows are remarks on the table."""
    last = kept[-_TAIL_ROWS:]
    if len(last) < 2 or len(columns) < 2:
        return 0
    tail = Rows(columns, last)
    data_like, opening = tail.data_like(measures), int(tail.filled.any(axis=0).argmax())
    labels = tail.texts[:, opening]
    usual = labels[data_like] if data_like.any() else labels[:1]
    captions_are_rare = not any(map(_CAPTION.match, usual))
    after_gap = np.cumsum(np.diff(last, prepend=last[0]) > 1) > 0

    def is_remark(row: int) -> bool:
        if tail.names_limits(row):
            return True
        if data_like[row] or not tail.words[row, opening]:
            return False
        label, cells = labels[row], tail.filled[row].sum()
        if captions_are_rare and _CAPTION.match(label) and tail.numeric[row].sum() < 2:
            return True
        if tail.numeric[row].any() or cells > max(len(columns) // 2, 2):
            return False
        sentence = " " in label and len(label) > max(map(len, usual))
        rule = not any(map(str.isalnum, label))
        alone = cells == 1 and (sentence or rule or after_gap[row])
        # A label like the others, beside one word, is a row with a spoiled cell.
        unlike = label_shape(label) not in map(label_shape, usual)
        misplaced = tail.texts[row, measures & tail.words[row]]
        return bool(alone or any(unlike or " " in cell for cell in misplaced))

    count = 0
    while count < len(last) - 1 and is_remark(len(last) - 1 - count):
        count += 1
    for label in labels[len(last) - count :]:
        notes.append(f"Skipped the line '{label[:40]}' below the table.")
    return count
