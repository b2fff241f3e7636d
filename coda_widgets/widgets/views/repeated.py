"""What a model with random intercepts adds to the views."""

from dataclasses import replace

from ...design.group_means import BETWEEN, WITHIN
from ...export.regression.scope_table import scope_table
from .. import blocks
from ..blocks import Block
from ..context import Context

_SCOPES = {WITHIN: "Within groups", BETWEEN: "Between groups"}


def in_chosen_scope(ui: Context) -> tuple[Context, Block | None]:
    """The view's context between or within groups, as the user chose, and the switch for that."""
    if not ui.result.spec.within:
        return ui, None
    chosen = ui.option("scope", WITHIN, among=_SCOPES)
    control = blocks.radios("Between or within groups", chosen, _SCOPES)
    return replace(ui, result=ui.result.of(chosen.value)), control


def about_groups(ui: Context) -> list[Block]:
    """How much the groups differ, and any table of the effects between and within them."""
    result = ui.result.whole()
    if result.sample.groups is None:
        return []
    spread = " ".join(result.nested.family.other_parameters(result.nested.main))
    found = [blocks.text(result.names.in_message(spread), "muted")]
    if result.spec.within:
        table = scope_table(result)
        notes = blocks.text(" ".join([table.caption, *table.notes]), "muted")
        found.append(blocks.details("Between against within", [blocks.table(table), notes]))
    return found
