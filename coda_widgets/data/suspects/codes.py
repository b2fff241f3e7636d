"""Numbers such as −9999 that stand for a missing value."""

import re

import numpy as np

from ...arrays import Floats, Ints, Mask, spread_out

# 9, 99.9, −999.25, 997, 8888, and the small negative numbers that surveys use.
_USUAL_CODE = re.compile(r"-?(9+(\.9+)?|9{3,}\.\d+|9+[5-8]|9{2,}0|([5-8])\3+)|-[1-8]|[78]")
# Loggers and rasters fill a gap with the end of a number type's range, or with an absurd float.
_TYPE_ENDS = frozenset(2**bits - less for bits in (15, 16, 31, 32) for less in (0, 1))
_ABSURD = 1e20
_MOST_CODES = 4
_TAIL = 10
_FEWEST_OTHERS = 5
_LONG = 5000


def find_codes(column: Floats, kept: Mask, signs: tuple[int, ...]) -> list[float]:
    """The values of the `kept` rows that are too far out to be measurements.

    A sign of 1 looks at the upper end, and −1 at the lower.
    """
    codes = []
    for sign in signs:
        # Copying the kept rows of a long column is needless if the extreme is among them.
        at = column.argmax() if sign > 0 else column.argmin()
        values = column if kept[at] else column[kept]
        extreme = column[at] if kept[at] else sign * (sign * values).max()
        # An infinite value is refused by name later on.
        if np.isfinite(extreme) and _may_be_code(float(extreme), values, sign):
            codes += [sign * code for code in _upper_codes(sign * column[kept], sign)]
    return sorted(codes)


def _is_usual(value: float) -> bool:
    if abs(value) in _TYPE_ENDS or abs(value) >= _ABSURD:
        return True
    return _USUAL_CODE.fullmatch(f"{value:.7g}" if abs(value) < 1e6 else f"{value:.0f}") is not None


def _may_be_code(extreme: float, values: Floats, sign: int) -> bool:
    """A quick test, which spares nearly every column a sort."""
    is_usual = _is_usual(extreme)
    if not is_usual and (abs(extreme) < 99 or not extreme.is_integer()):
        return False
    if len(values) > _LONG:
        sampled = values[spread_out(len(values))]
        sampled = sampled[np.isfinite(sampled)]
        distinct = np.unique(sign * np.append(sampled, extreme))
        top = distinct[-_MOST_CODES - 1 :]
        has_gap = (np.diff(top) > 0.75 * (top[:-1] - distinct[0])).any() or len(top) < 3
        if not has_gap and not (is_usual and sign < 0 and extreme < 0):
            return False
        # An unusual value that the sample lacks is the tail's end, unless it is absurdly far.
        if (
            not is_usual
            and extreme not in sampled
            and top[-1] - top[0] < 100 * (top[0] - distinct[0])
        ):
            return False
    return is_usual or bool(np.count_nonzero(values == extreme) > 2)


def _upper_codes(values: Floats, sign: int) -> list[float]:
    """The largest values, if they are codes. `values` are the column's times `sign`."""
    distinct, counts = np.unique(values, return_counts=True)
    if not _is_scale(distinct[:-1][:_TAIL]):
        counts //= counts.min()  # where every value repeats, a repeat proves nothing
    usual = 0
    while usual < min(_MOST_CODES, len(distinct) - 2) and _is_usual(sign * distinct[-1 - usual]):
        usual += 1
    for taken in range(max(usual, 1), 0, -1):
        rest = distinct[:-taken], counts[:-taken]
        if len(rest[0]) < 2 or rest[1].sum() < _FEWEST_OTHERS:
            continue
        if _is_far(*rest, distinct[-taken:], int(counts[-taken:].sum()), sign):
            return distinct[-taken:].tolist()
    return []


def _is_far(rest: Floats, counts: Ints, codes: Floats, repeats: int, sign: int) -> bool:
    """Whether `codes`, in `repeats` cells, lie too far above the distinct values `rest`."""
    nearest, step = codes[0], float(np.diff(rest).min())
    gap, width = nearest - rest[-1], rest[-1] - rest[0]
    chance = _chance_of_gap(rest, counts, step, nearest, repeats)
    if not _is_usual(sign * nearest):
        # A value that describes a group repeats too, but then so do its neighbours.
        lonely = np.median(counts[-_TAIL:]) <= 2 or counts.sum() > 50 * repeats or _is_scale(rest)
        return bool(
            repeats > 2 and lonely and gap > 5 * width and (chance < 1e-5 or gap > 100 * width)
        )
    are_the_only_negatives = sign < 0 and nearest > 0 >= rest[-1] and len(rest) > _TAIL
    if are_the_only_negatives and (gap > 2 * width or chance < (1e-3 if repeats > 1 else 1e-6)):
        return True
    if sign > 0 and len(rest) == 2 and _is_scale(rest) and counts.min() >= 5 * repeats:
        return bool(gap >= 5)  # counts that often reach 1 would not skip from there to 7
    if gap < 0.75 * width or abs(codes[-1]) < 9:
        return False
    if abs(nearest) < 10 and _is_scale(rest):
        # The top of a rating scale is well used, unlike the tail of some counts.
        is_bounded = counts[-1] >= max(3, 0.1 * counts.sum()) and repeats > 2 and nearest == 9
        return bool(gap >= 3 and (is_bounded or chance < (2e-3 if repeats > 1 else 2e-4)))
    if abs(nearest) < 10:
        return bool(gap > 3 * width and len(rest) > _TAIL and chance < 2e-3)
    if gap > 30 * width and (repeats > 1 or abs(nearest) > 900):
        return True
    # One value alone counts by how unlikely a measurement is to hit a code.
    return chance < (2e-3 if repeats > 1 else min(3e-5 * abs(nearest) / min(step, 1), 0.02))


def _is_scale(values: Floats) -> bool:
    """Whole numbers without a gap, such as 0 and 1, or 1 to 5."""
    return bool((np.diff(values) == 1).all())


def _chance_of_gap(rest: Floats, counts: Ints, step: float, beyond: float, repeats: int) -> float:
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
