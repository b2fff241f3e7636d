"""The first view: the coefficients, the three tests, and the fit of the nested models."""

from ...api.result import Result
from ...arrays import Floats
from ...charts.coefficients import coefficient_plot
from ...charts.nested import model_fit_plot, nested_tests_plot
from ...interpret.summary import interval
from ...text import number, p_value
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context
from .intervals import interval_legend
from .meaning import doubt_notes

# Scrolling a few rows would save little room, and cut off the axis.
_MOST_PARTS_SHOWN_WHOLE = 12


def overview(ui: Context, truth: Floats | None = None, caption: Block | None = None) -> Blocks:
    """`truth` holds the true coefficients of simulated data, and `caption` goes under them."""
    result = ui.result
    coefficients = blocks.chart(
        coefficient_plot(result, truth),
        on_click=ui.select,
        selected=ui.app.selected,
        max_height=270 if len(result.parts) > _MOST_PARTS_SHOWN_WHOLE else None,
    )
    unmoved = (result.nested, result.spec.confidence)
    return [
        coefficients,
        caption,
        interval_legend(ui),
        *ui.cached("rest", unmoved, lambda: _beside_the_partition(ui)),
    ]


def _beside_the_partition(ui: Context) -> list[Block]:
    result = ui.result
    plots = [nested_tests_plot(result), model_fit_plot(result)]
    return [
        blocks.row(*map(blocks.chart, plots), fill=True),
        *doubt_notes(ui),
        _other_terms(result),
        blocks.text(
            "Keep the model whole whatever the tests say: never drop a balance for its p-value.",
            "muted",
        ),
    ]


def _other_terms(result: Result) -> Block:
    """Covariates, the intercept and thresholds have units of their own, so they share no axis."""
    terms, thresholds = result.terms, result.thresholds
    others = [row for row, kind in enumerate(terms["kind"]) if kind in ("covariate", "intercept")]
    fields = ["label", "estimate", "std_error", "ci_low", "ci_high", "p_value", "p_robust"]
    rows = [[terms[field][row] for field in fields] for row in others]
    if thresholds is not None:
        rows += [
            [f"threshold {cut}", *rest] for cut, *rest in thresholds[fields].to_numpy().tolist()
        ]
    cells = [
        [label, number(estimate, 5), number(error, 4), interval(low, high), *map(p_value, p)]
        for label, estimate, error, low, high, *p in rows
    ]
    title = "Intercept" if thresholds is None else "Thresholds"
    title += " and covariates" if result.spec.covariates else ""
    header = ["Term", "Estimate", "Std. error", f"{result.spec.confidence * 100:g}% interval", "p"]
    header += ["Robust p"] if result.nested.errors.calibrated else []
    table = blocks.table(title, header, [row[: len(header)] for row in cells])
    return blocks.details(title, [table], open=bool(result.spec.covariates))
