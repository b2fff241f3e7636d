"""Estimates with their ordinary and Scheffé intervals."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ..arrays import Floats
from ..design.terms import in_scope, named, plain_key
from ..inference.verdicts import UNCLEAR, YES
from ..interpret.evidence import interval
from ..models.model import Terms
from ..models.regression import Regression
from ..page import theme
from ..text import formatted, level_text, number, p_value, shortened
from .names import abbreviated, with_sizes
from .plot import Plot, template
from .ratios import with_ratios
from .rows import backdrop, dividers, heading, palette, row_chart, text, upright

_NUMBERS = ("estimate", "std_error", "ci_low", "ci_high", "scheffe_low", "scheffe_high", "truth")
MOST_GROUPS = 8
_LABELS_END = "clamp(width * 0.4, 110, 300)"
_LINE_LENGTH = 30
_IS_WIDE = "width > 440 + 2 * group_room"
_HALF = "M0,-1A1,1 0 0 1 0,1Z"


@template
def _forest(ratios: bool, has_truth: bool, has_groups: bool) -> Any:
    import altair as alt

    bars_start = f"{_LABELS_END} + 12 + group_room"
    span = [alt.ExprRef(bars_start), alt.ExprRef(f"width - ({_IS_WIDE} ? 152 : 72)")]
    axis = alt.Axis(title=alt.ExprRef("axis_title"), tickCount=alt.ExprRef("width / 130"))
    axis.grid, axis.titleLimit = False, alt.ExprRef("width * 0.8")
    scale = alt.Scale(range=span, nice=False, padding=6, type="log" if ratios else "linear")
    if ratios:
        axis.format, axis.labelOverlap, axis.labelSeparation = ",.4~r", "greedy", 10
    coloured = row_chart().encode(color=alt.Color("colour:N", scale=palette(), legend=None))

    def rule(bounds: str, **style: Any) -> Any:
        marks = coloured.mark_rule(strokeCap="round", **style)
        return marks.encode(alt.X(f"{bounds}_low:Q", scale=scale, axis=axis), x2=f"{bounds}_high")

    estimates_end = f"width - ({_IS_WIDE} ? 80 : 6)"
    p_end = "width - 6"
    only_if_wide = alt.ExprRef(f"{_IS_WIDE} ? 1 : 0")
    p_heading = heading("p", p_end).encode(text={"value": {"expr": "p_heading"}})
    truth = row_chart().mark_point(
        shape="diamond", size=190, filled=False, opacity=1, color=theme.INK, strokeWidth=1.5
    )
    group_style = {"align": "right", "fontSize": 11, "limit": alt.ExprRef("group_room")}
    step = 20 if has_groups else 30
    return alt.layer(
        backdrop(),
        dividers("starts_block", step),
        upright(int(ratios)),
        rule("scheffe", strokeWidth=alt.ExprRef("scheffe ? 3 : 1.25")),
        rule("ci", strokeWidth=5, opacity=alt.ExprRef("scheffe && datum.colour >= 0 ? 0.3 : 0.6")),
        coloured.mark_point(
            filled=True, size=120, opacity=1, stroke=theme.PAPER, strokeWidth=1.5
        ).encode(x="estimate:Q"),
        row_chart()
        .mark_point(filled=True, size=40, color=theme.PAPER, opacity=alt.ExprRef("datum.hollow"))
        .encode(x="estimate:Q", shape=alt.value({"expr": f"datum.unclear ? '{_HALF}' : 'circle'"})),
        *[truth.encode(x="truth:Q")] * has_truth,
        *[text("group", f"{bars_start} - 8", **group_style)] * has_groups,
        text("id", 6, color=theme.MUTED, fontSize=11),
        text(
            "lines",
            "indent",
            lineBreak="\n",
            lineHeight=13,
            dy=0 if has_groups else alt.ExprRef("datum.lines === datum.label ? 0 : -6"),
            limit=alt.ExprRef(f"{_LABELS_END} - indent"),
            fontStyle=alt.ExprRef("datum.provisional ? 'italic' : 'normal'"),
        ),
        text("estimate_text", estimates_end, align="right", fontWeight=600),
        text("p_text", p_end, align="right", color=theme.MUTED, opacity=only_if_wide),
        heading("estimate", estimates_end),
        p_heading.encode(opacity=alt.value(only_if_wide)),
    ).properties(height=alt.Step(step))


def _estimate_texts(estimates: list[float]) -> list[str]:
    """Three decimals throughout where that suits all of them, so that the column lines up."""
    if estimates and 0.1 <= max(map(abs, estimates)) < 1000:
        return [formatted(estimate, ".3f") for estimate in estimates]
    return [number(estimate, 4) for estimate in estimates]


def _lines(label: str) -> str:
    """A long ratio on two lines, so that cutting it short never hides its denominator."""
    return label.replace(" / ", " /\n", 1) if len(label) > _LINE_LENGTH else label


def _id(term: str, composition: str) -> str:
    return named(shortened(composition, 10), term.rpartition(":")[2])


def _links(kind: str, composition: str, scope: str) -> list[str]:
    """The tests and models that light up with a term."""
    if kind not in ("balance", "total"):
        return []
    own = "composition" if kind == "balance" else "total"
    return [
        "test:global",
        f"test:{named(scope, composition, own)}",
        "model:full",
        f"model:{own}_only",
    ]


def _tip(row: Mapping[str, Any], level: str) -> str:
    error = f", standard error {number(row['std_error'], 4)}" if "std_error" in row else ""
    lines = [
        ", ".join(filter(None, [row["label"], row.get("where")])),
        f"Estimate {number(row['estimate'], 5)}{error}",
        f"{level} interval {interval(row['ci_low'], row['ci_high'])}",
    ]
    if scheffe := interval(row["scheffe_low"], row["scheffe_high"]):
        lines.append(f"Scheffé interval {scheffe}")
    if row["doubt"]:
        lines.append(f"Unclear: {row['doubt']}")
    if "truth" in row:
        lines.append(f"True value {number(row['truth'], 5)}")
    return "\n".join(lines)


def forest_plot(
    terms: Mapping[str, Any],
    *,
    title: str,
    axis_title: str,
    confidence: float,
    scheffe: bool = False,
    provisional: Collection[str] = (),
    ratios: bool = False,
) -> Plot:
    """Any table with the columns of `Result.terms`, one row a term.

    With `scheffe`, the Scheffé intervals stand out and give the p-values. `provisional` holds the
    keys of balances to set in italics. `ratios` are drawn on a log scale, around 1. A column
    `truth` is drawn as diamonds. A dot is filled for "Yes", and half filled for "Unclear".
    """
    level = level_text(confidence)
    kinds, keys = terms["kind"], terms["key"]
    rows = {
        name: np.asarray(terms[name], dtype=float).tolist() for name in _NUMBERS if name in terms
    }
    rows |= {
        name: list(terms[name])
        for name in ("label", "verdict", "doubt", "group", "where")
        if name in terms
    }
    tips = [
        _tip(dict(zip(rows, row, strict=True)), level) for row in zip(*rows.values(), strict=True)
    ]
    p = np.asarray(terms["p_value"])
    if scheffe:
        p = np.where(np.isnan(terms["p_scheffe"]), p, terms["p_scheffe"])
    # A term's other groups stand under its first, which alone is named.
    is_first = [key != above for above, key in pairwise([None, *keys])]
    compositions = terms.get("composition", [""] * len(keys))
    blocks = keys if "group" in terms else compositions
    ids = [
        _id(term, composition) if first and kind in ("balance", "total") else ""
        for term, composition, kind, first in zip(
            terms["term"], compositions, kinds, is_first, strict=True
        )
    ]
    rows |= {
        "position": range(len(keys)),
        "key": keys,
        "id": ids,
        "starts_block": [above != block for above, block in pairwise([*blocks[:1], *blocks])],
        "lines": [
            _lines(x) if first else "" for x, first in zip(rows["label"], is_first, strict=True)
        ],
        "links": list(map(_links, kinds, compositions, terms.get("scope", [""] * len(keys)))),
        "colour": [
            theme.colour_index(key) if kind == "balance" else -1
            for key, kind in zip(keys, kinds, strict=True)
        ],
        "provisional": [key in provisional for key in keys],
        "estimate_text": _estimate_texts(rows["estimate"]),
        "p_text": [
            p_value(each) + (" ?" if verdict == UNCLEAR else "")
            for each, verdict in zip(p.tolist(), terms["verdict"], strict=True)
        ],
        "hollow": [int(verdict != YES) for verdict in terms["verdict"]],
        "unclear": [verdict == UNCLEAR for verdict in terms["verdict"]],
        "tip": tips,
    }
    rows = {name: column for name, column in rows.items() if name not in ("doubt", "where")}
    p_heading = "Scheffé p" if scheffe else "p"
    columns = {"label": "Term", "group": "Group", "estimate": "Estimate", "std_error": "Std. error"}
    columns |= {"p_text": p_heading, "ci_low": f"{level} low", "ci_high": f"{level} high"}
    columns |= {"scheffe_low": "Scheffé low", "scheffe_high": "Scheffé high", "truth": "Truth"}
    columns |= {"verdict": "Clear effect?"}
    columns = {field: heading for field, heading in columns.items() if field in rows}
    longest_id = max(map(len, ids), default=0)
    room = 120 if any(terms.get("scope", ())) else 72
    # Letters are 7.3 wide on average, but a lone "m" or "W" needs more.
    group_width = 8 + 7.3 * max(map(len, rows["group"])) if "group" in rows else 0
    params = {
        "axis_title": axis_title,
        "scheffe": scheffe,
        "p_heading": p_heading,
        "indent": 14 + 7 * longest_id if longest_id else 6,
        "group_room": min(group_width, room),
    }
    return Plot(_forest(ratios, "truth" in rows, "group" in rows), rows, title, columns, params)


def coefficient_scale(result: Regression) -> str:
    """What the coefficients are measured in."""
    scale, response = result.nested.family.scale, result.spec.response
    unit = result.names.unit(response) if scale.is_linear else ""
    return scale.unit.format(result.names(response)) + (f" ({unit})" if unit else "")


def coefficient_plot(result: Regression, truth: Floats | None = None) -> Plot:
    """The balances and the total, whose coefficients share a scale, and any true values of them."""
    terms = side_by_side(result, lambda each: each.slopes)
    plot = forest_plot(
        terms if truth is None else terms | {"truth": truth},
        title=grouped_title("Coefficients", result),
        axis_title=f"Change in {coefficient_scale(result)} per unit{where_curved(result)}",
        confidence=result.spec.confidence,
        scheffe=bool(result.spec.explored),
        provisional=provisional_keys(result),
    )
    return with_ratios(plot, result)


def side_by_side(result: Regression, read: Callable[[Regression], Terms]) -> dict[str, Any]:
    """What `read` gives for every composition, with a term's groups and scopes under each other."""
    moderator, found = result.moderator, defaultdict[str, list[Any]](list)
    groups = moderator.ordered_groups[:MOST_GROUPS] if moderator else ()
    for composition in result.unfocused().each_composition():
        readings = [
            each
            for scoped in composition.each_scope()
            for each in [scoped.at(group) for group in groups] or [scoped]
        ]
        tables = [_in_setting(each, read(each)) for each in readings]
        for name in tables[0]:
            found[name] += chain(*zip(*(table[name] for table in tables), strict=True))
    return dict(found)


def _in_setting(result: Regression, terms: Terms) -> dict[str, Any]:
    """The terms under their plain names, with any group and scope in columns of their own."""
    table, scope, count = dict(terms), result.scope, len(terms["label"])
    labels = [label.removesuffix(in_scope("", scope)) for label in terms["label"]]
    table["key"] = [plain_key(key, scope) for key in terms["key"]]
    balances = {each.key: each.shown(result.names) for each in result.sbp.balances}
    for row, key in enumerate(table["key"]):
        if key in balances:
            labels[row] = labels[row].replace(balances[key].label, with_sizes(balances[key]))
    table["label"] = abbreviated(labels, result.names.each(result.parts))
    table["composition"], table["scope"] = [result.focus] * count, [scope] * count
    settings = [(scope, f"{scope} groups")] if scope else []
    if result.moderator:
        settings.append((result.moderator.text(result.group), f"where {result.group_label}"))
    if settings:
        short, long = (", ".join(each) for each in zip(*settings, strict=True))
        table["group"], table["where"] = [short] * count, [long] * count
    return table


def grouped_title(title: str, result: Regression) -> str:
    if result.spec.within:
        title += f", {' and '.join(each.scope for each in result.each_scope())} groups"
    if result.moderator is None:
        return title
    count = len(result.moderator.groups)
    cut = f" (the first {MOST_GROUPS} of {count} groups)" if count > MOST_GROUPS else ""
    return f"{title}, by {result.names(result.moderator.name)}{cut}"


def where_curved(result: Regression) -> str:
    return ", at the centre" if result.spec.curved else ""


def provisional_keys(result: Regression) -> set[str]:
    balances = (balance for sbp in result.partitions.values() for balance in sbp.balances)
    return {balance.key for balance in balances if balance.provisional}
