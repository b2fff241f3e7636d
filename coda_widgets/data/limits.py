"""The largest inputs that we accept. Past them a fit would exhaust memory or mean nothing."""

from ..errors import CodaError

MAX_ROWS = 50_000_000
MAX_PARTS = 500
MAX_PARTS_TO_SELECT = 20_000
FEWEST_ROWS_TO_SELECT = 10
MAX_CELLS = 1_000_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_CATEGORY_LEVELS = 200
MAX_ORDINAL_LEVELS = 50
MAX_OUTCOMES = 10  # ways in which follow-up can end


class TooWideError(CodaError):
    """There are too many parts to fit, but a few could be selected from them."""

    def __init__(self, message: str) -> None:
        super().__init__(message, in_python="Or find the few parts that matter with cw.select.")


def require_rows(rows: int) -> None:
    """Refuse a table that is too long."""
    if rows > MAX_ROWS:
        raise CodaError(
            f"The table has {rows:,} rows, and the limit is {MAX_ROWS:,}. Use a sample, or "
            "collapse equal rows and pass their counts as frequencies."
        )


def require_cells(rows: int, columns: int) -> None:
    """Refuse a file that is too large, before it is loaded."""
    require_rows(rows)
    if rows * columns > MAX_CELLS:
        raise CodaError(
            f"{rows:,} rows of {columns:,} columns are more than the limit of {MAX_CELLS:,} "
            "cells. Save only the rows and columns that you need."
        )


def check_size(rows: int, parts: int, other_columns: int = 0, most_parts: int = MAX_PARTS) -> None:
    """Refuse a model that is too large, before any work is done on it."""
    if parts > most_parts:
        raise (TooWideError if parts <= MAX_PARTS_TO_SELECT else CodaError)(
            f"The composition has {parts:,} parts, and the limit is {most_parts:,}. "
            "Merge parts into groups, or leave out the rare ones."
        )
    require_rows(rows)
    if rows * (parts + other_columns) > MAX_CELLS:
        raise CodaError(
            f"{rows:,} rows of {parts + other_columns} predictors are more than the limit of "
            f"{MAX_CELLS:,} cells. Sample the rows, or use fewer parts or covariate levels."
        )
