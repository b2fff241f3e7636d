"""The same fit read in other ways: per doubling, per part, pair by pair, and classically."""

import math

from ...charts.coefficients import coefficient_plot, coefficient_scale
from ...charts.pairwise import MOST_PARTS, pairwise_plot
from ...charts.readings import classical_plot, effect_plot, part_plot
from ...interpret.outcome import Outcome
from ...page.block import group
from ...text import number
from .. import blocks
from ..blocks import Blocks
from ..context import Context
from .groups import in_chosen_setting
from .intervals import factor_control, interval_controls, interval_legend

_HEIGHT = 330
_KINDS = {"log_contrast": "Log-contrast", "pivot": "Pivot"}
_KIND_NOTES = {
    "log_contrast": "Each part's weight in the model. The weights add up to zero, so a part only "
    "counts against the others.",
    "pivot": "The coefficient that each part would have in a balance against all the others.",
}


def per_doubling(ui: Context) -> Blocks:
    factor, control = factor_control(ui, 2.0)
    plot = effect_plot(ui.result, factor)
    return [
        blocks.chart(plot, on_click=ui.select, selected=ui.app.selected, max_height=_HEIGHT),
        interval_legend(ui, control),
    ]


def per_part(ui: Context) -> Blocks:
    result, kind = ui.result, ui.option("kind", "log_contrast")
    unmoved = (result.nested, result.spec.confidence, kind.value, result.spec.explored)
    plot = ui.cached("plot", unmoved, lambda: part_plot(result, kind.value))
    return [
        blocks.chart(plot, max_height=_HEIGHT),
        interval_legend(ui, blocks.radios("Coefficients per part", kind, _KINDS), noun="part"),
        blocks.text(f"{_KIND_NOTES[kind.value]} No partition changes these.", "muted"),
    ]


def pairs(ui: Context) -> Blocks:
    ui, groups = in_chosen_setting(ui)
    result = ui.result
    factor, control = factor_control(ui, 2.0)
    unmoved = (result.subject, result.spec.confidence, factor)
    plot = ui.cached("plot", unmoved, lambda: pairwise_plot(result, factor))
    measure = Outcome.of(result).effect_title
    if not result.nested.family.scale.has_constant_effects:
        measure = f"Change in {coefficient_scale(result)}"
    legend = (
        f"{measure}: blue is up, orange is "
        "down. Trust * for a pair chosen beforehand, and only ** (clear by Scheffé's interval) for "
        "one picked from this map. ? marks one that a second opinion does not confirm."
    )
    if len(result.parts) > MOST_PARTS:
        legend += f" Of {len(result.parts)} parts, these are the {MOST_PARTS} furthest apart."
    confidence = interval_controls(ui)[0]
    return [
        blocks.chart(plot),
        blocks.row(groups, control, confidence),
        blocks.text(legend, "muted"),
    ]


def classical(ui: Context) -> Blocks:
    result = ui.result
    ours = coefficient_plot(result)
    aic = [result.nested.comparison[name]["aic"] for name in ("classical", "full")]
    relation = "The two are one model, rotated: their fit and predictions are the same."
    if result.total.kind == "sum":
        both = "" if math.isnan(aic[0]) else f" (AIC {number(aic[0], 5)} and {number(aic[1], 5)})"
        relation = f"With the sum as total they are different models{both}."
    unmoved = (result.nested, result.spec.confidence)
    theirs = ui.cached("plot", unmoved, lambda: classical_plot(result))
    charts = [
        blocks.chart(theirs, max_height=_HEIGHT),
        blocks.chart(ours, on_click=ui.select, selected=ui.app.selected, max_height=_HEIGHT),
    ]
    return [
        group("wide-columns", charts),
        blocks.text(
            "A classical coefficient raises one part and holds the other amounts fixed, which "
            f"changes shares and size at once. {relation}"
        ),
        interval_legend(ui),
    ]
