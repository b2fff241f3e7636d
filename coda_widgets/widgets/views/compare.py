"""The four totals side by side, and the chart and table that compare any analyses."""

from functools import partial

from ...charts.comparison import comparison_plot
from ...charts.nested import criterion_text
from ...interpret.comparing import Analyses, fit_rows, shifts, with_each_total
from ...table import Table
from ...text import formatted
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context
from .groups import in_chosen_group

_TOTALS = {"sum": "The sum total", "none": "Leaving out the total"}
_NO_SHIFT = "No other total collapses a balance or clearly reverses one."
HEIGHT = 460


def totals(ui: Context) -> Blocks:
    ui, groups = in_chosen_group(ui)
    result = ui.result
    chosen = [part for part in ui.options.get("subset", ()) if part in result.parts]
    analyses = with_each_total(result, chosen or None)
    subset = Bound(analyses["subset"].total.parts, partial(ui.options.__setitem__, "subset"))
    names = _TOTALS | {"subset": f"The subset total ({ui.names.listing(subset.value, most=3)})"}
    changes = [f"{names[name]} {shift}." for name, shift in shifts(analyses).items()]
    return [
        blocks.text("\n".join(changes) or _NO_SHIFT),
        comparison_chart(ui, analyses, "Coefficients under each total"),
        fit_table(analyses, "Total"),
        blocks.row(
            groups,
            blocks.multi_select(
                "Parts of the subset total", subset, ui.names.choices(result.parts)
            ),
        ),
        blocks.text(
            "Each total holds something else fixed, so each answers another question. Only the "
            "geometric total keeps shares apart from size. The totals' own coefficients are in "
            "different units.",
            "muted",
        ),
    ]


def comparison_chart(ui: Context, analyses: Analyses, title: str) -> Block:
    plot = comparison_plot(analyses, title)
    return blocks.chart(plot, on_click=ui.select, selected=ui.app.selected, max_height=HEIGHT)


def fit_table(analyses: Analyses, heading: str) -> Block:
    rows = fit_rows(analyses)
    names = {each.nested.r2_name for each in analyses.values()}
    r2 = f"Adj. {names.pop()}" if len(names) == 1 else "Adj. R² (of different kinds)"
    cells = [
        [row["analysis"], f"{row['n']:,}", formatted(row["adj_r2"], ".1%")]
        + [_criterion(row[column]) for column in ("aic", "delta_aic", "bic", "delta_bic")]
        for row in rows
    ]
    reason = next(filter(None, (row["not_comparable"] for row in rows)), "")
    header = [heading, "Rows", r2, "AIC", "ΔAIC", "BIC", "ΔBIC"]
    if not reason:
        return blocks.table(Table.of_rows("Fit", header, cells))
    table = blocks.table(Table.of_rows("Fit", header[:3], [row[:3] for row in cells]))
    return blocks.stack(table, blocks.text(f"AIC and BIC cannot be compared: {reason}.", "muted"))


def _criterion(value: float) -> str:
    return "best" if abs(value) < 1e-6 else criterion_text(value)
