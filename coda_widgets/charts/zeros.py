"""Where the zeros are, and how estimates and tests move with the values put in for them."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..data.zeros.pattern import ZeroPattern
from ..interpret.questions import question
from ..interpret.sensitivity import ZeroSensitivity
from ..models.regression import Regression
from ..names import UNLABELLED, Names
from ..page import theme
from ..text import counted, number, p_value
from .names import abbreviated
from .plot import Plot, source, template
from .rows import at, backdrop, heading, palette, row_chart, text

_LABELS_END = "clamp(width * 0.3, 90, 240)"
_MOST_COLUMNS = 80
_MOST_TERMS = 30
_SMALLEST_P = 1e-6


def _between_labels(right: int) -> list[Any]:
    import altair as alt

    return [alt.ExprRef(f"{_LABELS_END} + 12"), alt.ExprRef(f"width - {right}")]


@template
def _pattern(step: int) -> Any:
    import altair as alt

    scale = alt.Scale(range=_between_labels(112), nice=False)
    axis = alt.Axis(title="Rows, sorted by their zeros", grid=False, tickCount=4, tickMinStep=1)
    strip = {"strokeWidth": step - 6, "strokeCap": "butt"}
    runs = row_chart().properties(data=alt.NamedData("runs"))
    return alt.layer(
        backdrop(),
        row_chart()
        .mark_rule(color=theme.GRID, **strip)
        .encode(alt.X("start:Q", scale=scale, axis=axis), x2="end"),
        # The offset keeps a single zero among thousands of rows visible.
        runs.mark_rule(
            color=theme.CONTRAST, x2Offset=1, opacity=alt.ExprRef("datum.shade"), **strip
        ).encode(x="start:Q", x2="end"),
        text("name", 6, limit=alt.ExprRef(_LABELS_END)),
        text("count_text", "width - 6", align="right"),
        heading("zeros", "width - 6"),
    ).properties(height=alt.Step(step))


def zero_pattern_plot(pattern: ZeroPattern, names: Names = UNLABELLED) -> Plot:
    """A strip for each part, over the rows. Parts whose zeros line up are absent together."""
    order = np.argsort(-pattern.counts, kind="stable")
    if len(order) > 12:
        order = order[pattern.counts[order] > 0]
    combinations = pattern.combinations[:, order]
    by_zeros = np.lexsort(~combinations.T[::-1])
    weights = pattern.frequencies[by_zeros]
    firsts = np.unique(np.linspace(0, len(weights), _MOST_COLUMNS, endpoint=False).astype(int))
    widths = np.add.reduceat(weights, firsts)
    shares = np.add.reduceat(combinations[by_zeros] * weights[:, None], firsts) / widths[:, None]
    edges = np.append(0, widths.cumsum())
    runs: dict[str, list[Any]] = {"position": [], "start": [], "end": [], "shade": []}
    for position, share in enumerate(shares.T):
        starts = np.flatnonzero(np.diff(share, prepend=-1))
        for start, end in zip(starts, [*starts[1:], len(share)], strict=True):
            if share[start]:
                run = position, edges[start], edges[end], max(share[start], 0.2)
                for values, value in zip(runs.values(), run, strict=True):
                    values.append(value)
    keys, counts = [pattern.parts[i] for i in order], pattern.counts[order].tolist()
    parts = names.each(keys)
    rows = {
        "position": range(len(parts)),
        "key": [f"part:{part}" for part in keys],
        "part": parts,
        "name": abbreviated(parts, parts),
        "start": [0] * len(parts),
        "end": [pattern.rows] * len(parts),
        "zeros": counts,
        "count_text": [_count_text(count, pattern.rows) for count in counts],
        "tip": [
            f"{part}: {counted(count, 'zero')} in {counted(pattern.rows, 'row')}"
            for part, count in zip(parts, counts, strict=True)
        ],
    }
    step = 24 if len(parts) <= 12 else 16
    columns = {"part": "Part", "zeros": "Zeros"}
    return Plot(_pattern(step), rows, "Where the zeros are", columns, extra={"runs": runs})


def _count_text(count: int, rows: int) -> str:
    if not count:
        return "none"
    return f"{count:,} ({count / rows:.0%})" if count >= rows / 100 else f"{count:,} (<1%)"


class _Trace(NamedTuple):
    """One row of a sensitivity chart: values by factor, read against a line at zero."""

    key: str
    label: str
    colour: int
    low: Floats
    middle: Floats
    high: Floats
    significant: Any
    shown: Sequence[str]


@template
def _traces() -> Any:
    import altair as alt

    step = 48
    scale = alt.Scale(type="log", range=_between_labels(128), nice=False)
    axis = alt.Axis(
        title="Imputed values multiplied by", grid=False, format="~g", values=[0.01, 0.1, 1]
    )
    points = source("points").encode(
        x=alt.X("factor:Q", scale=scale, axis=axis), detail="position:O"
    )
    colour = alt.Color("colour:N", scale=palette(), legend=None)

    def pixels(field: str) -> Any:
        return at(f"(datum.position + datum.{field}) * {step}")

    return alt.layer(
        backdrop(),
        row_chart()
        .mark_rule(color=theme.GRID, opacity=0.5, strokeWidth=step - 6, strokeCap="butt")
        .encode(x=at(f"{_LABELS_END} + 6"), x2=at("width - 122")),
        points.mark_area(opacity=0.16).encode(y=pixels("low"), y2=pixels("high"), color=colour),
        points.mark_line(color=theme.MUTED, strokeWidth=1, strokeDash=[3, 3]).encode(
            y=pixels("zero")
        ),
        points.mark_line(strokeWidth=1.5).encode(y=pixels("middle"), color=colour),
        points.mark_point(
            size=alt.ExprRef("datum.factor === 1 ? 80 : 28"), opacity=1, strokeWidth=1.5
        ).encode(
            y=pixels("middle"),
            stroke=alt.Stroke("colour:N", scale=palette(), legend=None),
            fill=alt.when("datum.significant")
            .then(alt.Fill("colour:N", scale=palette(), legend=None))
            .otherwise(alt.value(theme.PAPER)),
            tooltip="tip:N",
        ),
        text(
            "lines",
            6,
            limit=alt.ExprRef(_LABELS_END),
            lineBreak="\n",
            dy=alt.ExprRef("datum.lines === datum.label ? 0 : -7"),
        ),
        text("span", "width - 6", align="right", fontSize=11, dy=-7),
        text(
            "finding",
            "width - 6",
            align="right",
            fontSize=11,
            dy=8,
            color=alt.ExprRef(f"datum.fragile ? '{theme.CONTRAST}' : '{theme.MUTED}'"),
        ),
    ).properties(height=alt.Step(step))


def _trace_plot(traces: Sequence[_Trace], factors: list[float], title: str) -> Plot:
    fields = ("position", "colour", "factor", "low", "middle", "high", "zero", "significant", "tip")
    points: dict[str, list[Any]] = {field: [] for field in fields}
    for position, trace in enumerate(traces):
        # Each row has a scale of its own, which takes in its zero line.
        top, bottom = max(trace.high.max(), 0), min(trace.low.min(), 0)
        heights = np.array([trace.low, trace.middle, trace.high, np.zeros(len(factors))])
        depths = 0.2 + 0.6 * (top - heights) / (top - bottom or 1)
        tips = [f"{trace.label}\n× {f:g}: {s}" for f, s in zip(factors, trace.shown, strict=True)]
        same = [[position] * len(factors), [trace.colour] * len(factors)]
        columns: list[Any] = [*same, factors, *depths, trace.significant, tips]
        for values, column in zip(points.values(), columns, strict=True):
            values.extend(column)
    sides = [trace.label.split(" / ") for trace in traces if " / " in trace.label]
    labels = abbreviated((trace.label for trace in traces), list(chain(*sides)))
    findings = [_finding(trace) for trace in traces]
    rows = {
        "position": range(len(traces)),
        "key": [trace.key for trace in traces],
        "label": [trace.label for trace in traces],
        "lines": [label.replace(" / ", "\n/ ", 1) for label in labels],
        "tip": [trace.label for trace in traces],
        "span": [" → ".join(dict.fromkeys([trace.shown[0], trace.shown[-1]])) for trace in traces],
        "finding": findings,
        "fragile": [finding == "depends on the zeros" for finding in findings],
    }
    span = f"From × {factors[0]:g} to × {factors[-1]:g}"
    headings = {"label": "Term", "span": span, "finding": "Conclusion"}
    return Plot(_traces(), rows, title, headings, extra={"points": points})


def _finding(trace: _Trace) -> str:
    if np.ptp(np.sign(trace.middle) * trace.significant) > 0:
        return "depends on the zeros"
    return "always significant" if trace.significant[0] else "never significant"


def estimate_sensitivity_plot(sensitivity: ZeroSensitivity) -> Plot:
    """Each balance and the total, with its interval, as the imputed values vary.

    Of very many balances, those that move by the most standard errors are shown.
    """
    fitted = sensitivity.terms[1.0]
    low, middle, high, p = (
        np.array([terms[name] for terms in sensitivity.terms.values()]).T
        for name in ("ci_low", "estimate", "ci_high", "p_value")
    )
    shown = np.flatnonzero(np.isin(fitted["kind"], ("balance", "total")))
    movement = (np.ptp(middle, axis=1) / fitted["std_error"])[shown]
    title = "Estimates" if len(shown) <= _MOST_TERMS else f"The {_MOST_TERMS} that move most"
    traces = [
        _Trace(
            key := fitted["key"][i],
            fitted["label"][i],
            theme.colour_index(key) if fitted["kind"][i] == "balance" else -1,
            low[i],
            middle[i],
            high[i],
            p[i] < sensitivity.level,
            [number(estimate, 3 if abs(estimate) >= 0.1 else 2) for estimate in middle[i]],
        )
        for i in np.sort(shown[np.argsort(-movement)[:_MOST_TERMS]])
    ]
    return _trace_plot(traces, list(sensitivity.terms), title)


def nested_sensitivity_plot(sensitivity: ZeroSensitivity, result: Regression) -> Plot:
    """Each test's evidence, which rises as p falls, against the level of significance."""
    traces = []
    for name in sensitivity.test_tables[1.0]:
        p = np.array([tests[name]["p_value"] for tests in sensitivity.test_tables.values()])
        if not np.isnan(p).any():
            evidence = np.log(sensitivity.level / np.maximum(p, _SMALLEST_P))
            label, shown = question(result, name), [p_value(each) for each in p]
            heights = evidence, evidence, evidence
            traces.append(_Trace(f"test:{name}", label, -1, *heights, evidence > 0, shown))
    return _trace_plot(traces, list(sensitivity.terms), "Tests (p-values)")
