"""The families that can have a random intercept."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.response import Response
from ...data.sample import Sample
from ...errors import Caution, CodaError, Remedy
from ...spec import Spec
from ...standard import FrozenDict
from ...text import number
from ..binomial import Logit
from ..distribution import Distribution
from ..estimator import Fitter, FixedVariance, Trouble
from ..gaussian import LinearRegression, negative_counts
from ..glm import Glm, script_file
from ..handover import Handover
from ..poisson import PoissonRegression
from .fit import MixedFit
from .generalised import fit_generalised
from .linear import fit_linear
from .quadrature import COUNTS, EVENTS, POINTS, Cumulant
from .refusals import require_nested_groups, require_repeated_rows
from .residuals import GivenIntercept, NormalGivenIntercept

_FEW_GROUPS = 5
_OF_GROUPS = ("intercepts", "scopes", "slopes", "serial")
_LATENT_VARIANCE = np.pi**2 / 3  # of the logistic distribution


class _RandomIntercept(Glm):
    variant = "random"
    refuses: Mapping[str, str] = FrozenDict(
        weights="its likelihood would need a weight for each group as well as for each row",
        strata="its likelihood takes no account of a survey's design",
        frequencies="each row is one measurement of its group",
        cov_type="errors that are robust row by row would ignore the groups",
    )

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        response = super().read_response(sample, spec)  # type: ignore[safe-super]
        require_repeated_rows(sample, response, spec)
        require_nested_groups(sample, spec)
        return response

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        return (*super().checks(response, sample), *_OF_GROUPS)

    def remedies(self, trouble: Trouble, sample: Sample) -> tuple[Remedy, ...]:
        return ()

    def other_parameters(self, fit: MixedFit) -> list[str]:
        grouping = fit.sample.grouping
        least, most = grouping.sizes.min(), grouping.sizes.max()
        rows = f"{most:,}" if least == most else f"{least:,} to {most:,}"
        return [
            f"The {len(grouping):,} groups of '{grouping.name}' have {rows} rows each. Their "
            f"intercepts have a standard deviation of {number(fit.group_sd)}{self._beside(fit)}."
        ]

    def _beside(self, fit: MixedFit) -> str:
        """What follows the intercepts' standard deviation."""
        raise NotImplementedError

    def notes(self, fit: MixedFit) -> list[str]:
        if fit.group_sd:
            return []
        return [
            f"The groups of '{fit.sample.grouping.name}' differ no more than chance would make "
            "them, so the variance of their intercepts is estimated as zero, and the estimates are "
            "those of a model without them."
        ]

    def cautions(self, fit: Any, response: Response) -> list[Caution]:
        found, grouping = [], fit.sample.grouping
        if len(grouping) < _FEW_GROUPS:
            text = (
                f"With only {len(grouping)} groups of '{grouping.name}', their variance is hardly "
                "known, and a second opinion can confirm little. If these very groups are all that "
                "matter, use the column as a categorical covariate instead."
            )
            found.append(Caution(text))
        return found


class LinearMixedModel(_RandomIntercept, LinearRegression):
    label = "Mixed linear"
    method = (
        "a linear mixed model, fitted by restricted maximum likelihood (Bates et al. 2015), with "
        "Satterthwaite's degrees of freedom for model-based errors (Kuznetsova et al. 2017)"
    )
    python_script, r_script = script_file("mixed_linear.py"), script_file("mixed_linear.R")

    def fitter(self, response: Response, sample: Sample) -> Fitter:
        return partial(fit_linear, self.likelihood(response.values, sample))

    def distribution(self, fit: Any, eta: Floats, rows: Any) -> Distribution:
        return NormalGivenIntercept(fit, self.scale, eta, rows)

    def cautions(self, fit: Any, response: Response) -> list[Caution]:
        poisson = Remedy("Use Poisson", {"family": "poisson"})
        counts = negative_counts(fit.given_intercepts, response, poisson)
        return [*counts, *super().cautions(fit, response)]

    def _beside(self, fit: MixedFit) -> str:
        share = fit.group_sd**2 / (fit.group_sd**2 + fit.dispersion)
        return (
            f", and the residuals one of {number(np.sqrt(fit.dispersion))} (intraclass "
            f"correlation {share:.2f})"
        )

    def notes(self, fit: MixedFit) -> list[str]:
        return [*super().notes(fit), "Estimates are REML's, and AIC and BIC are ML's."]

    def to_statsmodels(self, handover: Handover) -> Any:
        from .statsmodels_results import mixed_results

        return mixed_results(handover)


class _Generalised(_RandomIntercept):
    cumulant: Cumulant
    code: Mapping[str, str]  # its terms in a Python script, and its family in R
    python_script = script_file("mixed_generalised.py")
    r_script = script_file("mixed_generalised.R")

    def fitter(self, response: Response, sample: Sample) -> Fitter:
        return partial(fit_generalised, self.cumulant, self.likelihood(response.values, sample))

    def distribution(self, fit: Any, eta: Floats, rows: Any) -> Distribution:
        plain = super().distribution(fit, eta, rows)  # type: ignore[safe-super]
        return GivenIntercept(fit, plain)

    def fixed_variance(self, sample: Sample) -> FixedVariance | None:
        fixed = super().fixed_variance(sample)
        return fixed and fixed._replace(remedies=())

    def notes(self, fit: MixedFit) -> list[str]:
        return [
            *super().notes(fit),
            f"Effects are for a given group of '{fit.sample.grouping.name}', and predictions for "
            "a typical one. Averages over all groups would differ.",
        ]

    def cautions(self, fit: Any, response: Response) -> list[Caution]:
        found = super().cautions(fit, response)
        if fit.is_rough:
            text = (
                f"The groups of '{fit.sample.grouping.name}' differ so much that '{response.name}' "
                "hardly varies within most of them, and the likelihood can only be approximated. "
                "Trust the direction of the estimates, not their size."
            )
            found.append(Caution(text))
        return found

    def script_values(self, fits: Iterable[Any]) -> dict[str, Any]:
        return {**self.code, "points": POINTS}

    def to_statsmodels(self, handover: Handover) -> Any:
        raise CodaError(
            f"statsmodels cannot fit a {self.name} model with a random intercept by maximum "
            "likelihood. Use to_python() or to_r() for a script that does."
        )


_QUADRATURE = f"by adaptive Gauss–Hermite quadrature with {POINTS} points (Bates et al. 2015)"


class MixedLogit(_Generalised, Logit):
    label, method = "Mixed logit", f"mixed logistic regression, fitted {_QUADRATURE}"
    cumulant = EVENTS
    code = FrozenDict(
        mean="special.expit",
        variance="mean * (1 - mean)",
        cumulant="np.logaddexp(0, eta)",
        r_family="binomial",
    )

    def _beside(self, fit: MixedFit) -> str:
        share = fit.group_sd**2 / (fit.group_sd**2 + _LATENT_VARIANCE)
        return f" in log odds (latent intraclass correlation {share:.2f})"


class MixedPoisson(_Generalised, PoissonRegression):
    label = "Mixed Poisson"
    method = f"mixed Poisson regression with a log link, fitted {_QUADRATURE}"
    cumulant = COUNTS
    code = FrozenDict(mean="np.exp", variance="mean", cumulant="np.exp(eta)", r_family="poisson")

    def _beside(self, fit: MixedFit) -> str:
        return " on the log scale"
