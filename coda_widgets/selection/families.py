"""The estimators that have a lasso."""

from ..data.response import Response
from ..data.sample import Sample
from ..errors import CodaError, Remedy
from ..estimators.binomial import Logit
from ..estimators.cox.regression import CoxRegression
from ..estimators.estimator import Estimator
from ..estimators.families import FAMILIES, choose_family
from ..estimators.gaussian import LinearRegression
from ..estimators.poisson import PoissonRegression
from ..spec import Spec
from ..text import listing
from .losses import LogisticLoss, Loss, PoissonLoss, SquaredLoss
from .survival import CoxLoss

_LOSSES: dict[type, type[Loss]] = {
    LinearRegression: SquaredLoss,
    Logit: LogisticLoss,
    PoissonRegression: PoissonLoss,
    CoxRegression: CoxLoss,
}


def loss_for(sample: Sample, spec: Spec) -> tuple[Estimator, Response, Loss]:
    """The family that `spec` asks for, the response as it reads it, and their loss."""
    if spec.family == "auto" and spec.exposure is not None:
        spec = spec.replace(family=PoissonRegression.name)
    family = choose_family(sample, spec)[0]
    if type(family) not in _LOSSES:
        raise _without_lasso(family, sample, spec)
    response = family.read_response(sample, spec)
    return family, response, _LOSSES[type(family)].of(response, sample)


def _without_lasso(family: Estimator, sample: Sample, spec: Spec) -> CodaError:
    offered = [each for each in FAMILIES.values() if type(each) in _LOSSES]
    return CodaError(
        f"Parts cannot be selected under the {family.name} family: choose "
        f"{listing([each.name for each in offered], quote=False, last='or')}.",
        [
            Remedy(f"Use the {each.name} family", {"family": each.name})
            for each in offered
            if _suits(each, sample, spec)
        ],
    )


def _suits(family: Estimator, sample: Sample, spec: Spec) -> bool:
    spec = spec.replace(family=family.name)
    try:
        choose_family(sample, spec)[0].read_response(sample, spec)
    except CodaError:
        return False
    return True
