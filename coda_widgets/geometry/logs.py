"""Centred logs and their covariance, on plain arrays."""

import numpy as np

from ..arrays import Floats, row_blocks
from ..errors import CodaError


def centred(logs: Floats) -> Floats:
    """The clr coordinates of a composition given by its logs."""
    return logs - logs.mean(axis=-1, keepdims=True)


def log_covariance(values: Floats, *, logged: bool = True) -> Floats:
    """The covariance of the clr coordinates, over the rows that have no missing part."""
    width = values.shape[1]
    count, sums, products = 0, np.zeros(width), np.zeros((width, width))
    origin = None
    for rows in row_blocks(*values.shape):
        block = centred(values[rows] if logged else np.log(values[rows]))
        if (missing := np.isnan(block[:, 0])).any():
            block = block[~missing]
        if len(block):
            # Sums of squares about a point inside the data lose no digits.
            origin = block.mean(axis=0) if origin is None else origin
            block -= origin
            count += len(block)
            sums += block.sum(axis=0)
            products += block.T @ block
    if count < 2:
        raise CodaError("A variance needs at least two rows with no missing part.")
    return (products - np.outer(sums, sums) / count) / (count - 1)
