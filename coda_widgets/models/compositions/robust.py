"""The matrix model's second opinion, which lets each row have a variance of its own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from ...arrays import Floats
from ...inference import Estimates, Reference
from ...inference.sandwich import JointTest, Sandwich
from ...inference.units import Units

MOST_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class RowNoise:
    """Some rows that stand for all. The `sandwich` is that of the size of their residuals."""

    sandwich: Sandwich
    residuals: Floats

    @classmethod
    def of(cls, columns: Floats, residuals: Floats, sizes: Floats, counts: Floats) -> Self:
        """`columns` are orthonormal over all rows, and `sizes` have a mean square near 1."""
        scores, ones = columns * sizes[:, None], np.ones(len(counts))
        meat, root = (scores.T * counts) @ scores, np.eye(columns.shape[1])
        units = Units(root, columns[:, None, :], scores, counts, ones, 0 * ones, meat, False)
        return cls(Sandwich.guarded(units), residuals)

    def joint_p_value(self, directions: Floats, responses: int, p_value: float) -> float:
        """A multivariate test's `p_value`, given how noisy the rows are that bear on it."""
        joint = self.joint(directions)
        if joint.rests_on_one and not np.isnan(p_value):
            return 1.0
        dimensions, pooled = len(directions) * responses, joint.pooled
        reference = Reference(pooled.df * responses, evenness=pooled.evenness)
        chi_square = special.chdtri(dimensions, p_value) / joint.mean_variance
        return float(reference.joint_p_value(chi_square, dimensions))

    def joint(self, directions: Floats) -> JointTest:
        return JointTest.of(self.sandwich, Estimates(np.zeros(len(directions)), directions))

    def errors(self, directions: Floats, responses: Floats) -> tuple[Floats, Floats]:
        """Directions × combinations of the responses: robust standard errors, and their df."""
        units = self.sandwich.units
        pulls = np.square(units.axes[:, 0] @ directions.T * units.stretch(self.sandwich.power))
        variances = (pulls.T * units.counts) @ np.square(self.residuals @ responses.T)
        is_alone = np.isinf(self.sandwich.errors(directions))[:, None]
        return np.where(is_alone, np.inf, np.sqrt(variances)), units.df(directions)[:, None]
