"""From an estimator's X to log parts, by what its training rows teach."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_non_negative

from ..arrays import Floats, Mask
from ..data.accounting import RowFilter
from ..data.closed import find_closure
from ..data.row_names import row_names
from ..data.zeros.multiplicative import FRACTION
from ..data.zeros.replacement import Replacement, require_method
from ..errors import CodaError
from ..spec import CompositionSpec
from ..text import counted, listing


def feature_names(estimator: Any) -> tuple[str, ...]:
    """Those of a fitted estimator's table, or else x0, x1, …"""
    numbered = (f"x{i}" for i in range(estimator.n_features_in_))
    return tuple(getattr(estimator, "feature_names_in_", numbered))


def checked_amounts(estimator: Any, amounts: Floats) -> Floats:
    check_non_negative(amounts, type(estimator).__name__)
    if estimator.zeros is not None and (empty := int((~amounts.any(axis=1)).sum())):
        message = f"Every part is zero in {counted(empty, 'row')}, taken as the training centre."
        warnings.warn(message, stacklevel=4)
    return amounts


@dataclass(frozen=True, eq=False)
class LogParts:
    """Parts that no training row has are not `seen`: their zeros become a fraction of `least`.

    One fold may lack a rare part, or all that some row has, so neither can be an error here.
    """

    parts: tuple[str, ...]
    seen: Mask
    least: float
    replacement: Replacement | None
    centre: Floats | None = None

    @classmethod
    def learn(cls, amounts: Floats, parts: tuple[str, ...], zeros: str | None) -> Self:
        if zeros is None:
            return cls(parts, np.ones(len(parts), bool), np.nan, None)
        require_method(zeros)
        seen = np.asarray(amounts.any(axis=0))
        if np.count_nonzero(seen) < 2:
            raise CodaError("Fewer than two parts are positive in any row, so there is no ratio.")
        known = amounts[amounts.any(axis=1)][:, seen]
        spec = CompositionSpec(tuple(np.array(parts, object)[seen]), zeros=zeros)
        rows = RowFilter(pd.DataFrame(index=range(len(known))))
        limits, closed = np.full(known.shape[1], np.nan), bool(find_closure(list(known.T)))
        replacement = Replacement.fit(known, limits, {}, rows, spec, closed=closed)
        least = float(known.min(where=known > 0, initial=np.inf))
        replacement.fill(known, {}, rows.names)
        return cls(parts, seen, least, replacement, np.exp(np.log(known).mean(axis=0)))

    def __call__(self, amounts: Floats) -> Floats:
        if self.replacement is None:
            if (holed := (amounts == 0).any(axis=0)).any():
                raise CodaError(
                    f"Log-ratios need positive parts, but there are zeros in "
                    f"{listing(np.array(self.parts)[holed])}. Give zeros= a method."
                )
            return np.log(amounts)
        known = amounts[:, self.seen]
        known[~known.any(axis=1)] = self.centre
        self.replacement.fill(known, {}, row_names(pd.DataFrame(index=range(len(known)))))
        filled = np.where(amounts > 0, amounts, FRACTION * self.least)
        filled[:, self.seen] = known
        return np.log(filled, out=filled)
