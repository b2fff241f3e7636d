"""The true coefficients of a fitted model, or the reason why it has none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..api.result import Result
from ..arrays import Floats
from ..design.group_means import BETWEEN
from ..errors import CodaError
from ..estimators.estimator import Estimator
from ..text import listing
from .groups import Grouped

_ROUNDING = 1e-10
_DESIGN = ("covariates", "exposure", "size", "merge", "trials", "weights", "frequencies")


@dataclass(frozen=True, eq=False)
class Truth:
    """A simulated `table`, whose last column follows `family` with these log-part `slopes`."""

    table: pd.DataFrame
    slopes: pd.Series
    family: Estimator
    grouped: Grouped | None = None

    def coefficients(self, result: Result) -> Floats:
        """The true values of the result's balances, then of its total if it has one.

        A term's value between groups is followed by its value within them.
        """
        self._require_same_data(result)
        if self.grouped is not None:
            self.grouped.require_truth(result, self.table, self.slopes.to_numpy())
        return np.column_stack([self._in_scope(each) for each in result.each_scope()]).ravel()

    def _in_scope(self, result: Result) -> Floats:
        slopes = self._slopes(result)
        if slopes.any():  # without effects, every family's coefficients are zero
            slopes = slopes * self._direction(result)
        total, basis = result.total, result.sbp.contrasts(result.parts)
        if total.kind in ("geometric", "subset"):
            columns = np.column_stack([basis, total.weights(result.parts)])
            return _tidy(np.linalg.solve(columns, slopes))
        if _tidy(slopes.sum(keepdims=True)).any():
            raise CodaError(
                "Size matters in this simulation, and a model without a total leaves it out."
                if total.kind == "none"
                else "The simulated size effect is that of the geometric total, so the model with "
                "the sum is only an approximation."
            )
        return _tidy(np.append(slopes @ basis, [0.0] * (total.kind == "sum")))

    def _require_same_data(self, result: Result) -> None:
        spec, response = result.spec, self.table.columns[-1]
        if spec.response != response:
            raise CodaError(f"The simulated response is '{response}', not '{spec.response}'.")
        if len(result.partitions) > 1:
            raise CodaError("The simulated parts form one composition, not several.")
        if spec.by is not None:
            raise CodaError(f"The simulated effects do not depend on '{spec.by}'.")
        if used := [name for name in _DESIGN if getattr(spec, name)]:
            raise CodaError(f"The simulated model has no {listing(used, quote=False, last='or')}.")
        if strangers := [part for part in result.parts if part not in self.slopes.index]:
            raise CodaError(f"The simulated parts do not include {listing(strangers)}.")
        if not all(result.fitter.table[name].equals(self.table[name]) for name in spec.sources):
            raise CodaError("The parts are not as they were simulated.")
        if not result.fitter.table[response].equals(self.table[response]):
            raise CodaError("The response is not as it was simulated.")
        for role in self.family.needs:
            if getattr(spec, role) and not result.fitter.table[getattr(spec, role)].equals(
                self.table[role]
            ):
                raise CodaError(f"The {role} is not as it was simulated.")

    def _slopes(self, result: Result) -> np.ndarray:
        values = self.slopes.to_numpy()
        if self.grouped is not None and result.scope == BETWEEN:
            values = self.grouped.between
        slopes = pd.Series(_tidy(values), self.slopes.index)
        if missing := [p for p in slopes.index[slopes != 0] if p not in result.parts]:
            raise CodaError(f"The response depends on {listing(missing)}, left out of this model.")
        return slopes[list(result.parts)].to_numpy()

    def _direction(self, result: Result) -> int:
        """Families with one link share their coefficients, and reversed levels change the signs."""
        link = result.nested.family.scale.link
        if link != self.family.scale.link:
            raise CodaError(
                f"The data were simulated with the {self.family.scale.link} link, and coefficients "
                f"under the {link} link are on another scale."
            )
        levels = list(result.nested.response.levels or ())
        if levels == sorted(levels):
            return 1
        if levels == sorted(levels, reverse=True):
            return -1
        raise CodaError("The response's levels are not in their simulated order.")


def _tidy(values: np.ndarray) -> np.ndarray:
    return np.where(np.abs(values) < _ROUNDING, 0.0, values)
