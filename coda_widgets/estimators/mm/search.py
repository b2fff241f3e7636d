"""The search for the S-estimate, after Salibian-Barrera and Yohai (2006).

Exact fits to a few random rows are improved by reweighting. Ever fewer of them go on to ever more
rows, so that a long table is passed over only a few times.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import linalg

from ...arrays import Floats, Ints
from .bisquare import RESISTANT, Bisquare
from .descent import RIDGE, Rows, Solution, least_scale

_SEED = 0x5E5717A7E  # not one that simulated outliers are drawn with, or a sample is all outliers
_STARTS, _SEMIFINALISTS, _FINALISTS = 500, 12, 3
_FIRST_ROWS, _SECOND_ROWS = 400, 2_000
_ROWS_FOR_EACH_COLUMN = 8
_BATCH_CELLS = 200_000
_NEIGHBOURS, _MOST_ROUNDS = 60, 12
_SLIGHT_LEVERAGE = 0.005
_CLOSE, _HOPELESS = 1.02, 1.1  # scales, beside the best
_ALIKE = 0.02  # a distance between coefficients, in units of the scale


def s_estimate(rows: Rows, tick: Callable[[], None]) -> Solution:
    """The coefficients whose residuals have the least scale. Each call finds the same."""
    random = np.random.default_rng(_SEED)
    some = _sample(rows, _SECOND_ROWS, random)
    few = _sample(some, _FIRST_ROWS, random)
    starts = _exact_fits(few, random)
    semifinalists = _best(_improved(few, starts, 1, tick), _SEMIFINALISTS)
    starts = np.array([each.coefficients for each in semifinalists])
    finalists = _best(_improved(some, starts, 6, tick), _FINALISTS)
    if len(some) < len(rows):
        finalists = _best([least_scale(some, each, 1e-3) for each in finalists], _FINALISTS)
    found = []
    for each in finalists:
        tick()
        if each.scale <= _HOPELESS * finalists[0].scale:
            found.append(least_scale(rows, each, 1e-4))
    best = _best(found, 1)[0]
    for _ in range(_MOST_ROUNDS):
        if (better := _better_neighbour(rows, some, best, random, tick)) is None:
            break
        best = better
    return least_scale(rows, best)


def _better_neighbour(
    rows: Rows, some: Rows, best: Solution, random: np.random.Generator, tick: Callable[[], None]
) -> Solution | None:
    """The best fit that comes of moving, as little as possible, through one ill-fitting row.

    Each category has several good intercepts, and no random start hits the best of all at once.
    """
    residuals = some.residuals(best.coefficients)
    weights = Bisquare(residuals, RESISTANT * best.scale).weight
    ridge = RIDGE * some.counts.sum() * np.eye(some.width)
    moves = np.linalg.solve(some.products(weights) + ridge, some.columns.T).T
    leverages = np.einsum("ij,ij->i", moves, some.columns)
    ill_fitting = np.flatnonzero((weights < 0.5) & (leverages > _SLIGHT_LEVERAGE))
    if not len(ill_fitting) or best.scale <= 2 * rows.equation.floor:
        return None
    lots = random.exponential(size=len(ill_fitting)) / leverages[ill_fitting]
    picked = ill_fitting[np.argsort(lots)[:_NEIGHBOURS]]
    starts = best.coefficients + moves[picked] * (residuals / leverages)[picked, None]
    for each in _best(_improved(some, starts, 4, tick), _FINALISTS):
        if each.scale < _CLOSE * best.scale:
            found = least_scale(rows, each, 1e-4)
            if found.scale < (1 - 1e-6) * best.scale:
                return found
    return None


def _sample(rows: Rows, size: int, random: np.random.Generator) -> Rows:
    """About `size` rows that stand for all, and a few more from every rare category."""
    size = max(size, _ROWS_FOR_EACH_COLUMN * rows.width)
    if len(rows) <= 1.5 * size:
        return rows
    shares = rows.counts / rows.counts.sum()
    leverages = shares * np.einsum("ij,ij->i", rows.columns, rows.columns)
    chances = np.minimum(np.maximum(size * shares, 2 * _ROWS_FOR_EACH_COLUMN * leverages), 1)
    kept = np.flatnonzero(random.random(len(rows)) < chances)
    counts = rows.counts[kept] / chances[kept]
    counts *= rows.counts.sum() / counts.sum()
    # Each column can fit one row of the sample exactly, and that row stands for many.
    loss = min(rows.equation.loss, counts.sum() * (1 - rows.width / len(kept)) / 2)
    equation = replace(rows.equation, counts=counts, loss=loss)
    return Rows(np.asfortranarray(rows.columns[kept]), rows.y[kept], equation)


def _exact_fits(rows: Rows, random: np.random.Generator) -> Floats:
    """Starts × coefficients, each through as many random rows as there are columns."""
    lengths = np.linalg.norm(rows.columns, axis=1)
    columns, y = rows.columns / lengths[:, None], rows.y / lengths
    found = []
    for size in _batch_sizes(_STARTS, rows.width**2 + len(rows)):
        lots = random.random((size, len(rows)))
        picked = np.argpartition(lots, rows.width - 1)[:, : rows.width]
        diagonals = np.einsum("sjj->sj", np.linalg.qr(columns[picked], mode="r"))
        for start in np.flatnonzero(np.abs(diagonals).min(axis=1) < 1e-8):
            picked[start] = _independent_rows(columns, np.argsort(lots[start]))
        found.append(np.linalg.solve(columns[picked], y[picked, None])[..., 0])
    return np.vstack(found)


def _independent_rows(columns: Floats, order: Ints) -> Ints:
    """Rows that decide every coefficient, which with dummies few random ones do.

    Pivoting takes large rows first, so sizes that fall steeply make it favour this order.
    """
    sizes = np.arange(1, len(order) + 1) ** (-9 / np.log10(len(order)))
    places = linalg.lu(columns[order] * sizes[:, None], p_indices=True, check_finite=False)[0]
    return order[places < columns.shape[1]]


def _improved(rows: Rows, starts: Floats, steps: int, tick: Callable[[], None]) -> list[Solution]:
    """Each start after some steps of reweighted least squares, with its rough scale."""
    found: list[Solution] = []
    ridge = RIDGE * rows.counts.sum() * np.eye(rows.width)
    for size in _batch_sizes(len(starts), rows.columns.size):
        tick()
        coefficients = starts[len(found) : len(found) + size]
        residuals = rows.residuals(coefficients)
        middle = (len(rows) + rows.width) // 2
        scales = 1.5 * np.partition(np.abs(residuals), middle)[:, middle]
        for _ in range(steps):
            scales = rows.equation.solve(residuals, scales, 0.3)
            weights = Bisquare(residuals, RESISTANT * scales[:, None]).weight
            products = (rows.columns.T * (weights * rows.counts)[:, None]) @ rows.columns
            pulls = rows.sums(weights * residuals)[..., None]
            coefficients = coefficients + np.linalg.solve(products + ridge, pulls)[..., 0]
            residuals = rows.residuals(coefficients)
        found += map(Solution, coefficients, rows.equation.solve(residuals, scales, 0.05).tolist())
    return found


def _best(solutions: list[Solution], most: int) -> list[Solution]:
    """Those with the least scales, leaving out any that is all but the same as a better one."""
    kept: list[Solution] = []
    for each in sorted(solutions, key=lambda solution: solution.scale):
        distances = (np.linalg.norm(each.coefficients - other.coefficients) for other in kept)
        if all(distance > _ALIKE * each.scale for distance in distances):
            kept.append(each)
        if len(kept) == most:
            break
    return kept


def _batch_sizes(count: int, cells: int) -> list[int]:
    size = max(_BATCH_CELLS // cells, 1)
    return [min(size, count - start) for start in range(0, count, size)]
