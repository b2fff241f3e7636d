"""P-values, intervals and verdicts, written on a fit's scores, curvature and columns.

Nothing here knows a family or a partition. docs/statistics.md gives the methods and their rates.
"""

from .estimates import Estimates
from .reference import Reference

__all__ = ["Estimates", "Reference"]
