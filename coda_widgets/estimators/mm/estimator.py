"""MM regression as an estimator."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.response import Response
from ...data.sample import Sample
from ...errors import Caution, CodaError, Remedy
from ...text import counted, number
from ..estimator import Fitter, OwnFit, Trouble, UsualErrors
from ..gaussian import LinearRegression
from ..glm import script_file
from ..handover import Handover
from ..variants import refusals
from .bisquare import DOWN_WEIGHTED, EFFICIENT
from .fit import LEAST_SQUARES, Centred, MmFit

_MANY_OUTLIERS = 0.2


class MmRegression(LinearRegression):
    variant, label = "mm", "MM"
    method = (
        "MM regression (Yohai 1987), with Tukey's bisquare loss, a breakdown point of 50% and 95% "
        "efficiency under normal errors"
    )
    refuses = refusals("its errors are those of independent rows", "its own are robust already")
    usual_errors = UsualErrors("own", "robust to outliers and uneven noise (Croux et al. 2003)")
    python_script, r_script = script_file("mm.py"), script_file("mm.R")

    def fitter(self, response: Response, sample: Sample) -> Fitter:
        centred = _centred(response, sample)
        return lambda columns, inner, tick: MmFit.of(sample, centred, columns, tick)

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        return ("shape", "weights", "influence")

    def remedies(self, trouble: Trouble, sample: Sample) -> tuple[Remedy, ...]:
        return ()

    def other_parameters(self, fit: OwnFit) -> list[str]:
        return [f"Robust residual standard deviation: {number(fit.scale, 4)}."]

    def notes(self, fit: OwnFit) -> list[str]:
        rows = counted(int((fit.robustness_weights < DOWN_WEIGHTED).sum()), "row")
        return [
            f"MM regression gives {rows} a weight below {DOWN_WEIGHTED}. It has no likelihood, "
            "AIC or BIC."
        ]

    def cautions(self, fit: OwnFit, response: Response) -> list[Caution]:
        share = np.average(fit.robustness_weights < DOWN_WEIGHTED, weights=fit.sample.frequencies)
        if share < _MANY_OUTLIERS:
            return []
        text = (
            f"MM regression all but ignores {share:.0%} of the rows, and describes only the "
            f"others. So many may be a group of their own, or '{response.name}' may be skewed."
        )
        return [Caution(text, (LEAST_SQUARES,))]

    def to_statsmodels(self, handover: Handover) -> Any:
        from ..statsmodels_results import bisquare_results

        return bisquare_results(handover, EFFICIENT, float(np.sqrt(handover.fit.dispersion)))


def _centred(response: Response, sample: Sample) -> Centred:
    y: Floats = response.values
    counts = sample.frequencies
    median = float(np.quantile(y, 0.5, weights=counts, method="inverted_cdf"))
    if 2 * (tied := np.average(y == median, weights=counts)) > 1:
        raise CodaError(
            f"'{response.name}' is {number(median)} in {tied:.0%} of the rows, so MM regression "
            "would take all other rows for outliers. Use least squares, or a family that suits "
            "this response.",
            [LEAST_SQUARES],
        )
    values = y - median
    spread = float(np.median(np.abs(values[values != 0])))
    return Centred(values, median, 1e-9 * spread + 1e-14 * abs(median))
