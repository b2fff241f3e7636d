"""The tables and charts of the data, which a fit and a description share."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..charts.data.biplot import biplot_scatter, rays_plot
from ..charts.data.dendrogram import dendrogram_plot
from ..charts.data.ternary import needs_centring, ternary_scatter
from ..charts.data.variation import variation_plot
from ..design.terms import named
from ..diagnose.description import Description
from ..diagnose.surface import Corners
from ..errors import invalid
from ..models.described import DescribedSample
from ..spec import Spec

if TYPE_CHECKING:
    from altair import TopLevelMixin as Chart


class Descriptive(DescribedSample):
    """Wherever there is a `colour`, it is any column of the table."""

    def variation(self) -> pd.DataFrame:
        """The variance of the log-ratio of each pair of parts, over the rows used."""
        names = list(self.composition.parts)
        return pd.DataFrame(Description.of(self).variation, names, names, copy=True)

    def balance_summary(self) -> pd.DataFrame:
        """Each balance's mean, variance, share of the total variance, and quantiles."""

        def summary(each: Self) -> pd.DataFrame:
            terms = pd.Index([named(each.focus, term) for term in each.sbp.ids], name="term")
            return pd.DataFrame(Description.of(each).balances(each.sbp, each.names), terms)

        return self._of_each(summary)

    def biplot(self) -> pd.DataFrame:
        """Each part's ray in the covariance biplot of its composition's clr coordinates."""
        return self._of_each(
            lambda each: pd.DataFrame(Description.of(each).rays, list(each.parts), ["pc1", "pc2"])
        )

    def plot_dendrogram(self, colour: Any = None) -> "Chart":
        """The CoDa-dendrogram: the partition, with each balance's variance, mean and box plot.

        Dots mark the means of the groups of `colour`.
        """
        return dendrogram_plot(self, self._colour(colour)).chart()

    def plot_variation(self) -> "Chart":
        """`variation` as a heat map, in the order of the partition."""
        return variation_plot(self).chart()

    def plot_biplot(self, points: bool = True, colour: Any = None) -> "Chart":
        """The clr biplot; a fit's is coloured by the response. `points=False` shows no row."""
        if not flag("points", points):
            return rays_plot(self).chart()
        return biplot_scatter(self, self._colour(colour)).plot.chart()

    def plot_ternary(
        self,
        corners: Sequence[Any] | None = None,
        centred: bool | None = None,
        *,
        colour: Any = None,
    ) -> "Chart":
        """The rows in a triangle.

        `corners` are three parts or lists of parts: by default, the partition's first three
        groups. `centred` moves the data's centre to the middle: by default, if a corner's share is
        tiny.
        """
        frame = self._triangle(corners, centred)
        return ternary_scatter(self, *frame, self._colour(colour)).plot.chart()

    def _triangle(self, choice: Sequence[Any] | None, centred: Any) -> tuple[Corners, bool]:
        parts = self.composition.parts
        corners = Corners.around(self.sbp) if choice is None else Corners.of(choice, parts)
        is_centred = needs_centring(self, corners) if centred is None else flag("centred", centred)
        return corners, is_centred

    def _colour(self, column: Any) -> str | None:
        return column_name(column)

    def _of_each(self, table: Callable[[Self], pd.DataFrame]) -> pd.DataFrame:
        return joined([table(each) for each in self.each_composition()])


def joined(tables: list[pd.DataFrame], axis: Any = 0) -> pd.DataFrame:
    return tables[0] if len(tables) == 1 else pd.concat(tables, axis=axis)


def column_name(column: Any) -> str | None:
    """In the standard form of any argument that names one column."""
    return Spec(by=column).by


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise invalid(name, value, "True or False")
    return bool(value)
