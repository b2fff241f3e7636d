"""The exports of a `Result`. Each kind of result offers these names."""

from .handover import coordinates, statsmodels_results
from .script import columns_used, script_context
from .tables import tables, title

TEMPLATE = "regression"

__all__ = [
    "columns_used",
    "coordinates",
    "script_context",
    "statsmodels_results",
    "tables",
    "title",
]
