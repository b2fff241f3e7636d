"""The choice of the level that sentences and curves speak of, for an ordinal response."""

from ...interpret.outcome import Outcome
from .. import blocks
from ..blocks import Block
from ..context import Context


def outcome_control(ui: Context) -> tuple[Outcome, Block | None]:
    """The outcome that the user chose for this view, and the list to choose it from, if any."""
    outcome, levels = Outcome.of(ui.result), list(ui.result.nested.response.levels or ())
    if outcome.level is None or len(levels) == 2:
        return outcome, None
    chosen = ui.option("level", levels[outcome.level], among=levels[1:])
    choices = {level: f"{level} or above" for level in levels[1:-1]} | {levels[-1]: str(levels[-1])}
    return Outcome.of(ui.result, chosen.value), blocks.select("Outcome", chosen, choices)
