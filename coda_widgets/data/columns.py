"""One column of a table as numbers or as categories, whatever type holds it.

Text is read once per distinct value, never once per cell.
"""

from collections.abc import Iterable
from typing import Any, Literal
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..arrays import Floats, Ints, Mask
from ..errors import CodaError
from ..text import counted, did_you_mean, listing, name_rows
from .numerals import Numerals, read_numerals

Kind = Literal["number", "category", "other"]

_SAMPLED_CELLS = 400
_SCREENED_CELLS = 20_000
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
        known = columns.tolist()
        hint = did_you_mean(absent[0], known) or f" Its columns are {listing(known, most=12)}."
        raise CodaError(
            f"The table has no column {listing(absent, last='or')} to use as {role}.{hint}"
        )


def numbers(table: pd.DataFrame, name: str, role: str) -> Floats:
    """A column as floats, NaN where missing. It may be the table's own memory: never write."""
    values, limits = measurements(table, name, role)
    if limits is not None:
        raise _cell_error(
            table[name],
            ~np.isnan(limits),
            role,
            "a value below a detection limit",
            "Only parts can have such values: put a number there, or empty the cell.",
        )
    return values


def measurements(table: pd.DataFrame, name: str, role: str) -> tuple[Floats, Floats | None]:
    """A column as floats in which `<0.05` is zero, and the limits if there are such cells.

    A limit is NaN in any other cell, and 0 in one like `<LOD`, which does not state it.
    """
    column = _column(table, name, role)
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "fiub":
        return np.asarray(column.values, dtype=np.float64), None
    if dtype.kind in "fiub":
        return column.to_numpy(np.float64, na_value=np.nan), None
    if dtype.kind in "mMc":
        held = {"m": "durations", "M": "dates", "c": "complex numbers"}[dtype.kind]
        raise CodaError(
            f"The {role} '{name}' holds {held}. Convert them to plain numbers, or choose "
            "another column."
        )
    codes, distinct = _factorize(column, role)
    if infer_dtype(distinct) in {*_NUMERIC, "boolean", "empty"}:
        return _spread(np.asarray(distinct, dtype=np.float64), codes, np.nan), None
    read = _read(distinct)
    _refuse_unreadable(column, role, read, codes)
    values = _spread(np.where(read.below, 0.0, read.values), codes, np.nan)
    if not _spread(read.below, codes, False).any():
        return values, None
    return values, _spread(np.where(read.below, np.nan_to_num(read.values), np.nan), codes, np.nan)


def categories(
    table: pd.DataFrame, name: str, role: str, notes: list[str] | None = None
) -> pd.Categorical:
    """A column as categories, with values merged that differ only in spaces or letter case.

    The levels of a categorical column keep their order; any others are sorted. Each merger is
    told in `notes`.
    """
    column = _column(table, name, role)
    codes, distinct = _factorize(column, role)
    declared = _declared_categorical(column)
    levels: list[Any] = distinct.tolist()
    if infer_dtype(distinct) in _TEXTUAL:
        levels = _usual_spellings(levels, np.bincount(codes + 1, minlength=len(levels) + 1)[1:])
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
    if column.dtype.kind in "fiu":
        return "number"
    if column.dtype.kind == "b" or _declared_categorical(column.iloc[:0]) is not None:
        return "category"
    if column.dtype.kind in "mMc":
        return "other"
    cells = column.iloc[:: max(len(column) // _SAMPLED_CELLS, 1)].dropna()
    if cells.empty:
        cells = column.dropna().iloc[:_SAMPLED_CELLS]
    held = infer_dtype(cells.to_numpy(object))
    if held in _NUMERIC:
        return "number"
    if held not in _TEXTUAL or not all(map(pd.api.types.is_scalar, cells)):
        return "category" if held == "boolean" else "other"
    codes, distinct = pd.factorize(cells)
    return "number" if mostly_numbers(_read(distinct), codes) else "category"


def mostly_numbers(read: Numerals, codes: Ints) -> bool:
    """Whether more of the cells are numbers than words."""
    numeric = _spread(~np.isnan(read.values) | read.below, codes, False)
    return bool(numeric.sum() > _spread(read.spoiled, codes, False).sum())


def level_key(level: object) -> str:
    """What is left of a category value without stray spaces and letter case."""
    return tidy(level).casefold()


def tidy(text: object) -> str:
    """Text without stray spaces, and with accents stored the one usual way."""
    return normalize("NFC", " ".join(str(text).split()))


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


def _refuse_unreadable(column: pd.Series, role: str, read: Numerals, codes: Ints) -> None:
    if (spoiled := _spread(read.spoiled, codes, False)).any():
        if not mostly_numbers(read, codes):
            examples = listing(column[spoiled].iloc[:50].unique()[:3])
            raise CodaError(
                f"The {role} '{column.name}' must hold numbers, but holds text such as "
                f"{examples}. Choose another column."
            )
        problem = "which is not a number like the rest of the column"
        raise _cell_error(column, spoiled, role, problem, "Correct the cell, or empty it.")
    if (ambiguous := _spread(read.ambiguous, codes, False)).any():
        doubt = _cell_error(
            column,
            ambiguous,
            role,
            "where the comma may mark decimals or thousands",
            "Read the file with cw.read_table(path, decimal=',') or decimal='.'.",
        )
        raise CodaError(str(doubt))  # leaving out those rows would be no remedy


def _cell_error(column: pd.Series, bad: Mask, role: str, problem: str, remedy: str) -> CodaError:
    first = int(bad.argmax())
    count = int(bad.sum())
    others = f" {counted(count, 'cell')} in all, in {name_rows(column.index[bad])}."
    if column.index.equals(pd.RangeIndex(len(column))):
        remedy += " Rows are counted from 0, below the header."
    error = CellError(
        f"The {role} '{column.name}' has '{str(column.iloc[first])[:60]}' in row "
        f"{column.index[first]}, {problem}.{others if count > 1 else ''} {remedy}"
    )
    error.positions = np.flatnonzero(bad)
    return error


def _usual_spellings(values: list[Any], counts: Ints) -> list[str]:
    """Each value in the most frequent of its spellings."""
    trimmed = [tidy(value) for value in values]
    keys = [text.casefold() for text in trimmed]
    if len(set(keys) - {""}) == 1:
        return trimmed  # case is all that tells these apart, as in the genotypes AA, Aa and aa
    usual = {keys[i]: trimmed[i] for i in np.argsort(-counts, kind="stable")[::-1]}
    return [usual[key] for key in keys]


def _sorted_levels(levels: list[Any]) -> list[Any]:
    if not all(isinstance(level, str) for level in levels):
        return sorted(levels)
    try:
        return sorted(levels, key=float)
    except ValueError:
        return sorted(levels, key=lambda level: (level.casefold(), level))
