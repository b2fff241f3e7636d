"""What the main model says about the response of each row."""

from typing import Any

from ..arrays import Floats
from ..estimators import ordinal
from ..estimators.distribution import Distribution
from ..estimators.fit import Fit
from ..models.nested import NestedModels


def distribution(nested: NestedModels, eta: Floats, rows: Any = slice(None)) -> Distribution:
    """The fitted distribution of some rows, given the linear predictor of all."""
    return nested.family.distribution(nested.main, eta, rows)


def exceedance(nested: NestedModels, eta: Floats) -> Floats:
    """Rows × cut points: the probability that an ordinal response lies above each."""
    return ordinal.exceedance(Fit.of(nested.main), nested.family.scale, eta)


def expected_response(nested: NestedModels, eta: Floats) -> Floats:
    """The mean of the response; of an ordinal one, its mean rank."""
    if nested.family.has_thresholds:
        return 1 + exceedance(nested, eta).sum(axis=1)
    return nested.family.scale.mean(eta)
