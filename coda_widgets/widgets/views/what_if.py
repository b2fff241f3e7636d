"""What if: sliders change the amounts of a start, and the prediction follows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...arrays import Floats
from ...charts.curves import level_plot, scenario_plot
from ...errors import CodaError
from ...models.effects.observed import observed
from ...models.effects.outcome import Outcome
from ...models.effects.scenarios import contrast, level_contrast
from ...models.effects.sentences import ratio_texts
from ...models.effects.start import Start
from ...text import capitalised, listing, number
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..blocks.block import group
from ..blocks.findings import figures
from ..context import Context
from .levels import outcome_control
from .levers import LEVERS


def what_if(ui: Context) -> Blocks:
    result, size = ui.result, ui.result.spec.size
    offered = [name for name in LEVERS if name != "Scale all" or result.total.kind != "none"]
    mode = ui.option("lever", offered[0], among=offered)
    start, row = _start(ui)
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
    plots = [curve]
    if outcome.level is not None:
        plots.append(level_plot(outcome, level_contrast(outcome, start, amounts)))

    def reset() -> None:
        ui.options["resets"] = ui.options.get("resets", 0) + 1

    return [
        blocks.row(
            blocks.radios("Kind of change", mode, offered),
            blocks.button("Reset", reset if has_moved else None),
            row,
        ),
        _figures(outcome, start, amounts, has_moved),
        blocks.text(f"Amounts are in units of {size}.", "muted") if size else None,
        group("levers", lever.controls),
        blocks.row(*map(blocks.chart, plots), fill=True),
        blocks.row(levels) if levels else None,
        blocks.text(_circumstances(outcome, start), "muted"),
        blocks.details("Amounts", [_amounts(outcome, start, amounts)]),
    ]


def _start(ui: Context) -> tuple[Start, Block]:
    """The row whose label the user typed, while it is among those used; otherwise the centre."""
    index, typed = ui.result.sample.index, ui.options.get("row", "")

    def find(text: str) -> int | None:
        matches: Any
        if index.dtype.kind in "iu":
            matches = np.flatnonzero(index == int(text)) if text.lstrip("-").isdecimal() else []
        else:
            matches = (
                np.flatnonzero(index.map(str).str.casefold() == text.casefold()) if text else []
            )
        return int(matches[0]) if len(matches) else None

    def choose(text: str) -> None:
        if text.strip() and find(text.strip()) is None:
            examples = listing(index[:3], quote=False, last="or")
            raise CodaError(f"No row used has the label '{text}'. Type one such as {examples}.")
        ui.options["row"] = text.strip()

    position = ui.cached("position", (ui.result.sample, typed), lambda: find(typed))
    start = Start.centre(ui.result) if position is None else Start.row(ui.result, position)
    shown = Bound("" if position is None else typed, choose)
    return start, blocks.entry("Start from row", shown, "the centre")


def _figures(outcome: Outcome, start: Start, amounts: Floats, has_moved: bool) -> Block:
    found = contrast(outcome, start, amounts)
    tiles = [
        _tile(name.capitalize(), *map(outcome.text, found[name])) for name in ("start", "scenario")
    ]
    changes = _changes(outcome, found)
    tiles += changes if has_moved else [(name, "–", "") for name, *_ in changes]
    why = observed(outcome.result).why_outside(np.log(amounts))
    level = f"{outcome.result.spec.confidence * 100:g}%"
    caption = why or f"{capitalised(outcome.name)}, with {level} intervals, from {start.label}."
    return figures("Prediction", tiles, caption, warn=bool(why))


def _changes(outcome: Outcome, found: Mapping[str, Floats]) -> list[tuple[str, str, str]]:
    scale, unit = (100, ", points") if outcome.is_probability else (1, "")
    signed = ["+" * bool(value > 0) + number(scale * value) for value in found["difference"]]
    tiles = [_tile(f"Difference{unit}", *signed)]
    if outcome.ratio:
        tiles.append(_tile(outcome.ratio.capitalize(), *ratio_texts(*found[outcome.ratio])))
    return tiles


def _tile(name: str, value: str, low: str, high: str) -> tuple[str, str, str]:
    return name, value, f"{low} to {high}"


def _circumstances(outcome: Outcome, start: Start) -> str:
    fixed = [
        f"{name} = {number(value) if isinstance(value, float) else value}"
        for name, value in start.circumstances(outcome.result.spec.exposure).items()
    ]
    held = f" Held fixed: {listing(fixed, quote=False)}." if fixed else ""
    return (
        "Dashed: beyond the data. This compares rows that differ in this way; it does not show "
        f"that making the change would cause the difference.{held}"
    )


def _amounts(outcome: Outcome, start: Start, amounts: Floats) -> Block:
    rows = zip(outcome.result.parts, start.amounts, amounts, strict=True)
    total = ("Sum", start.amounts.sum(), amounts.sum())
    return blocks.table("Amounts", ["Part", "Start", "Scenario"], [*rows, total])
