"""The toolbar, and the offers of columns that could make a composition."""

import re
from collections import defaultdict
from functools import partial
from itertools import count
from typing import Any

from ...models.compositions.pairing import paired_by_name
from .. import blocks
from ..blocks import Blocks
from ..context import App, CompositionsContext

_MOST_OFFERS = 8


def _named_alike(app: App) -> dict[str, list[str]]:
    """Unused columns that share a stem, as `jobs_farming` and `jobs_industry` do."""
    groups = defaultdict(list)
    used = set(app.spec.columns)
    for column, kind in app.column_kinds().items():
        stem = re.fullmatch(r"(.+?)[\W_]+[^\W_]+\W*", column)
        if stem and kind == "number" and column not in used:
            groups[stem[1]].append(column)
    offers = [(stem, columns) for stem, columns in groups.items() if len(columns) > 1]
    return dict(offers[:_MOST_OFFERS])


def _add_predictor(app: App, stem: str, parts: list[str]) -> None:
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    name = next(x for x in names if x not in app.predictors and x not in app.covariates)
    app.predictors = {**app.predictors, name: paired_by_name(app.response, parts)}
    app.editing = name


def _offers(app: App, prefix: str, choose: Any) -> Blocks:
    return [
        blocks.button(
            f"{prefix}{stem}",
            partial(choose, stem, parts),
            hint=app.names.listing(parts, most=3),
        )
        for stem, parts in _named_alike(app).items()
    ]


def offer_groups(ui: CompositionsContext) -> Blocks:
    """Until there is a model, a button for each group of columns that could be its next piece."""
    app = ui.app
    spec = app.spec
    if len(spec.response) < 2:
        return [blocks.row(*_offers(app, "Explain ", lambda _, parts: app.update(response=parts)))]
    if not (spec.predictors or spec.covariates):
        return [blocks.row(*_offers(app, "Explain by ", partial(_add_predictor, app)))]
    return []


def toolbar(ui: CompositionsContext) -> Blocks:
    app = ui.app
    parts = set(app.spec.columns).difference(app.spec.covariates)
    free = [c for c, kind in app.column_kinds().items() if kind != "other" and c not in parts]

    def additions() -> Blocks:
        by_hand = blocks.button(
            "Choose its columns…", partial(_add_predictor, app, "predictor", [])
        )
        return [*_offers(app, "", partial(_add_predictor, app)), by_hand]

    return [
        blocks.radios("Model", ui.argument("model"), {"scalar": "Scalar", "matrix": "Matrix"}),
        blocks.menu("Add predictor", additions, closes=True),
        blocks.multi_select("Covariates", ui.argument("covariates"), ui.names.choices(free)),
    ]
