"""The report's substitutions."""

from ...charts.substitutions import USUAL_PARTS, substitution_plot
from ...interpret.outcome import Outcome
from ...interpret.start import Start
from ...interpret.substitutions import strongest_parts
from ...models.regression import Regression
from ..document import Figure, Item, Section
from .substitution_table import substitution_table


def substitution_sections(result: Regression) -> list[Section]:
    """One, if some parts are known to share a unit: they are closed, or their sum is the total."""
    items: list[Item] = []
    for each in result.each_composition():
        if not (each.composition.closed or each.total.kind == "sum"):
            continue
        parts = strongest_parts(each, USUAL_PARTS)
        if len(parts) < len(each.parts):
            items.append(f"These {len(parts)} of the {len(each.parts)} parts weigh most.")
        curves = substitution_plot(Outcome.of(each), Start.of(each), parts, None)
        caption = "The same moves, as curves. A dashed curve lies beyond the data."
        items += [substitution_table(each, None, parts), Figure([curves], caption)]
    return [Section("Substitutions", items)] if items else []
