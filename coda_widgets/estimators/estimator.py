"""What the rest of the package may ask of an estimator."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from ..arrays import Floats
from ..data.response import Response
from ..data.sample import Sample
from ..design.columns import Columns
from ..errors import Caution, Remedy
from ..spec import Spec
from .distribution import Distribution
from .fitted import Fitted
from .handover import Handover
from .scales import Scale

Trouble = Literal["separation", "outliers"]
OwnFit = Any  # the kind of `Fitted` that an estimator makes, and is then handed back

# Fits a design's columns. It may start from the fit of their first few, and ticks at every step.
Fitter = Callable[[Columns, OwnFit | None, Callable[[], None]], Fitted]


class FixedVariance(NamedTuple):
    """The distribution that fixes the variance of counts, and what to use if they vary more."""

    distribution: str
    remedies: tuple[Remedy, ...] = ()


class UsualErrors(NamedTuple):
    """The standard errors that nobody need ask for. Those of kind "own" are the fit's `tally`."""

    kind: str = "model"
    description: str = "model-based"


class Estimator(Protocol):
    """A kind of regression. `Glm` has defaults for most of this."""

    name: str  # what `family=` takes
    variant: str  # "ml" for the family's usual fit; else what `estimator=` takes, or "random"
    label: str  # in menus and titles
    method: str  # in the methods paragraph, after "was related to the balances by"

    needs: frozenset[str]  # the arguments of `fit` that must name a column
    takes: frozenset[str]  # which of exposure=, trials=, time=, event= and levels= it can use
    refuses: Mapping[str, str]  # other arguments that it cannot use, each with a "because" clause

    usual_errors: UsualErrors
    scale: Scale
    mean_word: str  # "mean" strength, or "expected" defects
    has_thresholds: bool  # in the place of an intercept: the response has ordered levels
    residual_name: str

    # Jinja blocks that replace those of export/templates/model.py.j2 and model.R.j2.
    python_script: str
    r_script: str

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        """The response as it is fitted, or a CodaError that says why it does not suit."""

    def fitter(self, response: Response, sample: Sample) -> Fitter: ...

    def distribution(self, fit: OwnFit, eta: Floats, rows: Any) -> Distribution:
        """The fitted distribution of some rows, given the linear predictor of all."""

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        """The names of the diagnostic findings that suit it."""

    def fixed_variance(self, sample: Sample) -> FixedVariance | None:
        """None unless overdispersion would make its model-based errors too small."""

    def remedies(self, trouble: Trouble, sample: Sample) -> tuple[Remedy, ...]:
        """Other estimators that would cope with this."""

    def other_parameters(self, fit: OwnFit) -> list[str]:
        """What it estimated beside coefficients and thresholds, to print under their table."""

    def notes(self, fit: OwnFit) -> list[str]:
        """What a reader should know about this fit, a sentence each."""

    def cautions(self, fit: OwnFit, response: Response) -> list[Caution]:
        """Its own reasons to distrust this fit."""

    def script_values(self, fits: Iterable[OwnFit]) -> dict[str, Any]:
        """What its script text reads as `own`, given every model that the script fits."""

    def to_statsmodels(self, handover: Handover) -> Any: ...

    def draw_columns(
        self, random: np.random.RandomState, effect: Floats, noise: float
    ) -> dict[str, Any]:
        """A simulated "response" whose linear predictor is a constant plus `effect`.

        Before it comes a column for each argument that the estimator `needs`.
        """
