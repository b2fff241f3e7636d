"""What the report of a regression takes from the screen: pins, moves, Table 1 and the optimum."""

from typing import Any

from ...export.regression.optimum_table import optimum_table
from ...table import Table
from .. import blocks
from ..blocks import Blocks
from ..context import Context, Draw
from .exports import export_menu
from .optimum import chosen_search, optimum
from .pins import pinned_tables
from .substitutions import chosen_amounts, chosen_parts, substitutions


def regression_export_menu(ui: Context) -> Blocks:
    app = ui.app
    table_one, best = ui.option("table 1", False), ui.option("optimum", False)

    def as_in(view: Draw) -> list[Context]:
        """That view's context, for each composition."""
        result = app.result
        assert result is not None
        return [Context(app, x, app.options_of(view)) for x in result.each_composition()]

    def options() -> dict[str, Any]:
        also: list[Table] = []
        if table_one.value:
            also.append(app.describe(app.colour).table)
        also += pinned_tables(app)
        if best.value:
            also += [optimum_table(chosen_search(each)[0]) for each in as_in(optimum)]
        moves = as_in(substitutions)
        amounts = {x.result.focus: typed for x in moves if (typed := chosen_amounts(x))}
        parts = [part for each in moves for part in chosen_parts(each) or ()]
        return {"also": also, "amounts": amounts, "parts": parts}

    choices = [
        blocks.toggle("Put Table 1 in the report", table_one),
        blocks.toggle("Put the optimum in the report", best),
    ]
    return export_menu(ui, choices, options)
