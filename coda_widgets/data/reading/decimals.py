"""The one decimal mark of a file."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import CodaError, Remedy
from ..columns import mostly_numbers
from ..numerals import has_characters, read_numerals

_SAMPLED_CELLS = 400


def find_decimal(texts: dict[str, pa.ChunkedArray], doubt_points: bool) -> str | None:
    """The mark that the file's numbers prove. Without proof, no number may depend on it."""
    proofs, unproven = set(), {}
    per_column = max(_SAMPLED_CELLS // max(len(texts), 1), 40)
    for name, text in texts.items():
        sample = [cell for cell in text.slice(0, per_column).to_pylist() if cell]
        if len(text) <= per_column and all(map(str.isdecimal, sample)):
            continue
        read = read_numerals(sample)
        if sample and not mostly_numbers(read, np.arange(len(sample))):
            continue
        if read.decimal:
            proofs.add(read.decimal)
        else:
            unproven[name] = text
    if len(proofs) == 1:
        return proofs.pop()
    for name, text in unproven.items():
        if not has_characters(text, ",", "."):
            continue
        has_mark = pc.or_(pc.match_substring(text, "."), pc.match_substring(text, ","))
        marked = pc.unique(text.filter(has_mark)).to_pylist()
        by_point, by_comma = read_numerals(marked, "."), read_numerals(marked, ",")
        if by_point.decimal and not proofs:
            return by_point.decimal
        doubted = ".," if doubt_points or proofs or _may_be_grouped(text, marked) else ","
        for i in np.flatnonzero(np.abs(by_point.values - by_comma.values) > 0):
            if any(mark in doubted for mark in marked[i]):
                raise _ambiguity(name, marked[i], by_point.values[i], by_comma.values[i])
    return None


def _may_be_grouped(text: pa.ChunkedArray, marked: list[str]) -> bool:
    """Whoever writes twelve and a half as `12.500` writes `950.000`, and not `950`."""
    padded = any(cell.endswith("0") for cell in marked)
    return padded and pc.any(pc.match_substring_regex(text, "^[1-9][0-9]*$")).as_py()


def _ambiguity(name: str, cell: str, by_point: float, by_comma: float) -> CodaError:
    return CodaError(
        f"'{cell}' in column '{name}' is {by_point:g} if the decimal mark is a point and "
        f"{by_comma:g} if it is a comma. Pass decimal='.' or decimal=','.",
        [
            Remedy(f"It is {by_point:g}", {"decimal": "."}),
            Remedy(f"It is {by_comma:g}", {"decimal": ","}),
        ],
    )
