"""The matrix model's errors for rows in clusters, or with survey weights."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...arrays import Floats
from ...inference import Reference
from ...inference.methods import Assessment, is_ample, wald
from ...inference.sandwich import Sandwich
from .block import Block, CellErrors, Cells, as_test
from .cell_sandwich import BlockTest, CellSandwich, UnitScores, cell_errors, wald_statistic
from .least_squares import LeastSquaresScores
from .sampling import Sampling
from .solution import Test


@dataclass(frozen=True, eq=False)
class SampledErrors:
    """Each of the response's coordinates gets the errors that `fit` gives a numeric response."""

    source: UnitScores
    error_factor: Floats
    sampling: Sampling

    @classmethod
    def of(
        cls, fit: LeastSquaresScores, leverages: Floats, error_factor: Floats, sampling: Sampling
    ) -> Self:
        return cls(UnitScores.of(fit, leverages, error_factor), error_factor, sampling)

    def root(self, calibrated: bool) -> Floats:
        """That of the standard errors which are reported. See `UnitScores.root`."""
        return self._cr2.root if calibrated and self.sampling.has_cr2 else self._textbook_root

    @cached_property
    def _textbook_root(self) -> Floats:
        correction = self.sampling.correction(self.sampling.rows, len(self.source.units.root))
        return self.source.root(self.source.scores) * np.sqrt(correction)

    @property
    def _reference(self) -> Reference:
        return self.sampling.reference(len(self.source.units.root))

    @cached_property
    def _robust(self) -> CellSandwich:
        return CellSandwich(self.source, Sandwich.guarded(self.source.units))

    @cached_property
    def _cr2(self) -> CellSandwich:
        return CellSandwich(self.source, Sandwich.unbiased(self.source.units))

    @cached_property
    def _calibration(self) -> tuple[str, CellSandwich]:
        name = self.sampling.calibration(self.source.units)
        return name, self._cr2 if name == "CR2" else self._robust

    def _joint(self, sandwich: CellSandwich, block: Block) -> BlockTest:
        if (sandwich, block) not in self._joints:
            self._joints[sandwich, block] = sandwich.joint(block)
        return self._joints[sandwich, block]

    @cached_property
    def _joints(self) -> dict[tuple[CellSandwich, Block], BlockTest]:
        return {}

    def _keeps_textbook(self, df: Floats | float, dimensions: int) -> np.ndarray:
        """A survey's textbook stays where it is accurate."""
        return is_ample(self.source.units, df, dimensions) & (not self.sampling.has_cr2)

    def test(self, block: Block, calibrated: bool) -> Test:
        df = block.dimensions
        if not df or block.values is None:
            return as_test(np.nan, df, np.nan, np.nan, "Wald")
        root = block.restricted(block.space @ self._textbook_root @ block.whitener)
        chi_square = wald_statistic(block.restricted(block.values)[0], root, df)
        factor, df_resid = self._reference.as_f(df)
        usual = self._reference.joint_p_value(chi_square, df)
        test = as_test(chi_square * factor, df, df_resid, usual, "Wald")
        if not calibrated:
            return test
        name, joint = self._calibration[0], self.calibrated(block)
        p_value = self._p_value(joint, block)
        if np.isnan(usual):
            # Too many slopes for their covariance to be inverted; their mean variance is known.
            statistic = joint.values @ joint.values / (df * joint.mean_variance)
            return as_test(float(statistic), df, joint.pooled.df, p_value, f"F, {name} Rao–Scott")
        if self._keeps_textbook(joint.df, df) or (usual >= p_value and not self.sampling.has_cr2):
            return test
        method = name if joint.hotelling(df) else f"{name} Rao–Scott"
        return test | {"p_value": p_value, "kind": f"Wald, {method}"}

    def calibrated(self, block: Block) -> BlockTest:
        """What lies behind a calibrated test."""
        return self._joint(self._calibration[1], block)

    def p_robust(self, block: Block) -> float:
        return np.nan if block.values is None else self._p_value(self.second_opinion(block), block)

    def _p_value(self, joint: BlockTest, block: Block) -> float:
        """Where variances are pooled, it allows for the residuals having whitened the responses.

        That makes them look more even than they are, the more so with few independent rows for
        each response. The correction is Hotelling's.
        """
        gain = float(joint.values @ joint.values)
        if joint.hotelling(joint.size) or joint.rests_on_one or block.shape[1] == 1:
            return joint.p_value(gain, joint.size)
        rows = self.sampling.rows - len(self.source.units.root)
        independent = min(1 / joint.mean_variance, rows)
        if (left := independent - block.shape[1] + 1) <= 0:
            return 1.0
        pooled = replace(joint.pooled, df=min(joint.pooled.df, left * min(block.shape)))
        chi_square = gain / joint.mean_variance * left / independent
        return max(joint.p_value(gain, joint.size), pooled.joint_p_value(chi_square, joint.size))

    def second_opinion(self, block: Block) -> BlockTest:
        return self._joint(self._robust, block)

    def cells(self, cells: Cells, confidence: float, calibrated: bool) -> CellErrors:
        errors = cell_errors(self.root(calibrated), cells)
        found = wald(cells.values, errors, self._reference, confidence, 0)
        if calibrated:
            corrected, df = self._corrected(cells, confidence)
            found = self._preferred(found, corrected, self._keeps_textbook(df, 1))
        robust_df = self._robust.sandwich.units.df(cells.directions)[:, None]
        return CellErrors(errors, found, self._robust.errors(cells), robust_df)

    def searched(
        self, cells: Cells, block: Block, confidence: float, calibrated: bool
    ) -> Assessment:
        size, errors = block.dimensions, cell_errors(self._textbook_root, cells)
        usual = wald(cells.values, errors, self._reference, confidence, size)
        if not calibrated or block.values is None:
            return usual
        sandwich = self._calibration[1]
        joint, (alone, df) = self.calibrated(block), self._corrected(cells, confidence)
        if reference := joint.hotelling(size):
            errors = sandwich.errors(cells)
        else:
            reference = joint.pooled
            errors = cells.scales(self.error_factor) * np.sqrt(joint.mean_variance)
        corrected = alone.widened(wald(cells.values, errors, reference, confidence, size))
        is_kept = self._keeps_textbook(df, 1) & self._keeps_textbook(joint.df, size)
        return self._preferred(usual, corrected, is_kept)

    def _corrected(self, cells: Cells, confidence: float) -> tuple[Assessment, Floats]:
        """Each cell against t on its own degrees of freedom; and those."""
        sandwich = self._calibration[1]
        df = sandwich.sandwich.units.df(cells.directions)[:, None]
        return wald(cells.values, sandwich.errors(cells), Reference(df), confidence, 0), df

    def _preferred(
        self, usual: Assessment, corrected: Assessment, is_kept: np.ndarray
    ) -> Assessment:
        if self.sampling.has_cr2:
            return corrected
        return usual.widened(corrected, ~is_kept | np.isnan(usual.p_value))
