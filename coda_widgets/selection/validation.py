"""Choosing the penalty by cross-validation.

The slow functions here are generators that yield after each path, so that whoever runs them can
show progress or give up, with no thread. `finished` runs one to its end.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..arrays import Floats, Ints, Mask
from .lasso import Lasso, Path
from .losses import Loss
from .ratios import Ratios

Outcome = TypeVar("Outcome")
Work = Generator[None, None, Outcome]

FOLDS = 10
MOST_PARTS = 100
# The tolerance of fits that only predict. It moves a score by far less than another seed does.
ROUGH = 1e-3
_FEWEST_STEPS = 20
_CERTAIN = 2  # standard errors


class Columns(NamedTuple):
    """The log parts that may be chosen, and the columns that are not penalised, for every row."""

    logs: Floats
    fixed: Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """`columns(rows)` prepares every row by what it learns from those `rows` alone.

    `units` numbers each row's cluster, which no fold splits. No step has more than `most` parts.
    """

    loss: Loss
    columns: Callable[[Mask], Columns]
    units: Ints
    most: int = MOST_PARTS

    def lasso(self, columns: Columns, rows: Mask) -> Lasso:
        return Lasso(columns.logs[rows], self.loss.take(rows), columns.fixed[rows])

    def folds(self, rows: Mask, count: int, random: np.random.Generator) -> list[Mask]:
        """A random split of `rows`, with the events shared out evenly; in fewer if they are few."""
        units = np.unique(self.units[rows], return_inverse=True)[1]
        sizes = np.bincount(units)
        kinds = [np.bincount(units, each[rows]) / sizes for each in self.loss.needs().values()]
        count = min(count, len(sizes), *(int(np.count_nonzero(each)) for each in kinds))
        order = np.lexsort([random.permutation(len(sizes)), *kinds[:1]])
        fold_of_row = np.full(len(rows), -1)
        fold_of_row[rows] = (np.argsort(order) % count)[units]
        return [fold_of_row == fold for fold in range(count)]


@dataclass(frozen=True, eq=False)
class Validated:
    """A path on some rows, and how each of its steps predicts rows that it was not fitted to."""

    path: Path
    columns: Columns
    deviance: Floats  # by step
    error: Floats  # its standard error
    gain_error: Floats  # that of its difference from step 0
    folds: list[Mask]  # of the last split
    predicted: Floats  # steps × all rows: the linear predictor, from the fit without a row's fold

    @cached_property
    def best(self) -> int:
        return int(np.nanargmin(self.deviance))

    @cached_property
    def step(self) -> int:
        """The best of the steps with no more parts than the rule of one standard error allows.

        That rule's penalty is where the deviance first comes so close to its least. Whether there
        is any gain over step 0 is judged by the error of the difference, which may be far smaller;
        and the rule gives up at most half of it.
        """
        gain = self.deviance[0] - self.deviance[self.best]
        if gain <= _CERTAIN * self.gain_error[self.best]:
            return 0
        excess = self.deviance - self.deviance[self.best] - min(self.error[self.best], gain / 2)
        step = int(np.argmax(excess <= 0))
        if step and excess[step - 1] < -excess[step]:  # the step before is nearer to that penalty
            step -= 1
        are_as_few = self.path.sizes <= self.path.sizes[step]
        return int(np.nanargmin(np.where(are_as_few, self.deviance, np.inf))) if step else 0


def cross_validate(
    problem: Problem, rows: Mask, random: np.random.Generator, splits: int = 1
) -> Work[Validated]:
    """Over so many random splits of `rows`. Step 0 has no part in any fold."""
    columns = problem.columns(rows)
    path = _path(problem, columns, rows)
    yield
    penalties, steps = np.append(np.inf, path.penalties[1:]), len(path)
    loss, predicted = problem.loss.take(rows), np.zeros((steps, len(rows)))
    totals = np.zeros((3, steps))
    for _ in range(splits):
        pieces = []
        for test in (folds := problem.folds(rows, FOLDS, random)):
            own = problem.columns(train := rows & ~test)
            fitted = problem.lasso(own, train).path(penalties[:steps], tolerance=ROUGH)
            eta, steps = fitted.linear_predictor(*own), len(fitted)
            predicted[:steps, test] = eta[:, test]
            pieces.append(loss.held_out(eta[:, rows], test[rows], problem.units[rows]))
            yield
        whole = Ratios.joined(Ratios(tops[:, :steps], bottoms) for tops, bottoms in pieces)
        gains = Ratios(whole.tops - whole.tops[:, :1], whole.bottoms)
        totals = totals[:, :steps] + np.array([whole.means, whole.errors, gains.errors])
    deviance, error, gain_error = totals / splits
    return Validated(path[:steps], columns, deviance, error, gain_error, folds, predicted[:steps])


def _path(problem: Problem, columns: Columns, rows: Mask) -> Path:
    path = problem.lasso(columns, rows).path(most=problem.most)
    if 1 < len(path) < _FEWEST_STEPS:  # it soon had too many parts: take smaller steps
        finer = np.geomspace(path.penalties[0], path.penalties[-1], _FEWEST_STEPS)
        path = problem.lasso(columns, rows).path(finer, problem.most)
    return path[: np.count_nonzero(path.sizes <= problem.most)]


def finished(work: Work[Outcome]) -> Outcome:
    """What some work comes to."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            outcome: Any = end.value
            return outcome
