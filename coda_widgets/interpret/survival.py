"""Survival curves: the chance of being free of the event, at a start and in a scenario."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, numbers_in
from ..design.inputs import Inputs
from ..errors import CodaError
from ..estimators.cox.baseline import Baseline
from ..estimators.cox.events import survival_of
from ..inference import Estimates
from ..models.hazards import baseline, cox_fit
from ..models.regression import Regression
from ..text import number
from .scenarios import COLUMNS, Change, both_rows, scenario_table, with_change
from .start import Start

_MOST_DEFAULT_TIMES = 100
_MOST_TIMES = 10_000


@dataclass(frozen=True, eq=False)
class FollowUp:
    """One stratum's time under observation, from `first` to `last`."""

    first: float
    last: float
    event_times: Floats

    @classmethod
    def of(cls, result: Regression, stratum: int, since: Any = None) -> Self:
        sets = cox_fit(result.nested, "A survival curve").hazards.sets
        survival = survival_of(result.sample)
        rows = slice(None) if survival.strata is None else survival.strata.codes == stratum
        first = 0.0 if survival.entry is None else float(survival.entry[rows].min())
        last, times = float(survival.time[rows].max()), sets.times[sets.strata == stratum]
        if since is None:
            return cls(first, last, times)
        if not isinstance(since, Real) or not first <= float(since) < last:
            raise CodaError(f"since= takes a time from {_span(first, last)}, not {since!r:.40}.")
        return cls(float(since), last, times[times > float(since)])

    @cached_property
    def usual_times(self) -> Floats:
        """Its two ends and the event times between, or of many an even spread by rank and time."""
        times = self.event_times
        if len(times) > _MOST_DEFAULT_TIMES:
            half = _MOST_DEFAULT_TIMES // 2
            by_time = np.searchsorted(times, np.linspace(times[0], times[-1], half))
            times = times[np.append(by_time, np.linspace(0, len(times) - 1, half).astype(np.intp))]
        return np.unique([self.first, *times, self.last])

    @cached_property
    def horizon(self) -> float:
        """The roundest time by which a half to nine tenths of the events have happened."""
        if not len(self.event_times):
            return self.last
        early, late = np.quantile(self.event_times, [0.5, 0.9])
        power = 10.0 ** np.ceil(np.log10(max(abs(late), abs(early), 1e-300)))
        for step in np.outer(power / 10.0 ** np.arange(6), [1, 0.5]).ravel():
            if (rounded := float(f"{np.floor(late / step) * step:.10g}")) >= early:
                return rounded
        return float(late)

    def checked(self, times: Any) -> Floats:
        found = numbers_in(times)
        if not 0 < len(found) <= _MOST_TIMES or np.isnan(found).any():
            raise CodaError(f"Give from 1 to {_MOST_TIMES:,} times, as numbers.")
        if found.min() < self.first or found.max() > self.last:
            raise CodaError(
                f"Follow-up runs from {_span(self.first, self.last)}, and the model says nothing "
                "of other times. Choose a time in between."
            )
        return found


@dataclass(frozen=True)
class Horizon:
    """A round time within the follow-up of the commonest stratum."""

    words: str
    log_hazard: float

    @classmethod
    def of(cls, result: Regression) -> Self:
        stratum = Start.centre(result).stratum

        def find() -> tuple[float, float]:
            time = FollowUp.of(result, stratum).horizon
            return time, baseline(result.nested, stratum, np.array([time])).log_hazard[0]

        time, log_hazard = result.nested.remember(("horizon", stratum), find)
        return cls(by_time(result, time), log_hazard)

    def risks(self, eta: Floats) -> Floats:
        """The chance of the event by then."""
        with np.errstate(over="ignore"):
            return -np.expm1(-np.exp(self.log_hazard + eta))


def by_time(result: Regression, time: float) -> str:
    """`by days = 3,000`."""
    names, column = result.names, result.spec.time
    return f"by {names(column)} = {names.amount(f'{time:,.10g}', column)}"


def _span(first: float, last: float) -> str:
    return f"{number(first, 6)} to {number(last, 6)}"


def survival_contrast(start: Start, changed: Inputs, hazard: Baseline) -> dict[str, Floats]:
    """Survival at the start and in the scenario, and its difference: times × 3, with intervals.

    A curve's interval is symmetric in the log cumulative hazard, as R's `conf.type = "log-log"`.
    """
    main = start.result.main
    eta = main.estimates.combine(both_rows(start, changed))
    found, changes = {}, []
    for row, name in enumerate(("start", "scenario")):
        logs = hazard.for_row(eta[[row]])
        with np.errstate(over="ignore"):
            found[name] = np.exp(-np.exp(_interval(start.result, logs)[:, [0, 2, 1]]))
            slope = -np.exp(logs.values - np.exp(logs.values))
        changes.append(slope[:, None] * logs.root)
    difference = Estimates(found["scenario"][:, 0] - found["start"][:, 0], changes[1] - changes[0])
    return found | {"difference": np.clip(_interval(start.result, difference), -1, 1)}


def _interval(result: Regression, estimates: Estimates) -> Floats:
    """It spans as many standard errors as that of the part which rests on the coefficients."""
    main, of_coefficients = result.main, Estimates(estimates.values, estimates.root[:, :-1])
    errors = np.maximum(of_coefficients.std_error, 1e-300)
    widths = main.method.margin(of_coefficients, main.confidence) / errors
    margin = np.fmax(widths, main.reference.critical(main.confidence)) * estimates.std_error
    return estimates.values[:, None] + np.outer(margin, [0, -1, 1])


def survival_table(
    result: Regression, origin: Any, change: Change, times: Any, since: Any
) -> pd.DataFrame:
    """See `Result.survival`."""
    start = Start.of(result, origin)
    follow_up = FollowUp.of(result, start.stratum, since)
    times = follow_up.usual_times if times is None else follow_up.checked(times)
    hazard = baseline(result.nested, start.stratum, times, -np.inf if since is None else since)
    amounts, changed = with_change(result, start, change)
    found = survival_contrast(start, changed, hazard)
    index = pd.MultiIndex.from_product([list(found), times], names=["quantity", "time"])
    table = pd.DataFrame(np.vstack(list(found.values())), index, COLUMNS)
    table = scenario_table(table, start, amounts, changed)
    table.attrs["stratum"] = start.stratum_label
    return table
