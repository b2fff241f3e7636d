"""Random partitions and compositions for property tests."""

import numpy as np
from hypothesis import strategies as st

from coda_widgets.geometry.sbp import SBP

seeds = st.integers(0, 2**32 - 1)


@st.composite
def partitions_of(draw, parts):
    """Any SBP of these parts, of any shape."""
    nodes = list(parts)
    while len(nodes) > 1:
        numerator = nodes.pop(draw(st.integers(0, len(nodes) - 1)))
        denominator = nodes.pop(draw(st.integers(0, len(nodes) - 1)))
        nodes.append((numerator, denominator))
    return SBP(nodes[0])


def sbps(min_parts=2, max_parts=8):
    """Any SBP of the parts p0, p1, …"""
    return st.integers(min_parts, max_parts).flatmap(
        lambda count: partitions_of([f"p{i}" for i in range(count)])
    )


def amounts(seed, rows, parts):
    """Positive amounts whose logs are correlated and differ in mean."""
    rng = np.random.default_rng(seed)
    mixing = np.eye(parts) + 0.4 * rng.normal(size=(parts, parts))
    return np.exp(rng.normal(size=(rows, parts)) @ mixing * 0.6 + rng.normal(size=parts))
