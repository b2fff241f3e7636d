"""The defaults of any estimator, and of one that maximises a sum over rows by Newton's method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.response import Response
from ..data.sample import Sample
from ..design.columns import Columns
from ..errors import Caution, CodaError, Remedy
from ..spec import Spec
from ..standard import FrozenDict
from .distribution import Distribution
from .estimator import Fitter, FixedVariance, OwnFit, Trouble, UsualErrors
from .fit import Fit, fit_model
from .handover import Handover
from .likelihoods import Likelihood
from .scales import Scale

SIMULATED_SHAPE = 4.0  # of gamma responses, and the negative binomial's θ
_SIMULATED_MEAN = 8.0
_MOST_LOG_MEAN = 20


class Defaults(ABC):
    """See `Estimator` for what each attribute and method means."""

    name: str
    label: str
    method: str
    scale: Scale
    python_script: str
    r_script: str

    variant = "ml"
    needs: frozenset[str] = frozenset()
    takes: frozenset[str] = frozenset()
    refuses: Mapping[str, str] = FrozenDict()
    usual_errors = UsualErrors()
    mean_word = "mean"
    has_thresholds = False
    residual_name = "Quantile residual"

    @abstractmethod
    def read_response(self, sample: Sample, spec: Spec) -> Response: ...

    @abstractmethod
    def distribution(self, fit: OwnFit, eta: Floats, rows: Any) -> Distribution: ...

    @abstractmethod
    def to_statsmodels(self, handover: Handover) -> Any: ...

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        return ("shape", "spread", "tails", "influence")

    def fixed_variance(self, sample: Sample) -> FixedVariance | None:
        return None

    def remedies(self, trouble: Trouble, sample: Sample) -> tuple[Remedy, ...]:
        return ()

    def other_parameters(self, fit: OwnFit) -> list[str]:
        return []

    def notes(self, fit: OwnFit) -> list[str]:
        return []

    def cautions(self, fit: OwnFit, response: Response) -> list[Caution]:
        return []

    def script_values(self, fits: Iterable[OwnFit]) -> dict[str, Any]:
        return {}

    def require_moderate(self, effect: Floats) -> None:
        """Of a simulation under a log link."""
        if np.abs(effect).max() > _MOST_LOG_MEAN:
            raise CodaError(
                f"These effects are too large for the {self.name} family, whose mean is their "
                "exponential. Try effects between −1 and 1."
            )


class Glm(Defaults):
    """An estimator that is given by the likelihood of each row."""

    @abstractmethod
    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood: ...

    @abstractmethod
    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any: ...

    def fitter(self, response: Response, sample: Sample) -> Fitter:
        return partial(self.fit, self.likelihood(response.values, sample))

    def fit(
        self, likelihood: Likelihood, columns: Columns, inner: Fit | None, tick: Callable[[], None]
    ) -> Fit:
        return fit_model(likelihood, columns, inner, tick)

    def draw_columns(
        self, random: np.random.RandomState, effect: Floats, noise: float
    ) -> dict[str, Any]:
        return {"response": self.draw(random, effect, noise)}

    def simulated_mean(self, effect: Floats) -> Floats:
        """Under a log link."""
        self.require_moderate(effect)
        return _SIMULATED_MEAN * np.exp(effect)


def family_block(code: str) -> str:
    """The script text of a plain GLM, given the code for its family."""
    return "{% block family %}" + code + "{% endblock %}"


def script_file(name: str) -> str:
    """Longer script text, from the folder `scripts`."""
    return (Path(__file__).parent / "scripts" / f"{name}.j2").read_text("utf-8")
