"""What a search for a few parts found: the score along its path, the parts, and the ROC curve."""

from typing import Any

import numpy as np
import pandas as pd

from ..names import Names
from ..page import theme
from ..selection.choice import Choice, score_text
from ..text import capitalised, counted, number
from . import points
from .plot import IS_SELECTED, Plot, source, template
from .rows import at, backdrop, heading, row_chart, text

_HEIGHT = 160
_MOST_RUNNERS_UP = 5
_OFTEN = 0.25


@template
def _path() -> Any:
    import altair as alt

    place = points.position()
    place["x"]["axis"].tickMinStep = 1
    steps = source().encode(**place)
    return alt.layer(
        source().mark_area(color=theme.ACCENT, opacity=0.15).encode(x="x:Q", y="low:Q", y2="high"),
        points.line("without"),
        steps.mark_line(color=theme.ACCENT, strokeWidth=1.5),
        steps.transform_filter(f"{IS_SELECTED} || datum.key === lit").mark_point(
            color=theme.CONTRAST, size=130, strokeWidth=2, opacity=1
        ),
        steps.mark_circle(
            size=alt.ExprRef("datum.suggested ? 60 : 20"),
            color=alt.ExprRef(f"datum.suggested ? '{theme.INK}' : '{theme.ACCENT}'"),
            opacity=1,
        ).encode(tooltip="tip:N"),
    ).properties(height=_HEIGHT)


def step_key(step: int) -> str:
    """What a click on the path reports."""
    return f"step:{step}"


def path_plot(choice: Choice) -> Plot:
    """The cross-validated score with one standard error, against the number of parts."""
    found, name = choice.found, choice.study.loss.metric.name
    steps = found.stops
    sizes = found.validated.path.sizes[steps]
    scores, errors = found.curve.means[steps], found.curve.errors[steps]
    rows = points.mean_rows(sizes.astype(float), scores, errors)
    marks = {
        "key": list(map(step_key, steps)),
        "suggested": [step == found.step for step in steps],
        "tip": [
            f"{counted(size, 'part')}: {name} {score_text(score)}"
            for size, score in zip(sizes, scores, strict=True)
        ],
    }
    columns = {"x": "Parts", "y": capitalised(name), "low": "Low", "high": "High"}
    return Plot(
        _path(),
        {**rows, **marks},
        "Score by number of parts",
        columns,
        points.axes("Parts", f"Cross-validated {name}"),
        {"without": {"x": sizes[[0, -1]], "y": scores[[0, 0]]}},
    )


@template
def _roc() -> Any:
    import altair as alt

    curve = source().mark_line(color=theme.ACCENT, strokeWidth=2)
    return alt.layer(
        points.line("diagonal"), curve.encode(order="position:Q", **points.position())
    ).properties(height=_HEIGHT)


def roc_plot(choice: Choice) -> Plot | None:
    """Over the folds of the path. None unless the response has two outcomes."""
    if (curve := choice.found.roc(choice.step)) is None:
        return None
    area = score_text(choice.found.curve.means[choice.step])
    params = points.axes("False positive rate", "True positive rate")
    return Plot(
        _roc(),
        {"x": curve[0], "y": curve[1], "position": np.arange(len(curve[0]))},
        f"ROC curve (AUC {area})",
        {"x": params["x_title"], "y": params["y_title"]},
        params,
        {"diagonal": {"x": [0, 1], "y": [0, 1]}},
    )


@template
def _parts() -> Any:
    import altair as alt

    start = "width * 0.62"
    scale = alt.Scale(domain=[0, 1], range=[alt.ExprRef(start), alt.ExprRef("width - 46")])
    colour = alt.ExprRef(
        f"datum.weight > 0 ? '{theme.ACCENT}' : datum.weight < 0 ? '{theme.CONTRAST}' "
        f": '{theme.MUTED}'"
    )
    ink = alt.ExprRef(f"datum.weight ? '{theme.INK}' : '{theme.MUTED}'")
    return alt.layer(
        backdrop(),
        text("name", 6, color=ink, limit=alt.ExprRef(f"{start} - 96")),
        text("weight_text", f"{start} - 14", align="right", color=colour),
        heading("Weight", f"{start} - 14"),
        heading("Stability", start, "left"),
        row_chart()
        .mark_rule(color=theme.GRID, strokeWidth=7)
        .encode(x=at(start), x2=at("width - 46")),
        row_chart()
        .mark_rule(color=colour, strokeWidth=7)
        .encode(alt.X("stability:Q", scale=scale, axis=None), x2=at(start)),
        text("stability_text", "width - 6", align="right", color=ink),
    ).properties(height=alt.Step(20))


def parts_plot(choice: Choice, names: Names) -> Plot:
    """The weight and stability of each part, then the others that were often chosen."""
    others = choice.stability.drop(list(choice.parts))
    runners_up = others[others >= _OFTEN][:_MOST_RUNNERS_UP]
    stability = pd.concat([choice.stability[list(choice.parts)], runners_up])
    weights = choice.weights.reindex(stability.index, fill_value=0.0)
    labels = names.each(stability.index)
    rows = {
        "position": np.arange(len(labels)),
        "key": [f"part:{part}" for part in stability.index],
        "name": labels,
        "weight": weights.to_numpy(),
        "weight_text": [number(weight, 2) if weight else "not chosen" for weight in weights],
        "stability": stability.to_numpy(),
        "stability_text": [f"{share:.0%}" for share in stability],
        "tip": [
            f"{name}\nChosen from {share:.0%} of random halves of the rows"
            for name, share in zip(labels, stability, strict=True)
        ],
    }
    columns = {"name": "Part", "weight": "Weight", "stability": "Stability"}
    return Plot(_parts(), rows, "Parts", columns)
