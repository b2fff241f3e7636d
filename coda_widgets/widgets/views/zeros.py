"""Zeros on screen: their pattern while they stop the fit, and their influence once replaced."""

from ...charts.zeros import estimate_sensitivity_plot, nested_sensitivity_plot, zero_pattern_plot
from ...data.zeros.advice import ZerosError
from ...text import counted
from .. import blocks
from ..blocks import Blocks
from ..context import Context
from .prepare import detection_limits, zero_method

# Past this many cells the refits take long enough that the user should ask for them.
_CELLS_TO_REFIT_UNASKED = 300_000


def zero_pattern(ui: Context) -> Blocks:
    """Shown under the refusal of zeros."""
    looking = ui.app.looking()
    failure = looking.failure if looking else ui.app.failure
    if not isinstance(failure, ZerosError):
        return []
    pattern = failure.pattern
    return [
        blocks.chart(
            ui.cached("plot", pattern, lambda: zero_pattern_plot(pattern, ui.names)), max_height=320
        ),
        blocks.text(
            f"{pattern.holed_rows:,} of {counted(pattern.rows, 'row')} have a zero. Replace zeros "
            "that stand for something too small to see. Merge or leave out parts that are truly "
            "absent.",
            "muted",
        ),
    ]


def zero_sensitivity(ui: Context) -> Blocks:
    result = ui.result
    controls = blocks.row(*zero_method(ui), *detection_limits(ui))
    asked: list[int] = ui.cached("asked", result.nested, list)
    if result.n * len(result.spec.all_parts) > _CELLS_TO_REFIT_UNASKED and not asked:
        return [controls, blocks.button("Refit with other imputed values", lambda: asked.append(1))]
    sensitivity = result.zero_sensitivity()
    estimates = estimate_sensitivity_plot(sensitivity)
    return [
        controls,
        blocks.note(sensitivity.verdict, tone="good" if sensitivity.is_steady else "caution"),
        blocks.chart(estimates, on_click=ui.select, selected=ui.app.selected),
        blocks.chart(nested_sensitivity_plot(sensitivity, result)),
        blocks.text(
            "Each row has its own scale. The dashed line is zero, or for a test the level of "
            "significance. Filled points are significant, and the large one is the fitted model.",
            "muted",
        ),
    ]
