"""Taxonomy strings, such as `k__Bacteria; p__Firmicutes`, as a column for each rank."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

RANKS = {
    "d": "domain",
    "k": "kingdom",
    "p": "phylum",
    "c": "class",
    "o": "order",
    "f": "family",
    "g": "genus",
    "s": "species",
    "t": "strain",
}
_BY_POSITION = list(RANKS.values())[1:]
# SILVA numbers its prefixes, and mothur follows each name with its confidence.
_FIELD = re.compile(
    r"(?:(sk|[dkpcofgst])__|(?:[a-z]{0,2}|D_\d+)__)?(.*?)(?:\(\d+(?:\.\d+)?\))?", re.S
)
_PREFIXED = re.compile(r"\s*(?:[dkpcofgst]|sk|D_\d+)__[^_]")
_FEWEST_BARE_FIELDS = 4


def fields(lineage: str) -> list[str]:
    """The names in a string, with their prefixes. Bars separate only where semicolons do not."""
    separator = ";" if ";" in lineage else "|"
    return [field.strip(" \"'") for field in lineage.strip().rstrip(separator).split(separator)]


def is_lineage(name: str) -> bool:
    """Whether a name, seen alone, is surely a taxonomy string."""
    return bool(_PREFIXED.match(name)) or max(map(name.count, ";|")) + 1 >= _FEWEST_BARE_FIELDS


def are_lineages(cells: Sequence[str]) -> bool:
    """Whether a column holds taxonomy strings: lists of names that grow from a few roots."""
    filled = [cell for cell in cells if cell]
    lists = [names for names in map(fields, filled) if len(names) > 1]
    if 2 * len(lists) < len(filled) or not lists:
        return False
    return any(map(is_lineage, filled)) or len({names[0] for names in lists}) < len(lists)


def rank_columns(lineages: Sequence[str]) -> dict[str, list[str]]:
    """Each string's name at each rank, coarsest first, and "" where it has none.

    A prefix tells the rank. Without any, the ranks run from kingdom to strain, or are numbered.
    """
    rows = [[_parsed(field) for field in fields(lineage)] for lineage in lineages]
    # SILVA pads its strings to fifteen fields.
    depth = max((i for row in rows for i, (_, name) in enumerate(row, 1) if name), default=0)
    prefixes = {rank for row in rows for rank, _ in row}
    ranks = [rank for rank in RANKS.values() if rank in prefixes]
    if not ranks:
        ranks = _BY_POSITION
        if depth > len(ranks):
            ranks = [f"level {number}" for number in range(1, depth + 1)]
    columns = {rank: [""] * len(rows) for rank in ranks}
    for position, row in enumerate(rows):
        place = -1
        for rank, name in row:
            place = ranks.index(rank) if rank else place + 1
            if place < len(ranks):
                columns[ranks[place]][position] = name
    return {rank: names for rank, names in columns.items() if any(names)}


def taxon_name(cell: str) -> str:
    """Without the quotes of mothur, and empty where R wrote that there is none."""
    name = cell.strip(' "')
    return "" if name == "NA" else name


def lineages_among(names: Sequence[str]) -> list[str]:
    """Those that surely are, and any with as many fields, such as `Unassigned;__;__`."""
    sure = {name for name in names if is_lineage(name)}
    lengths = {len(fields(name)) for name in sure} - {1}
    return [name for name in names if name in sure or len(fields(name)) in lengths]


@lru_cache(4)
def short_names(columns: tuple[str, ...]) -> Mapping[str, str]:
    """What to call each column that is a taxonomy string: its end, which tells it from others."""
    lists = [name for name in columns if isinstance(name, str) and (";" in name or "|" in name)]
    rows = {name: [_parsed(x)[1] for x in fields(name)] for name in lineages_among(lists)}
    if len({names[0] for names in rows.values()}) == len(rows):  # taxa share their roots
        return {}
    return {column: _short_name(names) for column, names in rows.items() if any(names)}


def _short_name(names: list[str]) -> str:
    *above, words = filter(None, names)
    while above and words[0].islower():  # `gnavus` and `uncultured` say nothing alone
        words = f"{above.pop()} {words}"
    return words if names[-1] else f"{words} (unclassified)"


def coarsest_first(names: Sequence[str]) -> list[str]:
    """Those of the names that are ranks."""
    return [name for rank in RANKS.values() for name in names if name.casefold() == rank]


def _parsed(field: str) -> tuple[str | None, str]:
    match = _FIELD.fullmatch(field)
    assert match is not None
    return RANKS.get("d" if match[1] == "sk" else match[1]), taxon_name(match[2])
