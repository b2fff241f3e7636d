"""Ways to turn estimates into p-values and intervals: the textbook's, and two corrections of it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import special

from ..arrays import Floats
from .estimates import Estimates
from .reference import Reference
from .sandwich import JointTest, Sandwich
from .units import Units

# The textbook is kept while its true rate of false positives, at a stated 5%, stays under this.
TOLERATED_RATE = 0.06
_AMPLE_DF = 100
_SLIGHT_LEVERAGE = 0.02


class Assessment(NamedTuple):
    p_value: Floats
    low: Floats
    high: Floats

    def widened(self, other: "Assessment", where: Any = True) -> "Assessment":
        """The more cautious of the two, `where` the other applies."""
        cautious = np.fmax, np.fmin, np.fmax
        merged = zip(cautious, self, other, strict=True)
        return Assessment(*(np.where(where, pick(own, its), own) for pick, own, its in merged))


class Method(Protocol):
    @property
    def name(self) -> str:
        """For the `kind` of a test, and for notes. The textbook's is empty."""

    def assess(self, estimates: Estimates, confidence: float, dimensions: int = 0) -> Assessment:
        """For each estimate alone or, with `dimensions`, as picked from a space of that many."""

    def margin(self, estimates: Estimates, confidence: float) -> Floats:
        """The half-widths of symmetric intervals. It is quick enough for every row of a table."""


def is_accurate(inflation: float, dimensions: int) -> bool:
    """Whether a χ² test is good enough, if its statistic is on average this much too large."""
    rate = special.chdtrc(dimensions, special.chdtri(dimensions, 0.05) / inflation)
    return bool(rate <= TOLERATED_RATE)


def is_ample(units: Units, df: Any, dimensions: int) -> Any:
    """Whether the units are so many and so alike that the textbook needs no correction."""
    is_even = units.mean_leverage <= _SLIGHT_LEVERAGE
    return np.logical_and(is_even, df >= _AMPLE_DF * max(1, dimensions**1.5 / 4))


def wald(
    values: Floats, errors: Floats, reference: Reference, confidence: float, dimensions: int
) -> Assessment:
    """`Method.assess`, from standard errors and the distribution of an estimate over its error."""
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = values / errors
    if dimensions:
        p_value = reference.joint_p_value(statistic**2, dimensions)
        margin = reference.scheffe(confidence, dimensions) * errors
    else:
        p_value, margin = reference.p_value(statistic), reference.critical(confidence) * errors
    return Assessment(p_value, values - margin, values + margin)


@dataclass(frozen=True)
class Textbook:
    """The standard errors as they are."""

    reference: Reference
    name = ""

    def assess(self, estimates: Estimates, confidence: float, dimensions: int = 0) -> Assessment:
        return wald(estimates.values, estimates.std_error, self.reference, confidence, dimensions)

    def margin(self, estimates: Estimates, confidence: float) -> Floats:
        return self.reference.critical(confidence) * estimates.std_error


@dataclass(frozen=True)
class Overfitted:
    """For a likelihood with few rows for each parameter, whose variances are `inflation` too small.

    On a latent scale, as in a logit, the estimates also lie `exaggeration` times too far from zero.
    """

    reference: Reference
    inflation: float
    exaggeration: float
    name = "Bartlett-type"

    def assess(self, estimates: Estimates, confidence: float, dimensions: int = 0) -> Assessment:
        errors = estimates.std_error * np.sqrt(self.inflation)
        found = wald(estimates.values, errors, self.reference, confidence, dimensions)
        return self.drawn_in(found)

    def drawn_in(self, found: Assessment) -> Assessment:
        """Intervals that also reach as near to zero as an unexaggerated estimate's would."""
        p_value, low, high = found
        return found.widened(Assessment(p_value, low / self.exaggeration, high / self.exaggeration))

    def margin(self, estimates: Estimates, confidence: float) -> Floats:
        return Textbook(self.reference).margin(estimates, confidence) * np.sqrt(self.inflation)


@dataclass(frozen=True, eq=False)
class Satterthwaite:
    """A sandwich's errors, each read against t on its own degrees of freedom.

    `to_directions` turns the root of some estimates into the sandwich's coordinates, and `searched`
    spans the balances. A `textbook` is kept wherever it is accurate, or the more cautious.
    """

    name: str
    sandwich: Sandwich
    to_directions: Floats
    searched: JointTest
    textbook: Textbook | None = None

    def assess(self, estimates: Estimates, confidence: float, dimensions: int = 0) -> Assessment:
        directions = estimates.root @ self.to_directions
        errors, df = self.sandwich.errors(directions), self.sandwich.units.df(directions)
        found = wald(estimates.values, errors, Reference(df), confidence, 0)
        is_ample = self._is_ample(df, 1)
        if dimensions:
            if (reference := self.searched.hotelling(dimensions)) is None:
                reference = self.searched.pooled
                errors = np.linalg.norm(directions, axis=1) * np.sqrt(self.searched.mean_variance)
            found = found.widened(wald(estimates.values, errors, reference, confidence, dimensions))
            is_ample &= self._is_ample(self.searched.df, dimensions)
        if self.textbook is None:
            return found
        usual = self.textbook.assess(estimates, confidence, dimensions)
        return usual.widened(found, ~is_ample | np.isnan(usual.p_value))

    def test(
        self, joint: JointTest, gain: float, dimensions: int, usual: float
    ) -> tuple[float, str]:
        """A joint p-value, and the name of its method. `usual` is the textbook's."""
        p_value = joint.p_value(gain, dimensions)
        has_usual = self.textbook is not None and not np.isnan(usual)
        if has_usual and (usual >= p_value or self._is_ample(joint.df, dimensions)):
            return usual, ""
        return p_value, self.name if joint.hotelling(dimensions) else f"{self.name} Rao–Scott"

    def margin(self, estimates: Estimates, confidence: float) -> Floats:
        usual = np.nan if self.textbook is None else self.textbook.margin(estimates, confidence)
        if self._is_ample(self.searched.df, 1) and not np.isnan(usual).any():
            return np.asarray(usual)
        errors = self.sandwich.errors(estimates.root @ self.to_directions)
        return np.fmax(usual, Reference(self.searched.df).critical(confidence) * errors)

    def _is_ample(self, df: Any, dimensions: int) -> Any:
        return is_ample(self.sandwich.units, df, dimensions)
