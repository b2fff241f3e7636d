"""A share as text."""

import numpy as np

_LEAST_SHOWN = 1e-9


def percent(share: float) -> str:
    """`12.5%`, with more decimals for a share too small to show, and no exponent."""
    if share >= 0.001:
        return f"{share:.1%}"
    if 0 < share < _LEAST_SHOWN:
        return f"< {_LEAST_SHOWN:.7%}"
    return f"{np.format_float_positional(100 * share, 2, fractional=False, trim='-')}%"
