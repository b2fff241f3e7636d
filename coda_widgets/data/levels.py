"""The levels of a categorical column, and a user's names for them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import CodaError
from ..text import listing
from .columns import level_key


def used_levels(values: pd.Categorical) -> pd.Categorical:
    """The same complete values, without the levels that none of them has."""
    present = np.bincount(values.codes, minlength=len(values.categories)) > 0
    return values if present.all() else values.set_categories(values.categories[present])


def find_level(wanted: Any, levels: Sequence[Any]) -> int | None:
    """The position of a level, whatever its spaces or case, and whether `1`, `1.0` or `"1"`."""
    for spelling in (lambda level: level, level_key, _as_number):
        spelled = [spelling(level) for level in levels]
        if spelling(wanted) is not None and spelling(wanted) in spelled:
            return spelled.index(spelling(wanted))
    return None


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
