"""An analysis as the code that opens it again."""

import json
from collections.abc import Collection, Mapping
from typing import Any
from zlib import crc32

import pandas as pd

from ...errors import CodaError
from ...export.escaping import python_literal
from ...geometry.sbp import SBP
from ...models.idle import without_idle
from ..kinds import Kind, ModelSpec
from .document import plain
from .fingerprints import checksum
from .snapshot import Snapshot

_ROWS_TO_TELL_VARIETY = 1000


def copied_call(
    kind: Kind,
    spec: ModelSpec,
    table: pd.DataFrame | None,
    data_code: str,
    is_unnamed: bool,
    holdout: float | None = None,
) -> str:
    """`data_code` is how the user would write the table; one that `is_unnamed` is checked."""
    spec = without_idle(spec, table)
    stated = {*spec.arguments(), *kind.always_stated}
    arguments = {name: value for name, value in vars(spec).items() if name in stated}
    if holdout:
        arguments["holdout"] = holdout
    columns = Snapshot.of(spec, table).columns
    if table is not None and columns and (is_unnamed or spec.exclude or spec.real_rows):
        arguments["expect"] = _expectation(table, columns)
    lines = [data_code, *(f"{name}={_literal(value)}" for name, value in arguments.items())]
    return f"cw.{kind.opened_by}(\n" + "".join(f"    {line},\n" for line in lines) + ")"


def _expectation(table: pd.DataFrame, columns: Collection[str]) -> str:
    """The value of `expect=`: these rows, by their most varied column, then all these columns."""
    top = table.head(_ROWS_TO_TELL_VARIETY)
    name = max(columns, key=lambda name: top[name].astype(str).nunique())
    return f"{_described(table[name])}, {_names_digest(columns)}:{_values_digest(table, columns)}"


def require_expected(table: pd.DataFrame, columns: Collection[str], expect: Any) -> None:
    """Refuse a table with other rows than those for which a call was copied."""
    rows, _, values = str(expect).partition(f", {_names_digest(columns)}:")
    likeliest_first = sorted(table.columns, key=lambda name: name not in columns)
    if not any(rows.startswith(_described(table[name])) for name in likeliest_first):
        raise CodaError(
            f"This call was copied for a table of {str(expect).partition(' rows')[0]} rows, and "
            f"these {len(table):,} are other rows or in another order. Give that table, filtered "
            "and sorted as it was. To analyse this one, delete expect= and check any row "
            "positions in the call."
        )
    # A call whose columns have been edited since is held to its rows alone.
    if values and values != _values_digest(table, columns):
        raise CodaError(
            "This call was copied for a table with other values in some of its columns. Give that "
            "table, with its columns computed as they were. To analyse this one, delete expect=."
        )


def _names_digest(columns: Collection[str]) -> str:
    return _digest(sorted(columns))[:4]


def _values_digest(table: pd.DataFrame, columns: Collection[str]) -> str:
    return _digest([checksum(table[name]) for name in sorted(columns) if name in table.columns])


def _digest(texts: list[str]) -> str:
    return f"{crc32(json.dumps(texts).encode()):08x}"


def _described(column: pd.Series) -> str:
    return f"{len(column):,} rows, {checksum(column)}"


def _literal(value: Any) -> str:
    if isinstance(value, SBP):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    return python_literal(plain(value))
