"""The effects and sentences of a whole model, as tables."""

from typing import Any

import numpy as np
import pandas as pd

from ..models.model import as_table
from ..models.regression import Regression, group_label
from .moves import checked_factor, natural_factor, term_effects
from .outcome import Outcome
from .sentences import preamble, sentences
from .start import Start


def effects_table(result: Regression, factor: Any, start: Any, level: Any) -> pd.DataFrame:
    """See `Result.effects`."""
    table = _table(result, checked_factor(factor), start, level)
    return table.drop(columns=["sentence", "verdict"])


def meaning_table(result: Regression, factor: Any, start: Any, level: Any) -> pd.DataFrame:
    """See `Result.meaning`."""
    factor = natural_factor(result) if factor is None else checked_factor(factor)
    table = _table(result, factor, start, level)
    table.attrs["preamble"] = preamble(result)
    return table


def _table(result: Regression, factor: float, start: Any, level: Any) -> pd.DataFrame:
    """From the centre, the rows of the first group are followed by those of the others.

    A term's effect between groups is followed by its effect within them.
    """
    tables = []
    for position, group in enumerate(result.each_group() if start is None else [result]):
        for each in group.each_composition():
            scopes = [_sentences(scoped, factor, start, level) for scoped in each.each_scope()]
            table = pd.concat(scopes)
            table = table.iloc[np.arange(len(table)).reshape(len(scopes), -1).ravel(order="F")]
            if position:
                assert group.moderator is not None
                table.index += f" where {group_label(group.moderator, group.group)}"
            tables.append(table)
    whole = pd.concat(tables)
    whole.attrs = {"measure": Outcome.of(result, level).measure, "factor": factor}
    return whole


def _sentences(result: Regression, factor: float, start: Any, level: Any) -> pd.DataFrame:
    outcome, origin = Outcome.of(result, level), Start.of(result, start)
    effects = term_effects(outcome, factor, origin)
    texts = list(map(str, sentences(outcome, effects, factor, origin)))
    return as_table({"label": effects["label"], "sentence": texts, **effects}, "term")
