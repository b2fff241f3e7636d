"""Analyses side by side: the four totals, and a pinned analysis beside the current one."""

from functools import partial

from ...charts.coefficients import coefficient_plot
from ...charts.comparison import comparison_plot
from ...interpret.comparing import Analyses, fit_rows, same_scale, shifts, with_each_total
from ...page.block import group
from ...table import Table
from ...text import listing
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context
from .differences import changes_between
from .groups import in_chosen_group

_TOTALS = {"sum": "The sum total", "none": "Leaving out the total"}
_NO_SHIFT = "No other total collapses a balance or clearly reverses one."
_HEIGHT = 460


def totals(ui: Context) -> Blocks:
    ui, groups = in_chosen_group(ui)
    result = ui.result
    chosen = [part for part in ui.options.get("subset", ()) if part in result.parts]
    analyses = with_each_total(result, chosen or None)
    subset = Bound(analyses["subset"].total.parts, partial(ui.options.__setitem__, "subset"))
    names = _TOTALS | {"subset": f"The subset total ({listing(subset.value, most=3, quote=False)})"}
    changes = [f"{names[name]} {shift}." for name, shift in shifts(analyses).items()]
    return [
        blocks.text("\n".join(changes) or _NO_SHIFT),
        _chart(ui, analyses, "Coefficients under each total"),
        _fit_table(analyses, "Total"),
        blocks.row(groups, blocks.multi_select("Parts of the subset total", subset, result.parts)),
        blocks.text(
            "Each total holds something else fixed, so each answers another question. Only the "
            "geometric total keeps shares apart from size. The totals' own coefficients are in "
            "different units.",
            "muted",
        ),
    ]


def pinned(ui: Context) -> Blocks:
    result, kept = ui.result, ui.argument("pinned").value
    pin = partial(setattr, ui.app, "pinned", result)
    if kept is None:
        return [
            blocks.text("Pin this analysis, then change anything to see the two side by side."),
            blocks.button("Pin this analysis", pin, primary=True),
        ]
    analyses = {"current": result, "pinned": kept}
    differences = changes_between(kept, result)
    can_return = differences and kept.fitter is result.fitter
    restore = partial(setattr, ui.app, "spec", kept.spec)
    if same_scale(result, kept):
        charts = _chart(ui, analyses, "Current and pinned")
    else:
        sides = [
            blocks.stack(
                blocks.text(name.capitalize(), "strong"),
                blocks.chart(coefficient_plot(each), max_height=_HEIGHT),
            )
            for name, each in analyses.items()
        ]
        charts = group("wide-columns", sides)
    shift = shifts({"pinned": kept, "current": result}).get("current")
    return [
        blocks.row(
            blocks.button("Pin this instead", pin if differences else None),
            blocks.button("Go back to pinned", restore if can_return else None),
            blocks.button("Unpin", partial(setattr, ui.app, "pinned", None)),
        ),
        blocks.text(
            f"Changed since pinning: {'; '.join(differences)}."
            if differences
            else "Pinned. Now change the partition, the total or anything else."
        ),
        charts,
        blocks.text(f"The change {shift}.") if shift else None,
        _fit_table(analyses, "Analysis"),
    ]


def _chart(ui: Context, analyses: Analyses, title: str) -> Block:
    plot = comparison_plot(analyses, title)
    return blocks.chart(plot, on_click=ui.select, selected=ui.app.selected, max_height=_HEIGHT)


def _fit_table(analyses: Analyses, heading: str) -> Block:
    rows = fit_rows(analyses)
    names = {each.nested.r2_name for each in analyses.values()}
    r2 = f"Adj. {names.pop()}" if len(names) == 1 else "Adj. R² (of different kinds)"
    cells = [
        [row["analysis"], f"{row['n']:,}", f"{row['adj_r2']:.1%}".replace("-", "−")]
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
    return "best" if abs(value) < 1e-6 else f"{value:,.1f}".replace("-", "−")
