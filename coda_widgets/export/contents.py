"""What one kind of analysis gives to the exports, which are the same for every kind."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..charts.plot import Plot
from ..table import Table
from .document import Document, Options
from .script_data import ScriptData


@dataclass(frozen=True)
class Contents:
    """Each is made only if an export asks for it."""

    title: str
    tables: Callable[[], list[Table]]
    charts: Callable[[], Mapping[str, Callable[[], Plot]]]  # those that can be saved by name
    document: Callable[[Mapping[str, Table], Options], Document]
    coordinates: Callable[[], pd.DataFrame]  # of the rows used
    columns_used: Callable[[], dict[str, Any]]  # over all rows of the table
    script_template: str
    script_context: Callable[[ScriptData], dict[str, Any]]
