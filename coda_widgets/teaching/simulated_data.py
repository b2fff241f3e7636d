"""Simulated data with known effects, and those effects as any fit should find them."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from ..api.fitting import fit
from ..api.result import Result
from ..arrays import Floats
from ..estimators.families import FAMILIES
from ..geometry.sbp import SBP
from ..geometry.totals import Total
from ..text import listing
from .groups import GROUP, Grouped
from .truth import Truth


class SimulatedData:
    """Simulated data, and the truth that a fit should find. See `Simulation`."""

    def __init__(
        self,
        data: pd.DataFrame,
        sbp: SBP,
        effects: pd.Series,
        family: str,
        seed: str | int,
        with_seed: Callable[[str | int], "SimulatedData"],
        grouped: Grouped | None = None,
    ) -> None:
        self.seed, self.with_seed = seed, with_seed
        self.data, self.sbp, self.effects, self.family = data, sbp, effects, family
        self.parts, self.response = sbp.parts, str(data.columns[-1])
        slopes = log_slopes(sbp, effects.to_numpy())
        self.log_coefficients = pd.Series(slopes, list(self.parts), name="truth")
        self._truth = Truth(data.copy(), self.log_coefficients.copy(), FAMILIES[family], grouped)

    def arguments(self, **changes: Any) -> dict[str, Any]:
        """The arguments of `fit` for the model that made the data, with any `changes`."""
        own: dict[str, Any] = {"response": self.response, "family": self.family}
        own |= {role: role for role in FAMILIES[self.family].needs}
        if grouped := self._truth.grouped:
            is_split = grouped.differs_from(self._truth.slopes.to_numpy())
            changes = {
                "random": GROUP,
                "within": is_split and bool(changes.get("random", GROUP)),
            } | changes
        if changes.get("parts") is None and changes.get("sbp") is None:
            own |= {"parts": self.parts, "sbp": self.sbp}
        return changes | {name: value for name, value in own.items() if changes.get(name) is None}

    def fit(self, **changes: Any) -> Result:
        """Fit the model that made the data, or with `changes` another."""
        return fit(self.data, **self.arguments(**changes))

    def true_values(self, result: Result) -> Floats:
        """The `truth` column of `truth(result)`."""
        return self._truth.coefficients(result)

    def truth(self, result: Result | None = None) -> pd.DataFrame:
        """Each balance and the total of a fit beside its `truth`, and whether that is `covered`.

        Where the fitted model is not the one that made the data, a CodaError says why.
        """
        result = result or self.fit()
        values = self.true_values(result)
        scopes = (each.slopes["term"] for each in result.each_scope())
        terms = [term for side_by_side in zip(*scopes, strict=True) for term in side_by_side]
        table = result.coefficients.loc[terms, ["label", "estimate", "ci_low", "ci_high"]]
        table.insert(1, "truth", values)
        return table.assign(covered=table.truth.between(table.ci_low, table.ci_high))

    def plot(self, result: Result | None = None, scheffe: bool = False) -> Any:
        """The coefficient chart of a fit, with a diamond at each true value."""
        from ..charts.coefficients import coefficient_plot

        result = result or self.fit()
        return coefficient_plot(result.as_explored(scheffe), self.true_values(result)).chart()

    def __repr__(self) -> str:
        return (
            f"<Simulation: {len(self.data):,} rows of {listing(self.parts)}, with the "
            f"{self.family} response '{self.response}'>"
        )


def log_slopes(sbp: SBP, effects: Floats) -> Floats:
    size = Total("geometric", sbp.parts).weights(sbp.parts)
    return sbp.contrasts() @ effects[:-1] + size * effects[-1]
