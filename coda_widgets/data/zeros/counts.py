"""Stand-ins for counts of zero (Martín-Fernández, Hron, Templ, Filzmoser and Palarea 2015)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...arrays import Floats, Mask, row_blocks
from .multiplicative import FRACTION, amounts_for_shares


@dataclass(frozen=True, eq=False)
class CountPrior:
    """What the table says about a share that was not seen.

    With `totals` (the method "gbm"), it is the share's posterior mean under a Dirichlet prior that
    the other rows give. Without ("czm"), it is a fraction of the limit of half a count.
    """

    smallest_shares: Floats
    totals: Floats | None
    seen_rows: NDArray[np.uint64]

    @classmethod
    def fit(cls, counts: Floats, holed: Mask, *, bayesian: bool) -> "CountPrior":
        """Learn from all rows. `holed` marks those with a zero."""
        smallest = np.full(counts.shape[1], np.inf)
        for block in row_blocks(*counts.shape):
            shares = counts[block] / counts[block].sum(axis=1, keepdims=True)
            smallest = np.minimum(smallest, shares.min(axis=0, where=shares > 0, initial=np.inf))
        if not bayesian:
            return cls(smallest, None, np.empty(0, np.uint64))
        return cls(smallest, counts.sum(axis=0), _fingerprints(counts[holed]))

    def impute(self, counts: Floats, limits: Floats) -> Floats:
        """An array like `counts` that has the stand-in for each of its zeros."""
        depth = counts.sum(axis=1, keepdims=True)
        if self.totals is None:
            shares = FRACTION * limits / depth
        else:
            # A row of the fitted table is no part of its own prior, also when it is predicted.
            own = pd.Series(_fingerprints(counts)).isin(self.seen_rows).to_numpy()
            prior = self.totals - counts * own[:, None]
            prior /= prior.sum(axis=1, keepdims=True)
            known = prior > 0
            logs = np.log(prior, where=known, out=np.zeros_like(prior))
            strength = np.exp(-logs.mean(axis=1, where=known, keepdims=True))
            shares = prior * strength / (depth + strength)
        # What was never seen in a row may not outweigh what was once seen in another.
        shares = np.where(shares > self.smallest_shares, FRACTION * self.smallest_shares, shares)
        return amounts_for_shares(counts, shares)


def _fingerprints(rows: Floats) -> NDArray[np.uint64]:
    """Each cell's hash times an odd number for its column, summed with overflow."""
    by_column = pd.util.hash_array(np.arange(rows.shape[1])) | 1
    return np.asarray(pd.util.hash_array(rows.ravel()).reshape(rows.shape) @ by_column, np.uint64)
