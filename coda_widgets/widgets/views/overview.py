"""The first view: the coefficients, the three tests, and the fit of the nested models."""

from typing import Any

import numpy as np

from ...api.result import Result
from ...arrays import Floats
from ...charts.coefficients import coefficient_plot
from ...charts.nested import model_fit_plot, nested_tests_plot
from ...export.regression.effect_cells import with_intervals
from ...interpret.layouts import BRIEF_ESTIMATES, estimate_columns
from ...interpret.ratios import ratio_fields
from ...table import AS_GIVEN, Column, Table
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context
from .intervals import interval_legend
from .meaning import doubt_notes
from .repeated import about_groups

# Scrolling a few rows would save little room, and cut off the axis.
_MOST_ROWS_SHOWN_WHOLE = 12
_FIELDS = ["label", "estimate", "std_error", "ci_low", "ci_high", "p_value", "p_robust"]


def overview(ui: Context, truth: Floats | None = None, caption: Block | None = None) -> Blocks:
    """`truth` holds the true coefficients of simulated data, and `caption` goes under them."""
    result = ui.result
    plot = coefficient_plot(result, truth)
    coefficients = blocks.chart(
        plot,
        on_click=ui.select,
        selected=ui.app.selected,
        max_height=270 if len(plot.rows["key"]) > _MOST_ROWS_SHOWN_WHOLE else None,
    )
    unmoved = (result.nested, result.spec.confidence)
    return [
        coefficients,
        caption,
        interval_legend(ui),
        *ui.cached("rest", unmoved, lambda: _beside_the_partition(ui)),
        *about_groups(ui),
        _products(result),
    ]


def _beside_the_partition(ui: Context) -> Blocks:
    result = ui.result
    plots = [nested_tests_plot(result), model_fit_plot(result)]
    return [
        *doubt_notes(ui),
        blocks.row(*map(blocks.chart, plots), fill=True),
        _other_terms(result),
        blocks.text(
            "Keep the model whole whatever the tests say: never drop a balance for its p-value.",
            "muted",
        ),
    ]


def _products(result: Result) -> Block | None:
    """The coefficients of a moderator or a curve, which the partition does change."""
    names = {"moderation": "Differences between groups", "curve": "Squares and products"}
    if not (titles := [title for kind, title in names.items() if kind in result.terms["kind"]]):
        return None
    title = "; ".join([titles[0], *map(str.lower, titles[1:])])
    rows = _rows(result, *names)
    return blocks.details(title, [_table(result, title, rows, len(rows))])


def _rows(result: Result, *kinds: str) -> list[list[Any]]:
    terms = result.terms
    rows = [row for row, kind in enumerate(terms["kind"]) if kind in kinds]
    return [[terms[field][row] for field in _FIELDS] for row in rows]


def _other_terms(result: Result) -> Block | None:
    """Covariates, the intercept and thresholds have units of their own, so they share no axis."""
    covariates, thresholds = _rows(result, "covariate"), result.thresholds
    rows = [*covariates, *_rows(result, "intercept")]
    if thresholds is not None:
        cuts = thresholds[_FIELDS].to_numpy().tolist()
        rows += [[f"threshold {cut}", *rest] for cut, *rest in cuts]
    if not rows:
        return None
    title = "Intercept" if thresholds is None else "Thresholds"
    title += " and covariates" if result.spec.all_covariates else ""
    title = title if len(rows) > len(covariates) else "Covariates"
    table = _table(result, title, rows, len(covariates))
    return blocks.details(title, [table], open=bool(result.spec.covariates))


def _table(result: Result, title: str, rows: list[list[Any]], effects: int) -> Block:
    """The first so many rows are `effects`, which have a ratio if the model's scale has one."""
    fields = dict(zip(_FIELDS, zip(*rows, strict=True), strict=True))
    confidence, calibrated = result.spec.confidence, result.nested.errors.calibrated
    numbers = estimate_columns(fields, confidence, calibrated, BRIEF_ESTIMATES)
    columns = [Column("Term", fields["label"]), *numbers]
    is_effect = np.arange(len(rows)) < effects
    bounds = (np.where(is_effect, fields[x], np.nan) for x in ("estimate", "ci_low", "ci_high"))
    if effects and (ratios := ratio_fields(result, *bounds)):
        texts = with_intervals(np.column_stack(list(ratios.values())), is_ratio=True)
        columns.insert(1, Column(next(iter(ratios)), texts, AS_GIVEN))
    return blocks.table(Table(title, columns))
