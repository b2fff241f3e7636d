"""The columns of ratios in a table of coefficients."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...interpret.layouts import FULL_ESTIMATES
from ...interpret.ratios import ratio_fields
from ...models.regression import Regression
from ...table import ESTIMATE, Column, Table
from ...text import level_text

_BOUNDS = ("estimate", "ci_low", "ci_high")


def with_ratios(table: Table, result: Regression, rows: pd.DataFrame) -> Table:
    """`table` shows the `rows` of a coefficient table.

    To make room, a page keeps only the ratio's interval, and does without the statistic.
    """
    name = result.nested.family.scale.ratio
    if name is None:
        return table
    is_effect = rows["kind"].notna() & (rows["kind"] != "intercept")
    fields = ratio_fields(result, *(np.where(is_effect, rows[x], np.nan) for x in _BOUNDS))
    added = [Column(header, values.tolist(), ESTIMATE) for header, values in fields.items()]
    place = table.header.index(f"Lower {level_text(result.spec.confidence)}")
    before = [x for x in table.columns[:place] if x.header != FULL_ESTIMATES["statistic"][0]]
    after = table.columns[place + 2 :]
    note = f"Each {name} is exp(estimate): that of one unit more of its term."
    if result.moderator or result.spec.curved:
        note += f" For a product, it is the factor by which the {name} changes."
    return replace(
        table,
        columns=[*table.columns[: place + 2], *added, *after],
        page_columns=[*before, *added, *after],
        notes=[*table.notes, note],
    )
