"""The matrix model's errors for independent rows that weigh alike.

Least squares needs no calibration there. The second opinion lets each row have its own variance.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from ...arrays import Floats
from ...inference import Estimates, Reference
from ...inference.methods import Assessment, wald
from ...inference.sandwich import JointTest, Sandwich
from ...inference.units import Units, representatives
from .block import Block, CellErrors, Cells, as_test, residual_sizes
from .least_squares import LeastSquaresScores
from .solution import Test

_MOST_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class OrdinaryErrors:
    """The `sandwich` is that of the size of the `residuals` of some rows that stand for all."""

    error_factor: Floats
    df_resid: int
    sandwich: Sandwich
    residuals: Floats

    @classmethod
    def of(cls, fit: LeastSquaresScores, leverages: Floats, error_factor: Floats) -> Self:
        root = fit.root
        df_resid = len(fit) - len(root)
        sizes = residual_sizes(fit.residuals, error_factor)[1] * np.sqrt(df_resid / len(fit))
        kept, counts = representatives(leverages * (1 + sizes**2), _MOST_ROWS)
        columns, ones = fit.columns(kept), np.ones(len(kept))
        scores = columns * sizes[kept, None]
        meat = (scores.T * counts) @ scores
        units = Units(root, columns[:, None, :], scores, counts, ones, 0 * ones, meat, False)
        return cls(error_factor, df_resid, Sandwich.guarded(units), fit.residuals[kept])

    def test(self, block: Block, calibrated: bool) -> Test:
        return self._pillai(block) if block.free is None else self._wald(block)

    def _pillai(self, block: Block) -> Test:
        q, p = block.shape
        s = min(p, q)
        df, df_resid = p * q, s * (self.df_resid - p + s)
        statistic = df_resid / df * block.pillai / (1 / (1 + block.roots)).sum()
        return as_test(statistic, df, df_resid, special.fdtrc(df, df_resid, statistic), "Pillai")

    def _wald(self, block: Block) -> Test:
        # Hotelling's correction, because the residuals' covariance is itself estimated.
        df, df_resid, statistic = block.dimensions, self.df_resid - block.shape[1] + 1, np.nan
        if df and block.values is not None:
            statistic = np.square(block.restricted(block.values)).sum() * df_resid / df
        return as_test(statistic, df, df_resid, special.fdtrc(df, df_resid, statistic), "Wald")

    def p_robust(self, block: Block) -> float:
        """Pillai's p-value, given how noisy the rows are that bear on it."""
        joint, p_value = self.second_opinion(block), self._pillai(block)["p_value"]
        if joint.rests_on_one and not np.isnan(p_value):
            return 1.0
        reference = Reference(joint.pooled.df * block.shape[1], evenness=joint.pooled.evenness)
        chi_square = special.chdtri(block.dimensions, p_value) / joint.mean_variance
        return float(reference.joint_p_value(chi_square, block.dimensions))

    def second_opinion(self, block: Block) -> JointTest:
        return JointTest.of(self.sandwich, Estimates(np.zeros(len(block.space)), block.space))

    def cells(self, cells: Cells, confidence: float, calibrated: bool) -> CellErrors:
        errors, units, directions = self._errors(cells), self.sandwich.units, cells.directions
        pulls = np.square(units.axes[:, 0] @ directions.T * units.stretch(self.sandwich.power))
        variances = (pulls.T * units.counts) @ np.square(self.residuals @ cells.responses.T)
        is_alone = np.isinf(self.sandwich.errors(directions))[:, None]
        return CellErrors(
            errors,
            wald(cells.values, errors, Reference(self.df_resid), confidence, 0),
            np.where(is_alone, np.inf, np.sqrt(variances)),
            units.df(directions)[:, None],
        )

    def _errors(self, cells: Cells) -> Floats:
        return cells.scales(self.error_factor) / np.sqrt(self.df_resid)

    def searched(
        self, cells: Cells, block: Block, confidence: float, calibrated: bool
    ) -> Assessment:
        """No squared t in the block exceeds df_resid times the Hotelling–Lawley trace.

        With one row or one column this is Scheffé's or Hotelling's bound; otherwise it is cautious.
        """
        (q, p), errors = block.shape, self._errors(cells)
        s = min(p, q)
        df, df_resid = p * q, s * (self.df_resid - p - 1) + 2
        to_f = df_resid / (s * df * self.df_resid) if df_resid > 0 else np.nan
        margin = np.sqrt(special.fdtri(df, df_resid, confidence) / to_f) * errors
        with np.errstate(divide="ignore", invalid="ignore"):
            p_value = special.fdtrc(df, df_resid, (cells.values / errors) ** 2 * to_f)
        return Assessment(p_value, cells.values - margin, cells.values + margin)
