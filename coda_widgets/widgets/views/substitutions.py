"""Every move of an amount from one part to another: the table, and its grid of curves."""

from ...charts.substitutions import MOST_PARTS, substitution_plot
from ...errors import CodaError
from ...export.regression.substitution_table import MOST_ACROSS, substitution_table
from ...interpret.start import Start
from ...interpret.substitutions import strongest_parts, usual_amount
from ...text import exact
from .. import blocks
from ..blocks import Blocks, Bound
from ..context import Context
from .groups import in_chosen_setting
from .levels import outcome_control

_MOST_AMOUNTS = 6


def substitutions(ui: Context) -> Blocks:
    ui, groups = in_chosen_setting(ui)
    result, (outcome, levels) = ui.result, outcome_control(ui)
    amounts, parts = _amounts(ui), _parts(ui)
    controls = blocks.row(
        blocks.entry(
            result.names.in_unit_of("Amounts to move", *parts.value),
            Bound(" ".join(map(exact, amounts.value)), amounts.set),
            "10 30",
        ),
        blocks.multi_select("Parts to move between", parts, result.names.choices(result.parts)),
        groups,
        levels,
    )
    chosen = [part for part in result.parts if part in parts.value]
    if len(chosen) < 2:
        return [controls, blocks.text("Tick at least two parts.")]
    level = outcome.level and (result.nested.response.levels or ())[outcome.level]
    table, plot = ui.cached(
        "moves",
        (result.subject, result.names, result.spec.confidence, amounts.value, chosen, level),
        lambda: (
            substitution_table(result, amounts.value, chosen, None, level),
            substitution_plot(outcome, Start.of(result), chosen, amounts.value),
        ),
    )
    return [
        controls,
        *blocks.printed(table),
        blocks.chart(plot),
        blocks.text("Dashed: beyond the data. A curve stops where its source runs out.", "muted"),
    ]


def chosen_amounts(ui: Context) -> tuple[float, ...] | None:
    """Those that were typed for this composition: another may have another unit."""
    return ui.options.get(f"amounts of {ui.result.focus}")


def _amounts(ui: Context) -> Bound:
    def choose(text: str) -> None:
        ui.options[f"amounts of {ui.result.focus}"] = _numbers_in(text)

    return Bound(chosen_amounts(ui) or (usual_amount(ui.result),), choose)


def _numbers_in(text: str) -> tuple[float, ...]:
    """A comma between digits could be a decimal mark or a separator, so it is refused."""
    try:
        values = {float(word.rstrip(",")) for word in text.replace(";", " ").split()}
    except ValueError:
        values = {0.0}
    if len(values) > _MOST_AMOUNTS or not all(0 < value < float("inf") for value in values):
        raise CodaError(
            f"Type up to {_MOST_AMOUNTS} amounts above zero, with spaces between them and a point "
            "for decimals: 0.5 10 30."
        )
    return tuple(sorted(values))


def chosen_parts(ui: Context) -> tuple[str, ...] | None:
    """Those that were ticked, while the composition has the parts that it had then."""
    among, chosen = ui.options.get(f"parts of {ui.result.focus}", (None, ()))
    return chosen if among == set(ui.result.parts) else None


def _parts(ui: Context) -> Bound:
    """Of many, at first those that weigh most."""
    result, chosen = ui.result, chosen_parts(ui)

    def choose(parts: tuple[str, ...]) -> None:
        if len(parts) > MOST_PARTS:
            raise CodaError(f"There is room for {MOST_PARTS} parts. Untick one first.")
        ui.options[f"parts of {result.focus}"] = (set(result.parts), parts)

    return Bound(tuple(strongest_parts(result, MOST_ACROSS)) if chosen is None else chosen, choose)
