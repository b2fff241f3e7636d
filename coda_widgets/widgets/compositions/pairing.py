"""The view that shows, and changes, which parts the scalar model pairs."""

from functools import partial

from ...table import Column, Table
from .. import blocks
from ..blocks import Blocks, Bound
from ..context import App, CompositionsContext

_MOST_PAIRING_CHOICES = 12


def pairing(ui: CompositionsContext) -> Blocks:
    spec = ui.result.spec
    yield blocks.text(
        "The scalar model sets each part of the response against one part of every predictor. "
        "Choosing another part swaps the two.",
        "muted",
    )
    shown = spec.response
    if len(shown) > _MOST_PAIRING_CHOICES:
        table = ui.result.pairing.reset_index()
        yield blocks.table(
            Table("Pairing", [Column(str(name), ui.names.each(table[name])) for name in table])
        )
        chosen = ui.option("part", shown[0], shown)
        yield blocks.select("Change the pairing of", chosen, ui.names.choices(shown))
        shown = (chosen.value,)
    places = [spec.response.index(part) for part in shown]
    columns = []
    for name, parts in spec.predictors.items():
        choices = (
            blocks.select(
                f"{ui.names(spec.response[at])} ↔",
                Bound(parts[at], partial(_swap, ui.app, name, at)),
                ui.names.choices(parts),
            )
            for at in places
        )
        columns.append(blocks.stack(blocks.heading(name), *choices))
    yield blocks.row(*columns, fill=True)


def _swap(app: App, name: str, at: int, part: str) -> None:
    parts = list(app.predictors[name])
    parts[parts.index(part)], parts[at] = parts[at], part
    # Left to itself, the provisional partition would follow the new order.
    sbps = {**app.sbps, name: app.spec.compositions[name].partition()}
    app.update(predictors={**app.predictors, name: tuple(parts)}, sbps=sbps)
