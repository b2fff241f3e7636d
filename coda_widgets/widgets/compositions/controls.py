"""The toolbar and the sidebar: which columns make which composition."""

import re
from collections import defaultdict
from functools import partial
from itertools import count
from typing import Any

from ...errors import CodaError
from ...models.compositions.pairing import paired_by_name
from ...text import listing
from .. import blocks
from ..blocks import Blocks, Bound
from ..context import Context

_MOST_OFFERS = 8


def possible_parts(app: Any, name: str | None) -> list[str]:
    """The numeric columns that no covariate or other composition uses."""
    own = app.response if name is None else app.predictors.get(name, ())
    taken = set(app.spec.columns).difference(own)
    return [c for c, kind in app.column_kinds().items() if kind == "number" and c not in taken]


def _named_alike(app: Any) -> dict[str, list[str]]:
    """Unused columns that share a stem, as `jobs_farming` and `jobs_industry` do."""
    groups = defaultdict(list)
    used = set(app.spec.columns)
    for column, kind in app.column_kinds().items():
        stem = re.fullmatch(r"(.+?)[\W_]+[^\W_]+\W*", column)
        if stem and kind == "number" and column not in used:
            groups[stem[1]].append(column)
    offers = [(stem, columns) for stem, columns in groups.items() if len(columns) > 1]
    return dict(offers[:_MOST_OFFERS])


def _add_predictor(app: Any, stem: str, parts: list[str]) -> None:
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    name = next(x for x in names if x not in app.predictors and x not in app.covariates)
    app.predictors = {**app.predictors, name: paired_by_name(app.response, parts)}
    app.editing = name


def _offers(app: Any, prefix: str, choose: Any) -> Blocks:
    return [
        blocks.button(
            f"{prefix}{stem}",
            partial(choose, stem, parts),
            hint=listing(parts, most=3, quote=False),
        )
        for stem, parts in _named_alike(app).items()
    ]


def offer_groups(ui: Context) -> Blocks:
    """Until there is a model, a button for each group of columns that could be its next piece."""
    app = ui.app
    spec = app.spec
    if len(spec.response) < 2:
        return [blocks.row(*_offers(app, "Explain ", lambda _, parts: app.update(response=parts)))]
    if not (spec.predictors or spec.covariates):
        return [blocks.row(*_offers(app, "Explain by ", partial(_add_predictor, app)))]
    return []


def toolbar(ui: Context) -> Blocks:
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
        blocks.multi_select("Covariates", ui.argument("covariates"), free),
    ]


def sidebar(ui: Context) -> Blocks:
    app: Any = ui.app
    name = app.edited
    # A predictor's name is never empty, so "" can stand for the response.
    editing = Bound(name or "", lambda choice: setattr(app, "editing", choice or None))
    tabs = {"": "Response"} | {each: each for each in app.predictors}
    parts = Bound(app.spec.side(name).parts, partial(app.set_members, name))
    others = []
    if name is not None:
        rest = {key: value for key, value in app.predictors.items() if key != name}
        settings = [
            blocks.entry("Name", Bound(name, partial(_rename, app, name))),
            blocks.button(f"Remove {name}", partial(app.update, predictors=rest)),
        ]
        others = [blocks.menu("Edit", lambda: settings)]
    hint = (
        "In the scalar model, a partition changes no coefficient: the response's shows which "
        "balances are fitted well. The matrix model has a coefficient for each pair of balances."
    )
    return [
        blocks.radios("Composition", editing, tabs, style="tabs"),
        blocks.row(blocks.multi_select("Parts", parts, possible_parts(app, name)), *others),
        blocks.widget(app.builder),
        blocks.widget(app.total_selector) if app.model == "matrix" else blocks.text(hint, "muted"),
    ]


def _rename(app: Any, old: str, new: str) -> None:
    new = new.strip()
    if not new or (new != old and new in (*app.predictors, *app.covariates)):
        raise CodaError("A predictor needs a name that no other predictor or covariate has.")
    app.update(
        **{
            setting: {
                new if key == old else key: value for key, value in getattr(app, setting).items()
            }
            for setting in ("predictors", "sbps", "totals")
        }
    )
    app.editing = new
