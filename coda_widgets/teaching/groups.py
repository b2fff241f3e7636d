"""Simulated rows that come in groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import CodaError
from ..models.regression import Regression
from .draws import draw_parts

GROUP = "group"  # the name of their column


def with_group_levels(
    random: np.random.RandomState, amounts: Floats, group: Ints, drift: float
) -> Floats:
    """Amounts that vary as much as these, but half of that between groups."""
    logs, levels = (
        np.log(amounts),
        np.log(draw_parts(random, group[-1] + 1, amounts.shape[1], drift)),
    )
    centre = logs.mean(axis=0)
    return np.exp(centre + (logs - centre + (levels - levels.mean(axis=0))[group]) / np.sqrt(2))


@dataclass(frozen=True, eq=False)
class Grouped:
    """Intercepts with a standard deviation of `sd`, and the log parts' slopes `between` groups."""

    sd: float
    between: Floats

    def effect(
        self, random: np.random.RandomState, logs: Floats, group: Ints, within: Floats
    ) -> Floats:
        """Each row's linear predictor, less a constant."""
        means = pd.DataFrame(logs).groupby(group).transform("mean").to_numpy()
        intercepts = random.normal(0, self.sd, group[-1] + 1)
        return means @ self.between + (logs - means) @ within + intercepts[group]

    def differs_from(self, within: Floats) -> bool:
        return not np.allclose(self.between, within, rtol=0, atol=1e-10)

    def require_truth(self, result: Regression, table: pd.DataFrame, within: Floats) -> None:
        """Refuse a model that estimates something other than the simulated effects."""
        random = result.spec.random
        is_grouped = random is not None and result.fitter.table[random].equals(table[GROUP])
        if self.differs_from(within) and not (is_grouped and result.spec.within):
            raise CodaError(
                f"The simulated effects between and within the groups of '{GROUP}' differ, and "
                "this model mixes the two."
            )
        if self.sd and within.any() and not is_grouped and result.main.fit.has_latent_scale:
            raise CodaError(
                f"The simulated effects are for a given '{GROUP}'. Without its random intercept, "
                "a model estimates the smaller effects on the average of all groups."
            )
