"""The choice of the moderator's group that a view speaks of."""

from dataclasses import replace

from .. import blocks
from ..blocks import Block
from ..context import Context
from .repeated import in_chosen_scope


def in_chosen_setting(ui: Context) -> tuple[Context, Block | None]:
    """`in_chosen_group`, for a view that shows only one of between and within groups."""
    ui, groups = in_chosen_group(ui)
    ui, scopes = in_chosen_scope(ui)
    return ui, blocks.row(scopes, groups) if scopes and groups else scopes or groups


def in_chosen_group(ui: Context) -> tuple[Context, Block | None]:
    """The view's context at the group that the user chose, and the list to choose it from."""
    moderator = ui.result.moderator
    if moderator is None:
        return ui, None
    names = {group: moderator.text(group) for group in moderator.ordered_groups}
    if moderator.coding.levels is None:
        words = zip(names, ("low", "average", "high"), strict=True)
        names = {group: f"{names[group]} ({word})" for group, word in words}
    chosen = ui.option(f"group of {moderator.name}", moderator.groups[0], among=names)
    control = blocks.select(f"Where {ui.names(moderator.name)} is", chosen, names)
    return replace(ui, result=ui.result.at(chosen.value)), control
