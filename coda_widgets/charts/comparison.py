"""The coefficients of several analyses on one axis, term by term."""

from itertools import groupby, pairwise
from typing import Any

from ..interpret.comparing import Analyses, Row, coefficient_rows, same_scale
from ..interpret.evidence import interval
from ..page import theme
from ..text import level_text, number
from .coefficients import coefficient_scale
from .names import abbreviated, in_group
from .plot import Plot, template
from .ratios import with_ratios
from .rows import backdrop, dividers, heading, palette, row_chart, text, upright

MOST_TERMS = 100
_LABELS_END = "clamp(width * 0.34, 110, 280)"
_STEP = 16
_INDENT = 32


@template
def _grouped_forest() -> Any:
    import altair as alt

    span = [alt.ExprRef(f"{_LABELS_END} + 74"), alt.ExprRef("width - 62")]
    axis = alt.Axis(title=alt.ExprRef("axis_title"), tickCount=alt.ExprRef("width / 140"))
    axis.grid, axis.titleLimit = False, alt.ExprRef("width * 0.8")
    x = alt.X("low:Q", scale=alt.Scale(range=span, zero=True, nice=False, padding=6), axis=axis)
    colour = alt.Color("colour:N", scale=palette(), legend=None)
    marks = row_chart().encode(color=colour)
    return alt.layer(
        backdrop(),
        dividers("first", _STEP),
        upright(0),
        marks.mark_rule(strokeWidth=4, strokeCap="round", opacity=0.55).encode(x, x2="high"),
        marks.mark_point(filled=True, size=60, opacity=1, stroke=theme.PAPER).encode(
            x="estimate:Q"
        ),
        text("id", 6, color=theme.MUTED, fontSize=11),
        text("heading", _INDENT, limit=alt.ExprRef(f"{_LABELS_END} - {_INDENT}")),
        text("analysis", f"{_LABELS_END} + 8", fontSize=11, limit=66).encode(color=colour),
        text("estimate_text", "width - 6", align="right"),
        heading("estimate", "width - 6"),
    ).properties(height=alt.Step(_STEP))


def _headings(found: list[Row]) -> list[str]:
    """Each term's label beside its first row, with the denominator beside any second."""
    headings: list[str] = []
    for _, group in groupby(found, lambda row: row["key"]):
        first, *others = group
        label = first["label"]
        lines = label.replace(" / ", " /\n", 1).split("\n", 1) if others else [label]
        headings += lines + [""] * (len(others) + 1 - len(lines))
    return headings


def comparison_plot(analyses: Analyses, title: str) -> Plot:
    """The balances and totals of the analyses that are in the units of the first."""
    first = next(iter(analyses.values()))
    alike = {name: each for name, each in analyses.items() if same_scale(first, each)}
    found = [row for row in coefficient_rows(alike) if row["kind"] != "covariate"]
    terms = list(dict.fromkeys(row["key"] for row in found))
    kept = {*terms[: MOST_TERMS - 1], terms[-1]}
    if len(kept) < len(terms):
        title += f" ({len(kept)} of {len(terms)} terms)"
    found = [row for row in found if row["key"] in kept]
    colours = {name: place % len(theme.CATEGORIES) for place, name in enumerate(analyses)}
    ids = {
        balance.key: term
        for sbp in first.partitions.values()
        for term, balance in zip(sbp.ids, sbp.balances, strict=True)
    }
    fields = ("key", "label", "analysis", "estimate", "low", "high")
    rows: dict[str, Any] = {name: [row[name] for row in found] for name in fields}
    firsts = [key != above for above, key in pairwise([None, *rows["key"]])]
    rows |= {
        "position": range(len(found)),
        "first": firsts,
        "id": [
            ids.get(key, "") if is_first else ""
            for key, is_first in zip(rows["key"], firsts, strict=True)
        ],
        "heading": abbreviated(_headings(found), first.names.each(first.spec.all_parts)),
        "colour": [colours[name] for name in rows["analysis"]],
        "estimate_text": [number(estimate) for estimate in rows["estimate"]],
        "tip": [
            f"{row['label']}\n{row['analysis']}: {number(row['estimate'], 4)}\n"
            f"{level_text(analyses[row['analysis']].spec.confidence)} {row['interval']} "
            f"{interval(row['low'], row['high'])}"
            for row in found
        ],
    }
    columns = {"label": "Term", "analysis": "Analysis", "estimate": "Estimate"}
    groups = dict.fromkeys(x.group_label for x in alike.values() if x.moderator)
    unit = f"Change in {coefficient_scale(first)} per unit"
    params = {"axis_title": in_group(unit, " or ".join(groups))}
    plot = Plot(_grouped_forest(), rows, title, columns | {"low": "Low", "high": "High"}, params)
    return with_ratios(plot, first, ("estimate", "low", "high"))
