"""The scalar model's coefficients as intervals; the matrix model's, and elasticities, as heat."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...inference.verdicts import UNCLEAR, YES
from ...interpret.compositions.answers import judge_cells, judge_test
from ...interpret.compositions.scenarios import elasticities
from ...interpret.evidence import interval
from ...models.compositions.grid import Grid
from ...models.compositions.pairing import without_shared_words
from ...models.compositions.regression import CompositionsRegression
from ...models.compositions.scalar import ScalarSolution
from ...page import theme
from ...text import formatted, level_text, number, p_phrase
from ..coefficients import forest_plot
from ..plot import Plot, source, template
from ..rows import at
from .labels import balance_labels

# Past this, cells are too small to read or too many to redraw during a drag.
MOST_ROWS, MOST_COLUMNS = 60, 24
_LABELS_END = "clamp(width * 0.38, 110, 300)"
_LINE_LENGTH = 26
_CELL = f"min((width - {_LABELS_END}) / across, 170)"


@template
def _heat_map(step: int) -> Any:
    import altair as alt

    left = f"{_LABELS_END} + datum.column * {_CELL}"
    middle = at(f"{left} + {_CELL} / 2")
    band = alt.Y(
        "position:O", axis=None, scale=alt.Scale(type="band", paddingInner=0.08, paddingOuter=0)
    )
    cells = source().encode(y=band)
    pointed = "lit && (datum.row_key === lit || datum.column_key === lit)"
    chosen = "selected && (datum.row_key === selected || datum.column_key === selected)"
    box = {"x": at(f"{left} + 1"), "x2": at(f"{left} + {_CELL} - 1")}
    weight = alt.ExprRef("datum.key === lit || datum.key === selected ? 700 : 400")

    def fitting(wide: str, narrow: str) -> Any:
        return alt.value({"expr": f"{_CELL} >= 46 ? {wide} : {narrow}"})

    def header(wide: str, narrow: str, y: int) -> Any:
        style = {
            "fontSize": 11,
            "fontWeight": weight,
            "limit": alt.ExprRef(f"{_CELL} + ({_CELL} >= 46 ? -4 : 8)"),
        }
        return (
            source("columns")
            .mark_text(**style)
            .encode(x=middle, y=at(y), text=fitting(wide, narrow))
        )

    return alt.layer(
        cells.mark_rect(cornerRadius=3, fill=theme.DIVERGING[1]).encode(**box),
        cells.mark_rect(
            cornerRadius=3,
            fill=alt.ExprRef(f"datum.heat < 0 ? '{theme.CONTRAST}' : '{theme.ACCENT}'"),
            fillOpacity=alt.ExprRef("0.5 * abs(datum.heat)"),
            stroke=theme.INK,
            strokeOpacity=alt.ExprRef(f"{pointed} || {chosen} ? 1 : 0"),
        ).encode(**box),
        cells.mark_text(
            fontSize=12,
            fontWeight=alt.ExprRef("datum.clear ? 700 : 400"),
        ).encode(
            x=middle, text=fitting("datum.text", "!datum.clear ? '' : datum.heat < 0 ? '−' : '+'")
        ),
        source("labels")
        .mark_text(
            align="left",
            fontSize=12,
            fontWeight=weight,
            limit=alt.ExprRef(f"{_LABELS_END} - 8"),
            lineBreak="\n",
            lineHeight=13,
            dy=alt.ExprRef("datum.lines === datum.label ? 0 : -6"),
        )
        .encode(x=at(4), y=band, text="lines:N"),
        header("datum.upper", "''", -22),
        header("datum.lower", "datum.column + 1", -9),
    ).properties(height=alt.Step(step))


def _heat_plot(
    title: str,
    rows: Sequence[tuple[str, str]],
    columns: Sequence[tuple[str, str]],
    cells: dict[str, Any],
    by_column: bool = True,
) -> Plot:
    """`rows` and `columns` are (key, label). A cell points at its column's key, or its row's."""
    positions, places = np.divmod(np.arange(len(rows) * len(columns)), len(columns))
    row_keys, row_labels = ([rows[i][j] for i in positions] for j in (0, 1))
    column_keys, column_labels = ([columns[i][j] for i in places] for j in (0, 1))
    cells |= {
        "position": positions,
        "column": places,
        "key": column_keys if by_column else row_keys,
        "row_key": row_keys,
        "column_key": column_keys,
        "term": row_labels,
        "response": column_labels,
        "tip": [
            f"{a} → {b}\n{tip}"
            for a, b, tip in zip(row_labels, column_labels, cells["tip"], strict=True)
        ],
    }

    def axis(items: Sequence[tuple[str, str]], place: str) -> dict[str, Any]:
        keys, labels = zip(*items, strict=True)
        return {place: range(len(items)), "key": keys, "label": labels, "tip": labels}

    halves = [label.rpartition(" / ") for _, label in columns]
    headings = axis(columns, "column") | {
        "upper": [top and f"{top} /" for top, _, _ in halves],
        "lower": [bottom for _, _, bottom in halves],
    }
    table = {"term": "Predictor", "response": "Response", "estimate": "Estimate"}
    table |= {"std_error": "Std. error", "p_value": "p"} if "p_value" in cells else {}
    # On two lines, the name of a row's composition leaves the whole width to its parts.
    wrapped = max(len(label) for _, label in rows) > _LINE_LENGTH
    lines = [label.replace(": ", ":\n", 1) if wrapped else label for _, label in rows]
    extra = {"labels": axis(rows, "position") | {"lines": lines}, "columns": headings}
    return Plot(
        _heat_map(32 if wrapped else 28 if len(rows) <= 10 else 18),
        cells,
        title,
        table,
        {"across": len(columns)},
        extra,
    )


def _short(value: float) -> str:
    return formatted(value, "z.3f") if abs(value) < 10 else number(value)


def coefficient_plot(result: CompositionsRegression, by_column: bool = True) -> Plot:
    """One interval a predictor for the scalar model; a heat map for the matrix model."""
    if isinstance(result.solution, ScalarSolution):
        terms = result.solution.terms(result.spec.confidence, result.is_calibrated)
        verdicts = [judge_test(result, name) for name in terms["term"]]
        terms |= {
            "kind": ["predictor"] * len(verdicts),
            "key": [f"effect:{name}" for name in terms["term"]],
            "verdict": [verdict.answer for verdict in verdicts],
            "doubt": [verdict.doubt.finding if verdict.doubt else "" for verdict in verdicts],
        }
        axis_title = "% change in a ratio of the response, for 1% in the predictor's"
        return forest_plot(
            terms, title="Coefficients", axis_title=axis_title, confidence=result.spec.confidence
        )
    assert result.grid is not None
    return _matrix_plot(result, result.grid, by_column)


def _matrix_plot(result: CompositionsRegression, grid: Grid, by_column: bool) -> Plot:
    spec = result.spec
    short: dict[str, str] = {}
    for name, sbp in result.sbps.items():
        labels = balance_labels(sbp, spec.predictors[name], result.names)
        short |= {
            f"{name}:{y}": f"{name} {y}: {text}" for y, text in zip(sbp.ids, labels, strict=True)
        }
    own = dict(
        zip(result.sbp.ids, balance_labels(result.sbp, spec.response, result.names), strict=True)
    )
    terms, responses = grid.terms[1 : MOST_ROWS + 1], grid.responses[:MOST_COLUMNS]
    shown = {name: x[1 : MOST_ROWS + 1, :MOST_COLUMNS] for name, x in grid.numbers.items()}

    # Terms differ in unit, so cells are shaded by their partial correlation, which has none.
    heat = grid.correlations[1 : MOST_ROWS + 1, :MOST_COLUMNS]
    is_log = [term.composition is not None for term in terms]
    flat = {name: values.ravel().tolist() for name, values in shown.items()}
    verdicts = judge_cells(result, grid)[1 : MOST_ROWS + 1, :MOST_COLUMNS].ravel()
    clear = [verdict == YES for verdict in verdicts]
    texts = [
        _short(value) if log else number(value)
        for value, log in zip(flat["estimate"], np.repeat(is_log, len(responses)), strict=True)
    ]
    fields = ("estimate", "p_value", "ci_low", "ci_high", "scheffe_low", "scheffe_high")
    tips = [
        f"Estimate {number(estimate, 4)}, {p_phrase(p)}\n{level_text(spec.confidence)} interval "
        f"{interval(low, high)}\nAllowing for exploring: {interval(*wide) or 'too few rows'}"
        for estimate, p, low, high, *wide in zip(*(flat[name] for name in fields), strict=True)
    ]
    cells: dict[str, Any] = {name: flat[name] for name in ("estimate", "std_error", "p_value")}
    cells |= {"heat": heat.ravel(), "clear": clear, "tip": tips}
    marks = [{YES: "*", UNCLEAR: "?"}.get(verdict, "") for verdict in verdicts]
    cells["text"] = [text + mark for text, mark in zip(texts, marks, strict=True)]
    rows = [(term.key, short.get(term.term, term.label)) for term in terms]
    columns = [(each.key, own.get(each.term, each.label)) for each in responses]
    return _heat_plot("Coefficients, on the response's balances", rows, columns, cells, by_column)


def elasticity_plot(result: CompositionsRegression) -> Plot:
    """The response's shares against the predictors' and numeric covariates, at the centre."""
    spec = result.spec
    table = elasticities(result)
    values = table.to_numpy()[:MOST_ROWS, :MOST_COLUMNS]
    rows = [
        (f"part:{part}", f"{name}: {short}")
        for name, parts in spec.predictors.items()
        for part, short in zip(parts, without_shared_words(result.names.each(parts)), strict=True)
    ]
    rows += [(f"covariate:{name}", result.names(name)) for name, _ in table.index[len(rows) :]]
    columns = [
        (f"part:{part}", x)
        for part, x in zip(
            spec.response, without_shared_words(result.names.each(spec.response)), strict=True
        )
    ]
    flat = values.ravel().tolist()
    cells = {
        "estimate": flat,
        "heat": values.ravel() / (np.abs(values).max() or 1),
        "text": [f"{_short(value)}%" for value in flat],
        "tip": [
            f"1% more of the first goes with {number(abs(value), 2)}% "
            f"{'less' if value < 0 else 'more'} of the second."
            for value in flat
        ],
    }
    return _heat_plot("Share elasticities", rows[:MOST_ROWS], columns[:MOST_COLUMNS], cells)
