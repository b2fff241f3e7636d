"""The minimum of a quadratic plus a lasso penalty, where the penalised values add up to zero.

An active-set method: with the signs fixed the problem is one linear system. A step that would
change a sign stops at zero, and values that want to leave zero join in. No step raises the
objective, so no set of signs comes twice.
"""

import numpy as np
from scipy.linalg.lapack import dposv

from ..arrays import Floats

# Added to the diagonal, so that equal columns can be solved for. It damps a step, and so does not
# move the point at which the steps end.
_DAMPING = 1e-11
_MOST_STEPS_FOR_EACH = 10


def multiplier(slopes: Floats, values: Floats, penalty: float) -> float:
    """The constraint's Lagrange multiplier, given the downhill slope of each penalised value."""
    if len(active := values.nonzero()[0]):
        return float((slopes[active] - np.copysign(penalty, values[active])).sum() / len(active))
    return float(slopes.max() + slopes.min()) / 2


def minimum(curvature: Floats, slopes: Floats, start: Floats, free: int, penalty: float) -> Floats:
    """`slopes` point downhill at `start`. The first `free` values are not penalised or summed."""
    values, slopes = start.copy(), slopes.copy()
    summed = np.ones(len(values))
    summed[:free] = 0
    signs, is_free = np.sign(values) * summed, summed == 0
    # No step changes the sum, so this term is zero. It makes up for the rank that centring took.
    size = curvature.trace() / len(values)
    system = curvature + size / len(values) * summed[:, None] * summed
    system.flat[:: len(values) + 1] += _DAMPING * (curvature.diagonal() + size)
    for _ in range(_MOST_STEPS_FOR_EACH * len(values)):
        if np.count_nonzero(signs) == 1:
            values[free:] = signs[free:] = 0
        moving = np.logical_or(signs, is_free).nonzero()[0]
        rows, now, own_signs = system.take(moving, 0), values[moving], signs[moving]
        step, shift = _step(rows.take(moving, 1), slopes[moving] - penalty * own_signs, now, free)
        crossing = ((now + step) * own_signs < 0).nonzero()[0]
        if len(crossing):
            reach = -now[crossing] / step[crossing]
            step *= (nearest := reach.min())
        values[moving] = now + step
        slopes -= step @ rows
        if len(crossing):
            stopped = moving[crossing[reach == nearest]]
            values[stopped] = signs[stopped] = 0
        elif not _admit(slopes[free:] - shift, signs[free:], penalty):
            break
    return values


def _step(system: Floats, pull: Floats, now: Floats, free: int) -> tuple[Floats, float]:
    """To the minimum for the present signs, and the multiplier there."""
    if not len(pull):
        return pull, 0.0
    sides = np.zeros((2, len(pull)))
    sides[0], sides[1, free:] = pull, 1
    _, solved, failed = dposv(system.T, sides.T, overwrite_a=True, overwrite_b=True)
    if failed:
        raise np.linalg.LinAlgError("The curvature is not positive.")
    if len(pull) == free:
        return solved[:, 0], 0.0
    of_pull, of_ones = solved[free:].sum(axis=0)
    shift = (of_pull + now[free:].sum()) / of_ones
    return solved[:, 0] - shift * solved[:, 1], shift


def _admit(slopes: Floats, signs: Floats, penalty: float) -> bool:
    """Give a sign to each zero whose slope outweighs the penalty. Whether there was any."""
    limit = penalty * (1 + 1e-9)
    if not signs.any():
        if not len(slopes) or np.ptp(slopes) <= 2 * limit:
            return False
        signs[[slopes.argmax(), slopes.argmin()]] = 1, -1
        return True
    joining = ((np.abs(slopes) > limit) & (signs == 0)).nonzero()[0]
    signs[joining] = np.sign(slopes[joining])
    return bool(len(joining))
