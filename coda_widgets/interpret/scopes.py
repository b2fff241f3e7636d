"""Effects between groups beside those within them."""

from typing import Any

import numpy as np
import pandas as pd

from ..design.group_means import BETWEEN, SCOPES, WITHIN
from ..design.terms import in_scope
from ..errors import CodaError
from ..models.regression import Regression

DIFFERENCE = "difference"
_COLUMNS = ["estimate", "std_error", "ci_low", "ci_high", "p_value", "p_robust", "verdict"]


def between_within_table(result: Regression) -> pd.DataFrame:
    """See `Result.between_within`."""
    if not result.spec.within:
        raise CodaError(
            "This model does not tell effects between groups from those within them. Fit it with "
            "random= and within=True."
        )
    return pd.concat(map(_of_composition, result.each_composition()))


def _of_composition(result: Regression) -> pd.DataFrame:
    found = {scope: result.of(scope).slopes for scope in SCOPES}
    rows, within = result.of(WITHIN).slope_reading()
    weights = result.of(BETWEEN).slope_reading()[1] - within
    # As contrasts, since no doubt about one total's meaning carries over to a difference of two.
    contrasts = result.main.table(rows, weights) | {"kind": ["contrast"] * len(rows)}
    found[DIFFERENCE] = result.judged(contrasts, weights)
    labels = [row.label.removesuffix(in_scope("", WITHIN)) for row in rows]
    columns: dict[tuple[str, str], Any] = {("label", ""): labels}
    columns |= {(name, x): np.array(terms[x]) for name, terms in found.items() for x in _COLUMNS}
    if result.moderator:
        columns["where", ""] = [result.group_label] * len(rows)
    terms = pd.Index([row.term.removeprefix(f"{WITHIN}:") for row in rows], name="term")
    return pd.DataFrame(columns, terms)


def what_moves(result: Regression) -> str:
    """A sentence on what a scenario changes, in a model with random intercepts."""
    if result.spec.random is None:
        return ""
    group = result.names(result.spec.random)
    typical = f"Predictions are for a {group} with a typical intercept."
    if result.scope == BETWEEN:
        return f"Between groups: the average of the {group} moves, and this row with it. {typical}"
    if result.scope:
        return f"Within groups: this row moves, and the average of its {group} stays. {typical}"
    return typical
