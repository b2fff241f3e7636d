"""Rows and values that may not be data: totals, rows of limits or units, codes for missing."""
