"""The view that shifts a predictor's shares or a covariate, and shows the predicted composition."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...charts.compositions.bars import what_if_plot
from ...data.covariates import Covariate
from ...errors import CodaError
from ...geometry.simplex import shares_of
from ...interpret.compositions.scenarios import predictor_shares, starting_case
from ...models.compositions.pairing import without_shared_words
from ...models.compositions.regression import CompositionsRegression
from ...page.block import group
from ...text import listing
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import CompositionsContext

_MOST_SLIDERS = 8
_SLIDER_STEPS = 200


class _Levers(NamedTuple):
    """`setting` is the option that holds their position, and `beyond` what no row has."""

    setting: str
    changes: dict[str, Any]
    controls: list[Block]
    beyond: str = ""
    choice: Block | None = None


def what_if(ui: CompositionsContext) -> Blocks:
    result: CompositionsRegression = ui.result
    covariates = {each.name: each for each in result.sample.covariates}
    names = [*result.spec.predictors, *covariates]
    chosen, centre = ui.option("predictor", names[0], names), starting_case(result)
    if chosen.value not in covariates:
        levers = _of_shares(ui, result, chosen.value, centre)
        held = "The other parts give way in proportion; all else stays"
    else:
        covariate, held = covariates[chosen.value], "All else stays"
        mean = float(centre[result.problem.columns_of(covariate.name)][0])
        levers = (
            _of_category(ui, covariate) if covariate.levels else _of_number(ui, covariate, mean)
        )
    yield blocks.row(
        blocks.select(
            "Change" if covariates else "Shift the shares of",
            chosen,
            {name: result.term_name(name) for name in names},
        ),
        levers.choice,
        blocks.button("Back to the centre", lambda: ui.options.pop(levers.setting, None)),
    )
    if levers.controls:
        yield group("levers", levers.controls)
    yield blocks.chart(what_if_plot(result, levers.changes), max_height=300)
    if levers.beyond:
        yield blocks.note(f"No row has {levers.beyond}: this is an extrapolation.", tone="caution")
    yield blocks.text(
        f"{held} at the centre of the data. This is an association, and need not be what an "
        "intervention would cause.",
        "muted",
    )


def _of_shares(
    ui: CompositionsContext, result: CompositionsRegression, name: str, centre: Floats
) -> _Levers:
    composition = result.compositions[name]
    parts = composition.parts
    # By part, so that a change of pairing moves no share.
    setting = f"shares of {sorted(parts)}"
    at_centre = dict(zip(parts, predictor_shares(result, centre, name), strict=True))
    by_part = ui.options.get(setting) or at_centre
    shares = np.array([by_part[part] for part in parts])

    def move(at: int, per_cent: float) -> None:
        if not 0 < per_cent < 100:
            raise CodaError("A share must be above 0% and below 100%.")
        moved = shares * (1 - per_cent / 100) / (1 - shares[at])
        moved[at] = per_cent / 100
        ui.options[setting] = dict(zip(parts, moved, strict=True))

    def slider(at: int) -> Block:
        share = Bound(round(100 * float(shares[at]), 1), partial(move, at))
        exact = Bound(100 * float(shares[at]), share.set)
        return blocks.slider(labels[at], share, 0.1, 99.9, 0.1, readout="%", typed=exact)

    def extremes() -> tuple[Floats, Floats]:
        seen = shares_of(composition.log_parts)
        return seen.min(axis=0), seen.max(axis=0)

    labels = without_shared_words(ui.names.each(parts))
    part, many = ui.option("part", 0, range(len(labels))), len(labels) > _MOST_SLIDERS
    low, high = ui.cached("range", composition, extremes)
    beyond = [labels[at] for at in np.flatnonzero((shares < low) | (shares > high))]
    return _Levers(
        setting,
        by_part,
        list(map(slider, [part.value] if many else range(len(labels)))),
        f"such a share of {listing(beyond, quote=False)}" if beyond else "",
        blocks.select("Part", part, dict(enumerate(labels))) if many else None,
    )


def _of_category(ui: CompositionsContext, covariate: Covariate) -> _Levers:
    levels: dict[Any, str] = {None: "As in the data"}
    levels |= {level: str(level) for level in covariate.levels or ()}
    setting = f"level of {covariate.name}"
    level = ui.option(setting, None, levels)
    changes = {} if level.value is None else {covariate.name: level.value}
    return _Levers(setting, changes, [], choice=blocks.select("To", level, levels))


def _of_number(ui: CompositionsContext, covariate: Covariate, mean: float) -> _Levers:
    name, low, high = covariate.name, float(covariate.values.min()), float(covariate.values.max())
    setting = f"value of {name}"
    value = ui.options.get(setting, mean)
    bound = Bound(value, partial(ui.options.__setitem__, setting))
    step = 10.0 ** np.floor(np.log10((high - low) / _SLIDER_STEPS))
    ends = float(np.floor(low / step) * step), float(np.ceil(high / step) * step)
    slider = blocks.slider(
        ui.names.titled(name), bound, *ends, float(step), readout="", typed=bound
    )
    beyond = "" if low <= value <= high else f"such a value of '{name}'"
    return _Levers(setting, {name: value}, [slider], beyond)
