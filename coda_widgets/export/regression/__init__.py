"""The exports of a `Result`. Each kind of result offers these names."""

from .handover import coordinates, statsmodels_results
from .report import charts, document
from .script import columns_used, script_context
from .tables import tables
from .wording import title

TEMPLATE = "regression"

__all__ = [
    "charts",
    "columns_used",
    "coordinates",
    "document",
    "script_context",
    "statsmodels_results",
    "tables",
    "title",
]
