"""The rows that a resistant fit trusts less."""

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats, Ints
from ..errors import CodaError
from ..estimators.mm.bisquare import DOWN_WEIGHTED, EFFICIENT
from ..models.nested import NestedModels
from ..text import counted
from .diagnosis import Diagnosis
from .finding import Finding

CROSSED_OUT = f"A cross marks a row whose weight in the fit is below {DOWN_WEIGHTED}."


def robustness_weights(nested: NestedModels) -> Floats:
    if (weights := nested.main.robustness_weights) is None:
        raise CodaError(
            "This fit does not weigh rows by their residuals.",
            nested.family.remedies("outliers", nested.sample),
            "MM regression does: pass estimator='mm', with the gaussian family.",
        )
    return weights


def weight_table(nested: NestedModels) -> pd.Series:
    """See `Result.robustness_weights`."""
    return pd.Series(robustness_weights(nested), nested.sample.index, name="weight", copy=True)


def down_weighted(nested: NestedModels) -> Ints:
    """Among the rows used; none, unless the fit is resistant."""
    weights = nested.main.robustness_weights
    return np.empty(0, np.intp) if weights is None else np.flatnonzero(weights < DOWN_WEIGHTED)


def weights_finding(diagnosis: Diagnosis) -> Finding:
    """Outliers do such a fit no harm, so they are a concern only if the estimator says so."""
    nested = diagnosis.nested
    weights, rows = robustness_weights(nested), down_weighted(nested)
    share = float(np.average(weights < DOWN_WEIGHTED, weights=nested.sample.frequencies))
    if not len(rows):
        return Finding("Row weights", False, f"No row has a weight below {DOWN_WEIGHTED}.", share)
    chance = 2 * special.ndtr(-EFFICIENT * np.sqrt(1 - np.sqrt(DOWN_WEIGHTED)))
    text = (
        f"The weight is below {DOWN_WEIGHTED} in {counted(len(rows), 'row')} ({share:.1%}, where "
        f"normal errors give {chance:.1%}), and 0 in {int((weights == 0).sum()):,}. The fit "
        "describes the other rows, so find out why these differ."
    )
    cautions = nested.family.cautions(nested.main, nested.response)
    text = " ".join([*(caution.text for caution in cautions), text])
    return Finding("Row weights", bool(cautions), text, share, is_borderline=not cautions)
