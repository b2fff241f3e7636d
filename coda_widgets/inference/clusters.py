"""Each cluster's share of a fit's curvature, as a few orthogonal axes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .scores import MANY_ROWS, Scores

_CHUNK_CELLS = 300_000


class Shapes(NamedTuple):
    """See the fields of `Units`."""

    axes: Floats
    variances: Floats
    kurtosis: Floats


def cluster_shapes(scores: Scores, clusters: Ints, kept: Ints) -> Shapes:
    """Of the `kept` clusters. A small one is held as its rows, a large one as their products."""
    width, sizes = len(scores.root), np.bincount(clusters)
    place = np.full(len(sizes), -1, np.int16)
    place[kept] = np.arange(len(kept))
    is_large = sizes[kept] > width
    held = np.zeros((len(kept), min(sizes[kept].max(), width), width))
    filled, sums = np.zeros(len(kept), np.intp), np.zeros((3, len(kept)))
    for rows in _chunks(place[clusters] >= 0, width):
        owners, columns = place[clusters[rows]], scores.columns(rows)
        sums += _moments(scores, rows, columns, owners, len(kept))
        counts = np.bincount(owners, minlength=len(kept))
        ends = np.cumsum(counts).tolist()
        columns = columns.T.take(np.argsort(owners, kind="stable"), axis=1)
        for each in np.flatnonzero(counts).tolist():
            own = columns[:, ends[each] - counts[each] : ends[each]]
            if is_large[each]:
                held[each] += own @ own.T
            else:
                held[each, filled[each] : filled[each] + counts[each]] = own.T
        filled += counts

    axes = np.empty_like(held)
    axes[~is_large] = orthogonal_axes(held[~is_large] @ scores.root)
    if is_large.any():
        axes[is_large] = _principal_axes(scores.root.T @ held[is_large] @ scores.root)
    size = np.maximum(sums[0], 1e-150)
    return Shapes(axes, sums[1] / size, sums[2] / size**2)


def orthogonal_axes(columns: Floats) -> Floats:
    """For each cluster, orthogonal rows whose products add up to those of its own rows."""
    transposed = columns.transpose(0, 2, 1)
    if columns.shape[1] > columns.shape[2]:
        return _principal_axes(transposed @ columns)
    return np.linalg.eigh(columns @ transposed)[1].transpose(0, 2, 1) @ columns


def _principal_axes(products: Floats) -> Floats:
    leverages, axes = np.linalg.eigh(products)
    return np.sqrt(np.maximum(leverages, 0))[..., None] * axes.transpose(0, 2, 1)


def _chunks(is_wanted: np.ndarray, width: int) -> Iterator[Any]:
    step = max(_CHUNK_CELLS // width, 1)
    if is_wanted.all():
        return (slice(start, start + step) for start in range(0, len(is_wanted), step))
    rows = np.flatnonzero(is_wanted)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _moments(scores: Scores, rows: Any, columns: Floats, owners: Any, count: int) -> Floats:
    """By cluster: its rows' weight on the fit, that times their variance, and fourth moments."""
    if len(scores) <= MANY_ROWS:
        columns = columns @ scores.root
    weight = np.einsum("ij,ij->i", columns, columns)
    found = np.zeros((3, count))
    found[:2] = np.bincount(owners, weight, count)
    if scores.survey_weights is not None:
        found[1] = np.bincount(owners, weight * scores.survey_weights[rows], count)
    if (kurtosis := scores.kurtosis(rows)).any():
        cases = 1 if scores.frequencies is None else scores.frequencies[rows]
        found[2] = np.bincount(owners, weight**2 * kurtosis / cases, count)
    return found
