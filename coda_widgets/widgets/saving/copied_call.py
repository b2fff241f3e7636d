"""An analysis as the code that opens it again."""

import os
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from ...errors import CodaError
from ...export.escaping import python_literal
from ...geometry.sbp import SBP
from .document import plain
from .fingerprints import checksum
from .notebook import variable_holding

_ROWS_TO_TELL_VARIETY = 1000


def data_expression(data: Any) -> str:
    """How the user would write the data: their path, their variable, or else `data`."""
    if isinstance(data, str | os.PathLike):
        return python_literal(os.fspath(data))
    return variable_holding(data) or "data"


def expectation(table: pd.DataFrame, columns: Collection[str]) -> str:
    """The value of `expect=` for these rows in this order, by their most varied column."""
    top = table.head(_ROWS_TO_TELL_VARIETY)
    name = max(columns, key=lambda name: top[name].astype(str).nunique())
    return _described(table[name])


def require_expected(table: pd.DataFrame, columns: Collection[str], expect: Any) -> None:
    """Refuse a table with other rows than those for which a call was copied."""
    likeliest_first = sorted(table.columns, key=lambda name: name not in columns)
    if not any(_described(table[name]) == expect for name in likeliest_first):
        raise CodaError(
            f"This call was copied for a table of {str(expect).partition(' rows')[0]} rows, and "
            f"these {len(table):,} are other rows or in another order. Give that table, filtered "
            "and sorted as it was. To analyse this one, delete expect= and check any row "
            "positions in the call."
        )


def _described(column: pd.Series) -> str:
    return f"{len(column):,} rows, {checksum(column)}"


def call_text(function: str, data: str, arguments: Mapping[str, Any]) -> str:
    lines = [data, *(f"{name}={_literal(value)}" for name, value in arguments.items())]
    return f"cw.{function}(\n" + "".join(f"    {line},\n" for line in lines) + ")"


def _literal(value: Any) -> str:
    if isinstance(value, SBP):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    return python_literal(plain(value))
