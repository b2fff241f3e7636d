"""What a check found."""

from dataclasses import dataclass

import numpy as np

from ..errors import Remedy

UNLIKELY = 0.01  # a p-value below this is not put down to chance


@dataclass(frozen=True)
class Finding:
    """The outcome of one check."""

    title: str
    concern: bool
    text: str
    statistic: float = np.nan
    df: float = np.nan
    p_value: float = np.nan
    remedies: tuple[Remedy, ...] = ()
    is_borderline: bool = False  # a departure that is slight, or may be chance
