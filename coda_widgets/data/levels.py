"""The levels of a categorical column, and a user's names for them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import CodaError
from ..text import listing
from .spellings import level_key


def used_levels(values: pd.Categorical) -> pd.Categorical:
    """The same complete values, without the levels that none of them has."""
    present = np.bincount(values.codes, minlength=len(values.categories)) > 0
    return values if present.all() else values.set_categories(values.categories[present])


def find_level(wanted: Any, levels: Sequence[Any]) -> int | None:
    """The position of a level, or of the only one like it in spaces, case or value (`1`, `"1"`)."""
    for spelling in (lambda level: level, str, level_key):
        spelled = [spelling(level) for level in levels]
        if spelled.count(spelling(wanted)) == 1:
            return spelled.index(spelling(wanted))
    # Two texts, such as the plots `1.1` and `1.10`, are not alike for being equal as numbers.
    equal = [
        position
        for position, level in enumerate(levels)
        if not (isinstance(level, str) and isinstance(wanted, str))
        and _as_number(wanted) is not None
        and _as_number(level) == _as_number(wanted)
    ]
    return equal[0] if len(equal) == 1 else None


def require_level(wanted: Any, levels: Sequence[Any], column: str, use: str) -> int:
    """The position of a level that the user named for some `use`, such as "the event"."""
    position = find_level(wanted, levels)
    if position is None:
        raise CodaError(
            f"'{column}' has no level '{wanted}' in the rows used, so it cannot be {use}. "
            f"Choose {listing(levels, most=10, last='or')}."
        )
    return position


def _as_number(level: Any) -> float | None:
    try:
        return float(level)
    except (TypeError, ValueError):
        return None
