"""Whatever the user calls a table, as a pandas DataFrame with unique text column names."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import CodaError
from ..names import LABELS, UNITS
from ..scheduling import has_threads
from ..standard import FrozenDict
from .spellings import level_key

# The key in `DataFrame.attrs` under which `read_table` says what it left out of a file.
READING_NOTES = "reading_notes"
# Before pandas 3, a caller's later edits would reach a table that shares their cells.
_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


def as_frame(data: Any, wanted: Iterable[str] = ()) -> pd.DataFrame:
    """A table of any library that narwhals knows, or a dict of columns, as a new DataFrame.

    The caller's table is left as it is, and later edits of it do not reach this one.
    A column that differs from a `wanted` name only in case, spaces or underscores gets that name.
    """
    table = _to_pandas(data)
    if not is_table(table):
        table.columns = pd.Index(unique_names(table.columns.tolist()))
    names = table.columns.tolist()
    if absent := set(wanted := list(wanted)) - set(names):
        spare = [name for name in names if name not in wanted]
        for name in sorted(absent):
            alike = [other for other in spare if _name_key(other) == _name_key(name)]
            if len(alike) == 1:
                spare.remove(alike[0])
                table = table.rename(columns={alike[0]: name})
                carry_names(table, table, {alike[0]: name})
    return table


def carry_names(source: pd.DataFrame, target: pd.DataFrame, renamed: Mapping[str, str]) -> None:
    """Give `target` the labels and units of columns that it has from `source`."""
    for key in (LABELS, UNITS):
        if isinstance(texts := source.attrs.get(key), Mapping):
            moved = {renamed.get(column, column): text for column, text in texts.items()}
            target.attrs[key] = FrozenDict({**moved, **target.attrs.get(key, {})})


def is_table(data: Any) -> bool:
    """Whether it already has the form that `as_frame` gives."""
    if not isinstance(data, pd.DataFrame):
        return False
    names = data.columns.tolist()
    return all(type(name) is str for name in names) and len(set(names)) == len(names)


def _name_key(name: str) -> str:
    return level_key(name.replace("_", " "))


def unique_names(labels: Iterable[object]) -> list[str]:
    """Labels as text. Namesakes all get a number, so that their bare name picks none by chance."""
    names = [str(label) for label in labels]
    counts = Counter(names)
    taken = set(names)
    last: Counter[str] = Counter()
    for position, name in enumerate(names):
        if counts[name] > 1:
            while names[position] in taken:
                last[name] += 1
                names[position] = f"{name} ({last[name]})"
            taken.add(names[position])
    return names


def _to_pandas(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data.copy(deep=not _COPIES_ON_WRITE)
    if isinstance(data, pa.Table | pa.RecordBatch):
        return _from_arrow(pa.table(data))
    if (arrow := _through_narwhals(data)) is not None:
        return _from_arrow(arrow)
    if hasattr(data, "column_names") and hasattr(data, "to_pandas"):
        return data.to_pandas()
    if isinstance(data, Mapping) or getattr(getattr(data, "dtype", None), "names", None):
        try:
            return pd.DataFrame(data)
        except ValueError as error:
            raise CodaError(f"These columns do not make a table: {error}.") from error
    raise CodaError(
        "The data must be a table with named columns (pandas, Polars or Arrow) or the path of a "
        f"file, not {type(data).__name__}."
    )


def _through_narwhals(data: Any) -> pa.Table | None:
    import narwhals as nw  # only now, since most tables are pandas'

    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return None
    # Arrow has no integers of 128 bits. As text they keep every digit, and still read as numbers.
    wide = [name for name, kind in frame.schema.items() if kind in (nw.Int128, nw.UInt128)]
    return frame.with_columns(nw.col(name).cast(nw.String) for name in wide).to_arrow()


def _from_arrow(data: pa.Table) -> pd.DataFrame:
    for position, field in enumerate(data.schema):
        cells = data.column(position)
        # The order of a Polars Categorical is an accident of the rows; only an Enum's is chosen.
        accidental = any(key.startswith(b"_PL_CATEGORICAL") for key in field.metadata or ())
        # Beside a gap, whole numbers become floats, which round long identifiers.
        gapped = pa.types.is_integer(field.type) and 0 < cells.null_count < len(cells)
        if accidental or (gapped and pc.max(cells).as_py() > 2**53):
            data = data.set_column(position, field.name, cells.cast(pa.large_string()))
        elif pa.types.is_dictionary(field.type):
            # Polars numbers an Enum's levels with unsigned integers, which older Arrows refuse.
            signed = pa.dictionary(pa.int32(), field.type.value_type, field.type.ordered)
            data = data.set_column(position, field.name, cells.cast(signed))
    return data.to_pandas(use_threads=has_threads())
