"""The notes and cautions of a fit with a composition as response."""

import numpy as np

from ...errors import Caution
from ...text import counted
from ..evenness import total_cautions
from .pairing import pairing_cautions
from .solution import Solution
from .spec import CompositionsSpec

_FEW_UNITS = 30


def errors_description(solution: Solution, spec: CompositionsSpec) -> str | None:
    """What follows "Standard errors are"; None for those of ordinary least squares."""
    sampling = solution.problem.sampling
    clustered = "clustered by row" if spec.model == "scalar" else None
    if spec.cluster is not None:
        clustered = f"clustered by '{spec.cluster}' ({sampling.units:,} clusters)"
    if spec.weights is not None:
        survey = f"design-based, with the survey weights '{spec.weights}'"
        return f"{survey}, {clustered}" if clustered else survey
    return f"CR2, {clustered}" if sampling.has_cr2 and spec.inference == "calibrated" else clustered


def notes(solution: Solution, spec: CompositionsSpec) -> tuple[str, ...]:
    """The choices and facts behind the numbers, a sentence each."""
    sample, sampling = solution.problem.sample, solution.problem.sampling
    found = [*sample.notes]
    if sample.accounting.omissions or sample.accounting.imputed:
        found.insert(0, str(sample.accounting))
    if errors := errors_description(solution, spec):
        because = ": a row's coordinates are correlated" if sampling.is_simple else ""
        found.append(f"Standard errors are {errors}{because}.")
    kinds = " ".join(x["kind"] for x in solution.tests(spec.inference == "calibrated").values())
    found += [text for method, text in _METHODS.items() if method in kinds]
    if sampling.weights is not None:
        found.append("R², Q² and the centre of the data are weighted.")
    if np.isnan(solution.fit["q2"]):
        needed = sample.names[np.isnan(solution.loo_residuals[:, 0])]
        whose = "" if sampling.clusters is None else "the clusters of "
        found.append(f"There is no Q², because the model cannot be fitted without {whose}{needed}.")
    elif sampling.clusters is not None:
        found.append("Q² leaves out one whole cluster at a time.")
    return tuple(found)


_METHODS = {
    "Satterthwaite": "Few rows carry some estimates, so they use Satterthwaite's df.",
    "CR2": "Intervals and p-values use Satterthwaite's degrees of freedom.",
    "cluster jackknife": "CR2 does not suit these clusters, so intervals and p-values come from a "
    "cluster jackknife with Satterthwaite's degrees of freedom.",
}


def cautions(solution: Solution, spec: CompositionsSpec) -> tuple[Caution, ...]:
    """Reasons to distrust the numbers, with their remedies."""
    problem, is_calibrated = solution.problem, spec.inference == "calibrated"
    sampling = problem.sampling
    found = [*problem.sample.cautions, *total_cautions(problem.sample, problem.totals, spec)]
    if spec.model == "scalar":
        found += pairing_cautions(spec)
    units = counted(sampling.units, sampling.unit)
    if errors_description(solution, spec) and sampling.units < _FEW_UNITS and not is_calibrated:
        found.append(Caution(f"With only {units}, the textbook's errors tend to be too small."))
    if solution.is_exact:
        text = (
            "The response's shares follow exactly from the predictors, so the intervals and tests "
            "mean nothing. Were they computed from them?"
        )
        found.append(Caution(text))
    elif any(np.isnan(test["p_value"]) for test in solution.tests(is_calibrated).values()):
        text = (
            f"Some terms have no test: the model has more slopes than {units} can support, or one "
            "of the response's ratios is fitted exactly. Merge some parts."
        )
        found.append(Caution(text))
    return tuple(found)
