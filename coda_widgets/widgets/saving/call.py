"""The call that opens an explorer: how it has changed, and how to write it for an analysis."""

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


def _roles(arguments: Collection[str]) -> set[str]:
    """Which of a model's essentials a call names. A partition names the parts."""
    named = {"parts" if name == "sbp" else name for name in arguments}
    return named & {"parts", "response", "predictors"}


def replaces(given: Collection[str], before: Collection[str]) -> bool:
    """Whether a call is a new version of an earlier one, and not a short way back to its work."""
    return bool(given) and _roles(before) <= _roles(given)


def changed_arguments(before: Mapping[str, Any], given: Mapping[str, Any], blank: Any) -> Any:
    """What a call has changed since it was `before` (as JSON). Deleted means default."""
    changes = {
        name: value
        for name, value in given.items()
        if name not in before or plain(value) != before[name]
    }
    if replaces(given, before):
        deleted = (before.keys() & vars(blank).keys()) - given.keys() - {"parts"}
        changes |= {name: getattr(blank, name) for name in deleted}
    return changes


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
