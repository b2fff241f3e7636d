"""A partition from a lookup table: a taxonomy, a chart of accounts, food groups."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import pandas as pd

from ..errors import CodaError
from ..lineages import are_lineages, coarsest_first, rank_columns
from ..text import did_you_mean, listing
from .balance import Balance, Group
from .suggest import Blocks, Splitter, joined
from .tree import halved, part_names

Path = tuple[str, ...]


def hierarchy_splitter(
    table: Any, names: Group | None, levels: Sequence[object] | None, part_column: object
) -> tuple[Group, Splitter]:
    """The parts, and what splits them along their groups. See `SBP.from_hierarchy`."""
    _, paths = _paths(_as_frame(table), names, levels, part_column)
    members = Counter(path[: depth + 1] for path in paths.values() for depth in range(len(path)))
    return part_names(paths), lambda blocks: _split(blocks, paths, members)


def lookup_ranks(table: Any, parts: Group, *, skip_absent: bool = False) -> pd.DataFrame:
    """Parts × levels of a lookup table, coarsest first."""
    levels, paths = _paths(_as_frame(table), parts, None, None, skip_absent)
    return pd.DataFrame(list(paths.values()), pd.Index(list(paths), name="part"), pd.Index(levels))


def _as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, Mapping) and all(isinstance(group, str) for group in table.values()):
        table = pd.Series(table, name="group")
    try:
        frame = pd.DataFrame(table.to_pandas() if hasattr(table, "to_pandas") else table)
    except (TypeError, ValueError) as error:
        raise CodaError(
            f"A hierarchy needs a table of the parts and their groups, not {table!r:.60}. "
            "cw.read_table reads one from a file."
        ) from error
    frame = frame.dropna(how="all") if frame.index.dtype.kind == "i" else frame
    if frame.index.dtype.kind != "i" or frame.index.name is not None:
        frame = frame.reset_index()
    return frame.rename(columns=str)


def _paths(
    frame: pd.DataFrame,
    parts: Group | None,
    levels: Sequence[object] | None,
    part_column: object,
    skip_absent: bool = False,
) -> tuple[list[str], dict[str, Path]]:
    """The levels, and each part's groups, coarsest first; "" where a cell is empty."""
    cells = {str(name): _tidy(frame[name]) for name in frame}
    keys = list(cells)
    chosen = [levels] if isinstance(levels, str) else list(map(str, levels or ()))
    lineage = next((name for name in [*chosen, *keys] if are_lineages(cells.get(name, ()))), None)
    ranks = {} if lineage is None else rank_columns(cells[lineage])
    cells = ranks | cells
    for name in chosen if part_column is None else [*chosen, str(part_column)]:
        if name not in cells:
            raise CodaError(f"The lookup table has no column '{name}'.{did_you_mean(name, cells)}")
    if len(cells) < 2:
        raise CodaError("A lookup table needs a column of parts and at least one of groups.")

    wanted = {part.strip().casefold() for part in parts or ()}

    def parts_found(name: str) -> int:
        found = {cell.casefold() for cell in cells[name]}
        return len(found & wanted if parts else found)

    free = [name for name in keys if name not in chosen] or keys
    key = max(free, key=parts_found) if part_column is None else str(part_column)
    if levels is None:
        whole = [name for name in keys if name != key and not _measures(frame[name])]
        by_size = sorted(whole, key=lambda name: len(set(cells[name]) - {""}))
        if len(named := coarsest_first(whole)) == len(whole):
            by_size = named  # fewer species may be known than genera
        # Parts that are named by their taxonomy may still be grouped in another way.
        chosen = [lineage] if lineage and (lineage != key or not whole) else by_size
    chosen = [level for name in chosen for level in (ranks if name == lineage else [name])]

    columns = [_one_spelling(cells[name]) for name in chosen]
    found: dict[str, set[Path]] = {}
    for part, *path in zip(cells[key], *columns, strict=True):
        found.setdefault(part, set()).add(tuple(path))
    folded = {part.casefold(): part for part in found}
    row_of = {
        part: part if part in found else folded.get(part.strip().casefold(), "")
        for part in parts or filter(None, found)
    }
    if skip_absent and any(row_of.values()):
        row_of = {part: row for part, row in row_of.items() if row}
    if absent := [part for part, row in row_of.items() if not row]:
        raise CodaError(f"The lookup table has no row for {listing(absent)} in column '{key}'.")
    if torn := [part for part, row in row_of.items() if len(found[row]) > 1]:
        raise CodaError(f"The lookup table puts {listing(torn)} in more than one group.")
    return chosen, {part: next(iter(found[row])) for part, row in row_of.items()}


def _measures(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool((column.dropna() % 1 != 0).any())


def _tidy(column: pd.Series) -> list[str]:
    return ["" if pd.isna(cell) else str(cell).strip() for cell in column.convert_dtypes()]


def _one_spelling(cells: list[str]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(cell.casefold(), cell) for cell in cells]


def _common_path(block: Group, paths: Mapping[str, Path]) -> Path:
    levels = zip(*(paths[part] for part in block), strict=True)
    return tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))


def _split(blocks: Blocks, paths: Mapping[str, Path], members: Counter[Path]) -> list[Balance]:
    path_of = {block: _common_path(block, paths) for block in blocks}
    balances = []
    pending = [(list(blocks), 0)]
    while pending:
        row, depth = pending.pop()
        # A block with no group at this level or any finer one stands alone.
        branches: dict[str | Group, list[Group]] = {}
        for block in row:
            rest = path_of[block][depth:]
            branches.setdefault(rest[0] if any(rest) else block, []).append(block)
        pending += [(branch, depth + 1) for branch in branches.values() if len(branch) > 1]

        sides = [joined(branch) for branch in branches.values()]
        titles = {}
        for title, side in zip(branches, sides, strict=True):
            # A split that the user keeps may hold some of a group's members elsewhere.
            is_whole = 1 < len(side) == members[paths[side[0]][: depth + 1]]
            for part in side:
                titles[part] = title if isinstance(title, str) and title and is_whole else part
        steps = [Balance(sides[0], sides[1])] if len(sides) == 2 else halved(sides)
        balances += [_titled(step, titles) for step in steps]
    return balances


def _titled(balance: Balance, titles: Mapping[str, str]) -> Balance:
    top, bottom = (
        tuple(dict.fromkeys(titles[part] for part in side))
        for side in (balance.numerator, balance.denominator)
    )
    return (
        balance
        if top + bottom == balance.parts
        else replace(balance, name=Balance(top, bottom).label)
    )
