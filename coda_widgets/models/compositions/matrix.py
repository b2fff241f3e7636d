"""The matrix model: multivariate least squares on coordinates (Chen, Zhang and Li 2017)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ...arrays import Floats, row_blocks
from ...inference import Reference
from ...inference.sandwich import JointTest
from ...inference.units import representatives
from .design import Design, Effect, Side, collinear_error, dependent_columns, triangle_of
from .robust import MOST_ROWS, RowNoise
from .solution import INDISPENSABLE, Solution, centred_response


@dataclass(frozen=True, eq=False)
class MatrixSolution(Solution):
    """A slope from every column of the design to every column of the response."""

    x_root: Floats  # (XᵀX)⁻¹ = x_root × x_rootᵀ
    error_factor: Floats  # the residuals' sums of products are its transpose times itself
    leverages: Floats

    @property
    def df_resid(self) -> int:
        return self.design.rows - self.design.width - 1

    @property
    def reference(self) -> Reference:
        return Reference(self.df_resid)

    def tests(self, calibrated: bool) -> dict[str, dict[str, Any]]:
        """Least squares needs no calibration, so these are the textbook's either way."""
        return self._tests

    @cached_property
    def noise(self) -> RowNoise:
        """Rows that stand for all, chosen for their leverage and their residuals."""
        whitener = self._whitener(slice(None))
        if whitener is None:
            whitener = np.diag(1 / np.maximum(np.linalg.norm(self.error_factor, axis=0), 1e-150))
        whitened = self.residuals @ (whitener * np.sqrt(self.df_resid / len(whitener)))
        squares = np.einsum("ij,ij->i", whitened, whitened)
        kept, counts = representatives(self.leverages * (1 + squares), MOST_ROWS)
        centred = (self.design.matrix(kept) - self.x_means) @ self.x_root
        columns = np.column_stack([np.full(len(kept), self.design.rows**-0.5), centred])
        return RowNoise.of(columns, self.residuals[kept], np.sqrt(squares[kept]), counts)

    def second_opinion(self, name: str) -> JointTest:
        return self.noise.joint(self._directions(name))

    def _directions(self, name: str) -> Floats:
        effect = next(each for each in self.design.effects if each.name == name)
        return np.pad(self.x_root[effect.columns], [(0, 0), (1, 0)])

    @cached_property
    def _tests(self) -> dict[str, dict[str, Any]]:
        """Pillai's test of each effect given all the others, on all the response's columns."""
        tests = {effect.name: self._pillai(effect, slice(None)) for effect in self.design.effects}
        for name, test in tests.items():
            tested = self._directions(name), len(self.y_means)
            test["p_robust"] = self.noise.joint_p_value(*tested, test["p_value"])
        if self.response.has_total:
            for effect in self.design.effects:
                for name, columns in ("p_shares", self.shares), ("p_total", slice(-1, None)):
                    tests[effect.name][name] = self._pillai(effect, columns)["p_value"]
        return tests

    def _whitener(self, columns: slice) -> Floats | None:
        """What makes the residuals of some columns orthonormal; None if they are degenerate."""
        factor = triangle_of(self.error_factor[:, columns])
        if len(factor) > self.df_resid or dependent_columns(factor, self.y_squares[columns] ** 0.5):
            return None
        return np.asarray(np.linalg.inv(factor), dtype=float)

    def _pillai(self, effect: Effect, columns: slice) -> dict[str, Any]:
        spread = triangle_of(self.x_root[effect.columns].T)
        hypothesis = np.linalg.solve(spread.T, self.slopes[effect.columns, columns])
        q, p = hypothesis.shape
        s = min(p, q)
        df, df_resid = p * q, s * (self.df_resid - p + s)
        trace = statistic = np.nan
        if (whitener := self._whitener(columns)) is not None:
            roots = np.linalg.svd(hypothesis @ whitener, compute_uv=False) ** 2
            trace = float((roots / (1 + roots)).sum())
            statistic = float(df_resid / df * trace / (1 / (1 + roots)).sum())
        return _f_test(statistic, df, df_resid, "Pillai") | {"pillai": trace}

    @cached_property
    def scalar_test(self) -> dict[str, Any]:
        """Wald's test that each predictor's matrix is a multiple of the identity."""
        m, p = len(self.y_means), len(self.design.predictors)
        df = p * (m * m - 1)
        if not df or (whitener := self._whitener(slice(None))) is None:
            return _f_test(np.nan, df, self.df_resid, "Wald")
        factor = np.linalg.inv(self.x_root)
        sides = [*np.hsplit(factor, p), factor @ self.slopes]
        stacked = np.column_stack([np.ravel(side @ whitener) for side in sides])
        chi_square = triangle_of(stacked)[p, p] ** 2 * self.df_resid
        # Hotelling's correction, because the residuals' covariance is itself estimated.
        df_resid = self.df_resid - m + 1
        return _f_test(float(chi_square / df * df_resid / self.df_resid), df, df_resid, "Wald")

    def searched(
        self, statistic: Floats, q: int, p: int, confidence: float
    ) -> tuple[Floats, float]:
        """p-values and a critical t that hold for every pair of contrasts in a q × p block.

        No squared t in the block exceeds df_resid times the Hotelling–Lawley trace. With one row
        or one column this is Scheffé's or Hotelling's bound, and otherwise it is cautious.
        """
        s = min(p, q)
        df, df_resid = p * q, s * (self.df_resid - p - 1) + 2
        if df_resid <= 0:
            return np.full_like(statistic, np.nan), np.nan
        to_f = df_resid / (s * df * self.df_resid)
        critical = float(np.sqrt(special.fdtri(df, df_resid, confidence) / to_f))
        return special.fdtrc(df, df_resid, statistic**2 * to_f), critical


def _f_test(statistic: float, df: int, df_resid: int, kind: str) -> dict[str, Any]:
    p_value = float(special.fdtrc(df, df_resid, statistic))
    return {
        "statistic": statistic,
        "df": df,
        "df_resid": df_resid,
        "p_value": p_value,
        "kind": kind,
    }


def fit_matrix(response: Side, design: Design) -> MatrixSolution:
    """One QR decomposition of the centred design and response, a block of rows at a time."""
    n, k = design.rows, design.width
    y, y_means, y_squares = centred_response(response, k + 2)
    x_means = design.means()
    width = k + y.shape[1]
    blocks = list(row_blocks(n, width))
    factor = np.zeros((width, width))
    for rows in blocks:
        block = np.hstack([design.matrix(rows) - x_means, y[rows]])
        factor = triangle_of(factor, block)

    owners = [e for e in design.effects for _ in range(e.columns.start, e.columns.stop)]
    is_log = np.array([effect.kind != "covariate" for effect in owners])
    floors = np.where(is_log, 1e-3, 1e-6 * np.abs(x_means)) * n**0.5
    if guilty := dependent_columns(factor[:k, :k], floors):
        raise collinear_error(list({owners[j].name: owners[j] for j in guilty}.values()), design)
    x_root = np.linalg.inv(factor[:k, :k])
    slopes = x_root @ factor[:k, k:]

    loo, leverages = np.empty_like(y), np.empty(n)
    for rows in blocks:
        whitened = (design.matrix(rows) - x_means) @ x_root
        y[rows] -= whitened @ factor[:k, k:]
        leverages[rows] = 1 / n + np.einsum("ij,ij->i", whitened, whitened)
        slack = 1 - leverages[rows]
        loo[rows] = y[rows] / np.where(slack > INDISPENSABLE, slack, np.nan)[:, None]
    n_params = (k + 1) * y.shape[1]
    shared = response, design, x_means, y_means, slopes, y_squares, y, loo, n_params
    return MatrixSolution(*shared, x_root, factor[k:, k:], leverages)
