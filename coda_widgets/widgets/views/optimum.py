"""The best composition within the data, and the region that is as good."""

from ...charts.optimum import optimum_plot
from ...export.regression.optimum_table import optimum_table
from ...interpret.optimum import SHARE, OptimumSearch
from ...interpret.start import Start
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context
from .groups import in_chosen_setting
from .levels import outcome_control

_GOALS = {"min": "Lowest", "max": "Highest"}
_SHARES = {share: f"{share:.0%} of the rows" for share in (0.01, SHARE, 0.1, 0.25)}
_FINDINGS = 2  # the first notes of the table


def chosen_search(ui: Context) -> tuple[OptimumSearch, Block]:
    """The search that the view's controls ask for, and those controls."""
    ui, groups = in_chosen_setting(ui)
    outcome, levels = outcome_control(ui)
    goal, share = ui.option("goal", "min"), ui.option("share", SHARE)
    controls = blocks.row(
        blocks.radios("Goal", goal, _GOALS),
        blocks.select("Among averages of at least", share, _SHARES),
        groups,
        levels,
    )
    return OptimumSearch(outcome, Start.of(ui.result), goal.value, share.value), controls


def optimum(ui: Context) -> Blocks:
    search, controls = chosen_search(ui)
    result = search.result
    settings = (search.goal, search.share, search.outcome.level, result.spec.confidence)
    table, plot = ui.cached(
        "optimum",
        (result.subject, result.names, settings),
        lambda: (optimum_table(search), optimum_plot(search)),
    )
    return [
        controls,
        blocks.text(table.caption, "strong"),
        blocks.text(" ".join(table.notes[:_FINDINGS])),
        blocks.chart(plot),
        blocks.text(
            "Dot: the best. Bar: the compositions that are as good. Line: the middle 98% of rows.",
            "muted",
        ),
        blocks.table(table),
        blocks.text(" ".join(table.notes[_FINDINGS:]), "muted"),
    ]
