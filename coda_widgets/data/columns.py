"""One column of a table as numbers or as categories, whatever type holds it.

Text is read once per distinct value, never once per cell.
"""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..arrays import Floats, Ints, Mask
from ..errors import CodaError
from ..text import counted, did_you_mean, listing
from .numerals import Numerals, read_numerals
from .origin import OTHER_SHEETS, UNCALCULATED
from .row_names import row_names
from .spellings import level_key, usual_spellings

Kind = Literal["number", "category", "other"]

_SAMPLED_CELLS = 400
_SCREENED_CELLS = 20_000
_MOST_TURNED = 200_000
_MOST_CODES = 12
_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal"}
_TEXTUAL = {"string", "mixed", "mixed-integer"}


class CellError(CodaError):
    """Some cells, at `positions` in their column, are not numbers."""

    positions: Ints


def require_columns(table: pd.DataFrame, names: Iterable[str], role: str) -> None:
    """Refuse names that the table lacks. `role` is a noun, such as "part" or "response"."""
    columns = table.columns
    absent = [name for name in names if name not in columns]
    if absent:
        lack = f"The table has no column {listing(absent, last='or')} to use as {role}."
        if are_rows(table, absent):
            raise CodaError(
                f"{lack} {'That is a row' if len(absent) == 1 else 'Those are rows'}. "
                "Turn the table.",
                in_python="Pass parts_in_rows=True to cw.read_table.",
            )
        known = columns.tolist()
        hint = did_you_mean(absent[0], known) or f" Its columns are {listing(known, most=12)}."
        if sheets := table.attrs.get(OTHER_SHEETS):
            raise CodaError(
                f"{lack}{hint} The file also has {listing(sheets)}.",
                in_python="Choose one with sheet= in cw.read_table.",
            )
        raise CodaError(lack + hint)


def are_rows(table: pd.DataFrame, names: Iterable[str]) -> bool:
    """Whether most of these names each label one row, in the index or a leading column."""
    wanted = set(names)
    leading: list[Any] = [cells for _, cells in table.iloc[:_MOST_TURNED, :2].items()]
    for labels in (table.index.to_flat_index(), *leading):
        if labels.dtype.kind == "O":
            found = labels[labels.astype(str).isin(wanted)]
            if found.is_unique and 2 * len(found) >= len(wanted) > 0:
                return True
    return False


def numbers(table: pd.DataFrame, name: str, role: str, notes: list[str] | None = None) -> Floats:
    """A column as floats, NaN where missing. It may be the table's own memory: never write."""
    values, limits = measurements(table, name, role, notes)
    if limits is not None:
        raise _cell_error(
            table,
            name,
            ~np.isnan(limits),
            role,
            "a value below a detection limit",
            "Only parts can have such values: put a number there, or empty the cell.",
        )
    return values


def measurements(
    table: pd.DataFrame, name: str, role: str, notes: list[str] | None = None
) -> tuple[Floats, Floats | None]:
    """A column as floats in which `<0.05` is zero, and the limits if there are such cells.

    A limit is NaN in any other cell, and 0 in one like `<LOD`, which does not state it.
    What was made of text is told in `notes`.
    """
    column = _column(table, name, role)
    if name in table.attrs.get(UNCALCULATED, ()) and column.isna().all():
        raise CodaError(
            f"The {role} '{name}' is empty, and the workbook has formulas that were never "
            "calculated. Open it in Excel or LibreOffice, save it, and read it again."
        )
    dtype, notes = column.dtype, [] if notes is None else notes
    if isinstance(dtype, np.dtype) and dtype.kind in "fiub":
        return np.asarray(column.values, dtype=np.float64), None
    if dtype.kind in "fiub":
        return column.to_numpy(np.float64, na_value=np.nan), None
    if dtype.kind == "m":
        notes.append(f"In '{name}', read durations as minutes.")
        return (column.dt.total_seconds() / 60).to_numpy(np.float64, na_value=np.nan), None
    if dtype.kind in "Mc":
        held = {"M": "dates", "c": "complex numbers"}[dtype.kind]
        raise CodaError(
            f"The {role} '{name}' holds {held}. Convert them to plain numbers, or choose "
            "another column."
        )
    codes, distinct = _factorize(column, role)
    if infer_dtype(distinct) in {*_NUMERIC, "boolean", "empty"}:
        return _spread(np.asarray(distinct, dtype=np.float64), codes, np.nan), None
    read = _read(distinct)
    _refuse_unreadable(table, name, role, read, codes)
    notes += _conversions(name, distinct, read)
    values = _spread(np.where(read.below, 0.0, read.values), codes, np.nan)
    if not _spread(read.below, codes, False).any():
        return values, None
    return values, _spread(np.where(read.below, np.nan_to_num(read.values), np.nan), codes, np.nan)


def categories(
    table: pd.DataFrame, name: str, role: str, notes: list[str] | None = None
) -> pd.Categorical:
    """A column as categories, with values merged that are plainly one level mistyped.

    The levels of a categorical column keep their order; any others are sorted. Each merger is
    told in `notes`.
    """
    column = _column(table, name, role)
    codes, distinct = _factorize(column, role)
    declared = _declared_categorical(column)
    levels: list[Any] = distinct.tolist()
    if infer_dtype(distinct) in _TEXTUAL:
        levels = usual_spellings(levels, np.bincount(codes + 1, minlength=len(levels) + 1)[1:])
        pairs = zip(distinct.tolist(), levels, strict=True)
        slips = [f"'{old}' as '{new}'" for old, new in pairs if new and str(old) != new]
        if slips and notes is not None:
            notes.append(f"In '{name}', read {listing(slips, most=4, quote=False)}.")
    elif distinct.dtype.kind == "f" and all(float(level).is_integer() for level in levels):
        levels = [int(level) for level in levels]
    kept = [level for level in dict.fromkeys(levels) if level != ""]
    if declared is None:
        kept = _sorted_levels(kept)
    position = {level: i for i, level in enumerate(kept)}
    recoded = np.array([position.get(level, -1) for level in levels], dtype=np.int32)
    dtype = pd.CategoricalDtype(kept, ordered=declared is not None and bool(declared.ordered))
    return pd.Categorical.from_codes(_spread(recoded, codes, -1), dtype=dtype, validate=False)


def is_identifier(table: pd.DataFrame, name: str) -> bool:
    """Whether a long column's first rows alone have far more values than a category may."""
    if len(table) < _SCREENED_CELLS:
        return False
    codes, _ = _factorize(_column(table, name, "column").iloc[:_SCREENED_CELLS], "column")
    return len(np.unique(codes)) > _SCREENED_CELLS / 4


def column_kind(table: pd.DataFrame, name: str) -> Kind:
    """What a column is good for, judged from its type or a sample of its cells.

    Text that is mostly numbers is a "number", so that a spoiled cell gets reported.
    """
    column = _column(table, name, "column")
    if column.dtype.kind in "fium":
        return "number"
    if column.dtype.kind == "b" or _declared_categorical(column.iloc[:0]) is not None:
        return "category"
    if column.dtype.kind in "Mc":
        return "other"
    cells = column.iloc[:: max(len(column) // _SAMPLED_CELLS, 1)].dropna()
    if cells.empty:
        cells = column.dropna().iloc[:_SAMPLED_CELLS]
    held = infer_dtype(cells.to_numpy(object))
    if held in _NUMERIC or held == "time":
        return "number"
    if held not in _TEXTUAL or not all(map(pd.api.types.is_scalar, cells)):
        return "category" if held == "boolean" else "other"
    codes, distinct = pd.factorize(cells)
    read = _read(distinct)
    if not mostly_numbers(read, codes):
        return "category"
    if _are_codes(read) and not read.spoiled.any():
        # The sample may have missed a rare level.
        distinct = _factorize(column, "column")[1]
        if has_worded_level(distinct.tolist(), _read(distinct)):
            return "category"
    return "number"


def has_worded_level(distinct: list[Any], read: Numerals) -> bool:
    """Whether `none` stands among a few codes such as 1, 2 and 3, as one more answer."""
    return _are_codes(read) and any(level_key(cell) == "none" for cell in distinct)


def _are_codes(read: Numerals) -> bool:
    given = read.values[~np.isnan(read.values)]
    return len(given) <= _MOST_CODES and bool((given == np.round(given)).all())


def mostly_numbers(read: Numerals, codes: Ints) -> bool:
    """Whether more of the cells are numbers than words."""
    numeric = _spread(~np.isnan(read.values) | read.below, codes, False)
    return bool(numeric.sum() > _spread(read.spoiled, codes, False).sum())


def _column(table: pd.DataFrame, name: str, role: str) -> pd.Series:
    require_columns(table, [name], role)
    return table[name]


def _declared_categorical(column: pd.Series) -> pd.Categorical | None:
    if isinstance(column.array, pd.Categorical):
        return column.array
    if isinstance(column.dtype, pd.ArrowDtype) and hasattr(column.dtype.pyarrow_dtype, "ordered"):
        import pyarrow as pa

        return pa.array(column).to_pandas().array
    return None


def _factorize(column: pd.Series, role: str) -> tuple[Ints, pd.Index]:
    declared = _declared_categorical(column)
    if declared is not None:
        return declared.codes.astype(np.intp), declared.categories
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError) as error:
        raise CodaError(
            f"The {role} '{column.name}' holds lists or other collections. Give each value a "
            "column of its own."
        ) from error
    # Arrow tells NaN from null; we do not.
    if distinct.dtype.kind == "f" and np.isnan(floats := distinct.to_numpy(np.float64)).any():
        merged, floats = pd.factorize(floats)
        return _spread(merged, codes, -1), pd.Index(floats)
    return codes, distinct


def _spread(per_value: np.ndarray, codes: Ints, missing: object) -> np.ndarray:
    """One entry per cell from one per distinct value. The code of a missing cell is −1."""
    return np.append(per_value, np.array(missing, per_value.dtype))[codes]


def _read(distinct: Any) -> Numerals:
    # A true number among texts is written so that it cannot be taken for `1.234` thousands.
    cells = distinct.tolist()
    texts = [cell for cell in cells if isinstance(cell, str)]
    if len(texts) == len(cells):
        return read_numerals(texts)
    mark = read_numerals(texts).decimal or "."
    return read_numerals(
        [
            f"{cell:.17e}".replace(".", mark) if isinstance(cell, float) else str(cell)
            for cell in cells
        ]
    )


def _conversions(name: str, distinct: pd.Index, read: Numerals) -> list[str]:
    done = ["read hours:minutes as minutes"] if read.durations else []
    absent = distinct[np.isnan(read.values) & ~read.below]
    if marks := [cell for cell in absent.tolist() if str(cell).strip()]:
        done.append(f"took {listing(marks, most=4)} as missing")
    if not read.durations:
        plain = pd.to_numeric(np.asarray(distinct[:_SAMPLED_CELLS].astype(str)), errors="coerce")
        first = read.values[:_SAMPLED_CELLS]
        converted = ~np.isnan(first) & ~read.below[:_SAMPLED_CELLS] & ~np.isclose(plain, first)
        for i in np.flatnonzero(converted)[:1]:
            done.append(f"read text as numbers, such as '{distinct[i]}' as {first[i]:.10g}")
    return [f"In '{name}', {' and '.join(done)}."] if done else []


def _refuse_unreadable(
    table: pd.DataFrame, name: str, role: str, read: Numerals, codes: Ints
) -> None:
    column = table[name]
    if (spoiled := _spread(read.spoiled, codes, False)).any():
        if not mostly_numbers(read, codes):
            examples = listing(column[spoiled].iloc[:50].unique()[:3])
            raise CodaError(
                f"The {role} '{column.name}' must hold numbers, but holds text such as "
                f"{examples}. Choose another column."
            )
        problem = "which is not a number like the rest of the column"
        raise _cell_error(table, name, spoiled, role, problem, "Correct the cell, or empty it.")
    if (ambiguous := _spread(read.ambiguous, codes, False)).any():
        doubt = _cell_error(
            table,
            name,
            ambiguous,
            role,
            "where the comma may mark decimals or thousands",
            "Read the file with cw.read_table(path, decimal=',') or decimal='.'.",
        )
        raise CodaError(str(doubt))  # leaving out those rows would be no remedy


def _cell_error(
    table: pd.DataFrame, name: str, bad: Mask, role: str, problem: str, remedy: str
) -> CodaError:
    rows = row_names(table, bad)
    cell = str(table[name].iloc[rows.positions[0]])[:60]
    others = f" {counted(len(rows), 'cell')} in all, in {rows}." if len(rows) > 1 else ""
    if rows[0] == f"row {rows.positions[0]}":
        remedy += " Rows are counted from 0, below the header."
    error = CellError(
        f"The {role} '{name}' has '{cell}' in {rows[:1]}, {problem}.{others} {remedy}"
    )
    error.positions = np.flatnonzero(bad)
    return error


def _sorted_levels(levels: list[Any]) -> list[Any]:
    if not all(isinstance(level, str) for level in levels):
        return sorted(levels)
    try:
        return sorted(levels, key=float)
    except ValueError:
        return sorted(levels, key=lambda level: (level.casefold(), level))
