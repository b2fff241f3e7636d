"""What a file with a row for each part says about those parts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ...lineages import are_lineages, fields
from ...text import counted, listing
from ..taxonomy import remember_taxonomy

# Shares are written with a few digits, so a clade differs a little from the sum of its members.
_ROUNDING = 1e-3
# Fewer might all exceed their members by chance.
_FEWEST_CLADES = 5


def with_taxonomy(
    table: pd.DataFrame,
    parts: Sequence[str],
    described: Mapping[str, Sequence[str]],
    notes: list[str],
) -> pd.DataFrame:
    """The turned table, remembering the groups among the `described` columns of its file."""
    kinds = {name: dtype.kind for name, dtype in table.dtypes.items()}
    is_amount = np.array([kinds.get(name, "O") in "fiu" for name in parts], dtype=bool)
    amounts = np.array(parts, object)[is_amount].tolist()
    if are_lineages(amounts):
        table = _counted_once(table, amounts, notes)
    words = {name: np.array(cells, object)[is_amount].tolist() for name, cells in described.items()}
    used = remember_taxonomy(table, amounts, words)
    if used:
        notes.append(f"Took the groups of the parts from {listing(used, most=8)}.")
    if unused := [name for name in described if name not in used]:
        notes.append(f"Left out {listing(unused)}, where there are words and not amounts.")
    return table


def _counted_once(table: pd.DataFrame, parts: list[str], notes: list[str]) -> pd.DataFrame:
    """MetaPhlAn and Kraken list every rank, so that a clade also counts all that lie below it."""
    by_path = {tuple(fields(part)): part for part in parts}
    members: defaultdict[str, list[str]] = defaultdict(list)
    for path, part in by_path.items():
        above = (by_path.get(path[:depth]) for depth in range(len(path) - 1, 0, -1))
        if parent := next(filter(None, above), None):
            members[parent].append(part)
    if not members:
        return table
    cells = dict(zip(parts, table[parts].to_numpy(np.float64).T, strict=True))
    rests = {}
    for clade, below in members.items():
        rest = cells[clade] - sum(cells[part] for part in below)
        if not np.array_equal(rest, np.round(rest), equal_nan=True):
            rest[np.abs(rest) <= _ROUNDING * np.maximum(cells[clade], 0.1)] = 0
        if (rest < 0).any():  # its row holds only what could not be named further
            return table
        rests[clade] = rest
    kept = {clade: rest for clade, rest in rests.items() if (rest > 0).any()}
    if len(kept) == len(rests) < _FEWEST_CLADES:
        return table
    notes.append(
        f"The file lists clades beside their members. So that nothing counts twice, left out "
        f"{counted(len(rests) - len(kept), 'clade')}"
        + (f", and kept of {len(kept):,} only what no member holds." if kept else ".")
    )
    return table.drop(columns=[clade for clade in rests if clade not in kept]).assign(**kept)
