"""Newton's method with step halving, for any likelihood on orthonormal columns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from ..arrays import Floats, Ints, row_blocks, scattered
from ..design.columns import Columns
from .likelihoods import Derivatives, Likelihood

MAX_ITERATIONS = 200
_MAX_HALVINGS = 40
_ROUGH_ROWS = 6_000
# A step this short is taken without another pass over many rows. The estimates and the likelihood
# are then exact, and standard errors are off by less than a fifth of it.
_MANY_ROWS, _LAST_STEP = 10_000, 1e-6
_LONGEST_STEP = 5.0  # on a log or logit scale
_FLAT = 1e-9  # a gain in log-likelihood below which a true maximum is two steps away at most


class NotConvergedError(Exception):
    """No maximum was found. `direction`, if given, is one along which none exists.

    `wording` then says why, if not for separation, with places for the response and the culprits.
    """

    def __init__(self, direction: Floats | None = None, wording: str = "") -> None:
        super().__init__()
        self.direction, self.wording = direction, wording


@dataclass(frozen=True, eq=False)
class Point:
    """Coefficients of the columns followed by any extras, and the likelihood's shape there."""

    parameters: Floats
    kernel: float
    gradient: Floats
    curvature: Floats


class Traits(Protocol):
    """See `Likelihood`."""

    tolerance: float
    quadratic: bool

    @property
    def can_be_separated(self) -> bool: ...


class Objective(Protocol):
    """What can be maximised: a `Problem`, or a likelihood that is no sum over rows."""

    @property
    def likelihood(self) -> Traits: ...

    @property
    def columns(self) -> Columns: ...

    def evaluate(self, parameters: Floats) -> Point: ...


@dataclass(frozen=True, eq=False)
class Problem:
    """A likelihood on a model's columns."""

    likelihood: Likelihood
    columns: Columns
    positions: Ints | None = None  # in the sample, if the columns hold only some of its rows

    @property
    def has_unit_curvature(self) -> bool:
        """Whether it is unweighted least squares, whose columns give the curvature away."""
        return self.likelihood.quadratic and self.likelihood.sample.weights is None

    def predictor(self, parameters: Floats, rows: Any = slice(None)) -> Floats:
        """The linear predictor, offset included. Ordinal columns are centred, and so is this."""
        eta = self.columns.times(parameters[: self.columns.width], rows)
        offset = self.likelihood.sample.offset
        return eta if offset is None else eta + offset[self._in_sample(rows)]

    def _in_sample(self, rows: Any) -> Any:
        return rows if self.positions is None else self.positions[rows]

    def terms(self, parameters: Floats, rows: Any, *, expected: bool = False) -> Derivatives:
        """The likelihood's terms for some rows."""
        terms = self.likelihood.information if expected else self.likelihood.derivatives
        eta, extras = self.predictor(parameters, rows), parameters[self.columns.width :]
        return terms(self._in_sample(rows), eta, extras)

    def blocks(
        self, parameters: Floats, *, expected: bool = False
    ) -> Iterator[tuple[slice, Derivatives]]:
        """The likelihood's terms, a block of rows at a time."""
        for rows in row_blocks(len(self.columns), len(parameters)):
            yield rows, self.terms(parameters, rows, expected=expected)

    def evaluate(self, parameters: Floats, *, expected: bool = False) -> Point:
        """One pass over the rows. Extras that the likelihood holds fixed are left out."""
        width = size = self.columns.width
        kernel, gradient = 0.0, np.zeros(len(parameters))
        curvature = np.zeros((len(parameters), len(parameters)))
        with np.errstate(all="ignore"):  # a step too far gives NaN, and is then halved
            for rows, terms in self.blocks(parameters, expected=expected):
                kernel += terms.kernel
                gradient[:width] += self.columns.project(terms.score, rows)
                if self.has_unit_curvature:
                    curvature.flat[:: width + 1] += len(terms.score)
                    continue
                weighted = self.columns.scaled(np.sqrt(terms.curvature), rows)
                curvature[:width, :width] += weighted.T @ weighted
                if terms.extra_score is not None:
                    size = len(parameters)
                    gradient[width:] += terms.extra_score.sum(axis=0)
                    curvature[:width, width:] += self.columns.project(terms.cross, rows)
                    curvature[width:, width:] += terms.extra_curvature
        curvature[width:, :width] = curvature[:width, width:].T
        return Point(parameters, kernel, gradient[:size], curvature[:size, :size])


def maximise(
    problem: Objective, start: Floats | Point, tick: Callable[[], None], tolerance: float = 0
) -> Point:
    """The maximum, to the likelihood's tolerance or a looser one. `tick` is called at each step."""
    point = start if isinstance(start, Point) else problem.evaluate(start)
    flat_steps, tolerance = 0, max(tolerance, problem.likelihood.tolerance)
    if len(problem.columns) > _MANY_ROWS and not problem.likelihood.quadratic:
        tolerance = max(tolerance, _LAST_STEP)
    step = np.zeros_like(point.parameters)
    for _ in range(MAX_ITERATIONS):
        tick()
        try:
            step = _newton_step(point, problem.columns.width)
        except np.linalg.LinAlgError:
            _refuse_if_unbounded(problem, step)
            break
        gain = float(step @ point.gradient) / 2
        flat_steps = flat_steps + 1 if gain < _FLAT else 0
        if flat_steps > 3:
            _refuse_if_unbounded(problem, step)
        if flat_steps > 3 or np.abs(step).max(initial=0) <= tolerance:
            last = 0.0 if problem.likelihood.quadratic else gain
            return replace(point, parameters=point.parameters + step, kernel=point.kernel + last)
        point = _advance(problem, point, step, gain)
    raise NotConvergedError


def rough_maximum(problem: Problem, start: Floats) -> Floats:
    """For a large table, the maximum on a sample of its rows, which saves passes over them all."""
    rows = max(_ROUGH_ROWS, 200 * len(start))
    if len(problem.columns) < 8 * rows or problem.likelihood.quadratic:
        return start
    positions = scattered(len(problem.columns), rows)
    sampled = Problem(problem.likelihood, problem.columns.of_rows(positions), positions)
    try:
        rough = maximise(sampled, start, lambda: None, tolerance=1e-2).parameters
    except NotConvergedError:  # the sample may lack a rare level
        return start
    is_beyond_noise = np.abs(rough - start).max() > 10 / np.sqrt(rows)
    return rough if is_beyond_noise else start


def _newton_step(point: Point, width: int) -> Floats:
    if not np.isfinite(point.kernel + point.curvature.sum()):
        raise np.linalg.LinAlgError
    step = np.linalg.solve(point.curvature, point.gradient).astype(np.float64)
    if len(step) == width + 1 and not _is_definite(point.curvature):
        # The likelihood is not concave in ln θ: move it one unit uphill, apart from the rest.
        step[:width] = np.linalg.solve(point.curvature[:width, :width], point.gradient[:width])
        step[-1] = np.sign(point.gradient[-1])
    return step


def _is_definite(matrix: Floats) -> bool:
    return bool(np.linalg.eigvalsh(matrix)[0] > 0)


def _advance(problem: Objective, point: Point, step: Floats, gain: float) -> Point:
    if not problem.likelihood.quadratic:
        step = step * min(
            1, max(_LONGEST_STEP, np.abs(point.parameters).max()) / np.abs(step).max()
        )
    # Near the maximum the gain is lost in the rounding of a long sum, and the step is safe.
    slack = 1e-12 * abs(point.kernel) + (1e-4 if gain < 1e-4 else 0)
    for _ in range(_MAX_HALVINGS):
        trial = problem.evaluate(point.parameters + step)
        if trial.kernel >= point.kernel - slack and np.isfinite(trial.curvature).all():
            return trial
        step = step / 2
    raise NotConvergedError


def _refuse_if_unbounded(problem: Objective, step: Floats) -> None:
    """A step that moves some rows far, yet gains nothing, leads to infinity: separation."""
    if not problem.likelihood.can_be_separated:
        return
    coefficients = step[: problem.columns.width]
    moved = problem.columns.times(coefficients)
    if np.abs(moved).max() > 1e-2:
        raise NotConvergedError(problem.columns.to_features @ coefficients)
