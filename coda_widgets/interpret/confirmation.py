"""What exploring found, beside what the rows set aside say."""

import numpy as np

from ..inference.verdicts import NO_EVIDENCE, YES
from ..models.regression import Regression
from ..table import ESTIMATE, Column, Table
from .layouts import BRIEF_ESTIMATES, estimate_columns


def confirmation_table(explored: Regression, confirmed: Regression) -> Table:
    """A row for each balance and total."""
    rows = np.flatnonzero(np.isin(confirmed.terms["kind"], ["balance", "total"]))
    terms = {name: [values[row] for row in rows] for name, values in confirmed.terms.items()}
    found = dict(zip(explored.terms["term"], explored.terms["estimate"], strict=True))
    before = [float(found[term]) for term in terms["term"]]
    outcomes = list(map(_outcome, terms["verdict"], terms["estimate"], before))
    layout = {name: BRIEF_ESTIMATES[name] for name in ("interval", "p_value")}
    columns = [
        Column("Term", terms["label"]),
        Column("Outcome", outcomes),
        Column("Explored", before, ESTIMATE),
        Column("Set aside", terms["estimate"], ESTIMATE),
        *estimate_columns(terms, confirmed.spec.confidence, False, layout),
    ]
    return Table("Estimates on the rows explored and on those set aside", columns)


def _outcome(verdict: str, estimate: float, before: float) -> str:
    agrees = estimate * before > 0
    if verdict == YES:
        return "Confirmed" if agrees else "Opposite direction"
    return verdict if agrees and verdict != NO_EVIDENCE else "Not confirmed"
