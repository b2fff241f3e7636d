"""The best composition as a table: each part's amount, and its range among those as good."""

import numpy as np

from ...design.terms import in_scope
from ...interpret.optimum import GOALS, OptimumSearch
from ...table import Column, Table, digits
from ...text import exact, level_text, of_composition
from .effect_cells import effect_unit, start_note, with_intervals

_AMOUNT = digits(3)


def optimum_table(search: OptimumSearch) -> Table:
    result, as_good = search.result, np.exp(search.as_good)
    columns = [
        Column("Part", [result.names.titled(part) for part in result.parts]),
        Column("Start", search.start.amounts.tolist(), _AMOUNT),
        Column("Best", as_good[0].tolist(), _AMOUNT),
        Column("As good, from", as_good.min(axis=0).tolist(), _AMOUNT),
        Column("As good, to", as_good.max(axis=0).tolist(), _AMOUNT),
    ]
    where = f", where {search.start.group_label}" if result.moderator else ""
    subject = in_scope(search.outcome.name.removeprefix("the "), result.scope)
    whose = of_composition(result.focus)
    caption = f"The composition{whose} with the {GOALS[search.goal]} {subject}{where}."
    level = level_text(result.spec.confidence)
    notes = [
        *findings(search),
        start_note(search.start),
        f"Only averages of at least {exact(100 * search.share)}% of the rows are considered.",
        f"A composition is as good if none is clearly better; at least {level} of such regions "
        "hold the true optimum. Not every combination of the ranges is in the region.",
        "These are associations between rows, not proof of cause.",
    ]
    return Table(caption, columns, notes, "optimum")


def findings(search: OptimumSearch) -> list[str]:
    """What there is to gain, and whether the optimum is a turning point."""
    factor, title = effect_unit(search.outcome)
    [gain] = with_intervals(factor * search.gain, is_ratio=bool(search.outcome.ratio))
    level = level_text(search.result.spec.confidence)
    found = [
        f"{title}, from {search.start.label} to the best: {gain}. "
        f"The {level} interval counts the search."
    ]
    if search.is_as_good(search.start.log_parts[None])[0]:
        found.append("The start is itself as good, so the data point to no better composition.")
    elif not search.is_at_edge:
        found.append("The fitted surface turns here, inside the data.")
    elif search.result.spec.curved:
        found.append("The best lies at the edge of the data, where the fit is still improving.")
    else:
        found.append("The best lies at the edge of the data: only a curved model can find a peak.")
    return found
