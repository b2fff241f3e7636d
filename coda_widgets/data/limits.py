"""How much data we take on. Beyond it, a quick refusal serves better than a frozen kernel."""

from ..errors import CodaError

MAX_ROWS = 50_000_000


def require_rows(rows: int) -> None:
    """Refuse a table that is too long."""
    if rows > MAX_ROWS:
        raise CodaError(
            f"The table has {rows:,} rows, and the limit is {MAX_ROWS:,}. Use a sample, or "
            "collapse equal rows and pass their counts as frequencies."
        )
