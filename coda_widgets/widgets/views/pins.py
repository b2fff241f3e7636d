"""Pinned analyses, side by side with the current one."""

from collections.abc import Mapping
from functools import partial

from ...api.result import Result
from ...charts.coefficients import coefficient_plot
from ...export.regression.side_by_side import side_by_side_table
from ...interpret.comparing import same_scale, shifts
from ...page.block import group
from ...state.pins import CURRENT, renamed
from ...table import Table
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import App, Context
from .compare import HEIGHT, comparison_chart, fit_table
from .differences import changes_between


def pinned(ui: Context) -> Blocks:
    return [_offer_to_pin_again(ui), *_compared(ui)]


def _offer_to_pin_again(ui: Context) -> Block | None:
    """Undo leaves the pins alone, so an unpinned analysis has its own way back."""
    name, before = ui.options.get("unpinned", ("", {}))
    if not name or _without(before, name) != ui.app.pins:
        return None
    restore = blocks.button(f"Pin {name} again", partial(setattr, ui.app, "pins", before))
    return blocks.row(blocks.text(f"Unpinned {name}.", "muted"), restore)


def _without(pins: Mapping[str, Result], name: str) -> dict[str, Result]:
    return {other: each for other, each in pins.items() if other != name}


def _compared(ui: Context) -> Blocks:
    result, pins = ui.result, ui.app.pins
    if not pins:
        return [
            blocks.text("Pin this analysis, then change anything to see the two side by side."),
            blocks.button("Pin this analysis", ui.app.pin, primary=True),
        ]
    analyses = _with_current(pins, result)
    is_new = CURRENT in analyses
    return [
        *(_line(ui, name, kept) for name, kept in pins.items()),
        blocks.row(blocks.button("Pin this analysis", ui.app.pin))
        if is_new
        else blocks.text("Pinned. Now change the covariates, the total or anything else."),
        *blocks.printed(side_by_side_table(analyses)),
        _charts(ui, analyses),
        *(
            blocks.text(f"Against {next(iter(pins))}, {name} {shift}.")
            for name, shift in shifts(analyses).items()
        ),
        fit_table(analyses, "Analysis") if len(analyses) > 1 else None,
    ]


def pinned_tables(app: App) -> list[Table]:
    """For the report: the models side by side, if there are several."""
    if app.result is None or not app.analysis.pins:
        return []
    analyses = _with_current(app.analysis.pins, app.result)
    return [side_by_side_table(analyses)] if len(analyses) > 1 else []


def _with_current(pins: Mapping[str, Result], result: Result) -> dict[str, Result]:
    is_new = all(changes_between(kept, result) for kept in pins.values())
    kept = {name: each.under(result.names) for name, each in pins.items()}
    return {**kept, CURRENT: result} if is_new else kept


def _line(ui: Context, name: str, kept: Result) -> Block:
    app, differences = ui.app, changes_between(kept, ui.result)
    can_return = differences and kept.fitter is ui.result.fitter
    position = list(app.pins).index(name) + 1

    def rename(new: str) -> None:
        app.pins = renamed(app.pins, name, new)

    relabelled = kept.spec.replace(labels=app.spec.labels, units=app.spec.units)
    go_back = partial(setattr, app, "spec", relabelled)

    def unpin() -> None:
        ui.options["unpinned"] = (name, dict(app.pins))
        app.pins = _without(app.pins, name)

    return blocks.stack(
        blocks.row(
            blocks.entry(f"Name of pin {position}", Bound(name, rename)),
            blocks.button(f"Go back to {name}", go_back if can_return else None),
            blocks.button(f"Unpin {name}", unpin, icon="close"),
        ),
        blocks.text(f"Changed since pinning: {'; '.join(differences)}.", "muted")
        if differences
        else None,
    )


def _charts(ui: Context, analyses: Mapping[str, Result]) -> Block:
    if all(same_scale(ui.result, each) for each in analyses.values()):
        return comparison_chart(ui, analyses, "Current and pinned")
    sides = [
        blocks.stack(
            blocks.text(name, "strong"), blocks.chart(coefficient_plot(each), max_height=HEIGHT)
        )
        for name, each in analyses.items()
    ]
    return group("wide-columns", sides)
