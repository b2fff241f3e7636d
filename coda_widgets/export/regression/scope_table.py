"""The table of each balance between and within groups."""

import numpy as np
import pandas as pd

from ...design.group_means import SCOPES
from ...interpret.scopes import DIFFERENCE, between_within_table
from ...models.regression import Regression
from ...table import AS_GIVEN, ESTIMATE, P_VALUE, Column, Table
from ...text import level_text
from .effect_cells import MARKS, MARKS_NOTE, with_intervals

_BOUNDS = ["estimate", "ci_low", "ci_high"]
_TITLES = {scope: f"{scope.capitalize()} groups" for scope in SCOPES} | {DIFFERENCE: "Difference"}


def scope_table(result: Regression) -> Table:
    """A page has each estimate and its interval in one cell, and a spreadsheet has them apart."""
    found, level = between_within_table(result), level_text(result.spec.confidence)
    labels = found["label"].items()
    terms = Column("Term", [label if term == "t" else f"{term}: {label}" for term, label in labels])
    bounds = np.vstack([found[name][_BOUNDS] for name in _TITLES])
    cells = np.reshape(with_intervals(bounds, is_ratio=False), (len(_TITLES), -1)).tolist()
    columns, page_columns = [terms], [terms]
    for (name, title), own in zip(_TITLES.items(), cells, strict=True):
        numbers = pd.DataFrame(found[name])
        marked = [x + MARKS.get(y, "") for x, y in zip(own, numbers["verdict"], strict=True)]
        page_columns.append(Column(title, marked, AS_GIVEN))
        headers = [title, f"{title}, lower {level}", f"{title}, upper {level}"]
        columns += [
            Column(header, numbers[bound].tolist(), ESTIMATE)
            for header, bound in zip(headers, _BOUNDS, strict=True)
        ]
        columns.append(Column(f"{title}, p-value", numbers["p_value"].tolist(), P_VALUE))
        columns.append(Column(f"{title}, clear effect?", numbers["verdict"].tolist()))
    where = f", where {result.group_label}" if result.moderator else ""
    group = result.names(result.spec.random)
    caption = f"Coefficients between and within groups of {group}{where}, with {level} intervals."
    notes = ["The difference is between less within.", MARKS_NOTE]
    if result.spec.explored:
        notes.append("The marks allow for the search, and these intervals do not.")
    return Table(caption, columns, notes, "scopes", page_columns)
