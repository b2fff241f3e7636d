"""Coefficients on a log scale, also as the odds, rate or hazard ratios that papers print."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...interpret.moves import exponentiated
from ...models.regression import Regression
from ...table import ESTIMATE, Column, Table
from ...text import capitalised

_BOUNDS = ("estimate", "ci_low", "ci_high")


def with_ratios(table: Table, result: Regression, rows: pd.DataFrame) -> Table:
    """`table` shows the `rows` of a coefficient table. A page keeps only the ratio's interval."""
    name = result.nested.family.scale.ratio
    if name is None:
        return table
    is_effect = rows["kind"].notna() & (rows["kind"] != "intercept")
    logs = {bound: np.where(is_effect, rows[bound], np.nan) for bound in _BOUNDS}
    ratios = exponentiated(logs, _BOUNDS)
    level, title = f"{100 * result.spec.confidence:g}%", capitalised(name)
    headers = [title, f"{title}, lower {level}", f"{title}, upper {level}"]
    added = [
        Column(header, ratios[bound].tolist(), ESTIMATE)
        for header, bound in zip(headers, _BOUNDS, strict=True)
    ]
    place = table.header.index(f"Lower {level}")
    before, after = table.columns[:place], table.columns[place + 2 :]
    note = f"Each {name} is exp(estimate): that of one unit more of its term."
    if result.moderator or result.spec.curved:
        note += f" For a product, it is the factor by which the {name} changes."
    return replace(
        table,
        columns=[*table.columns[: place + 2], *added, *after],
        page_columns=[*before, *added, *after],
        notes=[*table.notes, note],
    )
