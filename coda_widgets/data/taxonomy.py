"""The groups that a table's parts belong to, as its file or its column names give them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import pandas as pd

from ..lineages import (
    are_lineages,
    coarsest_first,
    lineages_among,
    rank_columns,
    taxon_name,
)
from .origin import ALWAYS_TURNED

# The key in `DataFrame.attrs`. It holds JSON text: pandas would copy a dict at every step.
_KEY = "taxonomy"


def remember_taxonomy(
    table: pd.DataFrame, parts: Sequence[str], described: Mapping[str, Sequence[str]]
) -> list[str]:
    """Keep the groups among the columns that a file has `described` its parts with.

    Returns the names of those that were used.
    """
    # The names come first: beside them, MetaPhlAn gives the same lineages as numbers.
    lineages = [name for name, cells in described.items() if are_lineages(cells)]
    if are_lineages(parts) and (not lineages or lineages_among(parts)):
        used, ranks = list[str](), rank_columns(parts)
    elif lineages:
        used, ranks = lineages[:1], rank_columns(described[lineages[0]])
    else:
        used = _grouping(described)
        ranks = {name: list(map(taxon_name, described[name])) for name in used}
    table.attrs[_KEY] = json.dumps({"parts": list(parts), "ranks": ranks})
    return used


def _grouping(described: Mapping[str, Sequence[str]]) -> list[str]:
    """The columns that put parts together, coarsest first."""
    if named := coarsest_first(list(described)):
        return named
    filled = {name: [cell for cell in cells if cell] for name, cells in described.items()}
    groups = {name: len(set(cells)) for name, cells in filled.items()}
    return sorted(
        (name for name in filled if 1 < groups[name] < len(filled[name])), key=groups.__getitem__
    )


def taxonomy_of(table: pd.DataFrame) -> pd.DataFrame | None:
    """Parts × ranks, coarsest first, with "" where a part has no name at a rank."""
    if _KEY in table.attrs:
        ranks = _stored(table.attrs[_KEY])
        if ranks.shape[1] and (present := ranks.index.isin(table.columns)).any():
            return ranks[present]
    return _from_names(tuple(table.columns.tolist()))


def taxa_of(table: pd.DataFrame) -> pd.Index:
    """The columns that are organisms: all that a BIOM table lists, or those with such ranks."""
    if ALWAYS_TURNED in table.attrs and _KEY in table.attrs:
        return _stored(table.attrs[_KEY]).index
    ranks = taxonomy_of(table)
    return (
        ranks.index
        if ranks is not None and coarsest_first(ranks.columns.tolist())
        else pd.Index([])
    )


@lru_cache(4)
def _stored(text: str) -> pd.DataFrame:
    stored = json.loads(text)
    return pd.DataFrame(stored["ranks"], index=pd.Index(stored["parts"], name="part"))


@lru_cache(4)
def _from_names(columns: tuple[str, ...]) -> pd.DataFrame | None:
    parts = lineages_among(columns)
    if len(parts) < 2 or not (ranks := rank_columns(parts)):
        return None
    return pd.DataFrame(ranks, index=pd.Index(parts, name="part"))


def ranks_of_parts(
    ranks: pd.DataFrame, parts: Iterable[str], merge: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """A row for each part. A merged one has the ranks on which all its columns agree."""
    rows = dict(zip(ranks.index, ranks.to_numpy(object).tolist(), strict=True))
    unknown, found = [""] * ranks.shape[1], {}
    for part in parts:
        found[part] = shared = unknown.copy()
        members = (rows.get(name, unknown) for name in merge.get(part, (part,)))
        for depth, names in enumerate(zip(*members, strict=True)):
            if len(set(names)) > 1:
                break
            shared[depth] = names[0]
    return pd.DataFrame(list(found.values()), pd.Index(list(found), name="part"), ranks.columns)
