"""Checks of one term: whether its effect is a straight line, and the same at every cut."""

from typing import Any

import numpy as np

from ...diagnose.diagnosis import Diagnosis
from ...diagnose.groups import Groups
from ...diagnose.partial import Partial, uses_latent_residuals
from ...diagnose.thinning import sampled
from ...models.regression import Regression
from ...page import theme
from .. import points
from ..names import in_group
from ..plot import Plot, source, template
from ..points import Scatter

_ROWS_FOR_MEANS = 10_000  # so that a partition edit costs the same however long the table
_HEIGHT = 220


def colour_index(kind: str, key: str) -> int:
    return theme.colour_index(key) if kind == "balance" else 0


def term_colour() -> Any:
    """The term's colour, picked by the parameter `colour` so that it follows the page's theme."""
    import altair as alt

    return alt.ExprRef(f"{theme.CATEGORIES}[colour]")


@template
def _partial() -> Any:
    import altair as alt

    tip = points.readings(x="Value", y="Partial residual")
    return alt.layer(
        *points.points(points.position(), tip, color=term_colour(), opacity=0.4),
        points.line("fit", color=term_colour(), strokeWidth=2.5, strokeDash=[1, 0]),
        *points.means("means"),
    ).properties(height=_HEIGHT)


def partial_scatter(result: Regression, term: str | None = None) -> Scatter:
    """Partial residuals against a term, with its fitted line and the means of groups of rows."""
    diagnosis, positions = Diagnosis.of(result), result.sample.positions
    partial = Partial.of(result, term)
    many = diagnosis.remember("rows for means", lambda: sampled(result.sample, _ROWS_FOR_MEANS))
    values = partial.values(many)
    centre = float(np.average(values, weights=result.sample.case_weights_or_ones[many]))

    def place(rows: Any) -> tuple[Any, Any]:
        x = partial.values(rows)
        return x, partial.component(x, centre) + partial.residuals(rows)[0]

    residual, weight = partial.residuals(many)
    frequencies = result.sample.frequencies
    groups = Groups(values, weight, None if frequencies is None else frequencies[many], most=12)
    middles = groups.mean(values)
    means = partial.component(middles, centre) + groups.mean(residual)
    rows = diagnosis.shown_rows
    x, y = place(rows)
    is_covariate = partial["kind"] == "covariate"
    line = np.linspace(x.min(), x.max(), 41 if result.spec.curved else 2)
    scale = "latent scale" if uses_latent_residuals(diagnosis) else "link scale"
    y_title = "Partial residual" + ("" if result.nested.family.scale.is_linear else f" ({scale})")
    params = points.scatter_params(result, partial["label"], y_title)
    plot = Plot(
        _partial(),
        points.point_rows(result, rows, x, y),
        in_group("Partial residuals", "" if is_covariate else result.group_label),
        points.headings(params),
        {**params, "colour": colour_index(partial["kind"], partial["key"])},
        {
            "fit": {"x": line, "y": partial.component(line, centre)},
            "means": points.mean_rows(middles, means, 2 * groups.std_error(residual)),
        },
    )
    return Scatter(plot, positions[rows], lambda: (positions, *place(slice(None))))


def common_band() -> list[Any]:
    """The layers of a term's one estimate and its interval, from the table of `common_rows`."""
    common, colour = source("common"), term_colour()
    return [
        common.mark_rect(color=colour, opacity=0.12).encode(y="low:Q", y2="high"),
        common.mark_rule(color=colour, strokeDash=[4, 3]).encode(y="y:Q"),
    ]


def common_rows(result: Regression, place: int) -> dict[str, Any]:
    fields = {"y": "estimate", "low": "ci_low", "high": "ci_high"}
    return {"common": {field: [result.terms[column][place]] for field, column in fields.items()}}


@template
def _slopes() -> Any:
    import altair as alt

    axis = alt.Axis(title="Cut between levels", labelAngle=0, labelLimit=90, labelOverlap="greedy")
    cuts = source().encode(x=alt.X("cut:N", sort=alt.EncodingSortField("order"), axis=axis))
    return alt.layer(
        *common_band(),
        cuts.mark_rule(color=term_colour(), strokeWidth=2).encode(y="low:Q", y2="high"),
        cuts.mark_circle(color=term_colour(), size=65, opacity=1).encode(
            points.position()["y"], tooltip=alt.Tooltip("y:Q", format=".3~r", title="Slope")
        ),
    ).properties(height=points.HEIGHT - 30)


def slopes_plot(result: Regression, place: int) -> Plot:
    """One term's slope at each cut of an ordinal response, against the model's common slope."""
    splits, terms = Diagnosis.of(result).splits, result.terms
    slopes, covariance = (each[0] for each in splits.slopes(result.main.weights[[place]]))
    critical = result.main.reference.critical(result.spec.confidence)
    margin = critical * np.sqrt(np.diag(covariance))
    rows = {
        **points.mean_rows(np.arange(len(slopes), dtype=float), slopes, margin),
        "cut": list(splits.fits),
    }
    rows["order"] = rows.pop("x")
    return Plot(
        _slopes(),
        rows,
        "Slope at each cut",
        {"cut": "Cut", "y": "Slope", "low": "Low", "high": "High"},
        {
            "y_title": f"Slope of {terms['term'][place]}",
            "colour": colour_index(terms["kind"][place], terms["key"][place]),
        },
        common_rows(result, place),
    )
