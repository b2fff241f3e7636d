"""The Design menu's controls for surveys, repeated measures and survival."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ...data.columns import categories
from ...data.limits import MAX_CATEGORY_LEVELS, MAX_OUTCOMES
from ...data.survey import level_for_yes
from ...errors import CodaError
from ...estimators.support import MissingColumnError
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context
from .columns import free_columns
from .support import column_choice, switch

GROUPING = ("number", "category", "other")  # the kinds of column that can name groups


def survey_controls(ui: Context) -> Blocks:
    """For a sample that has clusters or weights."""
    spec = ui.app.spec
    if not (spec.is_survey or spec.cluster or spec.subpopulation):
        return []
    return [column_choice(ui, "Survey strata", "strata", *GROUPING), *_subpopulation(ui)]


def repeated_controls(ui: Context) -> Blocks:
    within = ui.app.random or ui.app.within
    return [
        column_choice(ui, "Random intercept for", "random", *GROUPING),
        *(switch(ui, "Between and within groups", "within") if within else ()),
    ]


def survival_controls(ui: Context) -> Blocks:
    if ui.app.time is None:
        return [_time_choice(ui)]
    return [
        _time_choice(ui),
        column_choice(ui, "Time at entry", "entry", "number"),
        column_choice(ui, "Hazard strata", "hazard_strata", "number", "category"),
    ]


def ask_for_time(ui: Context) -> Blocks:
    """Shown when the family is one of survival, and has no time yet."""
    failure = ui.app.failure
    is_asked = isinstance(failure, MissingColumnError) and failure.role == "time"
    return [_time_choice(ui)] if is_asked else []


def _time_choice(ui: Context) -> Block:
    result, reason = ui.app.result, ""
    if result:
        sample = result.sample
        if ui.cached("outcomes", sample, lambda: len(pd.unique(sample.response))) > MAX_OUTCOMES:
            reason = "First choose as response the column that says whether the event happened."
    return column_choice(ui, "Time to the event", "time", "number", unless=reason)


def _subpopulation(ui: Context) -> Blocks:
    app, column = ui.app, ui.app.spec.subpopulation_column

    def levels_of(name: str) -> list[Any]:
        return list(categories(app.data, name, "subpopulation").categories)

    def choose_column(name: str | None) -> None:
        if name is None:
            app.subpopulation = None
            return
        levels = levels_of(name)
        if not 0 < len(levels) <= MAX_CATEGORY_LEVELS:
            raise CodaError(
                f"'{name}' has {len(levels):,} different values. A subpopulation needs a column "
                "that says which rows belong, such as one of yes and no."
            )
        app.subpopulation = {name: levels[0]} if level_for_yes(levels) is None else name

    columns = free_columns(ui, column, "number", "category") | {None: "All rows"}
    choice = blocks.select("Subpopulation", Bound(column, choose_column), columns)
    if column not in app.data or not isinstance(app.subpopulation, Mapping):
        return [choice]
    levels = ui.cached("levels", (id(app.data), column), lambda: levels_of(str(column)))
    level = Bound(app.subpopulation[column], lambda x: app.update(subpopulation={column: x}))
    return [
        choice,
        blocks.select(f"Only where {ui.names(column)} is", level, levels[:MAX_CATEGORY_LEVELS]),
    ]
