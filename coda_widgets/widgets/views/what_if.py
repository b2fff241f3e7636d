"""What if: sliders change the amounts of a start, and the prediction follows."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Floats
from ...charts.curves import level_plot, scenario_plot
from ...data.row_names import find_row
from ...errors import CodaError
from ...interpret.held import held_fixed
from ...interpret.outcome import Outcome
from ...interpret.scenarios import contrast, level_contrast
from ...interpret.scopes import what_moves
from ...interpret.sentences import ratio_texts
from ...interpret.start import Start, position_used
from ...page.block import group
from ...table import Table
from ...text import capitalised, level_text, number
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..blocks.findings import figures
from ..context import Context
from .groups import in_chosen_group
from .levels import outcome_control
from .levers import LEVERS
from .repeated import in_chosen_scope
from .survival import Curves, curves, in_chosen_stratum


def what_if(ui: Context) -> Blocks:
    ui, groups = in_chosen_group(ui)
    ui, scopes = in_chosen_scope(ui)
    result, size = ui.result, ui.result.composition.recipe.spec.size
    offered = [name for name in LEVERS if name != "Scale all" or result.total.kind != "none"]
    mode = ui.option("lever", offered[0], among=offered)
    start, row = _start(ui)
    start, strata = in_chosen_stratum(ui, start)
    outcome, levels = outcome_control(ui)
    lever = LEVERS[mode.value](ui, start)
    amounts = np.exp(lever.log_parts[-1])
    has_moved = not np.allclose(amounts, start.amounts, rtol=1e-9, atol=0)
    curve = scenario_plot(
        outcome,
        start,
        lever.x,
        lever.log_parts,
        origin=lever.origin,
        x_title=lever.x_title,
        difference=lever.is_move,
    )
    plots, changed = [curve], start.moved_to(np.log(amounts)[None])
    survival = curves(ui, start, changed, outcome.happening) if outcome.is_relative else None
    if survival:
        plots.append(survival.plot)
    if outcome.level is not None:
        plots.append(level_plot(outcome, level_contrast(outcome, start, changed)))

    def reset() -> None:
        ui.options["resets"] = ui.options.get("resets", 0) + 1

    return [
        blocks.row(
            blocks.radios("Kind of change", mode, offered),
            blocks.button("Reset", reset if has_moved else None),
            row,
            None if ui.options.get("row") else groups,
            strata,
            survival.control if survival else None,
        ),
        blocks.row(scopes, blocks.text(moves, "muted")) if (moves := what_moves(result)) else None,
        _figures(outcome, start, amounts, has_moved, survival),
        blocks.text(f"Amounts are in units of {ui.names.titled(size)}.", "muted") if size else None,
        group("levers", lever.controls),
        blocks.row(*map(blocks.chart, plots), fill=True),
        blocks.row(levels) if levels else None,
        blocks.text(_circumstances(start), "muted"),
        blocks.details("Amounts", [_amounts(outcome, start, amounts)]),
    ]


def _start(ui: Context) -> tuple[Start, Block]:
    """The row that the user named, while it is among those used; otherwise the centre."""
    result, typed = ui.result, ui.options.get("row", "")

    def named(text: str) -> Start:
        return Start.row(result, position_used(result, find_row(result.fitter.table, text)))

    def if_used() -> Start | None:
        try:
            return named(typed) if typed else None
        except CodaError:
            return None

    def choose(text: str) -> None:
        if text.strip():
            named(text)
        ui.options["row"] = text.strip()

    row = ui.cached("start", (result.nested, typed), if_used)
    entry = blocks.entry("Start from row", Bound(typed if row else "", choose), "the centre")
    return Start.of(result, row), entry


def _figures(
    outcome: Outcome, start: Start, amounts: Floats, has_moved: bool, survival: Curves | None
) -> Block:
    found = contrast(outcome, start, start.moved_to(np.log(amounts)[None]))
    subject, text = outcome.with_unit(outcome.name), outcome.text
    if survival:
        found, subject, text = found | survival.at_horizon, survival.subject, "{:.1%}".format
    tiles = [_tile(name.capitalize(), *map(text, found[name])) for name in ("start", "scenario")]
    changes = _changes(outcome, found, outcome.is_probability or bool(survival))
    tiles += changes if has_moved else [(name, "–", "") for name, *_ in changes]
    why = start.extent.why_outside(np.log(amounts), outcome.result.names)
    level = level_text(outcome.result.spec.confidence)
    caption = why or f"{capitalised(subject)}, with {level} intervals, from {start.label}."
    return figures("Prediction", tiles, caption, warn=bool(why))


def _changes(
    outcome: Outcome, found: Mapping[str, Floats], in_points: bool
) -> list[tuple[str, str, str]]:
    scale, unit = (100, ", points") if in_points else (1, "")
    signed = [("+" if value > 0 else "") + number(scale * value) for value in found["difference"]]
    tiles = [_tile(f"Difference{unit}", *signed)]
    if outcome.ratio:
        tiles.append(_tile(outcome.ratio.capitalize(), *ratio_texts(*found[outcome.ratio])))
    return tiles


def _tile(name: str, value: str, low: str, high: str) -> tuple[str, str, str]:
    return name, value, f"{low} to {high}"


def _circumstances(start: Start) -> str:
    return (
        "Dashed: beyond the data, where the band may run off the chart. This compares rows that "
        "differ in this way; it does not show that making the change would cause the "
        f"difference. {held_fixed(start)}"
    ).strip()


def _amounts(outcome: Outcome, start: Start, amounts: Floats) -> Block:
    rows = zip(
        map(outcome.result.names.titled, outcome.result.parts), start.amounts, amounts, strict=True
    )
    total = ("Sum", start.amounts.sum(), amounts.sum())
    return blocks.table(Table.of_rows("Amounts", ["Part", "Start", "Scenario"], [*rows, total]))
