"""The methods with which a Result draws what it means. The chart library loads on first use."""

from collections.abc import Sequence
from typing import Any

from ...errors import CodaError
from . import comparing
from .moves import checked_factor
from .outcome import Outcome
from .start import Start


class InterpretationPlots:
    """Altair charts that a notebook displays without a network."""

    def plot_coefficients(
        self: Any, view: str = "balances", scheffe: bool = False, factor: float = 2
    ) -> Any:
        """Estimates with ordinary and Scheffé intervals, of which `scheffe` stresses the latter.

        `view` is "balances", "effects" (per `factor`), "log_contrast", "pivot" or "classical".
        """
        from ...charts.readings import reading_plot

        return reading_plot(self.as_explored(scheffe), view, checked_factor(factor)).chart()

    def plot_pairwise(self: Any, factor: float = 2) -> Any:
        """`pairwise` as a heat map, of at most 30 parts: those at both ends of the log-contrast.

        One star marks a clear effect for a pair chosen beforehand; two, for one picked from it.
        """
        from ...charts.pairwise import pairwise_plot

        return pairwise_plot(self, checked_factor(factor)).chart()

    def plot_totals(self: Any, subset: Sequence[str] | None = None) -> Any:
        """`compare_totals` on one axis."""
        from ...charts.comparison import comparison_plot

        analyses = comparing.with_each_total(self, subset)
        return comparison_plot(analyses, "Coefficients under each total").chart()

    def plot_comparison(self: Any, other: Any) -> Any:
        """`compare` on one axis. The analyses must share their response and link."""
        from ...charts.comparison import comparison_plot

        analyses = comparing.named(self, other)
        if not all(comparing.same_scale(self, each) for each in analyses.values()):
            raise CodaError(
                "These coefficients are in different units, because the responses or links differ, "
                "so they cannot share an axis. Use plot_coefficients() on each, or compare()."
            )
        return comparison_plot(analyses, "Coefficients").chart()

    def plot_reallocation(
        self: Any, parts: Any = None, source: Any = None, start: Any = None, level: Any = None
    ) -> Any:
        """`reallocation`, dashed beyond the data. Of many parts, by default the 12 strongest."""
        from ...charts.curves import reallocation_plot

        outcome = Outcome.of(self, level)
        return reallocation_plot(outcome, Start.of(self, start), parts, source).chart()

    def plot_effect_curves(
        self: Any, terms: Any = None, start: Any = None, level: Any = None
    ) -> Any:
        """`effect_curves`, dashed beyond the data. Of many, by default the first 11 and t."""
        from ...charts.curves import effect_curves_plot

        return effect_curves_plot(Outcome.of(self, level), Start.of(self, start), terms).chart()
