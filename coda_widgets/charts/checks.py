"""The Altair charts that a result's diagnostic methods return."""

from functools import reduce
from operator import and_, or_
from typing import Any

from ..diagnose.diagnosis import Diagnosis
from ..diagnose.partial import find_term
from ..models.regression import Regression
from .diagnostics import residuals
from .diagnostics.calibration import calibration_plot, dispersion_plot
from .diagnostics.influence import distance_scatter, leverage_scatter
from .diagnostics.terms import partial_scatter, slopes_plot
from .diagnostics.weights import weight_scatter
from .plot import Plot


def diagnostic_plots(result: Regression, points: bool) -> list[Plot]:
    """The main checks. Without `points`, those that show no row."""
    if points:
        plots = [make(result).plot for make in (residuals.residual_scatter, leverage_scatter)]
    else:
        plots = [residuals.residual_bands_plot(result)]
    if Diagnosis.of(result).has_quantiles:
        qq = residuals.qq_scatter(result).plot if points else residuals.qq_percentiles_plot(result)
        plots.insert(1, qq)
    return [*plots, calibration_plot(result)]


def diagnostics(result: Regression, points: bool) -> Any:
    plots = diagnostic_plots(result, points)
    charts = [plot.chart().properties(width=280, title=plot.title) for plot in plots]
    rows = [reduce(or_, charts[first : first + 2]) for first in range(0, len(charts), 2)]
    return reduce(and_, rows).properties(description="Diagnostics")


def influence(result: Regression) -> Any:
    return distance_scatter(result).plot.chart()


def weights(result: Regression) -> Any:
    return weight_scatter(result).plot.chart()


def calibration(result: Regression) -> Any:
    return calibration_plot(result).chart()


def partial_residuals(result: Regression, term: str | None) -> Any:
    return partial_scatter(result, term).plot.chart()


def dispersion(result: Regression) -> Any:
    return dispersion_plot(result).chart()


def slopes(result: Regression, term: str | None) -> Any:
    place = find_term(result.main, term, range(len(result.terms["term"])), "term")
    return slopes_plot(result, place).chart()
