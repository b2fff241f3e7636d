"""The report's substitutions."""

from collections.abc import Mapping
from typing import Any

from ...charts.substitutions import USUAL_PARTS, substitution_plot
from ...interpret.outcome import Outcome
from ...interpret.scenarios import part_position
from ...interpret.start import Start
from ...interpret.substitutions import strongest_parts
from ...models.regression import Regression
from ...standard import column_names
from ..document import Figure, Item, Options, Section
from .substitution_table import substitution_table


def substitution_sections(result: Regression, options: Options) -> list[Section]:
    """One, if moves were asked for, or some parts are known to share a unit."""
    asked, wanted = _amounts_by_composition(result, options.amounts), column_names(options.parts)
    for part in wanted:
        part_position(result, part)
    items: list[Item] = []
    for each in result.each_composition():
        amounts, parts = asked.get(each.focus), [part for part in each.parts if part in wanted]
        is_asked_for = amounts is not None or len(parts) > 1
        if not (is_asked_for or _share_a_unit(each)):
            continue
        if len(parts) < 2:
            parts = strongest_parts(each, USUAL_PARTS)
            if len(parts) < len(each.parts):
                items.append(f"These {len(parts)} of the {len(each.parts)} parts weigh most.")
        curves = substitution_plot(Outcome.of(each), Start.of(each), parts, amounts)
        caption = "The same moves, as curves. A dashed curve lies beyond the data."
        items += [substitution_table(each, amounts, parts), Figure([curves], caption)]
    return [Section("Substitutions", items)] if items else []


def _share_a_unit(result: Regression) -> bool:
    is_added_up = result.composition.closed or result.total.kind == "sum"
    return bool(is_added_up or result.names.unit(*result.parts))


def _amounts_by_composition(result: Regression, amounts: Any) -> dict[str, Any]:
    if isinstance(amounts, Mapping):
        return {result.of(name).focus: own for name, own in amounts.items()}
    return dict.fromkeys(result.partitions, amounts)
