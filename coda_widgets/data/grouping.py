"""Fewer parts: merged up to a rank, and with the rare ones summed."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import CodaError
from ..geometry.hierarchy import Path, lookup_ranks
from ..standard import column_names
from ..text import did_you_mean, listing
from .columns import measurements, require_columns
from .given import as_table
from .prevalence import name_for_rare, rare_parts
from .taxonomy import ranks_of_parts, taxonomy_of

Groups = dict[str, tuple[str, ...]]


def taxonomy(
    data: Any, *, lookup: Any = None, merge: Mapping[str, Sequence[str]] | None = None
) -> pd.DataFrame:
    """The parts of a table × their ranks, coarsest first: a lookup for `SBP.from_hierarchy`.

    The taxonomy is the one that `read_table` found in the file, or is read from column names such
    as `k__Bacteria|p__Firmicutes`, or from a `lookup` table or file. With `merge`, each merged
    part takes the place of its columns, with the ranks on which they agree.
    """
    ranks = _ranks(as_table(data), None, lookup)
    merged = {column: part for part, columns in (merge or {}).items() for column in columns}
    parts = dict.fromkeys(merged.get(column, column) for column in ranks.index)
    return ranks_of_parts(ranks, parts, merge or {})


def group_parts(
    data: Any,
    parts: Iterable[Any] | None = None,
    *,
    rank: str | None = None,
    prevalence: float | None = None,
    lookup: Any = None,
) -> Groups:
    """The `merge=` that adds parts up to a `rank`, and then sums the rare ones into "other".

    A part is rare if it is positive in less than the share `prevalence` of the rows. One with no
    name at the rank joins the unclassified of its nearest named ancestor. So no amount is lost.
    `parts` are by default all that the taxonomy has: see `taxonomy`.
    """
    named = None if parts is None else column_names(parts)
    table = as_table(data, named or ())
    ranks = _ranks(table, named, lookup) if named is None or rank is not None else None
    columns = named if named is not None else () if ranks is None else tuple(ranks.index)
    groups = grouped(table, columns, ranks, rank, prevalence)
    return {part: members for part, members in groups.items() if members != (part,)}


def grouped(
    table: pd.DataFrame,
    columns: Sequence[str],
    ranks: pd.DataFrame | None,
    rank: str | None,
    prevalence: float | None,
) -> Groups:
    """Every part that results, with its columns."""
    require_columns(table, columns, "part")
    groups: Groups = {name: (name,) for name in columns}
    if ranks is not None and rank is not None:
        groups = _up_to(rank, ranks_of_parts(ranks, columns, {}), set(table.columns))
    if prevalence is not None and len(groups) > 1:
        groups = _with_other(groups, table, prevalence)
    if len(groups) < 2:
        raise CodaError(
            "That would leave fewer than two parts. Choose a finer rank, or a lower prevalence."
        )
    return groups


def as_lookup(lookup: Any) -> Any:
    """A lookup table, read first if it is a path."""
    return as_table(lookup) if isinstance(lookup, str | os.PathLike) else lookup


def _ranks(table: pd.DataFrame, parts: tuple[str, ...] | None, lookup: Any) -> pd.DataFrame:
    if lookup is not None:
        return lookup_ranks(
            as_lookup(lookup), parts or tuple(table.columns), skip_absent=parts is None
        )
    if (ranks := taxonomy_of(table)) is None:
        raise CodaError(
            "The table has no taxonomy, in its file or in its column names.",
            in_python="Give lookup=, a table of the parts and their taxonomy. If the file has its "
            "taxa in rows, read it with parts_in_rows=True.",
        )
    return ranks


def _up_to(rank: str, ranks: pd.DataFrame, columns: set[str]) -> Groups:
    known = [name.casefold() for name in ranks.columns]
    if (wanted := str(rank).casefold()) not in known:
        raise CodaError(
            f"The taxonomy has no rank '{rank}'.{did_you_mean(rank, ranks.columns)} "
            f"Choose {listing(ranks.columns, most=12, last='or')}."
        )
    members: defaultdict[Path, list[str]] = defaultdict(list)
    for part, *above in ranks.iloc[:, : known.index(wanted) + 1].itertuples(name=None):
        members[tuple(above)].append(part)
    names = {path: _name(path) for path in members}
    # `uncultured` is a genus of many families.
    repeats = Counter(names.values())
    groups: Groups = {}
    for path, name in names.items():
        above = [each for each in path if each and each != name][-1:]
        if repeats[name] > 1 and above and path[-1]:
            name = f"{name} ({above[0]})"
        groups[_free(name, groups, columns, members[path])] = tuple(members[path])
    return groups


def _name(path: Path) -> str:
    return path[-1] or " ".join(["unclassified", *[name for name in path if name][-1:]])


def _free(name: str, groups: Groups, columns: Container[str], members: list[str]) -> str:
    free, number = name, 1
    while free in groups or (free in columns and [free] != members):
        number += 1
        free = f"{name} ({number})"
    return free


def _with_other(groups: Groups, table: pd.DataFrame, prevalence: float) -> Groups:
    def amounts(columns: tuple[str, ...]) -> Any:
        return sum(measurements(table, name, "part")[0] for name in columns)

    rare = rare_parts(np.column_stack([amounts(each) for each in groups.values()]), prevalence)
    common = {part: groups[part] for part, is_rare in zip(groups, rare, strict=True) if not is_rare}
    summed = tuple(name for part in groups if part not in common for name in groups[part])
    return common | {name_for_rare({*table.columns, *common}): summed} if summed else common
