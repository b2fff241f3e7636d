"""An analysis as the code that opens it again."""

import os
from collections.abc import Mapping
from typing import Any

from ...export.escaping import python_literal
from ...geometry.sbp import SBP
from .document import plain
from .notebook import variable_holding


def data_expression(data: Any) -> str:
    """How the user would write the data: their path, their variable, or else `data`."""
    if isinstance(data, str | os.PathLike):
        return python_literal(os.fspath(data))
    return variable_holding(data) or "data"


def call_text(function: str, data: str, arguments: Mapping[str, Any]) -> str:
    lines = [data, *(f"{name}={_literal(value)}" for name, value in arguments.items())]
    return f"cw.{function}(\n" + "".join(f"    {line},\n" for line in lines) + ")"


def _literal(value: Any) -> str:
    if isinstance(value, SBP):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    return python_literal(plain(value))
