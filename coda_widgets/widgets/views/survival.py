"""What the What if tab adds for a model of survival: curves, and their values at one time."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...charts.plot import Plot
from ...charts.survival import survival_plot
from ...design.inputs import Inputs
from ...errors import CodaError
from ...interpret.start import Start
from ...interpret.survival import FollowUp, by_time, survival_contrast
from ...models.hazards import baseline
from .. import blocks
from ..blocks import Block, Bound
from ..context import Context

_MOST_LISTED_STRATA = 50
_HEIGHT = 150


@dataclass(frozen=True, eq=False)
class Curves:
    """`at_horizon` is a contrast of the chance of the event by that time, which `subject` names."""

    plot: Plot
    at_horizon: dict[str, Floats]
    subject: str
    control: Block


def in_chosen_stratum(ui: Context, start: Start) -> tuple[Start, Block | None]:
    """From the centre, any hazard stratum can be chosen, unless the moderator's group is one."""
    result, survival = ui.result, ui.result.sample.survival
    if survival is None or survival.strata is None:
        return start, None
    if ui.options.get("row") or result.spec.hazard_strata == result.spec.by:
        return start, None
    levels = [str(level) for level in survival.strata.categories[: _MOST_LISTED_STRATA + 1]]
    if len(levels) > _MOST_LISTED_STRATA:
        return start, None
    chosen = ui.option("stratum", levels[start.stratum], among=levels)
    control = blocks.select(result.names(result.spec.hazard_strata), chosen, levels)
    return replace(start, stratum=levels.index(chosen.value)), control


def curves(ui: Context, start: Start, changed: Inputs, event: str) -> Curves:
    result, key = ui.result, (ui.result.nested, start.stratum)
    follow_up = ui.cached("follow-up", key, lambda: FollowUp.of(result, start.stratum))
    horizon = ui.options.get("horizon")
    if horizon is None or not follow_up.first <= horizon <= follow_up.last:
        horizon = follow_up.horizon

    def choose(text: str) -> None:
        try:
            time = float(text) if text.strip() else None
        except ValueError:
            raise CodaError(f"Type the time as a plain number, such as {horizon:.10g}.") from None
        ui.options["horizon"] = None if time is None else float(follow_up.checked(time)[0])

    times = np.union1d(follow_up.usual_times, [horizon])
    hazard = ui.cached(
        "baseline", (*key, horizon), lambda: baseline(result.nested, start.stratum, times)
    )
    found = survival_contrast(start, changed, hazard)
    place = int(np.searchsorted(times, horizon))
    at_horizon = {
        name: (0 if name == "difference" else 1) - values[place, [0, 2, 1]]
        for name, values in found.items()
    }
    return Curves(
        survival_plot(
            result, times, found, [start.stratum_label, start.group_label], horizon, _HEIGHT
        ),
        at_horizon,
        f"the risk of {event} {by_time(result, horizon)}",
        blocks.entry("Risk by time", Bound(f"{horizon:.10g}", choose), "a time"),
    )
