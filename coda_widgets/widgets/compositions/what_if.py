"""The view that shifts a predictor's shares, and shows the predicted composition."""

from functools import partial
from typing import Any

import numpy as np

from ...charts.compositions.bars import what_if_plot
from ...errors import CodaError
from ...geometry.simplex import shares_of
from ...models.compositions import effects
from ...models.compositions.pairing import short_names
from ...page.block import group
from ...text import listing
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context

_MOST_SLIDERS = 8


def what_if(ui: Context) -> Blocks:
    result, solution = ui.result, ui.result.solution
    names = list(result.spec.predictors)
    predictor = ui.option("predictor", names[0], names)
    side = solution.design.predictors[predictor.value]
    centre = effects.predictor_shares(solution, solution.x_means)[predictor.value]
    # By part, so that a change of pairing moves no share.
    setting = f"shares of {sorted(side.parts)}"
    by_part = ui.options.get(setting) or dict(zip(side.parts, centre, strict=True))
    shares = np.array([by_part[part] for part in side.parts])

    def move(at: int, per_cent: float) -> None:
        if not 0 < per_cent < 100:
            raise CodaError("A share must be above 0% and below 100%.")
        moved = shares * (1 - per_cent / 100) / (1 - shares[at])
        moved[at] = per_cent / 100
        ui.options[setting] = dict(zip(side.parts, moved, strict=True))

    labels = short_names(side.parts)
    part = ui.option("part", 0, range(len(labels)))
    many = len(labels) > _MOST_SLIDERS
    yield blocks.row(
        blocks.select("Shift the shares of", predictor, names),
        blocks.select("Part", part, dict(enumerate(labels))) if many else None,
        blocks.button("Back to the centre", lambda: ui.options.pop(setting, None)),
    )

    def slider(at: int) -> Block:
        share = Bound(round(100 * float(shares[at]), 1), partial(move, at))
        exact = Bound(100 * float(shares[at]), share.set)
        return blocks.slider(labels[at], share, 0.1, 99.9, 0.1, readout="%", typed=exact)

    yield group("levers", map(slider, [part.value] if many else range(len(labels))))
    yield blocks.chart(
        what_if_plot(result, dict(zip(side.parts, shares, strict=True))), max_height=300
    )

    def extremes() -> Any:
        seen = shares_of(side.log_parts)
        return seen.min(axis=0), seen.max(axis=0)

    low, high = ui.cached("range", side, extremes)
    if beyond := [labels[at] for at in np.flatnonzero((shares < low) | (shares > high))]:
        text = f"No row has such a share of {listing(beyond)}: this is an extrapolation."
        yield blocks.note(text, tone="caution")
    yield blocks.text(
        "The other parts give way in proportion; all else stays at the centre of the data. This is "
        "an association, and need not be what an intervention would cause.",
        "muted",
    )
