"""From p-values to claims. "Yes" needs the model's p-value and a second opinion to agree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import Remedy
from ..text import number, p_phrase
from .estimates import Estimates
from .methods import Method
from .profile import Profile
from .reference import Reference
from .sandwich import JointTest, Sandwich

YES, UNCLEAR, NO_EVIDENCE = "Yes", "Unclear", "No clear evidence"
SECOND_OPINION = "a robust second opinion gives"
ROBUST_ERRORS = Remedy("Use robust errors", {"cov_type": "HC3"})
_MARKED_EXCESS = 1.2  # of a robust variance over the model's


@dataclass(frozen=True)
class Doubt:
    """`finding` follows "p = 0.01, but". `reason` and `advice` are sentences.

    `culprit` names the row or cluster that it rests on. That may identify a person, so it is no
    part of the text, which reaches reports.
    """

    finding: str
    reason: str
    advice: str
    remedies: tuple[Remedy, ...] = ()
    culprit: str = ""

    @property
    def of_variance(self) -> bool:
        return self.finding.startswith(SECOND_OPINION)

    def __str__(self) -> str:
        return f"{self.reason} {self.advice}"


def second_opinion_doubt(
    joint: JointTest,
    p_robust: float,
    unit: str,
    dispersion: float | None = None,
    name: Callable[[int], str] | None = None,
    sturdier: Remedy = ROBUST_ERRORS,
    has_other_families: bool = True,
) -> Doubt:
    """Why a second opinion disagrees. `dispersion` is the model's, if the errors rest on it.

    `name` gives the words for the unit at a position.
    """
    finding = f"{SECOND_OPINION} {p_phrase(p_robust)}"
    if joint.rests_on_one or joint.largest_share > 0.5:
        position = joint.deciding_unit
        culprit = "" if name is None or position is None else name(position)
        advice = f"Check that {unit}, and see whether the answer holds without it."
        return Doubt(finding, f"The answer turns largely on one {unit}.", advice, (), culprit)
    if dispersion is not None and (excess := joint.mean_variance / dispersion) > _MARKED_EXCESS:
        instead = ", or a family that suits the response better" if has_other_families else ""
        return Doubt(
            finding,
            f"The {unit}s that bear on this vary {number(excess, 2)} times as much as the model "
            "assumes.",
            f"{sturdier.label}{instead}.",
            (sturdier,),
        )
    reason = f"The {unit}s are too few, or differ too much in their noise, to confirm it."
    return Doubt(finding, reason, f"Add {unit}s, or merge parts so that there is less to estimate.")


def verdicts(p_value: Any, second_p_value: Any, level: float) -> list[str]:
    """For each claim, one of the three answers. A second p-value of NaN raises no doubt."""
    doubted = np.where(np.greater_equal(second_p_value, level), UNCLEAR, YES)
    return np.where(np.less(p_value, level), doubted, NO_EVIDENCE).ravel().tolist()


@dataclass(frozen=True, eq=False)
class Inference:
    """A fit's `method`, and its second opinion: a `sandwich` that no single unit can sway.

    `to_directions` turns the root of some estimates into the sandwich's coordinates.
    """

    method: Method
    sandwich: Sandwich
    to_directions: Floats

    def columns(
        self, estimates: Estimates, confidence: float, dimensions: Any = 0
    ) -> dict[str, Floats]:
        """The numeric columns of a coefficient table.

        `dimensions` is, for all rows or for each, that of the space from which it may have been
        picked. Scheffé's columns are NaN where it is 0.
        """
        dimensions = np.broadcast_to(dimensions, estimates.values.shape)
        ordinary = self.method.assess(estimates, confidence)
        robust, df = self._second_opinion(estimates)
        searched = np.full((4, len(dimensions)), np.nan)
        for count in set(dimensions.tolist()) - {0}:
            rows = dimensions == count
            searched[:3, rows] = self.method.assess(estimates[rows], confidence, count)
            searched[3, rows] = Reference(df[rows]).joint_p_value(robust[rows] ** 2, count)
        error = estimates.std_error
        return {
            "estimate": estimates.values,
            "std_error": error,
            "statistic": _over(estimates.values, error),
            "p_value": ordinary.p_value,
            "ci_low": ordinary.low,
            "ci_high": ordinary.high,
            "p_scheffe": searched[0],
            "scheffe_low": searched[1],
            "scheffe_high": searched[2],
            "p_robust": Reference(df).p_value(robust),
            "p_robust_scheffe": searched[3],
        }

    def _second_opinion(self, estimates: Estimates) -> tuple[Floats, Floats]:
        """Each estimate's robust statistic, and its degrees of freedom."""
        directions, values = estimates.root @ self.to_directions, estimates.values
        if isinstance(self.method, Profile):
            values = self.method.signed_roots(estimates) * np.linalg.norm(directions, axis=1)
        return _over(values, self.sandwich.errors(directions)), self.sandwich.units.df(directions)


def _over(values: Floats, errors: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return values / errors
