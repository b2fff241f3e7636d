"""Sign matrices written as R or Python code. The code is read, never run."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from ..errors import CodaError
from .signs import require_rectangle

_TOKEN = re.compile(
    r"""\#[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|<-|[-+−–]\s*[\d.]+L?|[\w.]+(?:::[\w.]+)?|\S"""
)
_CODE = re.compile(
    r"^[> ]*([\w.]+ *(<-|=) *)?([\w.:]+\([^)]{0,200}?(c\(|[\[{])|c\([-+\d]|[\[(]\s*[\[(])", re.M
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_TABLES = ("rbind", "cbind", "frame", "tibble", "DataFrame")
_DEEPEST = 20
_MOST_REPEATS = 10_000


@dataclass
class Grid:
    """Rows of cells, with labels where the text gave any."""

    cells: list[list[Any]]
    rows: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)

    def turned(self) -> "Grid":
        """The transpose, once the rows are known to be equally long."""
        require_rectangle([len(row) for row in self.cells])
        return Grid([list(row) for row in zip(*self.cells, strict=True)], self.columns, self.rows)


# A vector or an argument list: (name, value) pairs, the name being "" where none was given.
Items = list[tuple[str, Any]]


def looks_like_code(text: str) -> bool:
    """Whether a statement opens with a call that holds a vector, or with a list of lists."""
    return bool(_CODE.search(text))


def read_code(text: str) -> Grid:
    """The last matrix that the statements make."""
    tokens = deque(token for token in _TOKEN.findall(text) if token[0] != "#")
    known: dict[str, Any] = {}
    grid = None
    while tokens:
        setter = tokens[0] if tokens[0] in ("rownames", "colnames", "dimnames") else ""
        value = _expression(tokens, known, 0)
        if tokens and tokens[0] in ("<-", "="):
            tokens.popleft()
            target, value = value, _expression(tokens, known, 0)
            if setter and grid:
                grid = _labelled(grid, {setter: value})
                continue
            known[str(target)] = value
        lone_vector = not grid and not tokens
        if isinstance(value, Grid) or (
            isinstance(value, list) and (lone_vector or _is_nested(value))
        ):
            grid = _as_grid(value)
    if grid is None:
        raise CodaError("The code has no matrix. Write it with matrix(), rbind() or cbind().")
    return grid


def _expression(tokens: deque[str], known: dict[str, Any], depth: int) -> Any:
    if not tokens or depth > _DEEPEST:
        raise CodaError("The sign matrix's code is cut short, or a bracket is not closed.")
    token = tokens.popleft()
    if token in _CLOSERS:
        return _items(tokens, _CLOSERS[token], known, depth)
    if token[0] in "\"'`":
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    if tokens and tokens[0] == "(" and token[0].isalpha():
        tokens.popleft()
        return _call(re.split(r"[.:]", token)[-1], _items(tokens, ")", known, depth))
    if token in known and not (tokens and tokens[0] in ("<-", "=")):
        return known[token]
    return re.sub(r"(?<=\d)L$", "", token)


def _items(tokens: deque[str], closer: str, known: dict[str, Any], depth: int) -> Items:
    items = []
    while not tokens or tokens[0] != closer:
        if tokens and tokens[0] == ",":
            tokens.popleft()
            continue
        name, value = "", _expression(tokens, known, depth + 1)
        if tokens and tokens[0] in ("=", ":"):
            tokens.popleft()
            name, value = str(value), _expression(tokens, known, depth + 1)
        items.append((name, value))
    tokens.popleft()
    return items


def _call(function: str, items: Items) -> Any:
    named = {name: value for name, value in items if name}
    loose = [value for name, value in items if not name]
    if function == "c":
        return [x for item in items for x in (item[1] if isinstance(item[1], list) else [item])]
    if function == "list" or not items:
        return items
    if function == "rep" and len(items) == 2:
        values, times = _call("c", items[:1]), min(_count(items[1][1]), _MOST_REPEATS)
        repeated = [x for x in values for _ in range(times)] if "each" in named else values * times
        return repeated[:_MOST_REPEATS]
    first = named.get("data", loose[0] if loose else items[0][1])
    if function == "matrix" and isinstance(first, list) and not _is_nested(first):
        free = (name for name in ("data", "nrow", "ncol", "byrow", "dimnames") if name not in named)
        named |= dict(zip(free, loose, strict=False))
        return _labelled(_folded(_values(named["data"]), named), named)
    if function in _TABLES and not (function == "DataFrame" or isinstance(first, Grid)):
        grid = _as_grid(
            [item for item in items if item[0] != "row.names" and isinstance(item[1], list)]
        )
        return _labelled(grid if function == "rbind" else grid.turned(), named)
    if function == "DataFrame":
        by_column = isinstance(first, list) and all(name for name, _ in first)
        return _labelled(_as_grid(first).turned() if by_column else _as_grid(first), named)
    # Wrappers such as np.array, as.matrix and gsi.buildilrBase leave the signs as they are.
    return _as_grid(first).turned() if function == "t" else first


def _folded(cells: list[Any], arguments: dict[str, Any]) -> Grid:
    rows, columns = (_count(arguments[key]) if key in arguments else 0 for key in ("nrow", "ncol"))
    rows = rows or (len(cells) // columns if columns else len(cells))
    columns = columns or len(cells) // max(rows, 1)
    if not cells or rows * columns != len(cells):
        raise CodaError(
            f"matrix() has {len(cells)} signs, which do not fill its rows and columns. "
            "D parts need D × (D − 1) signs."
        )
    if arguments.get("byrow") in ("TRUE", "T"):
        return Grid([cells[row * columns : (row + 1) * columns] for row in range(rows)])
    return Grid([cells[row::rows] for row in range(rows)])


def _labelled(grid: Grid, arguments: dict[str, Any]) -> Grid:
    labels = dict(zip(("rows", "columns"), _values(arguments.get("dimnames")), strict=False))
    for axis, keys in ("rows", "rownames row.names index"), ("columns", "colnames columns"):
        for key in arguments.keys() & keys.split():
            labels[axis] = arguments[key]
    rows, columns = (list(map(str, _values(labels.get(axis)))) for axis in ("rows", "columns"))
    return Grid(grid.cells, rows or grid.rows, columns or grid.columns)


def _as_grid(value: Any) -> Grid:
    if isinstance(value, Grid):
        return value
    if not isinstance(value, list) or not value:
        raise CodaError(f"The sign matrix's code uses '{value or '()'}' where signs should be.")
    rows = value if _is_nested(value) else [("", value)]
    names, columns = ([name for name, _ in items] for items in (rows, rows[0][1]))
    cells = [_values(row) for _, row in rows]
    return Grid(cells, names if any(names) else [], columns if all(columns) else [])


def _is_nested(items: Items) -> bool:
    return bool(items) and all(isinstance(value, list) for _, value in items)


def _values(items: Any) -> list[Any]:
    return [value for _, value in items] if isinstance(items, list) else []


def _count(value: Any) -> int:
    if not str(value).isdecimal():
        raise CodaError(f"The sign matrix's code has '{value}' where a whole number should be.")
    return int(value)
