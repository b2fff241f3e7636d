"""What tables, tests and verdicts need of any fitted model, however it was found."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, NamedTuple, Self

from ..arrays import Floats
from ..data.sample import Sample
from ..design.columns import Columns
from ..inference import Estimates, Reference
from ..inference.methods import Method, Overfitted, is_accurate
from ..inference.sandwich import Sandwich
from ..inference.scores import Scores, Tally
from ..inference.units import Units


class ModelTest(NamedTuple):
    """The textbook's test of one model against another, if the model's variance is right."""

    chi_square: float
    reference: Reference
    kind: str  # "F", "LR" or "Wald"


class Fitted(ABC):
    """One model at its optimum, independent of any partition.

    Robust, clustered and survey errors, and second opinions, all follow from its `scores`.
    """

    @property
    @abstractmethod
    def sample(self) -> Sample: ...

    @property
    @abstractmethod
    def columns(self) -> Columns:
        """The design's orthonormal columns, with the constant."""

    @property
    @abstractmethod
    def y(self) -> Floats:
        """The values of the response."""

    @property
    @abstractmethod
    def kernel(self) -> float:
        """What was maximised. `scores` are its derivatives."""

    @property
    @abstractmethod
    def loglik(self) -> float:
        """NaN if the estimator has no likelihood."""

    @property
    @abstractmethod
    def n_coefficients(self) -> int:
        """Coefficients and thresholds."""

    @property
    @abstractmethod
    def scores(self) -> Scores:
        """Of the coefficients and thresholds, under the observed curvature."""

    @abstractmethod
    def derivatives(self, rows: Any) -> tuple[Floats, Floats]:
        """The kernel's slope in each of these rows' linear predictor, and its curvature there."""

    @abstractmethod
    def linear_predictor(self) -> Floats:
        """Of every row, offset included, as `predict(scale="link")` gives it."""

    @abstractmethod
    def over_features(self, root: Floats) -> Estimates:
        """The estimates for the features, then any thresholds, given their covariance's root."""

    @abstractmethod
    def on(self, columns: Columns) -> Self:
        """The same optimum, for equal columns that come from another design."""

    @property
    def has_intercept(self) -> bool:
        return True

    @property
    def is_least_squares(self) -> bool:
        return False

    @property
    def has_latent_scale(self) -> bool:
        """Whether the response is a cut of an unseen number, as in a logit."""
        return False

    @property
    def n_params(self) -> int:
        """The count in AIC and BIC."""
        return self.n_coefficients

    @property
    def size_in_bic(self) -> int:
        return self.sample.observations

    @property
    def has_cluster_correction(self) -> bool:
        """Whether the textbook's clustered errors and tests allow for the number of clusters."""
        return True

    @property
    def df_resid(self) -> int:
        return self.sample.observations - self.n_coefficients

    @property
    def deviance(self) -> float | None:
        """None unless a dispersion is estimated beside the coefficients."""
        return None

    @property
    def dispersion(self) -> float:
        """The variance of the scores over their curvature, if the model is right."""
        return 1.0

    @property
    def theta(self) -> float | None:
        """A negative binomial's θ: infinite if the counts are not overdispersed."""
        return None

    @property
    def inflation(self) -> float:
        """How much too small the model's variances are, for its having fitted noise."""
        return 1.0

    @property
    def expected_scores(self) -> Scores:
        """Under the curvature that standard errors rest on."""
        return self.scores

    @property
    def information_root(self) -> Floats:
        """A root of the inverse information of the coefficients and thresholds."""
        return self.expected_scores.root

    @property
    def reference(self) -> Reference:
        """The textbook's distribution of an estimate over its model-based error."""
        return Reference(None if self.deviance is None else self.df_resid)

    @property
    def robustness_weights(self) -> Floats | None:
        """From 0 to 1 for each row, if the fit chose to trust some rows less."""
        return None

    @property
    def r2_name(self) -> str:
        """What `r2` is."""
        if self.deviance is None:
            return "McFadden R²"
        return "R²" if self.is_least_squares else "deviance R²"

    def r2(self, baseline: Self) -> tuple[float, float]:
        """The share that is explained, and that share adjusted for the number of parameters."""
        if self.deviance is not None and baseline.deviance is not None:
            unexplained = self.deviance / baseline.deviance
            return 1 - unexplained, 1 - unexplained * baseline.df_resid / self.df_resid
        added = self.n_params - baseline.n_params
        return 1 - self.loglik / baseline.loglik, 1 - (self.loglik - added) / baseline.loglik

    def own_method(self, calibrated: bool) -> Method | None:
        """What gives p-values and intervals under model-based errors, if not the usual choice."""
        return None

    def gain(self, inner: Self, tested: Floats) -> float:
        """Twice the kernel's rise from `inner`, which lacks what `tested` reads off the design."""
        return 2 * max(self.kernel - inner.kernel, 0.0)

    def test(self, inner: Self, tested: Floats) -> ModelTest:
        kind = "LR" if self.reference.df is None else "F"
        return ModelTest(self.gain(inner, tested) / self.dispersion, self.reference, kind)

    def corrected_test(
        self, inner: Self, tested: Floats, usual: ModelTest, dimensions: int
    ) -> tuple[float, str] | None:
        """A better p-value than the `usual` test's, and its method's name, if one is needed."""
        inflation = (self.inflation + inner.inflation) / 2
        if is_accurate(inflation, len(tested)):
            return None
        p_value = usual.reference.joint_p_value(usual.chi_square / inflation, dimensions)
        return p_value, Overfitted.name

    def deletions(self, rows: Any) -> tuple[Floats, Floats]:
        """The columns and scores that the fit would lose with each of these rows."""
        return self.expected_scores.rows(rows)

    @property
    def conditional(self) -> "Fitted":
        """A fit whose rows are independent, given whatever they share."""
        return self

    @property
    def is_separated(self) -> bool:
        """Whether some estimates would be infinite without a penalty."""
        return False

    def is_near_separation(self, baseline: Self) -> bool:
        """Whether most rows are predicted so well that the few others decide the estimates."""
        return False

    def profile(self, overfitted: Overfitted) -> Method:
        """What gives intervals near separation."""
        return overfitted

    @cached_property
    def cache(self) -> dict[str, Any]:
        """What each kind of errors found."""
        return {}

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.scores, self.sample.strata)

    @cached_property
    def robust(self) -> Sandwich:
        """The variance behind second opinions."""
        return Sandwich.guarded(self._units)

    @cached_property
    def cr2(self) -> Sandwich:
        if self.expected_scores is self.scores:
            return Sandwich.unbiased(self._units)
        return Sandwich.unbiased(Units.of(self.expected_scores, self.tally))

    @cached_property
    def _units(self) -> Units:
        return Units.of(self.scores, self.tally)
