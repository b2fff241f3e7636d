"""Two numbers a row: R² beside Q², and predicted shares before and after a change."""

from collections.abc import Mapping
from typing import Any

from ...interpret.compositions.scenarios import what_if
from ...models.compositions.pairing import without_shared_words
from ...models.compositions.regression import CompositionsRegression
from ...page import theme
from ...text import formatted, percent
from ..plot import Plot, template
from ..rows import at, backdrop, heading, row_chart, text
from .labels import balance_labels

# The longest label, as long as the bars and their numbers keep some room.
_LABELS_END = "clamp(min(7 * letters + 20, width - 200), 110, 360)"
_MOST_BALANCES = 24


@template
def _paired_bars(first: str, second: str) -> Any:
    import altair as alt

    span = [alt.ExprRef(_LABELS_END), alt.ExprRef("width - 124")]
    scale = alt.Scale(domain=alt.ExprRef("[0, longest]"), range=span, clamp=True)

    def bar(field: str, colour: str, offset: float) -> Any:
        marks = row_chart().mark_rule(strokeWidth=7, color=colour, yOffset=offset, y2Offset=offset)
        return marks.encode(alt.X(f"{field}:Q", scale=scale, axis=None), x2=at(_LABELS_END))

    weight = alt.ExprRef("datum.main ? 600 : 400")
    return alt.layer(
        backdrop(),
        text("label", 6, fontWeight=weight, limit=alt.ExprRef(f"{_LABELS_END} - 14")),
        bar("first", theme.FAINT, -4),
        bar("second", theme.ACCENT, 4),
        text("first_text", "width - 64", align="right", color=theme.MUTED, fontWeight=weight),
        text("second_text", "width - 6", align="right", color=theme.ACCENT, fontWeight=weight),
        heading(first, "width - 64"),
        heading(second, "width - 6"),
    ).properties(height=alt.Step(26))


def fit_plot(result: CompositionsRegression) -> Plot:
    """R² and Q² of each model that applies, then of each of the response's balances."""
    rows = [
        (f"model:{name}", f"{name.title()} model", fit["r2"], fit["q2"])
        for name, fit in result.fits.items()
    ]
    parts, sbp, unit = result.spec.response, result.sbp, result.problem.sampling.unit
    if len(parts) > 2:
        keys = (balance.key for balance in sbp.balances)
        labels = (
            f"{y}  {label}"
            for y, label in zip(sbp.ids, balance_labels(sbp, parts, result.names), strict=True)
        )
        r2, q2 = result.solution.fit_along(sbp.contrasts(parts)[:, :_MOST_BALANCES])
        rows += zip(keys, labels, r2.tolist(), q2.tolist(), strict=False)
    if result.r2_total is not None and result.q2_total is not None:
        rows.append(
            (
                "t",
                f"t  {result.totals[''].shown(result.names).label}",
                result.r2_total,
                result.q2_total,
            )
        )
    table: dict[str, Any] = dict(
        zip(("key", "label", "first", "second"), zip(*rows, strict=True), strict=True)
    )
    table |= {
        "position": range(len(rows)),
        "main": [key == f"model:{result.model}" for key in table["key"]],
        "first_text": [formatted(each, ".3f") for each in table["first"]],
        "second_text": [formatted(each, ".3f") for each in table["second"]],
        "tip": [
            f"{label}\nR² is the part of the variation that the fit explains.\n"
            f"Q² is the same, when each {unit} is predicted from the others."
            for label in table["label"]
        ],
    }
    columns = {"label": "Model or balance", "first": "R²", "second": "Q²"}
    params = {"longest": 1, "letters": max(map(len, table["label"]))}
    return Plot(_paired_bars("R²", "Q²"), table, "Fit and prediction", columns, params)


def what_if_plot(result: CompositionsRegression, changes: Mapping[str, Any]) -> Plot:
    """The response's shares at the data's centre, and once some shares or covariates are set."""
    before, after = what_if(result, changes).to_numpy().tolist()
    parts = result.names.each(result.spec.response)
    rows = {
        "position": range(len(parts)),
        "key": [f"part:{part}" for part in result.spec.response],
        "label": without_shared_words(parts),
        "first": before,
        "second": after,
        "first_text": list(map(percent, before)),
        "second_text": list(map(percent, after)),
        "tip": [
            f"{part}: {formatted((new - old) * 100, '+.2f')} percentage points"
            for part, old, new in zip(parts, before, after, strict=True)
        ],
    }
    columns = {"label": "Part", "first": "At the centre", "second": "What if"}
    params = {"longest": min(1.0, max(1.4 * max(before), *after))}
    params["letters"] = max(map(len, without_shared_words(parts)))
    return Plot(
        _paired_bars("centre", "what if"), rows, "Predicted shares of the response", columns, params
    )
