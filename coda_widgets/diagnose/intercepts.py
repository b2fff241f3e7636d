"""What the rows say of a model's random intercepts, and of what those leave unexplained."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats, inverse_root
from ..design.inputs import Inputs
from ..design.products import Factor
from ..design.terms import coordinates
from ..errors import CodaError
from ..estimators.mixed.fit import MixedFit
from ..inference.units import Units
from ..models.nested import NestedModels

_NEGLIGIBLE = 1e-8  # the share of a variance


class Departure(NamedTuple):
    """How large it is, and its test."""

    size: float
    df: float
    p_value: float


def mixed_fit(nested: NestedModels) -> MixedFit:
    if not isinstance(nested.main, MixedFit):
        raise CodaError("This model has no random intercepts. Name the groups with random=.")
    return nested.main


class Intercepts:
    """Each group's intercept, and checks that one number describes a group."""

    def __init__(self, nested: NestedModels) -> None:
        self.fit, self._design = mixed_fit(nested), nested.design
        self.grouping, self._scores = nested.sample.grouping, self.fit.scores
        self._grouped = self._scores.grouped

    def table(self, confidence: float) -> pd.DataFrame:
        """See `Result.random_intercepts`."""
        estimate, error = self.fit.intercepts, self.fit.intercept_errors
        margin = special.ndtri((1 + confidence) / 2) * error
        columns = {"rows": self.grouping.sizes, "estimate": estimate, "std_error": error}
        columns |= {"ci_low": estimate - margin, "ci_high": estimate + margin}
        return pd.DataFrame(columns, self.grouping.labels.rename(self.grouping.name), copy=True)

    def variances(self) -> pd.DataFrame:
        """See `Result.variances`."""
        found = {"group": self.fit.group_sd**2}
        if self.fit.is_least_squares:
            found["residual"] = self.fit.dispersion
        variances = pd.Series(found).rename_axis("source")
        return pd.DataFrame({"variance": variances, "sd": np.sqrt(variances)})

    @cached_property
    def _totals(self) -> Floats:
        """Of each group's residuals."""
        return self.grouping.sums(self._scores.residuals)

    @cached_property
    def _precisions(self) -> Floats:
        return self._grouped.scatter.precisions(self._scores.ratio)

    @property
    def standardised(self) -> Floats:
        """The intercepts, each over the spread that it would have if the model were right."""
        return self._totals / np.sqrt(self._precisions * self.fit.dispersion)

    @property
    def shifts(self) -> Floats:
        """In standard errors, how far leaving out a group moves the estimates. Of many, of some."""
        steps = Units.of(self._scores, self.fit.tally).corrected_scores(1)
        return np.linalg.norm(steps, axis=1) / np.sqrt(self.fit.dispersion)

    def _coordinates(self) -> Floats:
        """The balances and totals of every row, centred."""
        inputs = Inputs.of(self.fit.sample)
        factors = (x for x in self._design.terms if isinstance(x, Factor) and x.scope != "between")
        values = np.hstack([coordinates(factor, inputs) for factor in factors])
        return values - values.mean(axis=0)

    def between_against_within(self) -> Departure:
        """The score test of the groups' mean coordinates as further predictors (Mundlak 1978)."""
        values = self._coordinates()
        means = self.grouping.means(values @ _whitening(values.T @ values))
        weighted = means.T * self._precisions
        root = inverse_root(self._grouped.scatter.information(self._scores.ratio))
        explained = weighted @ self._grouped.means @ root
        scale = self._precisions.sum() / len(values)
        whitening = _whitening(weighted @ means - explained @ explained.T, scale)
        statistic = float(np.square(self._totals @ means @ whitening).sum() / self.fit.dispersion)
        df = whitening.shape[1]
        return Departure(statistic, df, float(special.chdtrc(df, statistic)) if df else np.nan)

    def unequal_slopes(self) -> Departure:
        """How many times as much the groups' own slopes vary as the model expects."""
        values, grouping = self._coordinates(), self.grouping
        weights = self._grouped.weights
        weights = np.ones((len(values), 1)) if weights is None else weights[:, None]
        scale = float((weights * values**2).sum())
        values -= (grouping.sums(values * weights) / self._grouped.sizes[:, None])[grouping.codes]
        values = values @ _whitening((values * weights).T @ values, scale)
        shares = grouping.sums((weights * values**2).sum(axis=1))
        if not (count := values.shape[1]):
            return Departure(np.nan, 0, np.nan)
        expected = max(count - shares @ shares / count, _NEGLIGIBLE) * self.fit.dispersion
        seen = np.square(grouping.sums(values * self._scores.residuals[:, None])).sum()
        ratio, df = float(seen / expected), float(count**2 / (shares @ shares))
        return Departure(ratio, df, float(special.chdtrc(df, ratio * df)))

    def serial_correlation(self) -> Departure:
        """Of each residual with its group's next in the table, beyond what centring makes."""
        grouping, weights = self.grouping, self._grouped.weights
        residuals = self._scores.residuals / (1 if weights is None else np.sqrt(weights))
        residuals = residuals - grouping.means(residuals)[grouping.codes]
        in_turn, codes = residuals[grouping.order], grouping.codes[grouping.order]
        products = in_turn[1:] * in_turn[:-1] * (codes[1:] == codes[:-1])
        squares, is_long = grouping.sums(residuals**2), grouping.sizes > 2
        if not squares[is_long].any():
            return Departure(np.nan, 0, np.nan)
        excess = (np.bincount(codes[1:], products, len(grouping)) + squares / grouping.sizes)[
            is_long
        ]
        sizes, squares = grouping.sizes[is_long], squares[is_long]
        # Its variance over all orders of a group's rows, if their residuals are normal.
        variance = squares**2 @ ((sizes - 2) / (sizes**2 - 1))
        p_value = float(special.chdtrc(1, excess.sum() ** 2 / variance))
        return Departure(float(excess.sum() / squares.sum()), 1, p_value)


def _whitening(products: Floats, scale: float | None = None) -> Floats:
    """Columns that make `products` the identity, in the directions where it is not negligible."""
    spreads, axes = np.linalg.eigh(products)
    is_seen = spreads > _NEGLIGIBLE * (spreads[-1] if scale is None else scale)
    return axes[:, is_seen] / np.sqrt(spreads[is_seen])
