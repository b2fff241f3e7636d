"""Cox regression as the rest of the package sees it."""

from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.response import Response
from ...data.sample import Sample
from ...errors import Caution
from ...spec import Spec
from ...text import counted
from ..distribution import Distribution
from ..estimator import Fitter
from ..glm import Defaults, script_file
from ..handover import Handover
from ..scales import HAZARD
from .events import read_events
from .fit import CoxFit
from .residuals import EventCount
from .search import fit_cox, partial_likelihood

_FEW_EVENTS = 3  # for each parameter
_SIMULATED_SHAPE = 1.5  # of Weibull times
_SIMULATED_SCALE, _SIMULATED_FOLLOW_UP = 8.0, (4.0, 12.0)


class CoxRegression(Defaults):
    name, label = "cox", "Cox"
    method = "proportional hazards regression (Cox 1972), allowing for tied times (Efron 1977)"
    needs = frozenset({"time"})
    takes = frozenset({"time", "event"})
    scale = HAZARD
    mean_word = "relative hazard"
    python_script, r_script = script_file("cox.py"), script_file("cox.R")

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        return read_events(sample, spec)

    def fitter(self, response: Response, sample: Sample) -> Fitter:
        return partial(fit_cox, partial_likelihood(sample, response.values > 0), sample)

    def distribution(self, fit: CoxFit, eta: Floats, rows: Any) -> Distribution:
        return EventCount(fit, rows)

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        return ("proportional_hazards", "shape", "tails", "influence")

    def other_parameters(self, fit: CoxFit) -> list[str]:
        found = counted(fit.events, "event")
        if not np.isnan(fit.concordance):
            found += f"; concordance {fit.concordance:.3f}"
        return [f"{found}."]

    def cautions(self, fit: CoxFit, response: Response) -> list[Caution]:
        if fit.events >= _FEW_EVENTS * fit.n_coefficients:
            return []
        text = (
            f"With {counted(fit.events, 'event')} for {counted(fit.n_coefficients, 'parameter')}, "
            "the hazard ratios are rough, and tend to be too far from 1. Merge parts, or use "
            "fewer covariates."
        )
        return [Caution(text)]

    def to_statsmodels(self, handover: Handover) -> Any:
        from .handover import hazard_results

        return hazard_results(handover)

    def draw_columns(
        self, random: np.random.RandomState, effect: Floats, noise: float
    ) -> dict[str, Any]:
        self.require_moderate(effect)
        waited = random.exponential(size=len(effect)) * np.exp(-effect)
        time = _SIMULATED_SCALE * waited ** (1 / _SIMULATED_SHAPE)
        followed = random.uniform(*_SIMULATED_FOLLOW_UP, len(effect))
        return {"time": np.minimum(time, followed), "response": (time <= followed).astype(int)}
