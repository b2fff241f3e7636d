"""The one number of the response that effects speak of, and how a change in it is measured."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats
from ..data.levels import require_level
from ..data.response import Response
from ..errors import CodaError
from ..inference import Estimates
from ..models.regression import Regression
from ..text import number
from .start import Start

_median_levels: "WeakKeyDictionary[Response, int]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Outcome:
    """A mean, or a probability: of the event, or of an ordinal response reaching `level`."""

    result: Regression
    level: int | None = None  # a position among the levels, above 0

    @classmethod
    def of(cls, result: Regression, level: Any = None) -> "Outcome":
        """By default, an ordinal response is cut where it splits the rows most evenly."""
        response = result.nested.response
        if not result.nested.family.has_thresholds:
            if level is not None:
                raise CodaError(f"level= is for ordinal responses, and '{response.name}' is not.")
            return cls(result)
        if level is None:
            if response not in _median_levels:
                below = np.cumsum(np.bincount(response.values, result.sample.weights))
                _median_levels[response] = 1 + int(np.abs(below[:-1] - below[-1] / 2).argmin())
            return cls(result, _median_levels[response])
        position = require_level(level, list(response.levels or ()), response.name, "level=")
        if position == 0:
            raise CodaError(
                f"Every row has '{response.name}' {level} or above. Choose a higher level."
            )
        return cls(result, position)

    @property
    def is_probability(self) -> bool:
        return self.result.nested.family.scale.is_probability

    @property
    def is_of_event(self) -> bool:
        """Whether it is the probability of something, and not a proportion."""
        return self.is_probability and not self.result.nested.family.scale.is_proportion

    @property
    def is_relative(self) -> bool:
        """Whether it means something only beside another row's, as a hazard does."""
        return self.result.nested.family.scale.is_relative

    @property
    def response(self) -> str:
        """What people call the response."""
        return self.result.names(self.result.nested.response.name)

    def with_unit(self, title: str) -> str:
        """`Mean strength, MPa`. A probability or a ratio has no unit."""
        if self.is_probability or self.is_relative:
            return title
        return self.result.names.in_unit_of(title, self.result.spec.response)

    @property
    def happening(self) -> str:
        """An event as a noun: `death`, or `status = dead`."""
        response = self.result.nested.response
        name, event = self.result.names(response.name), (response.levels or (1,))[-1]
        return name if event == 1 else f"{name} = {event}"

    @property
    def ratio(self) -> str | None:
        """What the exponential of a change in the linear predictor is called, if anything."""
        return self.result.nested.family.scale.ratio

    @property
    def measure(self) -> str:
        """What an effect on the response's own scale is."""
        return self.ratio or f"difference in {'probability' if self.is_of_event else 'mean'}"

    @property
    def event(self) -> str:
        """What follows "the odds" or "the probability": `that quality is 6 or above`."""
        response, trials = self.result.nested.response, self.result.spec.trials
        if self.is_relative:
            return f"of {self.happening}"
        if response.levels is None:
            return f"of {self.response} (out of {self.result.names(trials)})"
        position = 1 if self.level is None else self.level
        above = " or above" if position < len(response.levels) - 1 else ""
        return f"that {self.response} is {response.levels[position]}{above}"

    @property
    def name(self) -> str:
        """`mean strength`, `expected defects`, `the probability that retail is 1`."""
        if self.is_of_event:
            return f"the probability {self.event}"
        if self.is_relative:
            return f"the {self.result.nested.family.mean_word} {self.event}"
        return f"{self.result.nested.family.mean_word} {self.response}"

    @property
    def multiplied(self) -> str:
        """What a `ratio` multiplies: `expected defects`, `the odds that retail is 1`."""
        what = self.result.nested.family.scale.multiplies
        return f"the {what} {self.event}" if what else self.name

    @property
    def effect_title(self) -> str:
        """`measure`, saying of what: `Odds ratio that retail is 1`, `Change in mean strength`."""
        if self.ratio is None:
            return self.with_unit(f"Change in {self.name}")
        has_event = self.is_probability or self.is_relative
        subject = self.event if has_event else f"of {self.response}"
        return f"{self.ratio.capitalize()} {subject}"

    def text(self, value: float) -> str:
        """A value of the outcome: `35.8`, or `42.0%`."""
        return f"{100 * value:.1f}%" if self.is_probability else number(value)

    def link(self, start: Start, log_parts: Floats) -> Estimates:
        """The linear predictor at the start, and then with each row of log parts.

        A relative outcome is set against the start.
        """
        matrix = start.matrix(log_parts)
        return self.link_of(matrix - matrix[0] if self.is_relative else matrix, start.offset)

    def link_of(self, matrix: Floats, offset: float) -> Estimates:
        """The linear predictor in each row of the design's columns."""
        estimates = self.result.main.estimates
        if self.level is not None:
            thresholds = np.zeros((len(matrix), self.level))
            thresholds[:, -1] = -1
            matrix = np.hstack([matrix, thresholds])
        eta = estimates.combine(matrix)
        return Estimates(eta.values + offset, eta.root)

    def mean(self, link: Estimates) -> Estimates:
        """The outcome at each value of the linear predictor, with errors by the delta method."""
        scale = self.result.nested.family.scale
        if scale.is_linear:
            return link
        return Estimates(scale.mean(link.values), scale.slope(link.values)[:, None] * link.root)

    def interval(self, estimates: Estimates) -> Floats:
        """Rows of the estimate and its symmetric interval."""
        main = self.result.main
        margin = main.method.margin(estimates, main.confidence)
        return estimates.values[:, None] + np.outer(margin, [0, -1, 1])

    def predicted(self, link: Estimates) -> Floats:
        """Rows of the outcome and its interval, as `predict` gives them."""
        return self.result.nested.family.scale.mean(self.interval(link))

    def difference(self, means: Estimates) -> Floats:
        """Rows of each mean's difference from the first, with its interval."""
        rows = self.interval(from_first(means))
        return np.clip(rows, -1, 1) if self.is_probability else rows


def from_first(estimates: Estimates) -> Estimates:
    """Each estimate after the first, less the first."""
    values, root = estimates.values, estimates.root
    return Estimates(values[1:] - values[0], root[1:] - root[0])
