"""Who had the event and when, or the reason why these columns cannot say."""

from typing import Any

import pandas as pd

from ...arrays import Mask
from ...data.checks import refuse_rows
from ...data.levels import find_level, require_level
from ...data.limits import MAX_OUTCOMES
from ...data.response import Response, in_order
from ...data.sample import Sample
from ...data.survey import level_for_yes
from ...data.survival import Survival
from ...errors import CodaError, Remedy
from ...spec import Spec
from ...text import counted, listing

_MOST_COUNTED_EVENTS = 5_000_000
_CENSORED = "censored"


def survival_of(sample: Sample) -> Survival:
    assert sample.survival is not None
    return sample.survival


def read_events(sample: Sample, spec: Spec) -> Response:
    """1 for the event. Any other outcome is censored."""
    name, values = sample.response_name, in_order(sample, spec)
    levels = values.categories.tolist()
    event = _event_among(levels, bool(values.ordered), sample, spec)
    happened = values.codes == event
    _check_times(sample, spec)
    if sample.frequencies is not None:
        _require_few_ties(sample.frequencies[happened].sum() - happened.sum(), spec)
    others = [level for place, level in enumerate(levels) if place != event]
    note = f"The event is '{name}' = {levels[event]}, at the time '{spec.time}'"
    note += f", at risk from '{spec.entry}'" if spec.entry else ""
    note += (
        f"; rows with {listing(others, quote=False, last='or')} are censored." if others else "."
    )
    notes = [note]
    if len(others) > 1:
        notes.append("If those are competing events, the hazard ratios are for this cause alone.")
    if spec.hazard_strata:
        notes.append(f"Each level of '{spec.hazard_strata}' has its own baseline hazard.")
    censored = others[0] if len(others) == 1 else _CENSORED
    return Response(name, happened.astype(float), (censored, levels[event]), tuple(notes))


def _event_among(levels: list[Any], ordered: bool, sample: Sample, spec: Spec) -> int:
    name = sample.response_name
    if len(levels) > MAX_OUTCOMES or (len(levels) > 2 and spec.event is None):
        raise _many_values_error(levels, sample, spec)
    if len(levels) == 1 and find_level(1 if spec.event is None else spec.event, levels) is None:
        raise CodaError(
            f"There are no events: the response '{name}' is {levels[0]} in every row used, and a "
            "Cox model learns only from events. Choose the column that says whether it happened.",
            [Remedy(f"Count {levels[0]} as the event", {"event": levels[0]})] if levels[0] else [],
        )
    if spec.event is not None:
        return require_level(spec.event, levels, name, "the event")
    if (yes := level_for_yes(levels)) is not None:
        return yes
    if ordered:
        return len(levels) - 1
    # The wrong one would not flip the signs, as in a logit, but model the hazard of censoring.
    problem = f"The response '{name}' holds {listing(levels)}, and either could be the event."
    raise _which_event_error(f"{problem} Choose it; the other counts as censored.", levels)


def _many_values_error(levels: list[Any], sample: Sample, spec: Spec) -> CodaError:
    name = sample.response_name
    problem = (
        f"The response '{name}' has {len(levels):,} different values ({listing(levels, most=4)}), "
        f"but with the time '{spec.time}' it must say whether the event happened."
    )
    if len(pd.unique(survival_of(sample).time)) <= 2:
        swap = Remedy("Swap the response and the time", {"response": spec.time, "time": name})
        return CodaError(f"{problem} The two columns seem to be swapped.", [swap])
    if len(levels) > MAX_OUTCOMES:
        remedy = Remedy("Use no time", {"time": None, "entry": None, "hazard_strata": None})
        return CodaError(f"{problem} Choose that column as the response.", [remedy])
    advice = "Choose the value that is the event; the others count as censored."
    return _which_event_error(f"{problem} {advice}", levels)


def _which_event_error(message: str, levels: list[Any]) -> CodaError:
    candidates = [level for level in levels if level != 0]
    calls = listing([f"event={level!r}" for level in candidates], quote=False, last="or")
    remedies = [Remedy(f"The event is {level}", {"event": level}) for level in candidates]
    return CodaError(message, remedies, in_python=f"Pass {calls}.")


def _check_times(sample: Sample, spec: Spec) -> None:
    survival = survival_of(sample)
    if survival.entry is None:
        problem = f"The time '{spec.time}' is negative"
        advice = "It is measured from the start of follow-up: correct or empty those cells."
        _refuse(survival.time < 0, sample, spec, problem, advice)
    else:
        problem = f"The time '{spec.time}' is not after the entry '{spec.entry}'"
        advice = "A row is at risk from its entry to its time, and both must be on one scale."
        _refuse(survival.time <= survival.entry, sample, spec, problem, advice)


def _refuse(bad: Mask, sample: Sample, spec: Spec, problem: str, advice: str) -> None:
    if not bad.any():
        return
    rows = {"exclude": (*spec.exclude, *sample.positions[bad].tolist())}
    remedy = Remedy(f"Leave out {counted(int(bad.sum()), 'row')}", rows)
    if bad.all() and spec.entry:
        remedy = Remedy("Swap the entry and the time", {"time": spec.entry, "entry": spec.time})
    refuse_rows(bad, sample.names, problem, advice, [remedy])


def _require_few_ties(further_events: float, spec: Spec) -> None:
    if further_events > _MOST_COUNTED_EVENTS:
        raise CodaError(
            f"By '{spec.frequencies}', the rows stand for over {_MOST_COUNTED_EVENTS:,} events, "
            "the limit for Efron's rule. Model such counts with the poisson family, and the time "
            "at risk as exposure."
        )
