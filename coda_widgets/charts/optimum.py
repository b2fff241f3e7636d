"""The best composition part by part, against the start."""

from typing import Any

import numpy as np

from ..interpret.evidence import interval
from ..interpret.optimum import OptimumSearch
from ..page import theme
from ..text import number
from .names import abbreviated, in_group
from .plot import Plot, template
from .rows import backdrop, heading, row_chart, text, upright

_LABELS_END = "clamp(width * 0.26, 90, 220)"


@template
def _ranges() -> Any:
    import altair as alt

    span = [alt.ExprRef(f"{_LABELS_END} + 14"), alt.ExprRef("width - 76")]
    axis = alt.Axis(title="Amount, as a multiple of the start's", format="~r", grid=False)
    axis.tickCount, axis.labelOverlap, axis.labelSeparation = 6, "greedy", 6
    scale = alt.Scale(type="log", range=span, nice=False, padding=6)
    rows = row_chart()
    return alt.layer(
        backdrop(),
        rows.mark_rule(color=theme.FAINT).encode(
            alt.X("least_ratio:Q", scale=scale, axis=axis), x2="most_ratio"
        ),
        upright(1),
        rows.mark_rule(color=theme.ACCENT, strokeWidth=8, opacity=0.4).encode(
            x="low_ratio:Q", x2="high_ratio"
        ),
        rows.mark_point(filled=True, size=90, opacity=1, stroke=theme.PAPER).encode(
            x="best_ratio:Q"
        ),
        text("label", 6, limit=alt.ExprRef(_LABELS_END)),
        text("best_text", "width - 6", align="right"),
        heading("best", "width - 6"),
    ).properties(height=alt.Step(24))


def optimum_plot(search: OptimumSearch) -> Plot:
    """A dot for the best, a bar for the compositions as good, and a line for the data's range."""
    result, start = search.result, search.start.amounts
    as_good, seen = np.exp(search.as_good), np.exp(search.domain.rows)
    amounts = {"best": as_good[0], "low": as_good.min(axis=0), "high": as_good.max(axis=0)}
    # Percentiles, since an extreme would show one row's own value.
    least, most = np.quantile(seen, [0.01, 0.99], axis=0)
    drawn = amounts | {"least": least, "most": most}
    names = result.names.each(result.parts)
    rows: dict[str, Any] = {f"{name}_ratio": values / start for name, values in drawn.items()}
    rows |= amounts | {
        "position": range(len(names)),
        "part": names,
        "start": start,
        "label": abbreviated(names, names),
        "best_text": [number(amount) for amount in amounts["best"]],
        "tip": [
            f"{result.names.titled(part)}\nStart {number(before)}\nBest {number(best)}\n"
            f"As good: {interval(low, high)}"
            for part, before, best, low, high in zip(
                result.parts, start, *amounts.values(), strict=True
            )
        ],
    }
    columns = {"part": "Part", "start": "Start", "best": "Best"}
    columns |= {"low": "As good, from", "high": "As good, to"}
    return Plot(
        _ranges(),
        rows,
        in_group("Best composition", search.start.group_label, search.start.result.scope),
        columns,
    )
