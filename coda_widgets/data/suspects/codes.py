"""Numbers such as −9999 that stand for a missing value."""

import re

import numpy as np

from ...arrays import Floats
from ..closed import spread_out

# 9, 99.9, 997, 8888, and the small negative numbers that surveys use.
_USUAL_CODE = re.compile(r"-?(9+(\.9+)?|9+[5-8]|9{2,}0|([5-8])\3+)|-[1-8]|[78]")
_MOST_CODES = 4
_TAIL = 10
_FEWEST_OTHERS = 5
_LONG = 5000


def find_codes(values: Floats) -> list[float]:
    """The values at either end of a complete column that are too far out to be measurements."""
    if len(values) <= _FEWEST_OTHERS:
        return []
    codes = []
    for sign, extreme in ((1, values.max()), (-1, values.min())):
        if _may_be_code(extreme, values):
            codes += [sign * code for code in _upper_codes(sign * values, sign)]
    return sorted(codes)


def _is_usual(value: float) -> bool:
    return _USUAL_CODE.fullmatch(f"{value:.7g}" if abs(value) < 1e6 else f"{value:.0f}") is not None


def _may_be_code(extreme: float, values: Floats) -> bool:
    """A quick test, which spares nearly every column a sort."""
    if not np.isfinite(extreme):
        return False
    if not _is_usual(extreme) and (abs(extreme) < 99 or extreme != np.rint(extreme)):
        return False
    if len(values) < _LONG:
        return True
    sampled = values[spread_out(len(values))]
    # A long column of measurements leaves no room beside its extremes.
    distinct = np.unique(sampled)
    if len(distinct) > 2 * _MOST_CODES and not _is_usual(extreme):
        return bool(np.count_nonzero(values == extreme) > 2)
    near = (np.abs(distinct - extreme) <= 1) & (distinct != extreme)
    return all(map(_is_usual, distinct[near].tolist()))


def _upper_codes(values: Floats, sign: int) -> list[float]:
    """The largest values, if they are codes. `values` are the column's times `sign`."""
    distinct, counts = np.unique(values, return_counts=True)
    if not _is_scale(distinct[:-1][:_TAIL]):
        counts //= counts.min()  # where every value repeats, a repeat proves nothing
    usual = 0
    while usual < min(_MOST_CODES, len(distinct) - 2) and _is_usual(sign * distinct[-1 - usual]):
        usual += 1
    for taken in range(max(usual, 1), 0, -1):
        rest, rest_counts = distinct[:-taken], counts[:-taken]
        if len(rest) < 2 or rest_counts.sum() < _FEWEST_OTHERS:
            continue
        nearest, repeats = distinct[-taken], int(counts[-taken:].sum())
        gap, width = nearest - rest[-1], rest[-1] - rest[0]
        step = float(np.diff(rest).min())
        chance = _chance_of_gap(rest, rest_counts, step, nearest, repeats)
        if not usual:
            # A value that describes a group repeats too, but then so do its neighbours.
            lonely = np.median(rest_counts[-_TAIL:]) == 1 or _is_scale(rest)
            is_code = repeats > 2 and gap > 5 * width and chance < 1e-5 and lonely
        elif sign < 0 and nearest > 0 >= rest[-1] and len(rest) > _TAIL:
            is_code = chance < (1e-3 if repeats > 1 else 1e-6)  # the only negative values
        elif abs(nearest) < 10:
            is_code = _is_scale(rest) or gap > 3 * width
            is_code &= gap >= max(0.75 * width, 3) and abs(distinct[-1]) >= 9
            is_code &= chance < (2e-3 if repeats > 1 else 2e-4)
        else:
            # One value alone counts by how unlikely a measurement is to hit a code.
            limit = 2e-3 if repeats > 1 else 3e-5 * abs(nearest) / min(step, 1)
            is_code = gap >= 0.75 * width and chance < min(limit, 0.02)
            is_code |= gap > 30 * width and (repeats > 1 or abs(nearest) > 900)
        if is_code:
            return distinct[-taken:].tolist()
    return []


def _is_scale(values: Floats) -> bool:
    """Whole numbers without a gap, such as 0 and 1, or 1 to 5."""
    return bool((np.diff(values) == 1).all())


def _chance_of_gap(
    rest: Floats, counts: np.ndarray, step: float, beyond: float, repeats: int
) -> float:
    """The chance that a Pareto tail like that of `rest` leaves this gap under its top `repeats`.

    The spacings of the logarithms, each times its rank, are then alike and exponential (Rényi).
    """
    tail = min(_TAIL, int(counts.sum()) // 2)
    ranks = np.arange(tail + 1)
    ends = np.cumsum(counts[::-1])
    level = ends.searchsorted(ranks, "right")
    # Equal values are spread over the step to which they were rounded.
    within = (ends[level] - ranks - 0.5) / counts[::-1][level] - 0.5
    origin = rest[0] - step
    logs = np.log(rest[::-1][level] - origin + step * within)
    scale = -np.diff(logs) @ (ranks[1:] + repeats)
    gap = max(np.log(beyond - origin - step / 2) - logs[0], 0)
    return float((1 + repeats * gap / max(scale, 1e-12)) ** -tail)
