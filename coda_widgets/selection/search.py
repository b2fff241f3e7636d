"""The whole search: a penalty, a score from an outer loop, and how stable the parts are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from .losses import LogisticLoss
from .ratios import Ratios
from .roc import mean_curve
from .validation import FOLDS, ROUGH, Problem, Validated, Work, cross_validate

RESAMPLES = 50
_SPLITS = 5  # with one, the number of parts depends too much on the seed
MOST_YIELDS = 1 + _SPLITS * FOLDS + FOLDS * (1 + FOLDS) + RESAMPLES
_FEWEST_SHOWN = 30


@dataclass(frozen=True, eq=False)
class Found:
    """`outer` scores no part, and then the whole procedure, on rows that it never saw.

    `stability` is steps × parts, for the steps that are worth a look.
    """

    problem: Problem
    validated: Validated
    outer: Ratios
    stability: Floats

    @property
    def baseline(self) -> float:
        return float(self.outer.means[0])

    @property
    def score(self) -> float:
        return float(self.outer.means[1])

    @cached_property
    def step(self) -> int:
        """The chosen step. It has no part unless parts scored a standard error better than none."""
        metric, (tops, bottoms) = self.problem.loss.metric, self.outer
        if metric.chance is not None and self.baseline < metric.chance:
            tops = np.column_stack([metric.chance * bottoms, tops[:, 1]])
        gain = Ratios(np.diff(tops) * (1 if metric.higher_is_better else -1), bottoms)
        return self.validated.step if gain.means[0] > gain.errors[0] else 0

    @cached_property
    def stops(self) -> list[int]:
        """One step for each number of parts, fewest first: the least shrunken, or the chosen."""
        sizes = self.validated.path.sizes[: len(self.stability)].tolist()
        by_size = {size: step for step, size in enumerate(sizes)} | {sizes[self.step]: self.step}
        return [step for _, step in sorted((by_size | {0: 0}).items())]

    @cached_property
    def curve(self) -> Ratios:
        """The metric at each step, over the folds that chose the penalty."""
        predicted = self.validated.predicted[: len(self.stability)]
        return Ratios.joined(self.problem.loss.tally(predicted, x) for x in self.validated.folds)

    def roc(self, step: int) -> tuple[Floats, Floats] | None:
        """The curve whose area `curve` gives, if the response has two outcomes."""
        loss, eta = self.problem.loss, self.validated.predicted[step]
        if not isinstance(loss, LogisticLoss):
            return None
        return mean_curve(loss.roc(eta, test) for test in self.validated.folds)


def search(problem: Problem, seed: int) -> Work[Found]:
    """It yields at most `MOST_YIELDS` times."""
    for_penalty, for_score, for_stability = np.random.default_rng(seed).spawn(3)
    everyone = np.ones(len(problem.units), bool)
    validated = yield from cross_validate(problem, everyone, for_penalty, _SPLITS)
    outer = yield from _outer_scores(problem, for_score)
    stability = yield from _stability(problem, validated, for_stability)
    return Found(problem, validated, outer, stability)


def _outer_scores(problem: Problem, random: np.random.Generator) -> Work[Ratios]:
    """Without any part, and with those that each fold's other rows choose by themselves."""
    tallies = []
    for test in problem.folds(np.ones(len(problem.units), bool), FOLDS, random):
        inner = yield from cross_validate(problem, ~test, random)
        eta = inner.path.linear_predictor(*inner.columns)[[0, inner.step]]
        tallies.append(problem.loss.tally(eta, test))
    return Ratios.joined(tallies)


def _stability(problem: Problem, whole: Validated, random: np.random.Generator) -> Work[Floats]:
    """How often each part is among as many parts that half of the rows choose.

    The halves come in complementary pairs (Shah and Samworth 2013).
    """
    everyone, sizes = np.ones(len(problem.units), bool), whole.path.sizes
    is_shown = sizes <= max(2 * sizes[whole.best], sizes[whole.step], _FEWEST_SHOWN)
    sizes = sizes[: np.flatnonzero(is_shown)[-1] + 1]
    counts = np.zeros((len(sizes), whole.path.weights.shape[1]))
    for _ in range(RESAMPLES // 2):
        for half in problem.folds(everyone, 2, random):
            path = problem.lasso(whole.columns, half).path(most=sizes.max(), tolerance=ROUGH)
            as_many = np.searchsorted(np.maximum.accumulate(path.sizes), sizes)
            counts += path.weights[np.minimum(as_many, len(path) - 1)] != 0
            yield
    return counts / RESAMPLES
