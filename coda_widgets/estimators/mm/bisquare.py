"""Tukey's bisquare loss, and the scale of residuals that it defines."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats

# R's lmrob: the first withstands outliers in half of the rows, the second is 95% efficient.
RESISTANT, EFFICIENT = 1.54764, 4.685061
MEAN_LOSS = 0.5
DOWN_WEIGHTED = 0.25  # the weight of a residual of 3.3 standard deviations
_MOST_STEPS = 200
_LONGEST_STEP = 2.0  # in the log of the scale


class Bisquare:
    """The loss of residuals, which is flat beyond `reach`, and its derivatives."""

    def __init__(self, residuals: Floats, reach: Floats | float) -> None:
        ratio = np.clip(residuals / reach, -1, 1)
        self._room = 1 - ratio * ratio
        self.weight = self._room * self._room

    @property
    def loss(self) -> Floats:
        """From 0 to 1."""
        return 1 - self.weight * self._room

    @property
    def bend(self) -> Floats:
        """The derivative of the weighted residual. It is negative far out."""
        return 5 * self.weight - 4 * self._room

    @property
    def stretch(self) -> Floats:
        """How fast the loss falls with the log of the reach."""
        return 6 * self.weight * (1 - self._room)


@dataclass(frozen=True, eq=False)
class ScaleEquation:
    """Rows with these `counts` have this total `loss` at their scale, which is at least `floor`."""

    counts: Floats
    loss: float
    floor: float

    def solve(self, residuals: Floats, start: Floats, tolerance: float) -> Floats:
        """The scale of each row of `residuals`, by Newton's method in a shrinking bracket."""
        least = np.log(self.floor)
        logs = np.log(np.maximum(start, self.floor))
        low, high = np.full(len(logs), -np.inf), np.full(len(logs), np.inf)
        for _ in range(_MOST_STEPS):
            terms = Bisquare(residuals, RESISTANT * np.exp(logs)[:, None])
            excess = terms.loss @ self.counts - self.loss
            low, high = np.where(excess > 0, logs, low), np.where(excess > 0, high, logs)
            step = excess / np.maximum(terms.stretch @ self.counts, 1e-100)
            guess = logs + np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
            is_inside = ((low < guess) & (guess < high)) | (guess == logs)
            guess = np.where(is_inside, guess, (low + high) / 2)
            logs, previous = np.maximum(guess, least), logs
            if np.abs(logs - previous).max() <= tolerance:
                break
        return np.exp(logs)
