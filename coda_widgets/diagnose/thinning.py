"""Choosing the rows to draw from a large table: the remarkable ones, then a seeded sample."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, Ints
from ..data.sample import Sample

MOST_POINTS = 1_000
_SAMPLING_STREAM = 1


def uniforms(sample: Sample, seed: int, stream: int = 0) -> Floats:
    """A random number for each row, which stays the same when other rows are left out."""
    return np.random.default_rng([seed, stream]).random(sample.accounting.total)[sample.positions]


def sampled(sample: Sample, most: int) -> Ints:
    """At most `most` rows, at random and in order."""
    if len(sample) <= most:
        return np.arange(len(sample))
    return np.sort(largest(uniforms(sample, 0, _SAMPLING_STREAM), most))


def largest(values: Floats, count: int) -> Ints:
    """Where the `count` largest values are. NaN counts as the largest of all."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]


def thinned(sample: Sample, remarkable: Iterable[Ints]) -> Ints:
    """`MOST_POINTS` rows at most, in order: all the `remarkable` ones, and others at random."""
    if len(sample) <= MOST_POINTS:
        return np.arange(len(sample))
    priority = uniforms(sample, 0, _SAMPLING_STREAM)
    for rows in remarkable:
        priority[rows] = 2
    return np.sort(largest(priority, MOST_POINTS))
