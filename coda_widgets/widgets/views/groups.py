"""The choice of the moderator's group that a view speaks of."""

from dataclasses import replace

from ...text import number
from .. import blocks
from ..blocks import Block
from ..context import Context


def in_chosen_group(ui: Context) -> tuple[Context, Block | None]:
    """The view's context at the group that the user chose, and the list to choose it from."""
    moderator = ui.result.moderator
    if moderator is None:
        return ui, None
    groups = moderator.ordered_groups
    names = dict(enumerate(map(str, groups)))
    if moderator.coding.levels is None:
        words = ("low", "average", "high")
        names = {place: f"{number(groups[place])} ({word})" for place, word in enumerate(words)}
    chosen = ui.option("group", groups.index(moderator.groups[0]), among=names)
    control = blocks.select(f"Where {moderator.name} is", chosen, names)
    return replace(ui, result=ui.result.at(groups[chosen.value])), control
