"""The one decimal mark of a file."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import CodaError, Remedy
from ..cell_bytes import CellBytes
from ..columns import mostly_numbers
from ..numerals import read_numerals

_SAMPLED_CELLS, _ENOUGH_PROOFS = 200, 20


def find_decimal(texts: dict[str, pa.ChunkedArray], doubt_points: bool) -> str | None:
    """The mark that the file's numbers prove. Without proof, no number may depend on it."""
    proofs, unproven = [], {}
    for name, text in texts.items():
        sample = text.slice(0, _SAMPLED_CELLS).drop_null().to_pylist()
        if len(text) <= _SAMPLED_CELLS and "".join(sample).isdecimal():
            continue
        read = read_numerals(sample)
        if sample and not mostly_numbers(read, np.arange(len(sample))):
            continue
        if read.decimal:
            proofs.append(read.decimal)
        else:
            unproven[name] = text
        if len(proofs) == _ENOUGH_PROOFS and len(set(proofs)) == 1:
            break
    if len(set(proofs)) == 1:
        return proofs[0]
    doubted = [
        name for name, text in unproven.items() if _is_in_doubt(text, doubt_points or bool(proofs))
    ]
    if not doubted:
        return None
    if not proofs:
        for text in unproven.values():
            if mark := read_numerals(_marked(text)).decimal:
                return mark
    for name in doubted:
        marked = _marked(unproven[name])
        by_point, by_comma = read_numerals(marked, ".").values, read_numerals(marked, ",").values
        for i in np.flatnonzero(np.abs(by_point - by_comma) > 0):
            raise _ambiguity(name, marked[i], by_point[i], by_comma[i])
    return None


def _marked(text: pa.ChunkedArray) -> list[str]:
    """The distinct cells that have a point or a comma."""
    return text.filter(pc.match_substring_regex(text, "[.,]")).unique().to_pylist()


def _is_in_doubt(text: pa.ChunkedArray, doubt_points: bool) -> bool:
    """Whether a mark in the column may set off thousands. A comma always may."""
    cells = CellBytes(text.combine_chunks())
    if cells.has(","):
        return True
    points = cells.count(".")
    if doubt_points or not points:
        return points > 0
    # Whoever writes twelve and a half as `12.500` writes `950.000`, and not `950`.
    return points < len(text) - text.null_count and all(
        pc.any(pc.match_substring_regex(text, form)).as_py() for form in (r"\..*0$", r"^[1-9]\d*$")
    )


def _ambiguity(name: str, cell: str, by_point: float, by_comma: float) -> CodaError:
    return CodaError(
        f"'{cell}' in column '{name}' is {by_point:g} if the decimal mark is a point and "
        f"{by_comma:g} if it is a comma.",
        [
            Remedy(f"It is {by_point:g}", {"decimal": "."}),
            Remedy(f"It is {by_comma:g}", {"decimal": ","}),
        ],
        "Pass decimal='.' or decimal=','.",
    )
