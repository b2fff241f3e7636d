"""Firth's logit as an estimator."""

from collections.abc import Callable
from typing import Any

from ...data.sample import Sample
from ...design.columns import Columns
from ...errors import Remedy
from ..binomial import Logit
from ..estimator import Trouble
from ..fit import Fit
from ..glm import script_file
from ..handover import Handover
from ..likelihoods import Likelihood
from ..variants import refusals
from .fit import MOST_PROFILED_PARAMETERS, FirthFit

_NEEDS_LIKELIHOOD = "its tests and intervals come from the likelihood of independent rows"


class FirthLogit(Logit):
    variant, label = "firth", "Firth logit"
    method = (
        "logistic regression with Firth's correction (Firth 1993), whose penalised likelihood was "
        "used for inference (Heinze and Schemper 2002)"
    )
    refuses = refusals(_NEEDS_LIKELIHOOD, _NEEDS_LIKELIHOOD)
    python_script, r_script = script_file("firth.py"), script_file("firth.R")

    def fit(
        self, likelihood: Likelihood, columns: Columns, inner: Fit | None, tick: Callable[[], None]
    ) -> Fit:
        return FirthFit.found(likelihood, columns, inner, tick)

    def remedies(self, trouble: Trouble, sample: Sample) -> tuple[Remedy, ...]:
        return ()

    def notes(self, fit: Fit) -> list[str]:
        assert isinstance(fit, FirthFit)
        uses = "Tests and the coefficients' intervals come from the penalised likelihood"
        if not fit.is_profiled:
            uses = (
                f"With more than {MOST_PROFILED_PARAMETERS} coefficients, each one's p-value and "
                "interval are Wald's. The tests come from the penalised likelihood"
            )
        return [f"{uses}. The log-likelihood, AIC and BIC leave the penalty out."]

    def to_statsmodels(self, handover: Handover) -> Any:
        """statsmodels has no such penalty, so this is its logit at Firth's estimates."""
        from ..statsmodels_results import held_glm_results

        return held_glm_results(handover, *self.for_statsmodels(handover))
