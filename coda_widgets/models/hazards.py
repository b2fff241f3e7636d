"""What only a model of survival has."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..errors import CodaError
from ..estimators.cox.baseline import Baseline
from ..estimators.cox.fit import CoxFit
from .nested import NestedModels


def cox_fit(nested: NestedModels, subject: str) -> CoxFit:
    """The main model. If it is of another kind, `subject` opens the refusal."""
    if not isinstance(nested.main, CoxFit):
        raise CodaError(
            f"{subject} needs a model of survival, and the family is {nested.family.name}.",
            in_python="Name the column with the time to the event as time=.",
        )
    return nested.main


def robust_variance(nested: NestedModels) -> Callable[[Floats], Floats] | None:
    """What gives the variance of a sum of rows' scores, unless the errors are model-based."""
    if nested.errors.kind == "model":
        return None
    return lambda scores: nested.errors.score_variance(
        nested.main, [(slice(None), scores)], scores.shape[1]
    )


def baseline(nested: NestedModels, stratum: int, times: Floats, since: float = -np.inf) -> Baseline:
    """A stratum's cumulative hazard, with the analysis's kind of errors."""
    fit = cox_fit(nested, "A survival curve")
    root = nested.errors.root(fit)
    return Baseline.of(fit, root, stratum, times, since, robust_variance(nested))
